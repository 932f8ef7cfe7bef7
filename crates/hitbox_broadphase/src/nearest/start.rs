//! Lets a search start in the leaf under its point, and climb only as far as it must.

use core::num::NonZeroU32;

use fearless_simd::prelude::*;

use super::query::{Measure, NearestQuery, Score};
use crate::{
    aabb::Aabb,
    buffer::Buffer,
    quadtree::{Leaf, Quadtree},
    simd::{LANES, Packed, lanes},
};

/// Where a leaf or a node hangs in the tree.
#[derive(Clone, Copy)]
pub(super) struct ParentLink {
    /// By [`Measure`]: a region that no box, or no center, from elsewhere in the tree reaches into.
    pub free_regions: [Aabb; 2],
    pub parent_node: u32,
    pub lane: u32,
}

impl ParentLink {
    pub const ROOT: Self = Self {
        free_regions: [Aabb {
            min: [f32::NEG_INFINITY; 2],
            max: [f32::INFINITY; 2],
        }; 2],
        parent_node: 0,
        lane: 0,
    };

    /// Whether all the rest of the tree is beyond `limit`. For the root, it always is.
    #[inline(always)]
    pub fn encloses(&self, query: &NearestQuery, limit: Score) -> bool {
        let Aabb { min, max } = self.free_regions[query.measure as usize];
        let [x, y] = query.point;
        let margins = [x - min[0], y - min[1], max[0] - x, max[1] - y];
        let margin = (margins.into_iter()).fold(f32::INFINITY, |a, b| if b < a { b } else { a });
        // Rounded just as the distances are, so that no tie is lost.
        let squared = margin * margin.abs();
        match query.measure {
            Measure::Surface => squared.sqrt() > limit.distance(),
            Measure::Center => squared > limit.distance(),
        }
    }
}

/// For each of the first `len` boxes, a part of `outer` that none of the others reaches into.
#[inline(always)]
pub(super) fn free_regions<S: Simd>(
    simd: S,
    boxes: &Packed<LANES>,
    len: usize,
    outer: Aabb,
) -> Packed<LANES> {
    let own = boxes.load(simd);
    let mut clear = Packed::<LANES>::splat(outer).load(simd);
    for lane in 0..len {
        // Shutting a box out on any one side will do. The side of the widest gap costs least room.
        let other = boxes.get(lane);
        let below = [own.min[0] - other.max[0], own.min[1] - other.max[1]];
        let above = [-(own.max[0] - other.min[0]), -(own.max[1] - other.min[1])];
        let widest = below[0].max(below[1]).max(above[0].max(above[1]));
        let rest = lanes(simd, !(1 << lane));
        for axis in 0..2 {
            let (min, max) = (clear.min[axis], clear.max[axis]);
            let (is_below, is_above) = (below[axis].simd_eq(widest), above[axis].simd_eq(widest));
            clear.min[axis] = (rest & is_below).select(min.max(other.max[axis]), min);
            clear.max[axis] = (rest & is_above).select(max.min(other.min[axis]), max);
        }
    }
    Packed::store(clear)
}

/// A leaf, and where its blocks are. Looking those up would be one more miss of the cache.
#[derive(Clone, Copy)]
pub(super) struct LeafRef {
    pub leaf: u32,
    pub first_block: u32,
    pub blocks: NonZeroU32,
}

impl LeafRef {
    pub fn of(leaf: &Leaf, number: usize) -> Self {
        Self {
            leaf: number as u32,
            first_block: leaf.first_block,
            blocks: NonZeroU32::new(leaf.blocks().len() as u32).unwrap_or(NonZeroU32::MIN),
        }
    }
}

/// The cells of one level, row by row, each with the leaf that covers it, if one does. It only
/// speeds a search up: any leaf is a valid start.
#[derive(Default)]
pub(super) struct LeafLookup {
    corner: [f32; 2],
    cells_per_unit: f32,
    columns: u32,
    leaves: Vec<Option<LeafRef>>,
}

impl LeafLookup {
    pub fn rebuild(&mut self, tree: &Quadtree) {
        let deepest = tree.leaves.iter().map(|leaf| leaf.square.level).max();
        let affordable = tree.leaves.len().ilog(4) as u8 + 2;
        let level = deepest.unwrap_or(0).min(affordable);
        let root = tree.root_cell();
        self.corner = root.min;
        self.columns = 1 << level;
        self.cells_per_unit = self.columns as f32 / root.extent();
        self.leaves.clear();
        self.leaves.refit(1 << (2 * level), None);

        // The leaves of huge boxes come last, and must not hide the others.
        for (number, leaf) in tree.leaves.iter().enumerate().rev() {
            let cell = self.cell_at(leaf.square.bounds().center());
            if let (Some(cell), Some(levels_below)) = (cell, level.checked_sub(leaf.square.level)) {
                let width = 1 << levels_below;
                let [column, first_row] = cell.map(|number| number / width * width);
                for row in first_row..first_row + width {
                    let first = (row * self.columns + column) as usize;
                    self.leaves[first..][..width as usize].fill(Some(LeafRef::of(leaf, number)));
                }
            }
        }
    }

    #[inline(always)]
    pub fn leaf_at(&self, point: [f32; 2]) -> Option<LeafRef> {
        let [column, row] = self.cell_at(point)?;
        self.leaves[(row * self.columns + column) as usize]
    }

    #[inline(always)]
    fn cell_at(&self, point: [f32; 2]) -> Option<[u32; 2]> {
        const SHIFT: f32 = (3 << 22) as f32;
        let [column, row] =
            [0, 1].map(|axis| (point[axis] - self.corner[axis]) * self.cells_per_unit);
        // Adding this leaves the nearest whole number in the low bits, far sooner than a cast.
        let whole = |cells: f32| {
            (cells - 0.5 + SHIFT)
                .to_bits()
                .wrapping_sub(SHIFT.to_bits())
        };
        let cell = [column, row].map(whole);
        (cell[0].max(cell[1]) < self.columns).then_some(cell)
    }
}
