//! The [filter](super::filter) for circles, and for rectangles and capsules that are not turned.
//!
//! The Minkowski difference of two is a third, so one vector addition does most of the work.

use bevy::math::Vec2;
use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::filter::{DOUBT, LEAST_LENGTH, SWEEP_ERROR, Verdicts};
use super::lanes::{LANES, gather};
use super::packed::PackedShape;
use crate::bits::{BATCH, first_bits};

/// After a batch that was not for it, so many more are taken not to be.
const BATCHES_UNTIL_RETRY: u32 = 16;

pub(crate) struct UprightPairs {
    /// As [`PackedShape`]s are laid out, with the sums of the sizes.
    differences: [[[f32; 4]; 2]; BATCH],
    /// How far the first has moved as the second sees it, and where it is.
    motions: [[f32; 4]; BATCH],
    batches_until_retry: u32,
}

impl Default for UprightPairs {
    fn default() -> Self {
        Self {
            differences: [[[0.0; 4]; 2]; BATCH],
            motions: [[0.0; 4]; BATCH],
            batches_until_retry: 0,
        }
    }
}

impl UprightPairs {
    /// Whether to try it on the next batch. Either filter gives the same hits in the end.
    #[inline(always)]
    pub fn is_worth_trying(&mut self) -> bool {
        let waits = self.batches_until_retry;
        self.batches_until_retry = waits.saturating_sub(1);
        waits == 0
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, simd: S, number: usize, [a, b]: [&PackedShape; 2]) {
        let (a, b) = (f32x8::simd_from(simd, a.0), f32x8::simd_from(simd, b.0));
        let is_origin = mask32x8::from_bitmask(simd, 0b11_0000);
        let difference = is_origin.select(a - b, a.abs() + b.abs());
        difference.store_slice(self.differences[number].as_flattened_mut());
    }

    /// Of a pair that is near `place`.
    #[inline(always)]
    pub fn set_motion(&mut self, number: usize, motion: Vec2, place: Vec2) {
        self.motions[number] = [motion.x, motion.y, place.x, place.y];
    }

    /// `None` unless the first `len` pairs are all of such shapes. Those that have `moved` must be
    /// circles, since it leaves many in doubt, and only circles have a quick sweep.
    #[inline(always)]
    pub fn filter<S: Simd>(&mut self, simd: S, len: usize, moved: u64) -> Option<Verdicts> {
        let (mut all, mut others, mut boxes) = (Verdicts { hits: 0, misses: 0 }, 0, 0);
        let vectors = self
            .differences
            .as_chunks::<LANES>()
            .0
            .iter()
            .zip(self.motions.as_chunks::<LANES>().0);
        for (first, (pairs, motions)) in (0..len).step_by(LANES).zip(vectors) {
            let [width, u_y, v_x, height] = gather(simd, |lane| pairs[lane][0]);
            let [x, y, radius, kinds] = gather(simd, |lane| pairs[lane][1]);
            let (x, y) = (x.abs(), y.abs());
            let (gap_x, gap_y) = (x - width, y - height);
            let (out_x, out_y, gap) = (gap_x.max(0.0), gap_y.max(0.0), gap_x.max(gap_y));
            let distance = gap
                .simd_lt(0.0)
                .select(gap, (out_x * out_x + out_y * out_y).sqrt());
            let doubt = (x + y + width + height + radius) * DOUBT + LEAST_LENGTH;
            let (clearance, mut slack) = (distance - radius, f32x8::splat(simd, 0.0));
            if moved != 0 {
                let [motion_x, motion_y, place_x, place_y] = gather(simd, |lane| motions[lane]);
                let motion = motion_x.abs() + motion_y.abs();
                slack = motion + (place_x.abs() + place_y.abs() + motion) * SWEEP_ERROR;
            }
            all.hits |= clearance.simd_lt(-doubt).to_bitmask() << first;
            all.misses |= clearance.simd_gt(doubt + slack).to_bitmask() << first;
            others |= (!(u_y + v_x + kinds).simd_eq(0.0)).to_bitmask() << first;
            boxes |= (width + height).simd_gt(0.0).to_bitmask() << first;
        }
        if (others | boxes & moved) & first_bits(len) != 0 {
            self.batches_until_retry = BATCHES_UNTIL_RETRY;
            return None;
        }
        Some(all)
    }
}
