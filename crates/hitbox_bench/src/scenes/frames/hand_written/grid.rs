//! Finds the overlapping pairs among upright squares and circles of about one size.

use std::ops::Range;

use fearless_simd::{f32x4, f32x8, i32x4, i32x8, mask32x8, prelude::*, u32x4, u32x8};

use super::keys::{Key, Sorter, join, split};

/// How many shapes of each of the two runs are tested at once. Few runs are longer.
const HALF: usize = 4;

/// A rounded box, in 16 bytes.
#[derive(Clone, Copy)]
pub struct Shape {
    pub center: [f32; 2],
    /// Half the side of a square, or the negated radius of a circle.
    pub size: f32,
    pub id: u32,
}

/// A row-major grid with cells one shape wide, so that a shape only hits those in adjacent cells.
#[derive(Default)]
pub struct Grid {
    columns: usize,
    /// The cell of each shape and its index in the input, sorted.
    entries: Vec<Key>,
    sorter: Sorter,
    /// The fields of the shapes in that order, each padded by [`HALF`].
    x: Vec<f32>,
    y: Vec<f32>,
    sizes: Vec<f32>,
    ids: Vec<u32>,
    /// The two ids of each pair, and room for more.
    found: [Vec<u32>; 2],
}

impl Grid {
    #[inline(always)]
    pub fn rebuild<S: Simd>(&mut self, simd: S, shapes: &[Shape]) {
        let (mut low, mut high) = (f32x4::splat(simd, 0.0), f32x4::splat(simd, 0.0));
        for &Shape { center, size, id } in shapes {
            // The last lane is unused. With it, this is one load.
            let fields = f32x4::simd_from(simd, [center[0], center[1], size, f32::from_bits(id)]);
            (low, high) = (low.min(fields), high.max(fields));
        }
        let per_unit = 0.5 / high[2].max(-low[2]).max(1.0);
        let (left, bottom) = (low[0], low[1]);
        let cell = |x: f32, y: f32| [x - left, y - bottom].map(|it| (it * per_unit) as u32);
        // An empty column between the rows and empty rows on top spare the search all edge cases.
        let [last_column, last_row] = cell(high[0], high[1]);
        let (columns, rows) = (last_column + 2, last_row + 2);
        self.columns = columns as usize;

        self.entries.resize(shapes.len(), 0);
        for (index, (entry, shape)) in self.entries.iter_mut().zip(shapes).enumerate() {
            let [column, row] = cell(shape.center[0], shape.center[1]);
            *entry = join(row * columns + column, index as u32);
        }
        let cells = (columns * rows) as usize;
        (self.sorter).counting_sort(&mut self.entries, cells, |entry| split(entry)[0] as usize);

        let padded = shapes.len() + HALF;
        for field in [&mut self.x, &mut self.y, &mut self.sizes] {
            field.resize(padded, 0.0);
        }
        self.ids.resize(padded, 0);
        let fields =
            (self.x.iter_mut().zip(&mut self.y)).zip(self.sizes.iter_mut().zip(&mut self.ids));
        for (&entry, ((x, y), (size, id))) in self.entries.iter().zip(fields) {
            let shape = shapes[split(entry)[1] as usize];
            ([*x, *y], *size, *id) = (shape.center, shape.size, shape.id);
        }
    }

    /// Lists each pair once, with its lower id first. Returns how many pairs were tested.
    #[inline(always)]
    pub fn find_pairs<S: Simd>(&mut self, simd: S, pairs: &mut Vec<Key>) -> usize {
        let padded = self.ids.len();
        let (x, y) = (&self.x[..padded], &self.y[..padded]);
        let (sizes, ids) = (&self.sizes[..padded], &self.ids[..]);
        let (starts, [owners, others]) = (&self.sorter.starts[..], &mut self.found);
        let lanes = i32x8::simd_from(simd, [0, 1, 2, 3, 0, 1, 2, 3]);
        let (mut found, mut tested) = (0, 0);
        for (own, &entry) in self.entries.iter().enumerate() {
            let cell = split(entry)[0] as usize;
            let over = &starts[cell + self.columns - 1..][..4];
            // The rest of its cell with the next one, and the three cells above.
            let mut beside = own + 1..starts[cell + 2] as usize;
            let mut above = over[0] as usize..over[3] as usize;
            tested += beside.end - beside.start + above.end - above.start;
            loop {
                let (a, b) = (beside.start, above.start);
                let load = |field: &[f32]| {
                    f32x4::from_slice(simd, &field[a..a + HALF])
                        .combine(f32x4::from_slice(simd, &field[b..b + HALF]))
                };
                let length = |run: &Range<usize>| i32x4::splat(simd, (run.end - run.start) as i32);
                let hits = lanes.simd_lt(length(&beside).combine(length(&above)))
                    & overlap(load(x) - x[own], load(y) - y[own], load(sizes), sizes[own]);

                if others.len() < found + 2 * HALF {
                    grow([owners, others]);
                }
                let ids_of_lanes = u32x4::from_slice(simd, &ids[a..a + HALF])
                    .combine(u32x4::from_slice(simd, &ids[b..b + HALF]));
                let room = found..found + 2 * HALF;
                u32x8::splat(simd, ids[own]).store_slice(&mut owners[room.clone()]);
                ids_of_lanes.compress(hits).store_slice(&mut others[room]);
                found += hits.to_bitmask().count_ones() as usize;

                if (a + HALF >= beside.end) & (b + HALF >= above.end) {
                    break;
                }
                beside.start = beside.end.min(a + HALF);
                above.start = above.end.min(b + HALF);
            }
        }
        pairs.resize(found, 0);
        for ((pair, &a), &b) in pairs.iter_mut().zip(&*owners).zip(&*others) {
            *pair = join(a.min(b), a.max(b));
        }
        tested
    }
}

#[cold]
fn grow(lists: [&mut Vec<u32>; 2]) {
    for list in lists {
        list.resize(list.len() + 1024, 0);
    }
}

/// Whether one shape overlaps each of eight others, whose centers are `dx` and `dy` from its own.
#[inline(always)]
fn overlap<S: Simd>(dx: f32x8<S>, dy: f32x8<S>, sizes: f32x8<S>, own_size: f32) -> mask32x8<S> {
    let own = f32x8::splat(dx.simd, own_size);
    let (half_sides, radii) = (sizes.max(0.0) + own.max(0.0), sizes.min(0.0) + own.min(0.0));
    let (gap_x, gap_y) = (dx.abs() - half_sides, dy.abs() - half_sides);
    let (out_x, out_y) = (gap_x.max(0.0), gap_y.max(0.0));
    gap_x.max(gap_y).simd_lt(0.0) | (out_x * out_x + out_y * out_y).simd_lt(radii * radii)
}
