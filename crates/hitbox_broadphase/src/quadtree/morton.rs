//! Squares, and the Morton codes of the boxes in them.

use fearless_simd::{prelude::*, u32x16};

use crate::{
    Aabb, BoxId, Level,
    kernels::{Block, LANES, cell_numbers, morton_codes},
};

/// How many base-4 digits a code has.
pub(super) const DIGITS: u8 = Level::MAX;

/// A cell's place in the plane.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Square {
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

    /// Fills `keys` with the code of each item's center in this square. Strays get a border cell.
    /// Returns how many boxes are larger than `giant_extent`, and marks their keys.
    #[inline(always)]
    pub fn encode<S: Simd, T: Copy + Into<BoxId>>(
        self,
        simd: S,
        boxes: &[Aabb],
        items: &[T],
        giant_extent: f32,
        keys: &mut [Key],
    ) -> usize {
        let cells = 1_u32 << DIGITS;
        let scale = cells as f32 / self.side;
        let mut giants = 0;
        for (items, keys) in items.chunks(LANES).zip(keys.chunks_mut(LANES)) {
            let Block { boxes, ids } = Block::gather(simd, boxes, items);
            let boxes = boxes.load(simd);
            let [x, y] = boxes.centers().min;
            let codes = morton_codes(
                cell_numbers(x, self.corner[0], scale, cells - 1),
                cell_numbers(y, self.corner[1], scale, cells - 1),
            );
            let is_giant = boxes.extents().simd_gt(giant_extent);
            giants += is_giant.to_bitmask().count_ones() as usize;
            let codes: u32x16<S> = is_giant.select(codes | Key::GIANT, codes);
            let block: [Key; LANES] = core::array::from_fn(|lane| Key {
                code: codes[lane],
                id: ids[lane],
            });
            match keys.first_chunk_mut() {
                Some(keys) => *keys = block,
                None => keys.copy_from_slice(&block[..keys.len()]),
            }
        }
        giants
    }
}

/// What is sorted in place of a box.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(8))]
pub(super) struct Key {
    code: u32,
    id: BoxId,
}

impl Key {
    /// The bit above the digits.
    const GIANT: u32 = 1 << (2 * DIGITS);

    pub fn renamed(self, id: BoxId) -> Self {
        Self { id, ..self }
    }

    /// The number that the mark of a giant and the first `count` digits make.
    #[inline(always)]
    pub fn mark_and_digits(self, count: u8) -> usize {
        (self.code >> (2 * (DIGITS - count))) as usize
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
