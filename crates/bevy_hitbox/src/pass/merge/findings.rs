//! The hits that one thread finds, filed by shard.

use hitbox_broadphase::Buffer;

use super::SHARD_WIDTH;
use crate::hits::{Link, Timed};

/// Hits in no order. Their links hold entity indices.
#[derive(Default)]
pub(super) struct Heap {
    pub links: Vec<Link>,
    pub impacts: Vec<Timed>,
}

#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(crate) struct Findings {
    /// By shard.
    pub(super) heaps: Vec<Heap>,
    /// One bit for each entity index: whether it is on either end of a hit.
    pub(super) involved: Vec<u64>,
}

impl Findings {
    pub(super) fn clear(&mut self, shards: usize) {
        self.heaps.resize_with(shards, Heap::default);
        for heap in &mut self.heaps {
            heap.links.reuse();
            heap.impacts.reuse();
        }
        self.involved.clear();
        self.involved.resize(shards * SHARD_WIDTH / 64, 0);
    }

    #[inline]
    pub fn add(&mut self, links: &[Link]) {
        let (heaps, involved) = (&mut self.heaps[..], &mut self.involved[..]);
        for &link in links {
            heaps[link.entity() as usize / SHARD_WIDTH].links.push(link);
            for index in [link.entity(), link.other()] {
                involved[index as usize / 64] |= 1 << (index % 64);
            }
        }
    }

    /// Its link must be [added](Self::add) too.
    pub fn add_impact(&mut self, timed: Timed) {
        self.heaps[timed.link.entity() as usize / SHARD_WIDTH]
            .impacts
            .push(timed);
    }

    pub(super) fn len(&self) -> usize {
        self.heaps.iter().map(|heap| heap.links.len()).sum()
    }
}
