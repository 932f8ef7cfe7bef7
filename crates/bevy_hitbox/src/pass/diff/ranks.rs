//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Partition};

use super::sort::radix_sort;
use crate::history::table::{Rank, RankPair};
use crate::pass::bits::ones;
use crate::pass::overlaps::Overlaps;
use crate::proxies::Proxies;

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above the bits of its id.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    /// By partition and slot.
    by_slot: [Vec<Rank>; 3],
}

impl Ranks {
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        for &key in &self.keys {
            *slot_of(&mut self.by_slot, key) = Rank::NONE;
        }
        self.keys.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities;
            self.by_slot[partition as usize].refit(entities.len(), Rank::NONE);
            for word in 0..entities.len().div_ceil(64) {
                let words = found.iter().map(|it| it.involved[partition as usize][word]);
                let slots = ones(words.fold(0, |all, bits| all | bits)).map(|bit| 64 * word + bit);
                self.keys.extend(slots.map(|slot| {
                    let id = BoxId::in_partition(partition, slot);
                    u64::from(entities[slot].index_u32()) << 32 | u64::from(id.to_bits())
                }));
            }
        }
        radix_sort(&mut self.keys, &mut self.spare_keys);
        for (rank, &key) in (0..).zip(&self.keys) {
            *slot_of(&mut self.by_slot, key) = Rank(rank);
        }
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// The ids from a rank on.
    pub fn ids_from(&self, first: usize) -> impl Iterator<Item = BoxId> {
        self.keys[first..]
            .iter()
            .map(|&key| BoxId::from_bits(key as u32))
    }

    #[inline(always)]
    pub fn of(&self, id: BoxId) -> Rank {
        self.by_slot[id.partition() as usize][id.slot()]
    }

    #[inline(always)]
    pub fn of_pair(&self, [a, b]: [BoxId; 2]) -> RankPair {
        RankPair::new(self.of(a), self.of(b))
    }
}

#[inline(always)]
fn slot_of(by_slot: &mut [Vec<Rank>; 3], key: u64) -> &mut Rank {
    let id = BoxId::from_bits(key as u32);
    &mut by_slot[id.partition() as usize][id.slot()]
}
