//! The linear quadtree. Read `plain.rs` first: it is the whole method in short scalar code.
//!
//! The tree here has the same cells, and is built in these steps:
//!
//! 1. [`outliers`] lays a square over the bulk of the boxes.
//! 2. [`morton`] gives each box the code of its center.
//! 3. [`build`] has the codes [sorted](sort), only as far as needed, and cuts the array into leaves.
//! 4. [`pack`] copies each leaf's boxes into blocks of sixteen, for the vector kernels.
//!
//! Leaves and branches lie in two arrays. A branch holds the indices of its four children, and the
//! bounds of the boxes under each. [`pairs`], [`probe`], [`query`] and [`nearest`](crate::nearest)
//! steer by those bounds alone. The cells decide how fast a search is, and never what it finds.

pub(crate) mod build;
pub(crate) mod layer_unions;
pub(crate) mod leaf_pairs;
mod morton;
pub(crate) mod outliers;
mod pack;
mod pairs;
#[cfg(test)]
mod plain;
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
use presort::Presorted;
use sort::SortSpace;

/// How deep a quadtree goes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// A cell is split while it is crowded.
    #[default]
    Auto,
    /// Every occupied cell is split down to this level, or [`Level::MAX`] if that is less.
    /// Cells of huge boxes or of outliers are split only while they are crowded.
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
    /// The square that holds the centers of its boxes, outliers aside.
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
    /// In Morton order, and then likewise those of huge boxes and of outliers.
    pub leaves: Vec<Leaf>,
    /// The leaves' boxes. Each leaf starts a new block.
    pub blocks: Vec<Block>,
    keys: Vec<Key>,
    sort_space: SortSpace,
    presorted: Presorted,
}

/// A cell that is split.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub bounds: Packed<4>,
    pub children: [Child; 4],
    /// For each child, how many leaves come before it or lie under it.
    leaf_ends: [u32; 4],
}

/// A cell that is not.
#[derive(Clone)]
pub(crate) struct Leaf {
    pub square: Square,
    pub bounds: Aabb,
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
    /// An empty quadrant. Its bounds match nothing, so no search reaches it.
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
