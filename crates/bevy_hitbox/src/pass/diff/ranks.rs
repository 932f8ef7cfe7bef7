//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all. But
//! where most are in one, all are ranked. Most then keep their ranks from pass to pass.

use core::hint::select_unpredictable;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{BoxId, Buffer, Partition};

use crate::bits::{bits_of, first_bits, ones};
use crate::history::colliders::Colliders;
use crate::history::pair::Rank;
use crate::history::places::{KeySort, Places};
use crate::history::radix_sort::radix_sort;
use crate::pass::narrow_phase::overlaps::Overlaps;
use crate::space::LinearQuadtree;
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
}

impl Ranks {
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        self.numbering = Numbering::of(proxies);
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        self.choose(proxies, found);
        self.sorted.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities[..];
            let first_word = self.numbering.number(BoxId::new(partition, 0)).index() / 64;
            for (word, entities) in (first_word..).zip(entities.chunks(64)) {
                let bits = self.ranked[word];
                let key = |bit: usize| {
                    u64::from(entities[bit].index_u32()) << 32 | (64 * word + bit) as u64
                };
                self.sorted.extend(ones(bits).map(key));
            }
        }
        if !self.sorted.is_sorted() {
            self.spare.refit(self.sorted.len(), 0);
            radix_sort(&mut self.sorted, &mut self.spare);
        } else if self.spare.len() > 2 * self.sorted.len() {
            self.spare.fit(self.sorted.len());
        }
        for (rank, &entry) in (0..).zip(&self.sorted) {
            self.by_number[entry as u32 as usize] = Rank(rank);
        }
    }

    fn choose(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        self.ranked.clear();
        self.ranked.fit(self.numbering.len() / 64);
        if 3 * found.iter().map(|it| it.pairs.len()).sum::<usize>() > 2 * proxies.len() {
            for set in &proxies.sets {
                self.ranked
                    .extend(set.entities.chunks(64).map(|entities| match set.vacancies {
                        0 => first_bits(entities.len()),
                        _ => bits_of(entities.iter().map(|&it| it != Entity::PLACEHOLDER)),
                    }));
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

    /// Refills those of a table. The order of entities is about that of their slots.
    pub fn list_colliders(
        &self,
        tree: &LinearQuadtree,
        (colliders, places): (&mut Colliders, &mut Places),
        key_sort: &mut KeySort,
    ) {
        let ids = (self.sorted.iter()).map(|&entry| self.numbering.id(ProxyNumber(entry as u32)));
        let snapshots = tree.snapshots();
        colliders.refill(
            ids.clone().map(|id| snapshots.get(id)),
            snapshots.are_plain(),
        );
        if tree.proxies.has_keys() {
            places.refill(
                ids.map(|id| tree.proxies.set_of(id).key(id.slot())),
                key_sort,
            );
        } else {
            (*places, *key_sort) = Default::default();
        }
    }
}
