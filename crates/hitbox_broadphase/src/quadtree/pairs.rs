//! Finds pairs leaf by leaf.
//!
//! A leaf's *visitors* are the boxes of other leaves that reach into its hull. The leaf's boxes
//! meet each other and the visitors in a [`Room`]. Within one tree only later leaves send visitors,
//! so each pair comes once.

use core::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u32x4};

use super::{Child, Leaf, Node, Quadtree, Room, STACK};
use crate::{
    Aabb, index::Members, pairs::matches::Matches, pairs::stream::PairStream, simd::LaneSet,
};

/// A search for the leaves whose hulls overlap a box.
struct LeafSearch {
    stack: [Child; STACK],
    len: usize,
}

impl LeafSearch {
    fn new() -> Self {
        Self {
            stack: [Child::NONE; STACK],
            len: 0,
        }
    }

    /// Starts again, for a search that wants no leaf before `first_leaf`.
    #[inline(always)]
    fn restart(&mut self, tree: &Quadtree, first_leaf: usize) {
        self.stack[0] = tree.root();
        self.len = usize::from(first_leaf < tree.leaves.len());
    }

    #[inline(always)]
    fn next<'t, S: Simd>(
        &mut self,
        simd: S,
        tree: &'t Quadtree,
        region: &Aabb,
        first_leaf: usize,
    ) -> Option<&'t Leaf> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let branch = match self.stack[self.len % STACK].node() {
                Node::Leaf(leaf) => return Some(&tree.leaves[leaf]),
                Node::Branch(branch) => &tree.branches[branch],
            };
            let late = u32x4::simd_from(simd, branch.leaf_ends).simd_gt(first_leaf as u32);
            let lanes = branch.hulls.load(simd).overlapping(region).0 & LaneSet::of(late).0;
            for (lane, &child) in branch.children.iter().enumerate() {
                self.stack[self.len % STACK] = child;
                self.len += (lanes >> lane & 1) as usize;
            }
        }
    }
}

impl Quadtree {
    /// Finds the pairs of some `leaves`: with the `other` tree, or else within this one.
    #[inline(always)]
    pub fn pairs<S: Simd>(
        &self,
        simd: S,
        leaves: Range<usize>,
        other: Option<&Self>,
        room: &mut Room,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let mut search = LeafSearch::new();
        let partner = other.unwrap_or(self);
        for number in leaves {
            let leaf = &self.leaves[number];
            room.seat_hosts(simd, &self.blocks[leaf.blocks()], leaf.len());

            let first_leaf = if other.is_some() { 0 } else { number + 1 };
            let mut visitors = Matches::new(stream.matches);
            search.restart(partner, first_leaf);
            while let Some(neighbor) = search.next(simd, partner, &leaf.hull, first_leaf) {
                for (block, number) in partner.blocks[neighbor.blocks()]
                    .iter()
                    .zip(neighbor.first_block..)
                {
                    visitors.push(
                        number,
                        block.boxes.load(simd).overlapping(&leaf.hull).0.into(),
                    );
                    if visitors.room() == 0 {
                        room.seat_visitors(&partner.blocks, &mut visitors);
                    }
                }
            }
            room.seat_visitors(&partner.blocks, &mut visitors);

            // A stray would stretch the hull, and a sparse leaf fills little of its cell.
            let region = leaf.hull.intersection(leaf.square.bounds());
            room.pair_up(simd, region, other.is_none(), stream)?;
        }
        ControlFlow::Continue(())
    }

    /// Pairs each box in a `range` of the group with the boxes of this tree.
    #[inline(always)]
    pub fn probe<S: Simd>(
        &self,
        simd: S,
        group: Members,
        range: Range<usize>,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let mut search = LeafSearch::new();
        for &id in &group.ids[range] {
            let bounds = &group.boxes[id.position()];
            search.restart(self, 0);
            while let Some(leaf) = search.next(simd, self, bounds, 0) {
                for block in &self.blocks[leaf.blocks()] {
                    for lane in block.boxes.load(simd).overlapping(bounds) {
                        stream.batch.push([id, block.ids[lane]])?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
