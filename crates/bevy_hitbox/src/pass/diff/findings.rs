//! The hits that one thread finds, filed by shard.

use hitbox_broadphase::Buffer;

use super::SHARD_WIDTH;
use crate::Impact;
use crate::history::{RankPair, Timed};
use crate::proxies::Proxy;

/// Room for sixteen times this many links is not worth giving back.
const TRIFLE_LINKS: usize = 4096;

/// Two colliders that overlap, which makes one hit or two.
#[derive(Clone, Copy, Default)]
pub(crate) struct Overlap {
    entity_indices: [u32; 2],
    are_told: [bool; 2],
}

impl Overlap {
    #[inline]
    pub fn between(a: &Proxy, b: &Proxy) -> Self {
        Self {
            entity_indices: [a.entity.index_u32(), b.entity.index_u32()],
            are_told: [a.layers.is_told_of(b.layers), b.layers.is_told_of(a.layers)],
        }
    }

    /// For each of the two: its index, the other's, and whether it is told of the other.
    #[inline]
    fn sides(self) -> [(u32, u32, bool); 2] {
        let ([a, b], [a_is_told, b_is_told]) = (self.entity_indices, self.are_told);
        [(a, b, a_is_told), (b, a, b_is_told)]
    }
}

/// Hits in no order. Their links hold entity indices.
#[derive(Default)]
pub(super) struct Heap {
    pub links: Vec<RankPair>,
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
        // Each heap may hold too little to give back by itself, where all together do not.
        let sizes = self
            .heaps
            .iter()
            .map(|heap| (heap.links.len(), heap.links.capacity()));
        let (used, held) = sizes.fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
        if held / 16 > used.max(TRIFLE_LINKS) {
            self.heaps.clear();
        }
        self.heaps.resize_with(shards, Heap::default);
        for heap in &mut self.heaps {
            heap.links.reuse();
            heap.impacts.reuse();
        }
        self.involved.clear();
        self.involved.resize(shards * SHARD_WIDTH / 64, 0);
    }

    /// Returns how many hits the `overlaps` make.
    #[inline]
    pub fn add(&mut self, overlaps: &[Overlap]) -> usize {
        let (heaps, involved) = (&mut self.heaps[..], &mut self.involved[..]);
        let mut hits = 0;
        for overlap in overlaps {
            for (index, other, is_told) in overlap.sides() {
                involved[index as usize / 64] |= 1 << (index % 64);
                if is_told {
                    heaps[index as usize / SHARD_WIDTH]
                        .links
                        .push(RankPair::new(index, other));
                    hits += 1;
                }
            }
        }
        hits
    }

    /// Files the `impact` that the first of the two sees. They must be [added](Self::add) too.
    pub fn add_impact(&mut self, overlap: Overlap, impact: Impact) {
        let normals = [impact.normal, -impact.normal];
        for ((index, other, is_told), normal) in overlap.sides().into_iter().zip(normals) {
            let (link, impact) = (RankPair::new(index, other), Impact { normal, ..impact });
            let impacts = &mut self.heaps[index as usize / SHARD_WIDTH].impacts;
            impacts.extend(is_told.then_some(Timed { link, impact }));
        }
    }
}

/// How many hits all threads have found for one `shard`. Some may be there twice.
pub(super) fn count_in_shard(findings: &[Findings], shard: usize) -> usize {
    findings
        .iter()
        .map(|findings| findings.heaps[shard].links.len())
        .sum()
}
