//! The linear quadtree.
//!
//! A square is laid over the boxes. Level n cuts it into 2ⁿ by 2ⁿ cells. Interleaving the bits of
//! a cell's column and row gives its *Morton code*, whose base-4 digits spell the way down from
//! the root: 0 lower left, 1 lower right, 2 upper left, 3 upper right.
//!
//! ```text
//! 22 23 | 32 33
//! 20 21 | 30 31
//! ------+------
//! 02 03 | 12 13
//! 00 01 | 10 11
//! ```
//!
//! So once the boxes are sorted by the codes of their centers, every cell at every level is one
//! run of the array. That is all there is to building the tree:
//!
//! 1. [`morton`] gives each box its code.
//! 2. [`build`] has the codes [sorted](sort), only as far as needed, and cuts the array into leaves.
//! 3. This module packs each leaf's boxes into blocks of sixteen, for the vector kernels.
//!
//! A box is filed once, by its center, and may stick out of its cell. So each leaf and branch
//! records the *hull* of its boxes, and [`pairs`], [`query`] and [`nearest`](crate::nearest) steer by the hulls
//! alone. The cells decide how fast a search is, and never what it finds.

mod build;
pub(crate) mod layer_unions;
pub(crate) mod leaf_pairs;
mod morton;
pub(crate) mod outliers;
mod pack;
mod pairs;
pub(crate) mod presort;
mod probe;
mod query;
mod remove;
mod sort;
mod walk;

use core::ops::Range;

use crate::{
    aabb::Aabb,
    simd::{Block, LANES, Packed},
};
use morton::{Key, Square};
use presort::Stage;
use sort::SortSpace;

/// How deep a quadtree goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// A cell is split while it is crowded.
    #[default]
    Auto,
    /// Every occupied cell is split down to this level, or [`Level::MAX`] if that is less.
    /// Cells of huge boxes or of strays are split only while they are crowded.
    Fixed(u8),
}

impl Level {
    /// The deepest level that a Morton code can name.
    pub const MAX: u8 = morton::DIGITS;
}

/// A cell of a quadtree that holds boxes and is not split.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cell {
    /// The square that holds the centers of its boxes, strays aside.
    pub bounds: Aabb,
    /// How many splits lie between it and the root.
    pub level: u8,
    /// How many boxes it holds.
    pub boxes: usize,
}

/// No path from the root has more branches, so a search needs only a small stack.
const MAX_DEPTH: usize = 40;

/// A search's stack holds at most three siblings for each branch above, and four children.
const STACK: usize = (3 * MAX_DEPTH + 4).next_power_of_two();

#[derive(Default)]
pub(crate) struct Quadtree {
    root_square: Square,
    /// Children come before their parent, so the root is last.
    pub branches: Vec<Branch>,
    /// In Morton order, and then likewise those of giants and of strays.
    pub leaves: Vec<Leaf>,
    /// The leaves' boxes. Each leaf starts a new block.
    pub blocks: Vec<Block>,
    keys: Vec<Key>,
    sort_space: SortSpace,
    stage: Stage,
}

/// A cell that is split.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub hulls: Packed<4>,
    pub children: [Child; 4],
    /// For each child, how many leaves come before it or lie under it.
    leaf_ends: [u32; 4],
}

/// A cell that is not.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub square: Square,
    pub hull: Aabb,
    keys: Range<u32>,
    pub first_block: u32,
    /// How many of its lanes have been emptied since the build.
    removed: u32,
}

impl Leaf {
    #[inline(always)]
    pub fn len(&self) -> usize {
        (self.keys.end - self.keys.start) as usize
    }

    #[inline(always)]
    pub fn blocks(&self) -> Range<usize> {
        let first = self.first_block as usize;
        first..first + self.len().div_ceil(LANES)
    }
}

/// A [`Node`], in four bytes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Child(u32);

pub(crate) enum Node {
    Branch(usize),
    Leaf(usize),
}

impl Child {
    /// An empty quadrant. Its hull matches nothing, so no search reaches it.
    pub const NONE: Self = Self(u32::MAX);

    fn branch(number: usize) -> Self {
        Self((number as u32) << 1)
    }

    fn leaf(number: usize) -> Self {
        Self((number as u32) << 1 | 1)
    }

    #[inline(always)]
    pub fn node(self) -> Node {
        let number = (self.0 >> 1) as usize;
        if self.0 & 1 == 0 {
            Node::Branch(number)
        } else {
            Node::Leaf(number)
        }
    }
}

impl Branch {
    /// The lanes that hold a child, and what it is.
    fn nodes(self) -> impl Iterator<Item = (usize, Node)> {
        let children = self.children.into_iter().enumerate();
        children
            .filter(|&(_, child)| child != Child::NONE)
            .map(|(lane, child)| (lane, child.node()))
    }
}

impl Quadtree {
    #[inline(always)]
    pub fn root(&self) -> Child {
        self.branches
            .len()
            .checked_sub(1)
            .map_or(Child::leaf(0), Child::branch)
    }

    pub fn root_cell(&self) -> Aabb {
        self.root_square.bounds()
    }

    pub fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let cells = self.leaves.iter().map(|leaf| Cell {
            bounds: leaf.square.bounds(),
            level: leaf.square.level,
            boxes: leaf.len() - leaf.removed as usize,
        });
        cells.filter(|cell| cell.boxes > 0)
    }
}

#[cfg(test)]
mod invariants;
