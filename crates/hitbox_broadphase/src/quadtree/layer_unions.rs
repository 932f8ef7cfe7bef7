//! The layers under each node of a tree, for boxes that each pair in their own way.
//!
//! One box pairs with a union of layers exactly if it pairs with one of its parts. So a search for
//! one box enters no node and no block without a box that its layers match.

use super::{Node, Quadtree};
use crate::{buffer::Buffer, layers::Layers, simd::LaneSet};

#[derive(Default)]
pub(crate) struct LayerUnions {
    /// Parallel to the tree's branches, and then by child.
    branches: Vec<[Layers; 4]>,
    /// Parallel to the tree's blocks.
    blocks: Vec<Layers>,
}

impl LayerUnions {
    /// `layers` are those of the tree's partition.
    pub fn rebuild(&mut self, tree: &Quadtree, layers: &[Layers]) {
        self.blocks.refit(tree.blocks.len(), Layers::NONE);
        for (union, block) in self.blocks.iter_mut().zip(&tree.blocks) {
            *union = Layers::union_of(&block.ids.map(|id| layers[id.slot()]));
        }
        self.branches.clear();
        self.branches.refit(tree.branches.len(), [Layers::NONE; 4]);
        for (number, branch) in tree.branches.iter().enumerate() {
            for (lane, node) in branch.nodes() {
                self.branches[number][lane] = Layers::union_of(match node {
                    Node::Leaf(leaf) => &self.blocks[tree.leaves[leaf].blocks()],
                    Node::Branch(branch) => &self.branches[branch],
                });
            }
        }
    }

    /// The children of a branch that hold a box which pairs with `layers`.
    #[inline(always)]
    pub(super) fn children_matching(&self, branch: usize, layers: Layers) -> LaneSet {
        let children = self.branches[branch].iter().enumerate();
        LaneSet(children.fold(0, |lanes, (lane, union)| {
            lanes | u32::from(union.interacts_with(layers)) << lane
        }))
    }

    #[inline(always)]
    pub(super) fn block_matches(&self, block: usize, layers: Layers) -> bool {
        self.blocks[block].interacts_with(layers)
    }
}
