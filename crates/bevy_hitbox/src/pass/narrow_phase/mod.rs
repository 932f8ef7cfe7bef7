//! The third stage: tests the shapes of the broad phase's pairs, as they stream in.

pub(super) mod loader;
pub(super) mod overlaps;

use fearless_simd::Level;
use hitbox_broadphase::BoxId;

use crate::bits::{BATCH, first_bits};
use crate::geometry::narrow_phase::{NarrowPhase, impact};
use crate::space::LinearQuadtree;
use loader::ColliderLoader;
use overlaps::Overlaps;

/// What came of some pairs of boxes.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub pairs: usize,
    /// Counting each direction.
    pub hits: usize,
    pub misses: usize,
    /// Those of the misses in which something has moved.
    pub swept_misses: usize,
}

/// One thread's tests of colliders.
pub(super) struct Tester<'a> {
    loader: ColliderLoader<'a>,
    narrow_phase: NarrowPhase,
}

impl<'a> Tester<'a> {
    pub fn new(tree: &'a LinearQuadtree, simd: Level) -> Self {
        Self {
            loader: ColliderLoader::new(tree, simd),
            narrow_phase: NarrowPhase::default(),
        }
    }

    /// Adds the hits among any number of `pairs` to what was `found`.
    pub fn test(&mut self, pairs: &[[BoxId; 2]], found: &mut Overlaps) -> Tally {
        let (mut tally, count) = (Tally::default(), |bits: u64| bits.count_ones() as usize);
        for first in (0..pairs.len()).step_by(BATCH) {
            let (own, later) = pairs[first..].split_at(BATCH.min(pairs.len() - first));
            let outcome = self.narrow_phase.test(&mut self.loader, own, later);
            let detecting = self.loader.detecting();
            found.add(own, detecting, (outcome, &self.narrow_phase.impacts));
            tally.pairs += own.len();
            tally.hits += count(outcome.hits & detecting[0]) + count(outcome.hits & detecting[1]);
            tally.misses += count(first_bits(own.len()) & !outcome.hits);
            tally.swept_misses += count(outcome.moved & !outcome.hits);
        }
        tally
    }

    /// Which of up to a batch of `pairs` hit.
    pub fn hits(&mut self, pairs: &[[BoxId; 2]]) -> u64 {
        self.narrow_phase.hits(&mut self.loader, pairs)
    }

    /// Works out the impacts that were deferred.
    pub fn finish(&self, found: &mut Overlaps) {
        for &pair in &found.deferred {
            let impact = impact(&self.loader, Overlaps::ids_of(found.numbering, pair));
            debug_assert!(impact.is_some(), "only a clear hit waits");
            found.timed.extend(impact.map(|_| pair));
            found.impacts.extend(impact);
        }
    }
}
