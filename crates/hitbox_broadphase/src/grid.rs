//! The uniform grid: equal cells, and a copy of each box in every cell that it covers.
//!
//! Two boxes may share many cells. Their pair counts only in the one that holds the lower left
//! corner of their overlap: where one of them has its first column, and one its first row.

use core::ops::{ControlFlow, Range};

use fearless_simd::{Simd, dispatch};

use crate::{
    aabb::Aabb,
    buffer::Buffer,
    counting_sort::counting_sort,
    executor::Serial,
    id::{BoxId, Members},
    quadtree::outliers::Bulk,
    simd::{Block, LANES, LaneSet, cell_numbers},
    stream::PairStream,
};

/// The boxes that an automatic cell would hold if they were spread evenly.
const BOXES_PER_CELL: f32 = 16.0;

/// An automatic cell is this many usual boxes wide. Narrower, copies abound. Wider, a cluster
/// could crowd it.
const CELL_EXTENTS: Range<f32> = 2.0..8.0;

/// Cells are enlarged until there are no more of them, and no more extra copies, than this
/// many for each box.
const CAP_PER_BOX: usize = 4;

/// The most columns or rows.
const MAX_CELLS_ACROSS: f32 = u16::MAX as f32;

/// How the plane is cut into cells. The cells on the border extend without end.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lattice {
    bounds: Aabb,
    cell_size: f32,
    columns: u32,
    rows: u32,
}

impl Lattice {
    /// Lays cells over the bulk of `group`. Without a positive `cell_size`, it chooses one.
    pub fn over(simd: fearless_simd::Level, group: Members, cell_size: Option<f32>) -> Self {
        let Bulk {
            bounds,
            usual_extent,
        } = Bulk::of(simd, group, &Serial);
        let [width, height] = [0, 1].map(|axis| bounds.max[axis] - bounds.min[axis]);
        let boxes = group.ids.len() as f32;
        let size_for = |cells: f32| {
            let cells_across = cells.min(MAX_CELLS_ACROSS);
            (width * height / cells)
                .sqrt()
                .max(bounds.extent() / cells_across)
        };
        let wanted = cell_size.filter(|&size| size > 0.0).unwrap_or_else(|| {
            size_for(boxes / BOXES_PER_CELL)
                .min(usual_extent * CELL_EXTENTS.end)
                .max(usual_extent * CELL_EXTENTS.start)
        });
        Self::new(bounds, wanted.max(size_for(boxes * CAP_PER_BOX as f32)))
    }

    fn new(bounds: Aabb, cell_size: f32) -> Self {
        // Far below this size the reciprocal would overflow.
        let cell_size = cell_size.max(1e-30);
        let [columns, rows] = [0, 1].map(|axis| {
            let cells = (bounds.max[axis] - bounds.min[axis]) / cell_size;
            if cells.is_finite() {
                cells.ceil().clamp(1.0, MAX_CELLS_ACROSS) as u32
            } else {
                1
            }
        });
        Self {
            bounds,
            cell_size,
            columns,
            rows,
        }
    }

    /// The same bounds, in cells twice as wide.
    pub fn coarser(self) -> Self {
        Self::new(self.bounds, self.cell_size * 2.0)
    }

    fn cells(&self) -> usize {
        self.columns as usize * self.rows as usize
    }

    #[inline(always)]
    fn find_spans<S: Simd>(&self, simd: S, group: Members, spans: &mut [Span]) {
        let (scale, last) = (self.cell_size.recip(), [self.columns - 1, self.rows - 1]);
        let origin = self.bounds.min;
        for (ids, spans) in group.ids.chunks(LANES).zip(spans.chunks_mut(LANES)) {
            let boxes = Block::gather(simd, group.boxes, ids).boxes.load(simd);
            let left = cell_numbers(boxes.min[0], origin[0], scale, last[0]);
            let bottom = cell_numbers(boxes.min[1], origin[1], scale, last[1]);
            let right = cell_numbers(boxes.max[0], origin[0], scale, last[0]);
            let top = cell_numbers(boxes.max[1], origin[1], scale, last[1]);
            for (lane, span) in spans.iter_mut().enumerate() {
                span.columns = left[lane] as u16..right[lane] as u16 + 1;
                span.rows = bottom[lane] as u16..top[lane] as u16 + 1;
            }
        }
    }
}

/// The cells that a box covers.
#[derive(Clone, Default)]
struct Span {
    columns: Range<u16>,
    rows: Range<u16>,
}

