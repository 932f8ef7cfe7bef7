//! The depth-first walk from the root to the leaves that a search wants.

use super::{Branch, Child, Node, Quadtree, STACK};
use crate::{simd::LaneSet, work};

pub(super) struct LeafWalk {
    stack: [Child; STACK],
    len: usize,
}

impl LeafWalk {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            stack: [Child::NONE; STACK],
            len: 0,
        }
    }

    /// Starts again at the root, if that `is_wanted`.
    #[inline(always)]
    pub fn restart(&mut self, tree: &Quadtree, is_wanted: bool) {
        (self.stack[0], self.len) = (tree.root(), is_wanted.into());
    }

    /// The number of the next leaf. `wanted` picks among the children of a branch, given with its
    /// number, and must pick no empty lane.
    #[inline(always)]
    pub fn next(
        &mut self,
        tree: &Quadtree,
        wanted: impl Fn(usize, &Branch) -> LaneSet,
    ) -> Option<usize> {
        loop {
            self.len = self.len.checked_sub(1)?;
            let number = match self.stack[self.len].node() {
                Node::Leaf(leaf) => return Some(leaf),
                Node::Branch(branch) => branch,
            };
            work::add(1);
            let branch = &tree.branches[number];
            let lanes = wanted(number, branch).0;
            // Each of at most `MAX_DEPTH - 1` branches above has left at most three children.
            assert!(self.len <= STACK - 4, "the tree is too deep");
            // Which children are wanted is unpredictable, so each is written, and then kept or not.
            for (lane, &child) in branch.children.iter().enumerate() {
                self.stack[self.len] = child;
                self.len += (lanes >> lane & 1) as usize;
            }
        }
    }
}
