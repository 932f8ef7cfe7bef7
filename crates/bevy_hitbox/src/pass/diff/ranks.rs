//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Partition};

use crate::bits::ones;
use crate::history::pair::Rank;
use crate::history::places::{KeySort, Places};
use crate::history::radix_sort::radix_sort;
use crate::history::table::ColliderSnapshot;
use crate::pass::narrow_phase::overlaps::Overlaps;
use crate::space::LinearQuadtree;
use crate::space::proxies::Proxies;
use crate::space::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above its proxy's number.
    sorted: Vec<u64>,
    spare: Vec<u64>,
    numbering: Numbering,
    by_number: Vec<Rank>,
}

impl Ranks {
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        // There may be far more colliders than hits, so only the last ones are cleared.
        (self.sorted.iter()).for_each(|&entry| self.by_number[entry as u32 as usize] = Rank::NONE);
        self.numbering = Numbering::of(proxies);
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        self.sorted.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities[..];
            let first_word = self.numbering.number(BoxId::new(partition, 0)).index() / 64;
            for (word, entities) in (first_word..).zip(entities.chunks(64)) {
                let bits = found.iter().fold(0, |bits, it| bits | it.involved[word]);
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

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    pub fn by_number(&self) -> &[Rank] {
        &self.by_number
    }

    #[inline(always)]
    pub fn of(&self, id: BoxId) -> Rank {
        self.by_number[self.numbering.number(id).index()]
    }

    /// Refills those of a table. The order of entities is about that of their slots.
    pub fn list_colliders(
        &self,
        tree: &LinearQuadtree,
        (colliders, places): (&mut Vec<ColliderSnapshot>, &mut Places),
        key_sort: &mut KeySort,
    ) {
        let ids = (self.sorted.iter()).map(|&entry| self.numbering.id(ProxyNumber(entry as u32)));
        let snapshots = tree.snapshots();
        colliders.clear();
        colliders.fit(self.len());
        colliders.extend(ids.clone().map(|id| snapshots.get(id)));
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
