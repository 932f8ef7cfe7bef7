//! Ranks the colliders that are in a hit.
//!
//! The others need no place in the order of events. Among a million bullets, that is nearly all.

use hitbox_broadphase::{BoxId, Buffer, Partition};

use super::sort::radix_sort;
use crate::history::table::{Rank, RankPair};
use crate::pass::bits::ones;
use crate::pass::overlaps::Overlaps;
use crate::proxies::Proxies;
use crate::proxies::numbering::{Numbering, ProxyNumber};

#[derive(Default)]
pub(super) struct Ranks {
    /// By rank: the entity's index, above the bits of its id.
    keys: Vec<u64>,
    spare_keys: Vec<u64>,
    numbering: Numbering,
    by_number: Vec<Rank>,
}

impl Ranks {
    pub fn rebuild(&mut self, proxies: &Proxies, found: &[Overlaps]) {
        self.assign(|_| Rank::NONE);
        self.numbering = Numbering::of(proxies);
        self.by_number.refit(self.numbering.len(), Rank::NONE);
        self.keys.reuse();
        for partition in Partition::ALL {
            let entities = &proxies.sets[partition as usize].entities[..];
            let first_word = self
                .numbering
                .number(BoxId::in_partition(partition, 0))
                .index()
                / 64;
            for word in 0..entities.len().div_ceil(64) {
                let words = found.iter().map(|it| it.involved[first_word + word]);
                let slots = ones(words.fold(0, |all, bits| all | bits)).map(|bit| 64 * word + bit);
                self.keys.extend(slots.map(|slot| {
                    let id = BoxId::in_partition(partition, slot);
                    u64::from(entities[slot].index_u32()) << 32 | u64::from(id.to_bits())
                }));
            }
        }
        radix_sort(&mut self.keys, &mut self.spare_keys);
        self.assign(Rank);
    }

    /// Gives the proxy of each key the rank for its place.
    #[inline(always)]
    fn assign(&mut self, rank: impl Fn(u32) -> Rank) {
        let (numbering, by_number) = (self.numbering, &mut self.by_number[..]);
        for (place, &key) in (0..).zip(&self.keys) {
            by_number[numbering.number(BoxId::from_bits(key as u32)).index()] = rank(place);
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
        self.by_number[self.numbering.number(id).index()]
    }

    #[inline(always)]
    pub fn of_pair(&self, [a, b]: [ProxyNumber; 2]) -> RankPair {
        RankPair::new(self.by_number[a.index()], self.by_number[b.index()])
    }
}
