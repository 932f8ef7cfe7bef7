//! The search for the nearest shapes.
//!
//! It goes to the most promising child first, and passes over every child that cannot beat the
//! shortlist. Ranks count as well as distances, so it passes over most of a pile too.

mod anchors;
mod shortlist;

use fearless_simd::{dispatch, f32x4, f32x16, prelude::*, u32x4, u32x16};

pub(crate) use anchors::Anchors;
pub use anchors::{Anchor, Shapes};
pub(crate) use shortlist::Shortlist;
pub use shortlist::{Measure, NearestQuery, Neighbor};

use super::{Node, Quadtree, STACK};
use crate::kernels::{Floats, LaneSet, Wide};
use shortlist::Score;

impl Quadtree {
    pub fn nearest(&self, simd: fearless_simd::Level, anchors: &Anchors, list: &mut Shortlist) {
        dispatch!(simd, simd => self.search(simd, anchors, list));
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, anchors: &Anchors, list: &mut Shortlist) {
        let mut scores = [Score(0); STACK];
        let mut children = [self.root(); STACK];
        let mut len = 1;
        while len > 0 {
            len -= 1;
            if scores[len % STACK] > list.limit {
                continue;
            }
            match children[len % STACK].node() {
                Node::Leaf(leaf) => {
                    for block in self.leaves[leaf].blocks() {
                        self.offer_block(simd, anchors, block, list);
                    }
                }
                Node::Branch(branch) => {
                    for score in self.worst_child_first(simd, anchors, branch, &list.query) {
                        scores[len % STACK] = Score(score.0 & !3);
                        children[len % STACK] =
                            self.branches[branch].children[score.0 as usize & 3];
                        len += usize::from(Score(score.0 & !3) <= list.limit);
                    }
                }
            }
        }
    }

    /// The best score that each child may hold, with its lane in the last two bits.
    #[inline(always)]
    fn worst_child_first<S: Simd>(
        &self,
        simd: S,
        anchors: &Anchors,
        branch: usize,
        query: &NearestQuery,
    ) -> [Score; 4] {
        let summary = &anchors.branches[branch];
        let mut bounds = summary.centers.load(simd).distances_squared(query.point);
        if query.measure == Measure::Surface {
            let hulls = self.branches[branch].hulls.load(simd);
            let reaches = f32x4::simd_from(simd, summary.reaches);
            bounds = surface_bounds(bounds, reaches, &hulls, query.point);
        }
        let unwanted = (u32x4::simd_from(simd, summary.member_of) & query.mask).simd_eq(0);
        let bounds = unwanted.select(f32x4::splat(simd, f32::INFINITY), bounds);

        let mut scores = [0, 1, 2, 3]
            .map(|lane| Score::new(bounds[lane], summary.ranks[lane] & !3 | lane as u32));
        for (a, b) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
            (scores[a], scores[b]) = (scores[a].max(scores[b]), scores[a].min(scores[b]));
        }
        scores
    }

    /// Offers a block's boxes to the list, the most promising first, while any can get on it.
    #[inline(always)]
    fn offer_block<S: Simd>(&self, simd: S, anchors: &Anchors, block: usize, list: &mut Shortlist) {
        let (query, summary, block) = (list.query, &anchors.blocks[block], &self.blocks[block]);
        let x = f32x16::simd_from(simd, summary.centers[0]) - query.point[0];
        let y = f32x16::simd_from(simd, summary.centers[1]) - query.point[1];
        let mut bounds = x * x + y * y;
        if query.measure == Measure::Surface {
            let reaches = f32x16::simd_from(simd, summary.reaches);
            bounds = surface_bounds(bounds, reaches, &block.boxes.load(simd), query.point);
        }
        let mut open = (u32x16::simd_from(simd, summary.member_of) & query.mask).simd_ne(0);
        loop {
            open = open & bounds.simd_le(list.limit.distance());
            if !open.any_true() {
                return;
            }
            let least = open
                .select(bounds, f32x16::splat(simd, f32::INFINITY))
                .reduce_min();
            let nearest = open & bounds.simd_eq(least);
            open = open ^ nearest;
            for lane in LaneSet::of(nearest) {
                let bound = Score::new(least, summary.ranks[lane]);
                if bound <= list.limit {
                    list.offer(block.ids[lane], bound);
                }
            }
        }
    }
}

/// A shape is no nearer than its box, and no nearer than its center less its reach.
#[inline(always)]
fn surface_bounds<S: Simd, V: Floats<S>>(
    centers_squared: V,
    reaches: V,
    boxes: &Wide<V>,
    point: [f32; 2],
) -> V {
    let (by_box, by_reach) = (
        boxes.distances_squared(point).sqrt(),
        centers_squared.sqrt() - reaches,
    );
    by_reach.simd_gt(by_box).select(by_reach, by_box)
}