impl Span {
    /// Each cell's number, and the copy of box `id` that belongs there.
    #[inline(always)]
    fn entries(
        &self,
        lattice: &Lattice,
        id: BoxId,
    ) -> impl Iterator<Item = (usize, Entry)> + Clone {
        let row_len = lattice.columns as usize;
        let Self { columns, rows } = self.clone();
        let (mut column, mut row) = (columns.start, rows.start);
        // One loop is faster than two, as most boxes cover one cell.
        (0..columns.len() * rows.len()).map(move |_| {
            let entry = Entry {
                id,
                first_column: column == columns.start,
                first_row: row == rows.start,
            };
            let cell = usize::from(column) + usize::from(row) * row_len;
            let wraps = column + 1 == columns.end;
            column = if wraps { columns.start } else { column + 1 };
            row += u16::from(wraps);
            (cell, entry)
        })
    }
}

/// A copy of a box in one cell.
#[derive(Clone, Copy, Default)]
struct Entry {
    id: BoxId,
    first_column: bool,
    first_row: bool,
}

impl From<Entry> for BoxId {
    fn from(entry: Entry) -> Self {
        entry.id
    }
}

/// One group's boxes, sorted into the cells of a [`Lattice`].
#[derive(Default)]
pub(crate) struct Grid {
    spans: Vec<Span>,
    /// Where each cell's entries start, and last where all end.
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

/// A grid and the boxes that it was built from.
#[derive(Clone, Copy)]
pub(crate) struct FilledGrid<'a> {
    pub grid: &'a Grid,
    pub boxes: &'a [Aabb],
}

impl Grid {
    /// Sorts the group into cells by counting. Returns false if that would take too many copies.
    #[must_use]
    pub fn rebuild(
        &mut self,
        simd: fearless_simd::Level,
        lattice: &Lattice,
        group: Members,
    ) -> bool {
        self.spans.refit(group.ids.len(), Span::default());
        dispatch!(simd, simd => lattice.find_spans(simd, group, &mut self.spans));
        let copies = self
            .spans
            .iter()
            .map(|span| span.columns.len() * span.rows.len());
        let copies = copies.fold(0, usize::saturating_add);
        if copies > group.ids.len() * (1 + CAP_PER_BOX) + lattice.cells() {
            return false;
        }

        self.starts.clear();
        self.starts.refit(lattice.cells() + 1, 0);
        self.entries.refit(copies, Entry::default());
        let spans = self.spans.iter().zip(group.ids);
        let entries = spans.flat_map(|(span, &id)| span.entries(lattice, id));
        counting_sort(entries, &mut self.starts[1..], &mut self.entries);
        true
    }

    pub fn cells(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline(always)]
    fn cell(&self, cell: usize) -> &[Entry] {
        &self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize]
    }
}

/// Finds the pairs in some `cells`: between `own` and `other`, or else within `own`.
#[inline(always)]
pub(crate) fn pairs<S: Simd>(
    simd: S,
    own: FilledGrid,
    cells: Range<usize>,
    other: Option<FilledGrid>,
    stream: &mut PairStream,
) -> ControlFlow<()> {
    let partner = other.unwrap_or(own);
    for cell in cells {
        let (entries, partners) = (own.grid.cell(cell), partner.grid.cell(cell));
        if partners.len() <= usize::from(other.is_none()) {
            continue;
        }
        for (number, entries) in entries.chunks(LANES).enumerate() {
            let block = Block::gather(simd, own.boxes, entries);
            let (mut first_column, mut first_row) = (0, 0);
            for (lane, entry) in entries.iter().enumerate() {
                first_column |= u32::from(entry.first_column) << lane;
                first_row |= u32::from(entry.first_row) << lane;
            }
            // Within one grid, a box meets only those that come before it.
            let skipped = if other.is_some() {
                0
            } else {
                number * LANES + 1
            };
            let mut earlier = if other.is_some() { u32::MAX } else { 1 };

            let mut matcher = stream.against(simd, &block);
            for entry in &partners[skipped..] {
                let columns = first_column | u32::from(entry.first_column).wrapping_neg();
                let rows = first_row | u32::from(entry.first_row).wrapping_neg();
                let bounds = &partner.boxes[entry.id.slot()];
                matcher.test(bounds, entry.id, LaneSet(columns & rows & earlier))?;
                earlier = earlier << 1 | 1;
            }
            matcher.finish()?;
        }
    }
    ControlFlow::Continue(())
}
