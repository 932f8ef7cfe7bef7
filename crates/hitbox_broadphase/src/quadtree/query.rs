//! The boxes in a region, and along a ray.

use fearless_simd::{dispatch, prelude::*};

use super::{Child, Node, Quadtree, STACK};
use crate::{aabb::Aabb, cast::Cast, id::BoxId};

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
        // A level may be one box, and then the stack costs more than the search.
        if let Node::Leaf(leaf) = self.root().node() {
            return self.touching_in_leaf(simd, leaf, region, visit);
        }
        let (mut stack, mut len) = ([self.root(); STACK], 1);
        while len > 0 {
            len -= 1;
            match stack[len].node() {
                Node::Branch(branch) => {
                    let branch = &self.branches[branch];
                    for lane in branch.bounds.load(simd).touching(region) {
                        stack[len] = branch.children[lane];
                        len += 1;
                    }
                }
                Node::Leaf(leaf) => self.touching_in_leaf(simd, leaf, region, visit),
            }
        }
    }

    #[inline(always)]
    fn touching_in_leaf<S: Simd>(
        &self,
        simd: S,
        leaf: usize,
        region: &Aabb,
        visit: &mut dyn FnMut(BoxId),
    ) {
        for block in &self.blocks[self.leaves[leaf].blocks()] {
            let lanes = block.boxes.load(simd).touching(region);
            lanes.for_each(|lane| visit(block.ids[lane]));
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
        if let Node::Leaf(leaf) = self.root().node() {
            return self.cast_in_leaf(simd, leaf, cast, visit);
        }
        let (mut stack, mut len): ([(f32, Child); STACK], usize) = ([(0.0, self.root()); STACK], 1);
        while len > 0 {
            len -= 1;
            let (distance, child) = stack[len];
            match child.node() {
                _ if distance > cast.max_distance => {}
                Node::Branch(branch) => {
                    let (branch, first) = (&self.branches[branch], len);
                    let (lanes, distances) = cast.meets(simd, &branch.bounds.load(simd));
                    for lane in lanes {
                        stack[len] = (distances[lane], branch.children[lane]);
                        len += 1;
                    }
                    stack[first..len].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                }
                Node::Leaf(leaf) => self.cast_in_leaf(simd, leaf, cast, visit),
            }
        }
    }

    #[inline(always)]
    fn cast_in_leaf<S: Simd>(
        &self,
        simd: S,
        leaf: usize,
        cast: &mut Cast,
        visit: &mut dyn FnMut(BoxId) -> f32,
    ) {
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
