//! Feeds the vector filter with members, each against something that may have any number of parts.

use fearless_simd::{Level, dispatch, prelude::*};

use super::HitSwarm;
use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::narrow_phase::Sifted;
use crate::geometry::simd::filter::{Approximation, PosedFilter};
use crate::geometry::simd::lanes::LANES;

/// What a queue keeps its parts in.
pub(crate) struct FilterBuffers {
    /// The cosine, the sine, x and y.
    poses: [[f32; 4]; BATCH],
    others: [Approximation; BATCH],
    /// The pair that each is a part of.
    pairs: [u8; BATCH],
}

impl Default for FilterBuffers {
    fn default() -> Self {
        Self {
            poses: [[0.0; 4]; BATCH],
            others: [Approximation::NONE; BATCH],
            pairs: [0; BATCH],
        }
    }
}

pub(crate) struct FilterQueue<'a> {
    simd: Level,
    swarm: &'a HitSwarm,
    buffers: &'a mut FilterBuffers,
    len: usize,
    outcome: Sifted,
}

impl<'a> FilterQueue<'a> {
    #[inline(always)]
    pub fn new(simd: Level, swarm: &'a HitSwarm, buffers: &'a mut FilterBuffers) -> Self {
        Self {
            simd,
            swarm,
            buffers,
            len: 0,
            outcome: Sifted::default(),
        }
    }

    /// Adds a part of the `pair` with this number, which hits if any part of it does. The `member`
    /// must have [passed](super::screen::Passed) as near.
    #[inline(always)]
    pub fn push(&mut self, pair: usize, member: u32, other: Approximation) {
        if self.len >= BATCH {
            self.drain();
        }
        let (at, member) = (self.len % BATCH, member as usize);
        let (turn, position) = (
            self.swarm.rotations()[member],
            self.swarm.positions()[member],
        );
        let scale = self.swarm.scales().map_or(1.0, |scales| scales[member]);
        self.buffers.poses[at] = [turn.cos * scale, turn.sin * scale, position.x, position.y];
        (self.buffers.others[at], self.buffers.pairs[at]) = (other, pair as u8);
        self.len += 1;
    }

    #[inline(always)]
    pub fn finish(mut self) -> Sifted {
        self.drain();
        self.outcome.doubts &= !self.outcome.hits;
        self.outcome
    }

    #[inline(always)]
    fn drain(&mut self) {
        let len = core::mem::take(&mut self.len);
        let Sifted { hits, doubts, .. } = self.buffers.filter(self.simd, self.swarm, len);
        self.outcome.hits |= hits;
        self.outcome.doubts |= doubts;
    }
}

impl FilterBuffers {
    #[inline(never)]
    fn filter(&self, simd: Level, swarm: &HitSwarm, len: usize) -> Sifted {
        let (hits, misses) = dispatch!(simd, simd => self.filter_parts(simd, swarm, len));
        let pairs_of = |parts: u64| {
            ones(parts & first_bits(len)).fold(0, |bits, part| bits | 1 << self.pairs[part % BATCH])
        };
        Sifted {
            hits: pairs_of(hits),
            doubts: pairs_of(!hits & !misses),
            ..Sifted::default()
        }
    }

    #[inline(always)]
    fn filter_parts<S: Simd>(&self, simd: S, swarm: &HitSwarm, len: usize) -> (u64, u64) {
        let (mut hits, mut misses) = (0, 0);
        let filter = PosedFilter::new(simd, &swarm.shape().approximation);
        let vectors = self
            .poses
            .as_chunks()
            .0
            .iter()
            .zip(self.others.as_chunks().0);
        for (first, (poses, others)) in (0..len).step_by(LANES).zip(vectors) {
            let verdicts = filter.apply(poses, others);
            hits |= verdicts.hits << first;
            misses |= verdicts.misses << first;
        }
        (hits, misses)
    }
}
