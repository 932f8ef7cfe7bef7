//! Finds pairs leaf by leaf.
//!
//! A leaf's *visitors* are the boxes of other leaves that reach into its hull. The leaf's boxes
//! are tested against each other and against the visitors. Within one tree only later leaves send
//! visitors, so each pair comes once.

use core::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u32x4};

use super::{Child, Leaf, Node, Quadtree, STACK};
use crate::{
    Aabb,
    index::Members,
    kernels::{LANES, LaneSet, list_lanes},
    pair_stream::PairStream,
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
        visitors: &mut Vec<u32>,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let mut search = LeafSearch::new();
        let partner = other.unwrap_or(self);
        for number in leaves {
            let leaf = &self.leaves[number];
            let first_leaf = if other.is_some() { 0 } else { number + 1 };
            let visitors = partner.visitors(simd, &leaf.hull, first_leaf, &mut search, visitors);

            let blocks = &self.blocks[leaf.blocks()];
            for (number, block) in blocks.iter().enumerate() {
                let mut matcher = stream.against(simd, block);
                for &slot in visitors {
                    let (home, lane) = (
                        &partner.blocks[slot as usize / LANES],
                        slot as usize % LANES,
                    );
                    matcher.test(&home.boxes.get(lane), home.ids[lane], LaneSet::ALL)?;
                }
                if other.is_none() {
                    matcher.test_own(leaf.len() - number * LANES)?;
                    for earlier in &blocks[..number] {
                        for (lane, &id) in earlier.ids.iter().enumerate() {
                            matcher.test(&earlier.boxes.get(lane), id, LaneSet::ALL)?;
                        }
                    }
                }
                matcher.finish()?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Lists the boxes that overlap `hull`, from `first_leaf` on, by their slots in the blocks.
    #[inline(always)]
    fn visitors<'v, S: Simd>(
        &self,
        simd: S,
        hull: &Aabb,
        first_leaf: usize,
        search: &mut LeafSearch,
        slots: &'v mut Vec<u32>,
    ) -> &'v [u32] {
        let mut len = 0;
        search.restart(self, first_leaf);
        while let Some(leaf) = search.next(simd, self, hull, first_leaf) {
            let most = len + leaf.blocks().len() * LANES;
            if slots.len() < most {
                slots.resize(most.next_power_of_two().max(1024), 0);
            }
            for block in leaf.blocks() {
                let lanes = self.blocks[block].boxes.load(simd).overlapping(hull);
                len += list_lanes(simd, lanes, (block * LANES) as u32, &mut slots[len..]);
            }
        }
        &slots[..len]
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
                        stream.push([id, block.ids[lane]])?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }
}
