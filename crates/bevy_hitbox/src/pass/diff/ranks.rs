//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all. But
//! where most are in one, all are ranked. The ranks then stand until a collider comes, goes or is relabeled.

use core::hint::select_unpredictable;
use core::mem::replace;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{BoxId, Buffer, Partition};

use crate::bits::{all_ones, bits_of, first_bits};
use crate::history::pair::Rank;
use crate::history::radix_sort::radix_sort;
use crate::pass::narrow_phase::overlaps::Overlaps;
use crate::space::proxies::Proxies;
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above its proxy's number.
    sorted: Vec<u64>,
    spare: Vec<u64>,
    /// A bit for each proxy: whether it is ranked.
    ranked: Vec<u64>,
    numbering: Numbering,
    /// Those of the others are left over from earlier passes.
    by_number: Vec<Rank>,
    /// Whether all were ranked.
    is_dense: bool,
}

impl Ranks {
    /// Returns whether they or their colliders are other than at the last pass.
    pub fn update(&mut self, proxies: &Proxies, found: &[Overlaps]) -> bool {
        let pairs: usize = found.iter().map(|it| it.pairs.len()).sum();
        let was_dense = replace(&mut self.is_dense, 3 * pairs > 2 * proxies.len());
        if !proxies.take_roster_change() && was_dense && self.is_dense {
            debug_assert_eq!(self.len(), proxies.len());
            return false;
        }
        self.numbering = Numbering::of(proxies);
        self.choose(proxies, found);
        self.sorted.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities[..];
            let first = self.numbering.number(BoxId::new(partition, 0)).index();
            let words = &self.ranked[first / 64..][..entities.len().div_ceil(64)];
            let key = |at: usize| u64::from(entities[at].index_u32()) << 32 | (first + at) as u64;
            all_ones(words).for_each(|at| self.sorted.push(key(at)));
        }
        if !self.sorted.is_sorted() {
            self.spare.refit(self.sorted.len(), 0);
            radix_sort(&mut self.sorted, &mut self.spare);
        } else if self.spare.len() > 2 * self.sorted.len() {
            self.spare.fit(self.sorted.len());
        }
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        for (rank, &entry) in (0..).zip(&self.sorted) {
            self.by_number[entry as u32 as usize] = Rank(rank);
        }
        true
    }

    fn choose(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        self.ranked.clear();
        self.ranked.fit(self.numbering.len() / 64);
        if self.is_dense {
            for set in &proxies.sets {
                let word = |entities: &[Entity]| match set.vacancies {
                    0 => first_bits(entities.len()),
                    _ => bits_of(entities.iter().map(|&it| it != Entity::PLACEHOLDER)),
                };
                self.ranked.extend(set.entities.chunks(64).map(word));
            }
        } else {
            self.ranked.resize(self.numbering.len() / 64, 0);
            let ranked = &mut self.ranked[..];
            found.iter().flat_map(|it| &it.pairs).for_each(|pair| {
                for number in pair.ranks() {
                    ranked[number.index() / 64] |= 1 << (number.index() % 64);
                }
            });
        }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn by_number(&self) -> &[Rank] {
        &self.by_number
    }

    #[inline(always)]
    pub fn of(&self, id: BoxId) -> Rank {
        let number = self.numbering.number(id).index();
        let is_ranked = self.ranked[number / 64] >> (number % 64) & 1 == 1;
        select_unpredictable(is_ranked, self.by_number[number], Rank::NONE)
    }

    /// By rank. The order of entities is about that of their slots.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = BoxId> + Clone {
        (self.sorted.iter()).map(|&entry| self.numbering.id(ProxyNumber(entry as u32)))
    }
}
