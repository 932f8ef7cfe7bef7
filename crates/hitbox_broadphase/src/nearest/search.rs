//! The search of one tree for the nearest shapes, by branch and bound.
//!
//! It starts in the leaf under the point, and climbs until the rest of the tree is too far away.
//! In each branch it goes to the most promising child first, and passes over every child that
//! cannot beat the best so far. Ranks count as well as distances, so it passes over most of a pile.

use core::ops::Range;

use fearless_simd::{dispatch, f32x16, mask32x16, prelude::*, u32x16};

use super::{
    anchors::{Anchors, Target},
    best::BestSoFar,
    query::{Measure, NearestQuery, Score},
    selection::{LaneQueue, TopTwo},
    start::{LeafRef, ParentLink},
};
use crate::{
    compile_once,
    quadtree::Quadtree,
    simd::{LANES, Packed},
};

/// How many blocks a [`LaneQueue`] holds.
const BLOCKS: usize = 4;

impl Quadtree {
    #[inline]
    pub fn nearest(&self, simd: fearless_simd::Level, anchors: &Anchors, list: &mut BestSoFar) {
        let search = Search {
            tree: self,
            anchors,
            query: list.query,
            checks_layers: anchors.common_layers & list.query.mask == 0,
        };
        dispatch!(simd, simd => search.run(simd, list));
    }
}

struct Search<'a> {
    tree: &'a Quadtree,
    anchors: &'a Anchors,
    query: &'a NearestQuery,
    checks_layers: bool,
}

