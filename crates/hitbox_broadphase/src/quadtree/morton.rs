//! Squares, and the Morton codes of the boxes in them.

use fearless_simd::prelude::*;

use crate::{
    aabb::Aabb,
    id::BoxId,
    simd::{Block, LANES, cell_numbers, morton_codes},
};

/// How many base-4 digits a code has.
pub(super) const DIGITS: u8 = 15;

/// A cell's place in the plane.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Square {
    corner: [f32; 2],
    side: f32,
    pub level: u8,
}

impl Square {
    /// The smallest square around `bounds`. Oblong cells would cut a thin band of boxes into
    /// slivers that all overlap.
    pub fn around(bounds: Aabb, level: u8) -> Self {
        let side = bounds.extent();
        Self {
            corner: bounds.center().map(|middle| middle - side * 0.5),
            side,
            level,
        }
    }

    pub fn quadrant(self, digit: usize) -> Self {
        let side = self.side * 0.5;
        let [column, row] = [digit & 1, digit >> 1].map(|bit| bit as f32);
        Self {
            corner: [self.corner[0] + column * side, self.corner[1] + row * side],
            side,
            level: self.level.saturating_add(1),
        }
    }

    pub fn bounds(self) -> Aabb {
        Aabb {
            min: self.corner,
            max: self.corner.map(|low| low + self.side),
        }
    }

    /// Fills `keys` with the code of each item's center in this square. Outliers get a border cell.
    /// Their keys are marked, and so are those of boxes larger than `huge_extent`.
    #[inline(always)]
    pub(super) fn encode<S: Simd, T: Copy + Into<BoxId>>(
        self,
        simd: S,
        boxes: &[Aabb],
        items: &[T],
        huge_extent: f32,
        keys: &mut [Key],
    ) -> MarkCounts {
        let cells = 1_u32 << DIGITS;
        let scale = cells as f32 / self.side;
        let (middle, mut counts) = (self.bounds().center(), MarkCounts::default());
        for (items, keys) in items.chunks(LANES).zip(keys.chunks_mut(LANES)) {
            let Block { boxes, ids } = Block::gather(simd, boxes, items);
            let boxes = boxes.load(simd);
            let [x, y] = boxes.centers().min;
            let mut codes = morton_codes(
                cell_numbers(x, self.corner[0], scale, cells - 1),
                cell_numbers(y, self.corner[1], scale, cells - 1),
            );
            let is_huge = boxes.extents().simd_gt(huge_extent);
            // The margin keeps rounding from making outliers of the outermost.
            let is_outlier = (x - middle[0])
                .abs()
                .max((y - middle[1]).abs())
                .simd_gt(0.6 * self.side);
            counts.huge += is_huge.to_bitmask().count_ones() as usize;
            counts.outliers += is_outlier.to_bitmask().count_ones() as usize;
            codes = is_huge.select(codes | Key::HUGE << Key::MARKS, codes);
            codes = is_outlier.select(codes | Key::OUTLIER << Key::MARKS, codes);
            let block: [Key; LANES] = core::array::from_fn(|lane| Key {
                code: codes[lane],
                id: ids[lane],
            });
            match keys.first_chunk_mut() {
                Some(keys) => *keys = block,
                None => keys.copy_from_slice(&block[..keys.len()]),
            }
        }
        counts
    }
}

/// How many keys have each mark.
#[derive(Clone, Copy, Default)]
pub(super) struct MarkCounts {
    pub huge: usize,
    pub outliers: usize,
}

/// What is sorted in place of a box.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub(super) struct Key {
    code: u32,
    id: BoxId,
}

impl Key {
    pub const HUGE: u32 = 1;
    pub const OUTLIER: u32 = 2;
    /// The marks are the two bits above the digits.
    const MARKS: u32 = 2 * DIGITS as u32;

    pub fn renamed(self, id: BoxId) -> Self {
        Self { id, ..self }
    }

    /// Those of the `used` marks that it has.
    #[inline(always)]
    pub fn marks(self, used: u32) -> usize {
        (self.code >> Self::MARKS & used) as usize
    }

    /// The number that `count` digits make, after the first `skipped`.
    #[inline(always)]
    pub fn digits(self, skipped: u8, count: u8) -> usize {
        (self.code >> (2 * (DIGITS - skipped - count)) & ((1 << (2 * count)) - 1)) as usize
    }
}

impl From<Key> for BoxId {
    #[inline(always)]
    fn from(key: Key) -> Self {
        key.id
    }
}
