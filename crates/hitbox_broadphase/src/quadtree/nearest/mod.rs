//! The search for the nearest shapes.
//!
//! It starts in the leaf under the point, and climbs until the rest of the tree is too far away.
//! In each branch it goes to the most promising child first, and passes over every child that
//! cannot beat the shortlist. Ranks count as well as distances, so it passes over most of a pile.

mod anchors;
mod contest;
mod guide;
mod shortlist;

use fearless_simd::{dispatch, f32x16, prelude::*, u32x16};

pub(crate) use anchors::Anchors;
pub use anchors::{Anchor, Shapes};
pub(crate) use shortlist::Shortlist;
pub use shortlist::{Measure, NearestQuery, Neighbor};

use super::Quadtree;
use crate::kernels::{LANES, LaneSet, Packed};
use anchors::{Home, Target};
use contest::Contest;

/// How many blocks of a leaf are weighed at once: all, at an automatic level.
const BLOCKS: usize = 4;

impl Quadtree {
    pub fn nearest(&self, simd: fearless_simd::Level, anchors: &Anchors, list: &mut Shortlist) {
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
    query: NearestQuery,
    checks_layers: bool,
}

impl Search<'_> {
    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, list: &mut Shortlist) {
        let Anchors {
            fans, homes, guide, ..
        } = self.anchors;
        let Some(leaf) = guide.leaf_at(self.query.point) else {
            return self.fan(simd, fans.len() - 1, 0, list);
        };
        self.leaf(simd, &homes[leaf], list);
        let mut searched = &homes[leaf].perch;
        while !searched.encloses(&self.query, list.limit) {
            let parent = searched.parent_fan as usize;
            self.fan(simd, parent, 1 << searched.lane, list);
            searched = &fans[parent].perch;
        }
    }

    /// Searches the children of a fan, but for the lanes that are `done`.
    #[inline(always)]
    fn fan<S: Simd>(&self, simd: S, fan: usize, done: u64, list: &mut Shortlist) {
        // A function that calls itself is not inlined, so it must ask for the instructions anew.
        simd.vectorize(
            #[inline(always)]
            || self.children(simd, fan, done, list),
        );
    }

    #[inline(always)]
    fn children<S: Simd>(&self, simd: S, fan: usize, done: u64, list: &mut Shortlist) {
        let fan = &self.anchors.fans[fan];
        let squared = fan.centers.load(simd).distances_squared(self.query.point);
        let bounds = self.bounds(simd, squared, &fan.reaches, &fan.hulls);
        let wanted = self.wanted(simd, &fan.member_of) & !done;
        let mut contest = Contest::new([bounds], fan.len, wanted);
        while let Some((lane, _)) = contest.next(list.limit, |lane| fan.ranks[lane % LANES]) {
            match fan.children[lane % LANES] {
                Target::Fan(child) => self.fan(simd, child as usize, 0, list),
                Target::Leaf(leaf) => self.leaf(simd, &self.anchors.homes[leaf as usize], list),
            }
        }
    }

    #[inline(always)]
    fn leaf<S: Simd>(&self, simd: S, leaf: &Home, list: &mut Shortlist) {
        let (mut block, mut left) = (leaf.first_block as usize, leaf.len as usize);
        while left > 0 {
            let len = left.min(BLOCKS * LANES);
            self.boxes(simd, block, len, list);
            (block, left) = (block + BLOCKS, left - len);
        }
    }

    /// Offers `len` boxes to the list, the most promising first, while any can get on it.
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, first_block: usize, len: usize, list: &mut Shortlist) {
        let blocks = first_block..first_block + len.div_ceil(LANES);
        let (anchors, blocks) = (
            &self.anchors.blocks[blocks.clone()],
            &self.tree.blocks[blocks],
        );
        let (mut bounds, mut wanted) = ([f32x16::splat(simd, 0.0); BLOCKS], 0);
        for (number, bounds) in bounds.iter_mut().enumerate() {
            // Weighing the last block again is cheaper than a branch on how many there are.
            let block = number.min(blocks.len() - 1);
            let [x, y] = anchors[block].centers(simd).min;
            let (x, y) = (x - self.query.point[0], y - self.query.point[1]);
            *bounds = self.bounds(
                simd,
                x * x + y * y,
                &anchors[block].reaches,
                &blocks[block].boxes,
            );
            wanted |= self.wanted(simd, &anchors[block].member_of) << (number * LANES);
        }
        let mut contest = Contest::new(bounds, len, wanted);
        while let Some((lane, bound)) =
            contest.next(list.limit, |lane| anchors[lane / LANES].ranks[lane % LANES])
        {
            list.offer(blocks[lane / LANES].ids[lane % LANES], bound);
        }
    }

    /// The least distance that each lane may hold, given the `squared` distances to its centers.
    #[inline(always)]
    fn bounds<S: Simd>(
        &self,
        simd: S,
        squared: f32x16<S>,
        reaches: &[f32; LANES],
        boxes: &Packed<LANES>,
    ) -> f32x16<S> {
        if self.query.measure == Measure::Center {
            return squared;
        }
        // A shape is no nearer than its box, and no nearer than its center less its reach.
        let by_box = boxes.load(simd).distances_squared(self.query.point).sqrt();
        let by_reach = squared.sqrt() - f32x16::simd_from(simd, *reaches);
        by_reach.simd_gt(by_box).select(by_reach, by_box)
    }

    /// The lanes that are on the query's layers.
    #[inline(always)]
    fn wanted<S: Simd>(&self, simd: S, member_of: &[u32; LANES]) -> u64 {
        if self.checks_layers {
            (u32x16::simd_from(simd, *member_of) & self.query.mask)
                .simd_ne(0)
                .to_bitmask()
        } else {
            LaneSet::below(LANES).0.into()
        }
    }
}
