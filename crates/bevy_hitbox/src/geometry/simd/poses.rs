//! Eight poses in vectors. Its plain twins are [`Pose`](crate::pose::Pose) and [`Frame`].

use bevy::transform::components::Transform;
use fearless_simd::{f32x8, f64x8, mask32x8, prelude::*};

use super::lanes::{LANES, gather, narrowed, widened};
use crate::geometry::frame::Frame;
use crate::pose::{ROUNDING_SHIFT, TURN_ROUNDING};

/// Eight affine maps.
pub(crate) struct Poses<S: Simd> {
    pub(crate) axes: [f32x8<S>; 4],
    translation: [f32x8<S>; 2],
}

impl<S: Simd> Poses<S> {
    #[inline(always)]
    pub(crate) fn of(simd: S, transforms: &[Transform; LANES]) -> Self {
        let [x, y, z, w] = gather(simd, |lane| transforms[lane].rotation.to_array());
        let [place_x, place_y, scale_x, scale_y] = gather(simd, |lane| {
            let Transform {
                translation, scale, ..
            } = &transforms[lane];
            [translation.x, translation.y, scale.x, scale.y]
        });
        let mut turn = [
            (y * y + z * z) * -2.0 + 1.0,
            (x * y + w * z) * 2.0 + 0.0,
            (x * y - w * z) * 2.0 + 0.0,
            (x * x + z * z) * -2.0 + 1.0,
        ];
        let (mut whole, mut is_quarter_turn) = (turn, mask32x8::splat(simd, true));
        for entry in 0..4 {
            whole[entry] = (turn[entry] + ROUNDING_SHIFT) - ROUNDING_SHIFT;
            is_quarter_turn &= (turn[entry] - whole[entry]).abs().simd_le(TURN_ROUNDING);
        }
        for (entry, scale) in [scale_x, scale_x, scale_y, scale_y].into_iter().enumerate() {
            turn[entry] = is_quarter_turn.select(whole[entry], turn[entry]) * scale;
        }
        Self {
            axes: turn,
            translation: [place_x, place_y],
        }
    }

    #[inline(always)]
    pub(crate) fn under(self, simd: S, parents: &[[f32; 8]]) -> Self {
        let [x, y, ..] = gather(simd, |lane| parents[lane].as_chunks().0[1]);
        let parents = Self {
            axes: gather(simd, |lane| parents[lane].as_chunks().0[0]),
            translation: [x, y],
        };
        let [ux, uy] = parents.vector_to_world([self.axes[0], self.axes[1]]);
        let [vx, vy] = parents.vector_to_world([self.axes[2], self.axes[3]]);
        Self {
            axes: [ux, uy, vx, vy],
            translation: parents.to_world(self.translation),
        }
    }

    #[inline(always)]
    fn vector_to_world(&self, [x, y]: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let [ux, uy, vx, vy] = self.axes;
        [ux * x + vx * y, uy * x + vy * y]
    }

    #[inline(always)]
    pub(crate) fn to_world(&self, point: [f32x8<S>; 2]) -> [f32x8<S>; 2] {
        let [x, y] = self.vector_to_world(point);
        [x + self.translation[0], y + self.translation[1]]
    }

    /// Where the [`even_scale`](crate::geometry::frame::even_scale) is 1 by more than `f32` could misjudge.
    #[inline(always)]
    pub(crate) fn clearly_only_turn(&self) -> mask32x8<S> {
        let [ux, uy, vx, vy] = self.axes;
        let is_unit = (ux * ux + uy * uy - 1.0).abs().simd_le(Frame::CLEARLY_UNIT);
        is_unit & ux.simd_eq(vy) & uy.simd_eq(-vx)
    }

    /// Where there is an [`even_scale`](crate::geometry::frame::even_scale), and what it is.
    #[inline(always)]
    pub(crate) fn even_scales(&self) -> (mask32x8<S>, f32x8<S>) {
        let ([ux, uy, vx, vy], simd) = (self.axes, self.axes[0].simd);
        let [ux, uy, vx, vy] = [widened(ux), widened(uy), widened(vx), widened(vy)];
        let squared = ux * ux + uy * uy;
        let distortion = (squared - (vx * vx + vy * vy)).abs() + (ux * vx + uy * vy).abs() * 2.0;
        let is_even = distortion.simd_le(squared * (2.0 * Frame::ROUNDING));
        let only_turns = (squared - 1.0).abs().simd_le(2.0 * Frame::ROUNDING);
        let mut scales = f64x8::splat(simd, 1.0);
        if !only_turns.all_true() {
            scales = only_turns.select(scales, squared.sqrt());
        }
        (
            mask32x8::from_bitmask(simd, is_even.to_bitmask()),
            narrowed(scales),
        )
    }
}

#[inline(always)]
pub(crate) fn hypot<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    let (a, b) = (widened(a), widened(b));
    narrowed((a * a + b * b).sqrt())
}
