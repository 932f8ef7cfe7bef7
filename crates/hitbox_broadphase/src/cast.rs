//! A moving box, and the slab test of it against others.

use fearless_simd::prelude::*;

use crate::{
    aabb::{Aabb, SLACK},
    simd::{Floats, LaneSet, Wide},
};

/// A box that moves in a straight line. With a box of no size, it is a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cast {
    /// The box at the start.
    pub start: Aabb,
    /// How far it moves for each unit of distance.
    pub direction: [f32; 2],
    /// How far it goes. This may be infinite.
    pub max_distance: f32,
}

impl Cast {
    /// The boxes that the cast may touch, and for each a distance before which it does not.
    #[inline(always)]
    pub(crate) fn meets<S: Simd, V: Floats<S>>(&self, simd: S, boxes: &Wide<V>) -> (LaneSet, V) {
        let mut enter = V::splat(simd, 0.0);
        let mut leave = V::splat(simd, self.max_distance);
        let mut met = boxes.min[0].simd_le(boxes.max[0]);
        for axis in 0..2 {
            let (low, high) = (self.start.min[axis], self.start.max[axis]);
            let slack =
                (boxes.min[axis].abs() + boxes.max[axis].abs() + low.abs() + high.abs()) * SLACK;
            // The span of shifts along this axis at which the two boxes touch.
            let (near, far) = (
                boxes.min[axis] - high - slack,
                boxes.max[axis] - low + slack,
            );
            let rate = self.direction[axis].recip();
            if rate.is_finite() {
                let (near, far) = if rate > 0.0 { (near, far) } else { (far, near) };
                enter = enter.max(near * rate);
                leave = leave.min(far * rate);
            } else {
                met = met & near.simd_le(0.0) & far.simd_ge(0.0);
            }
        }
        (LaneSet::of(met & enter.simd_le(leave)), enter)
    }
}
