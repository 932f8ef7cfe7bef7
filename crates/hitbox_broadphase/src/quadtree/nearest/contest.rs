//! Takes lanes in the order of their scores, without sorting those that are never reached.

use fearless_simd::{f32x16, prelude::*, u32x16};

use super::shortlist::Score;
use crate::kernels::LANES;

/// The distances of up to 64 lanes, in `N` vectors.
pub(super) struct Contest<S: Simd, const N: usize> {
    distances: [f32x16<S>; N],
    /// One bit for each lane that is still in.
    open: u64,
}

impl<S: Simd, const N: usize> Contest<S, N> {
    /// Those of the first `len` lanes take part that are `wanted`. `len` must not be zero.
    #[inline(always)]
    pub fn new(distances: [f32x16<S>; N], len: usize, wanted: u64) -> Self {
        Self {
            distances,
            open: wanted & u64::MAX >> (64 - len),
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
            let open =
                <u32x16<S> as SimdBase<S>>::Mask::from_bitmask(simd, self.open >> (number * LANES));
            least = least.min(open.select(distances.bitcast(), closed));
        }
        f32::from_bits(least.reduce_min())
    }
}
