//! The boxes in a region, and along a ray.

use fearless_simd::{dispatch, prelude::*};

use super::{Child, Node, Quadtree, STACK};
use crate::{
    Aabb, BoxId,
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

/// More than rounding can change a coordinate or a distance by, relative to its size.
const SLACK: f32 = 8.0 * f32::EPSILON;

impl Cast {
    /// The boxes that the cast may touch, and for each a distance before which it does not.
    #[inline(always)]
    fn meets<S: Simd, V: Floats<S>>(&self, simd: S, boxes: &Wide<V>) -> (LaneSet, V) {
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

impl Quadtree {
    pub fn touching(
        &self,
        simd: fearless_simd::Level,
        region: &Aabb,
        visit: &mut dyn FnMut(BoxId),
    ) {
        dispatch!(simd, simd => self.visit_touching(simd, region, visit));
    }

    #[inline(always)]
    fn visit_touching<S: Simd>(&self, simd: S, region: &Aabb, visit: &mut dyn FnMut(BoxId)) {
        let (mut stack, mut len) = ([self.root(); STACK], 1);
        while len > 0 {
            len -= 1;
            match stack[len].node() {
                Node::Branch(branch) => {
                    let branch = &self.branches[branch];
                    for lane in branch.hulls.load(simd).touching(region) {
                        stack[len] = branch.children[lane];
                        len += 1;
                    }
                }
                Node::Leaf(leaf) => {
                    for block in &self.blocks[self.leaves[leaf].blocks()] {
                        let lanes = block.boxes.load(simd).touching(region);
                        lanes.for_each(|lane| visit(block.ids[lane]));
                    }
                }
            }
        }
    }

    /// Shortens the cast to the least distance that `visit` returns.
    pub fn cast(
        &self,
        simd: fearless_simd::Level,
        cast: &mut Cast,
        visit: &mut dyn FnMut(BoxId) -> f32,
    ) {
        dispatch!(simd, simd => self.visit_along(simd, cast, visit));
    }

    #[inline(always)]
    fn visit_along<S: Simd>(&self, simd: S, cast: &mut Cast, visit: &mut dyn FnMut(BoxId) -> f32) {
        let (mut stack, mut len): ([(f32, Child); STACK], usize) = ([(0.0, self.root()); STACK], 1);
        while len > 0 {
            len -= 1;
            let (distance, child) = stack[len];
            match child.node() {
                _ if distance > cast.max_distance => {}
                Node::Branch(branch) => {
                    let (branch, first) = (&self.branches[branch], len);
                    let (lanes, distances) = cast.meets(simd, &branch.hulls.load(simd));
                    for lane in lanes {
                        stack[len] = (distances[lane], branch.children[lane]);
                        len += 1;
                    }
                    stack[first..len].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                }
                Node::Leaf(leaf) => {
                    for block in &self.blocks[self.leaves[leaf].blocks()] {
                        let (lanes, distances) = cast.meets(simd, &block.boxes.load(simd));
                        for lane in lanes {
                            if distances[lane] <= cast.max_distance {
                                cast.max_distance = cast.max_distance.min(visit(block.ids[lane]));
                            }
                        }
                    }
                }
            }
        }
    }
}