impl Search<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, list: &mut BestSoFar) {
        let Anchors {
            nodes,
            links,
            lookup,
            ..
        } = self.anchors;
        // A leaf on other layers says nothing of where the nearest is.
        let is_on_layers = |start: &LeafRef| {
            let ParentLink {
                parent_node, lane, ..
            } = links[start.leaf as usize];
            nodes[parent_node as usize].member_of[lane as usize] & self.query.mask != 0
        };
        let start = lookup.leaf_at(self.query.point);
        let Some(start) = start.filter(|start| !self.checks_layers || is_on_layers(start)) else {
            return self.node(simd, nodes.len() - 1, 0, list);
        };
        self.leaf(simd, start, list);
        let mut searched = &links[start.leaf as usize];
        while !searched.encloses(self.query, list.limit) {
            let parent = searched.parent_node as usize;
            self.node(simd, parent, 1 << searched.lane, list);
            searched = &nodes[parent].link;
        }
    }

    /// Searches the children of a node, but for the lanes that are `done`.
    #[inline(always)]
    fn node<S: Simd>(&self, simd: S, node: usize, done: u64, list: &mut BestSoFar) {
        // A function that calls itself is not inlined, so it must ask for the instructions anew.
        simd.vectorize(
            #[inline(always)]
            || self.children(simd, node, done, list),
        );
    }

    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, node: usize, done: u64, list: &mut BestSoFar) {
        let node = &self.anchors.nodes[node];
        let mut bounds = node.centers.load(simd).distances_squared(self.query.point);
        if self.query.measure == Measure::Surface {
            bounds = self.to_surfaces(simd, bounds, &node.bounding_radii, &node.bounds);
        }
        // A spare lane is on no layer.
        let wanted = self.wanted(simd, &node.member_of).to_bitmask();
        let mut queue = LaneQueue::new([bounds], wanted & !done);
        while let Some((lane, _)) = queue.next(list.limit, |lane| node.ranks[lane]) {
            match node.children[lane] {
                Target::WideNode(child) => self.node(simd, child as usize, 0, list),
                Target::Leaf(start) => self.leaf(simd, start, list),
            }
        }
    }

    /// Offers a leaf's boxes to the list, the most promising first, while any can get on it.
    #[inline(always)]
    fn leaf<S: Simd>(&self, simd: S, leaf: LeafRef, list: &mut BestSoFar) {
        compile_once!(simd, {
            let blocks = leaf.first_block as usize..(leaf.first_block + leaf.blocks.get()) as usize;
            let mut top_two = TopTwo::new(simd);
            if self.query.measure == Measure::Center && !self.checks_layers {
                for (centers, block) in self.anchors.centers[blocks.clone()]
                    .iter()
                    .zip(leaf.first_block..)
                {
                    top_two.add(centers.distances_squared(simd, self.query.point), block);
                }
            } else {
                for block in blocks.clone() {
                    top_two.add(self.block_bounds(simd, block), block as u32);
                }
            }
            if !top_two.has_any_within(list.limit.distance()) {
                return;
            }
            // When one neighbor is wanted, the best box mostly leaves no other a chance.
            let (distance, block, lane) = top_two.least();
            self.offer(block, lane, distance, list);
            if !top_two.has_second_within(list.limit.distance()) {
                return;
            }
            for first in blocks.clone().step_by(BLOCKS) {
                self.offer_in_order(
                    simd,
                    first..blocks.end.min(first + BLOCKS),
                    (block, lane),
                    list,
                );
            }
        })
    }

    /// Offers the boxes of a few `blocks` in the order of their scores, but for one that is done.
    #[inline(always)]
    fn offer_in_order<S: Simd>(
        &self,
        simd: S,
        blocks: Range<usize>,
        (block, lane): (usize, usize),
        list: &mut BestSoFar,
    ) {
        let mut bounds = [f32x16::splat(simd, f32::NAN); BLOCKS];
        for (bounds, block) in bounds.iter_mut().zip(blocks.clone()) {
            *bounds = self.block_bounds(simd, block);
        }
        let done = if blocks.contains(&block) {
            1 << ((block - blocks.start) * LANES + lane)
        } else {
            0
        };
        let mut queue = LaneQueue::new(bounds, !done);
        let place = |lane: usize| (blocks.start + lane / LANES, lane % LANES);
        let rank_of = |lane| self.anchors.ids_and_ranks[place(lane).0][place(lane).1].1;
        while let Some((lane, bound)) = queue.next(list.limit, rank_of) {
            self.offer(place(lane).0, place(lane).1, bound.distance(), list);
        }
    }

    #[inline(always)]
    fn offer(&self, block: usize, lane: usize, bound: f32, list: &mut BestSoFar) {
        let (id, rank) = self.anchors.ids_and_ranks[block][lane];
        let bound = Score::new(bound, rank);
        if bound <= list.limit {
            list.offer(id, bound);
        }
    }

    /// The least distance of each box, and NaN for spare lanes and those on other layers.
    #[inline(always)]
    fn block_bounds<S: Simd>(&self, simd: S, block: usize) -> f32x16<S> {
        compile_once!(simd, {
            let mut bounds = self.anchors.centers[block].distances_squared(simd, self.query.point);
            if self.query.measure == Measure::Surface {
                let (bounding_radii, boxes) = (
                    &self.anchors.blocks[block].bounding_radii,
                    &self.tree.blocks[block].boxes,
                );
                bounds = self.to_surfaces(simd, bounds, bounding_radii, boxes);
            }
            if self.checks_layers {
                let wanted = self.wanted(simd, &self.anchors.blocks[block].member_of);
                bounds = wanted.select(bounds, f32x16::splat(simd, f32::NAN));
            }
            bounds
        })
    }

    /// The least distances to surfaces, given the `squared` distances to centers. NaN stays NaN.
    #[inline(always)]
    fn to_surfaces<S: Simd>(
        &self,
        simd: S,
        squared: f32x16<S>,
        bounding_radii: &[f32; LANES],
        boxes: &Packed<LANES>,
    ) -> f32x16<S> {
        // A shape is no nearer than its box, and no nearer than its center less its radius.
        let by_box = boxes.load(simd).distances_squared(self.query.point).sqrt();
        let by_radius = squared.sqrt() - f32x16::simd_from(simd, *bounding_radii);
        (by_radius.simd_gt(by_box) | squared.is_nan()).select(by_radius, by_box)
    }

    /// The lanes that are on the query's layers.
    #[inline(always)]
    fn wanted<S: Simd>(&self, simd: S, member_of: &[u32; LANES]) -> mask32x16<S> {
        (u32x16::simd_from(simd, *member_of) & self.query.mask).simd_ne(0)
    }
}
