//! The cells of a tile map, as a persistent tree: pages of chunks of cells.
//!
//! A change copies one chunk and the two lists above it, and shares all else with the copies that
//! a pass or a rollback holds. What is empty takes no memory.

use core::ops::ControlFlow;
use std::sync::Arc;

use bevy::math::UVec2;

/// A row of a chunk is one word of bits.
pub(super) const CHUNK_SIDE: u32 = u32::BITS;
/// So many rows are passed over at once where they are empty.
pub(crate) const BAND_HEIGHT: u32 = 8;
const CHUNKS_ACROSS_PAGE: u32 = 16;
const PAGE_SIDE: u32 = CHUNK_SIDE * CHUNKS_ACROSS_PAGE;
const CHUNK_CELLS: usize = (CHUNK_SIDE * CHUNK_SIDE) as usize;

/// What a cell holds, in twelve bits. Zero is empty.
pub(crate) type Code = u16;
pub(super) const CODES: usize = 1 << 12;

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Cells {
    pages_across: u32,
    pages: Vec<Option<Arc<Page>>>,
}

type Page = [Option<Arc<Chunk>>; (CHUNKS_ACROSS_PAGE * CHUNKS_ACROSS_PAGE) as usize];

#[derive(Clone, PartialEq, Eq)]
struct Chunk {
    /// By row: which cells are not empty.
    occupied: [u32; CHUNK_SIDE as usize],
    /// By band: which columns are not empty.
    bands: [u32; (CHUNK_SIDE / BAND_HEIGHT) as usize],
    low_bytes: [u8; CHUNK_CELLS],
    high_nibbles: [u8; CHUNK_CELLS / 2],
}

impl Chunk {
    const EMPTY: Self = Self {
        occupied: [0; _],
        bands: [0; _],
        low_bytes: [0; _],
        high_nibbles: [0; _],
    };
}

/// All cells that are given to it must lie in the map.
impl Cells {
    pub fn new(size: UVec2) -> Self {
        let pages = size.map(|cells| cells.div_ceil(PAGE_SIDE));
        Self {
            pages_across: pages.x,
            pages: vec![None; pages.element_product() as usize],
        }
    }

    #[inline(always)]
    fn page_number(&self, cell: UVec2) -> usize {
        (cell.y / PAGE_SIDE * self.pages_across + cell.x / PAGE_SIDE) as usize
    }

    #[inline(always)]
    fn chunk(&self, cell: UVec2) -> Option<&Chunk> {
        self.pages[self.page_number(cell)].as_ref()?[chunk_number(cell)].as_deref()
    }

    #[inline]
    pub fn get(&self, cell: UVec2) -> Code {
        let at = cell_number(cell);
        self.chunk(cell).map_or(0, |chunk| {
            let high = chunk.high_nibbles[at / 2] >> (at % 2 * 4) & 0xf;
            Code::from_le_bytes([chunk.low_bytes[at], high])
        })
    }

    pub fn set(&mut self, cell: UVec2, code: Code) {
        let page_number = self.page_number(cell);
        let page_slot = &mut self.pages[page_number];
        let page = Arc::make_mut(page_slot.get_or_insert_with(|| Arc::new([const { None }; _])));
        let chunk_slot = &mut page[chunk_number(cell)];
        let chunk = Arc::make_mut(chunk_slot.get_or_insert_with(|| Arc::new(Chunk::EMPTY)));

        let (at, [low, high]) = (cell_number(cell), code.to_le_bytes());
        let (nibbles, shift) = (&mut chunk.high_nibbles[at / 2], at % 2 * 4);
        *nibbles = *nibbles & !(0xf << shift) | high << shift;
        chunk.low_bytes[at] = low;
        let within = cell % CHUNK_SIDE;
        let row = &mut chunk.occupied[within.y as usize];
        *row = *row & !(1 << within.x) | u32::from(code != 0) << within.x;
        let (bands, _) = chunk.occupied.as_chunks::<{ BAND_HEIGHT as usize }>();
        let band = (within.y / BAND_HEIGHT) as usize;
        chunk.bands[band] = bands[band].iter().fold(0, |columns, row| columns | row);

        if chunk.bands == Chunk::EMPTY.bands {
            *chunk_slot = None;
            if page.iter().all(Option::is_none) {
                *page_slot = None;
            }
        }
    }

    /// Which cells are not empty, of those that share a chunk and a row with `cell`.
    #[inline(always)]
    pub fn occupied_beside(&self, cell: UVec2) -> u32 {
        (self.chunk(cell)).map_or(0, |chunk| chunk.occupied[(cell.y % CHUNK_SIDE) as usize])
    }

    /// The same for each row of its chunk.
    #[inline(always)]
    pub fn occupied_around(&self, cell: UVec2) -> &[u32; CHUNK_SIDE as usize] {
        (self.chunk(cell)).map_or(&Chunk::EMPTY.occupied, |chunk| &chunk.occupied)
    }

    /// Which columns are not empty, of those that share a chunk and a band with `cell`.
    #[inline(always)]
    pub fn occupied_in_band(&self, cell: UVec2) -> u32 {
        let band = (cell.y % CHUNK_SIDE / BAND_HEIGHT) as usize;
        self.chunk(cell).map_or(0, |chunk| chunk.bands[band])
    }

    /// Whether a square is known to be empty. Its `side` is a power of two, which divides `corner`.
    pub fn is_empty_square(&self, corner: UVec2, side: u32) -> bool {
        if side > CHUNK_SIDE {
            return side <= PAGE_SIDE && self.pages[self.page_number(corner)].is_none();
        }
        let within = corner % CHUNK_SIDE;
        let columns = u32::MAX >> (CHUNK_SIDE - side) << within.x;
        self.chunk(corner).is_none_or(|chunk| {
            let rows = &chunk.occupied[within.y as usize..][..side as usize];
            rows.iter().all(|row| row & columns == 0)
        })
    }
}

/// Cuts the columns from one to another, either way, into chunks. It gives the first column of each
/// chunk, and a bit for each of its columns that is among them.
#[inline(always)]
pub(super) fn for_each_word<B>(
    [mut from, to]: [u32; 2],
    mut visit: impl FnMut(u32, u32) -> ControlFlow<B>,
) -> ControlFlow<B> {
    const LAST: u32 = CHUNK_SIDE - 1;
    loop {
        let first = from & !LAST;
        let end = to.clamp(first, first + LAST);
        let span = u32::MAX << (from.min(end) - first) & u32::MAX >> (first + LAST - from.max(end));
        visit(first, span)?;
        if end == to {
            return ControlFlow::Continue(());
        }
        from = if to < from { end - 1 } else { end + 1 };
    }
}

#[inline(always)]
fn chunk_number(cell: UVec2) -> usize {
    let chunk = cell / CHUNK_SIDE % CHUNKS_ACROSS_PAGE;
    (chunk.y * CHUNKS_ACROSS_PAGE + chunk.x) as usize
}

#[inline(always)]
fn cell_number(cell: UVec2) -> usize {
    let within = cell % CHUNK_SIDE;
    (within.y * CHUNK_SIDE + within.x) as usize
}
