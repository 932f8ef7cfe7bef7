//! Finds pairs leaf by leaf.
//!
//! A leaf's *neighbors* are the boxes of other leaves that reach into its bounds. The leaf's boxes
//! meet each other and the neighbors in a [`LeafScratch`]. Within one tree only later leaves give
//! neighbors, so each pair comes once.

use core::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u32x4};

use super::{Branch, Quadtree, leaf_pairs::LeafScratch, walk::LeafWalk};
use crate::{
    simd::LaneSet,
    stream::{PairStream, matches::Matches},
};

impl Quadtree {
    /// Finds the pairs of some `leaves`: with the `other` tree, or else within this one.
    #[inline(always)]
    pub fn pairs<S: Simd>(
        &self,
        simd: S,
        leaves: Range<usize>,
        other: Option<&Self>,
        scratch: &mut LeafScratch,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let mut walk = LeafWalk::new();
        let partner = other.unwrap_or(self);
        for number in leaves {
            let leaf = &self.leaves[number];
            scratch.load_leaf(simd, &self.blocks[leaf.blocks()], leaf.len());

            let first_leaf = if other.is_some() { 0 } else { number + 1 };
            let mut neighbors = Matches::new(stream.matches);
            walk.restart(partner, first_leaf < partner.leaves.len());
            while let Some(neighbor) = walk.next(
                partner,
                #[inline(always)]
                |_, branch: &Branch| {
                    let late = u32x4::simd_from(simd, branch.leaf_ends).simd_gt(first_leaf as u32);
                    branch.bounds.load(simd).overlapping(&leaf.bounds) & LaneSet::of(late)
                },
            ) {
                let neighbor = &partner.leaves[neighbor];
                for (block, number) in partner.blocks[neighbor.blocks()]
                    .iter()
                    .zip(neighbor.first_block..)
                {
                    neighbors.push(
                        number,
                        block.boxes.load(simd).overlapping(&leaf.bounds).0.into(),
                    );
                    if neighbors.free_entries() == 0 {
                        scratch.add_neighbors(&partner.blocks, &mut neighbors);
                    }
                }
            }
            scratch.add_neighbors(&partner.blocks, &mut neighbors);

            // An outlier would stretch the bounds, and a sparse leaf fills little of its cell.
            let region = leaf.bounds.intersection(leaf.square.bounds());
            scratch.find_pairs(simd, region, other.is_none(), stream)?;
        }
        ControlFlow::Continue(())
    }
}
