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
    /// The plain twin of [`meets`](Self::meets): whether the cast may touch one box.
    #[inline(always)]
    pub(crate) fn meets_one(&self, bounds: &Aabb) -> bool {
        let (mut enter, mut leave) = (0.0, self.max_distance);
        let mut met = bounds.min[0] <= bounds.max[0];
        for axis in 0..2 {
            let (low, high) = (self.start.min[axis], self.start.max[axis]);
            let slack =
                (bounds.min[axis].abs() + bounds.max[axis].abs() + low.abs() + high.abs()) * SLACK;
            let (near, far) = (
                bounds.min[axis] - high - slack,
                bounds.max[axis] - low + slack,
            );
            let rate = self.direction[axis].recip();
            if rate.is_finite() {
                let (near, far) = if rate > 0.0 { (near, far) } else { (far, near) };
                // One instruction each, which `f32::max` and `f32::min` are not.
                enter = if enter > near * rate {
                    enter
                } else {
                    near * rate
                };
                leave = if leave < far * rate {
                    leave
                } else {
                    far * rate
                };
            } else {
                met &= (near <= 0.0) & (far >= 0.0);
            }
            if !met || enter > leave {
                return false;
            }
        }
        (enter <= leave) & (enter <= self.max_distance)
    }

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::{
        Packed,
        twin::{random_box, twin_test},
    };

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let cast = Cast {
            start: random_box(rng),
            direction: [0; 2].map(|_| [0.0, -0.0, 1e-40, 1.0, -1.0, rng.f32()][rng.usize(..6)]),
            max_distance: [0.0, rng.f32() * 9.0, f32::INFINITY][rng.usize(..3)],
        };
        for bounds in [random_box(rng), cast.start, Aabb::NOWHERE] {
            let (lanes, _) = cast.meets(simd, &Packed::<4>::splat(bounds).load(simd));
            assert_eq!(
                cast.meets_one(&bounds),
                !lanes.is_empty(),
                "{cast:?} {bounds:?}"
            );
        }
    }

    twin_test!(the_slab_test_equals_its_plain_twin, check);
}
