//! Finds pairs leaf by leaf.
//!
//! A leaf's *visitors* are the boxes of other leaves that reach into its hull. The leaf's boxes
//! meet each other and the visitors in a [`Room`]. Within one tree only later leaves send visitors,
//! so each pair comes once.

use core::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u32x4};

use super::{Branch, Quadtree, leaf_pairs::Room, walk::LeafWalk};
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
        room: &mut Room,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let mut search = LeafWalk::new();
        let partner = other.unwrap_or(self);
        for number in leaves {
            let leaf = &self.leaves[number];
            room.seat_hosts(simd, &self.blocks[leaf.blocks()], leaf.len());

            let first_leaf = if other.is_some() { 0 } else { number + 1 };
            let mut visitors = Matches::new(stream.matches);
            search.restart(partner, first_leaf < partner.leaves.len());
            while let Some(neighbor) = search.next(
                partner,
                #[inline(always)]
                |_, branch: &Branch| {
                    let late = u32x4::simd_from(simd, branch.leaf_ends).simd_gt(first_leaf as u32);
                    branch.hulls.load(simd).overlapping(&leaf.hull) & LaneSet::of(late)
                },
            ) {
                let neighbor = &partner.leaves[neighbor];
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
}
