//! Takes lanes in the order of their scores, without sorting those that are never reached.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::query::Score;
use crate::simd::{LANES, lanes};

/// The distances of up to 64 lanes, in `N` vectors.
pub(super) struct LaneQueue<S: Simd, const N: usize> {
    distances: [f32x16<S>; N],
    /// One bit for each lane that is still in.
    open: u64,
}

impl<S: Simd, const N: usize> LaneQueue<S, N> {
    /// The lanes take part that are `wanted`, and not NaN.
    #[inline(always)]
    pub fn new(distances: [f32x16<S>; N], wanted: u64) -> Self {
        Self {
            distances,
            open: wanted,
        }
    }

    /// Takes out the best lane, if its score is within `limit`.
    #[inline(always)]
    pub fn next(&mut self, limit: Score, rank_of: impl Fn(usize) -> u32) -> Option<(usize, Score)> {
        if self.open_within(limit.distance()) == 0 {
            return None;
        }
        // On the way down, the point is mostly inside a child. Finding a minimum takes far longer.
        let (mut least, mut ties) = (0.0, if N == 1 { self.open_within(0.0) } else { 0 });
        if ties == 0 {
            least = self.least();
            ties = self.open_within(least);
        }

        let mut best = ties.trailing_zeros() as usize;
        loop {
            ties &= ties.wrapping_sub(1);
            if ties == 0 {
                break;
            }
            let lane = ties.trailing_zeros() as usize;
            if rank_of(lane) < rank_of(best) {
                best = lane;
            }
        }
        self.open &= !(1 << best);
        Some((best, Score::new(least, rank_of(best)))).filter(|&(_, score)| score <= limit)
    }

    #[inline(always)]
    fn open_within(&self, distance: f32) -> u64 {
        let mut within = 0;
        for (number, distances) in self.distances.iter().enumerate() {
            within |= distances.simd_le(distance).to_bitmask() << (number * LANES);
        }
        within & self.open
    }

    #[inline(always)]
    fn least(&self) -> f32 {
        // Floats that are not negative sort as their bits do, and NaN after them all.
        let simd = self.distances[0].simd;
        let closed = u32x16::splat(simd, u32::MAX);
        let mut least = closed;
        for (number, distances) in self.distances.iter().enumerate() {
            let open = lanes(simd, self.open >> (number * LANES));
            least = least.min(open.select(distances.bitcast(), closed));
        }
        f32::from_bits(least.reduce_min())
    }
}

/// The two least distances in each lane, over any number of blocks. They are kept as bits, by which
/// floats that are not negative sort as they do themselves, and NaN after them all.
pub(super) struct TopTwo<S: Simd> {
    first: u32x16<S>,
    second: u32x16<S>,
    /// The block that each first is from.
    blocks: u32x16<S>,
}

impl<S: Simd> TopTwo<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let none = u32x16::splat(simd, u32::MAX);
        Self {
            first: none,
            second: none,
            blocks: u32x16::splat(simd, 0),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, distances: f32x16<S>, block: u32) {
        let (simd, distances): (S, u32x16<S>) = (distances.simd, distances.bitcast());
        self.second = self.second.min(self.first.max(distances));
        self.first = self.first.min(distances);
        let leads = self.first.simd_eq(distances);
        self.blocks = leads.select(u32x16::splat(simd, block), self.blocks);
    }

    #[inline(always)]
    pub fn has_any_within(&self, distance: f32) -> bool {
        self.first.simd_le(distance.to_bits()).any_true()
    }

    #[inline(always)]
    pub fn has_second_within(&self, distance: f32) -> bool {
        let firsts = self.first.simd_le(distance.to_bits()).to_bitmask();
        (firsts.count_ones() > 1) | self.second.simd_le(distance.to_bits()).any_true()
    }

    /// The least distance, and a block and lane that have it.
    #[inline(always)]
    pub fn least(&self) -> (f32, usize, usize) {
        let least = self.first.reduce_min();
        let lane = self.first.simd_eq(least).to_bitmask().trailing_zeros() as usize;
        (f32::from_bits(least), self.blocks[lane] as usize, lane)
    }
}
