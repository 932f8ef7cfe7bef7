//! The one test of a spine against a box.

use fearless_simd::prelude::*;

use super::Spine;
use crate::{
    aabb::{Aabb, SLACK},
    cast::Cast,
    simd::{Floats, LaneSet, Wide},
};

/// The area that a spine sweeps, grown by more than rounding can take from it.
///
/// A box misses it if one of three axes separates them: x, y, or the spine's normal. Each step of
/// that test is monotone, also once it is rounded. So a box that touches the band still does when
/// it grows, and a search may steer by the bounds of a tree's nodes. Where a spine holds NaN, no
/// axis separates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    bounds: Aabb,
    /// Its greater component has the size 1.
    normal: [f32; 2],
    /// The band lies between these, along the normal.
    low: f32,
    high: f32,
}

impl Band {
    #[inline]
    pub fn of(spine: &Spine) -> Self {
        let Spine { start, travel, .. } = *spine;
        let margin = (start.magnitude() + spine.length()) * SLACK + f32::MIN_POSITIVE;
        let normal = [-travel[1], travel[0]].map(|part| part / spine.length());
        let [low, high] = project(normal, &start);
        Self {
            bounds: Aabb {
                min: [0, 1].map(|axis| start.min[axis] + travel[axis].min(0.0) - margin),
                max: [0, 1].map(|axis| start.max[axis] + travel[axis].max(0.0) + margin),
            },
            normal,
            low: low - margin,
            high: high + margin,
        }
    }

    #[inline]
    pub fn touches(&self, other: &Aabb) -> bool {
        let [low, high] = project(self.normal, other);
        !((high < self.low)
            | (low > self.high)
            | (other.max[0] < self.bounds.min[0])
            | (other.min[0] > self.bounds.max[0])
            | (other.max[1] < self.bounds.min[1])
            | (other.min[1] > self.bounds.max[1]))
    }

    /// The `boxes` that the normal does not separate from the band, which include all it touches.
    #[inline(always)]
    pub fn crossing<S: Simd, V: Floats<S>>(&self, boxes: &Wide<V>) -> LaneSet {
        let [x, y] = self.normal;
        let (near_x, far_x) = ordered(x, boxes.min[0], boxes.max[0]);
        let (near_y, far_y) = ordered(y, boxes.min[1], boxes.max[1]);
        let (low, high) = (near_x * x + near_y * y, far_x * x + far_y * y);
        LaneSet::of(!(high.simd_lt(self.low) | low.simd_gt(self.high)))
    }

    /// Whether `cast` clearly stays on one side of the band.
    pub fn is_missed_by(&self, cast: &Cast) -> bool {
        let [low, high] = project(self.normal, &cast.start);
        let margin = cast.start.magnitude() * SLACK;
        let [x, y] = cast.direction;
        let rate = self.normal[0] * x + self.normal[1] * y;
        let doubt = (x.abs() + y.abs()) * SLACK;
        let down = ((rate - doubt) * cast.max_distance).min(0.0);
        let up = ((rate + doubt) * cast.max_distance).max(0.0);
        high + up + margin < self.low || low + down - margin > self.high
    }
}

/// The least and the greatest product of `normal` with a point of `bounds`.
#[inline(always)]
fn project(normal: [f32; 2], bounds: &Aabb) -> [f32; 2] {
    let [x, y] = normal;
    let (near_x, far_x) = ordered(x, bounds.min[0], bounds.max[0]);
    let (near_y, far_y) = ordered(y, bounds.min[1], bounds.max[1]);
    [near_x * x + near_y * y, far_x * x + far_y * y]
}

/// `min` and `max`, in the order that they have once they are multiplied by `factor`.
#[inline(always)]
fn ordered<T>(factor: f32, min: T, max: T) -> (T, T) {
    if factor < 0.0 { (max, min) } else { (min, max) }
}
