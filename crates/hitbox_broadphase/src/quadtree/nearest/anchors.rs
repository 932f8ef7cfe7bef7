//! What the search for neighbors knows of each box and branch. It is built on first use, so
//! that finding pairs does not pay for it.

use crate::{
    Aabb, BoxId, Buffer, Layers,
    kernels::{LANES, Packed},
    quadtree::{Node, Quadtree},
};

/// Where the shape in a box is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// The shape's center. It need not be the box's.
    pub center: [f32; 2],
    /// No part of the shape is farther from the center. This may be infinite.
    pub reach: f32,
    /// Breaks ties, lowest first. Boxes of equal rank are parts of one shape, which is found once.
    pub rank: u32,
}

/// Tells [`Index::nearest`](crate::Index::nearest) of the shapes that the boxes stand for.
pub trait Shapes {
    /// Where the shape is.
    fn anchor(&self, id: BoxId) -> Anchor;

    /// The distance from `point` to the shape, or `None` if the shape is just what its box and its
    /// reach have in common, as a rectangle and a circle are.
    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32>;
}

/// The anchors of one block. An unused lane is on no layer.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct BlockAnchors {
    pub centers: [[f32; LANES]; 2],
    pub member_of: [u32; LANES],
    pub ranks: [u32; LANES],
    pub reaches: [f32; LANES],
}

/// For each child of a branch, the best that a box under it can offer.
#[derive(Clone, Copy)]
pub(super) struct BranchAnchors {
    pub centers: Packed<4>,
    pub member_of: [u32; 4],
    pub ranks: [u32; 4],
    pub reaches: [f32; 4],
}

impl BranchAnchors {
    const EMPTY: Self = Self {
        centers: Packed::EMPTY,
        member_of: [0; 4],
        ranks: [u32::MAX; 4],
        reaches: [0.0; 4],
    };

    fn add(&mut self, lane: usize, centers: Aabb, member_of: u32, rank: u32, reach: f32) {
        self.centers
            .set(lane, self.centers.get(lane).union(centers));
        self.member_of[lane] |= member_of;
        self.ranks[lane] = self.ranks[lane].min(rank);
        self.reaches[lane] = self.reaches[lane].max(reach);
    }
}

/// Runs parallel to a tree's blocks and branches.
#[derive(Default)]
pub(crate) struct Anchors {
    pub(super) blocks: Vec<BlockAnchors>,
    pub(super) branches: Vec<BranchAnchors>,
}

impl Anchors {
    pub fn rebuild(&mut self, tree: &Quadtree, layers: &[Layers], shapes: &dyn Shapes) {
        self.blocks
            .refit(tree.blocks.len(), BlockAnchors::default());
        for leaf in &tree.leaves {
            for (number, block) in leaf.blocks().enumerate() {
                let (ids, anchors) = (&tree.blocks[block].ids, &mut self.blocks[block]);
                anchors.member_of = [0; LANES];
                for (lane, &id) in ids.iter().enumerate().take(leaf.len() - number * LANES) {
                    let anchor = shapes.anchor(id);
                    [anchors.centers[0][lane], anchors.centers[1][lane]] = anchor.center;
                    anchors.member_of[lane] = layers[id.position()].member_of;
                    anchors.ranks[lane] = anchor.rank;
                    anchors.reaches[lane] = anchor.reach;
                }
            }
        }

        self.branches.clear();
        self.branches.fit(tree.branches.len());
        for branch in &tree.branches {
            let mut summary = BranchAnchors::EMPTY;
            for (lane, node) in branch.nodes() {
                match node {
                    Node::Branch(child) => {
                        let child = &self.branches[child];
                        for i in 0..4 {
                            let centers = child.centers.get(i);
                            summary.add(
                                lane,
                                centers,
                                child.member_of[i],
                                child.ranks[i],
                                child.reaches[i],
                            );
                        }
                    }
                    Node::Leaf(leaf) => {
                        for block in &self.blocks[tree.leaves[leaf].blocks()] {
                            for i in (0..LANES).filter(|&i| block.member_of[i] != 0) {
                                let center = [block.centers[0][i], block.centers[1][i]];
                                let centers = Aabb {
                                    min: center,
                                    max: center,
                                };
                                summary.add(
                                    lane,
                                    centers,
                                    block.member_of[i],
                                    block.ranks[i],
                                    block.reaches[i],
                                );
                            }
                        }
                    }
                }
            }
            self.branches.push(summary);
        }
    }
}
