//! Finds the cells of a tile map under a region: row by row, in the order of its travel.

use core::ops::ControlFlow;

use bevy::math::{DAffine2, DMat2, DVec2, UVec2};

use super::swept_aabb::SweptAabb;
use crate::bits::ones;
use crate::shape::HitTileMap;
use crate::shape::tiles::{BAND_HEIGHT, OVERHANG, PATCH_SIDE};

/// Visits the cells that are not empty and that the region may touch. `visit` may shorten it.
#[inline(always)]
pub(crate) fn walk(
    map: &HitTileMap,
    frame: &DAffine2,
    region: &SweptAabb,
    mut visit: impl FnMut(UVec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    // From here on, a cell is a unit square.
    let to_cells = inverse(frame.matrix2 * DMat2::from_diagonal(map.cell_size().as_dvec2()));
    let rounding = (region.center.abs() + frame.translation.abs()).max_element()
        * f64::from(2.0 * f32::EPSILON);
    let start = to_cells * (region.center - frame.translation);
    let half_size = to_cells.abs() * (region.half_size + rounding) + f64::from(2.0 * OVERHANG);
    let size = map.cells();
    let velocity = to_cells * region.direction;
    let end = start + velocity * region.length();
    let (low, high) = (start.min(end) - half_size, start.max(end) + half_size);
    if !(low.cmplt(size.as_dvec2()) & high.cmpge(DVec2::ZERO)).all() || size.min_element() == 0 {
        return ControlFlow::Continue(());
    }
    let [first, last] = [low, high].map(|corner| corner.as_uvec2().min(size - 1));
    // Most regions are small, and many are empty.
    if (last - first).max_element() < PATCH_SIDE {
        let occupied = map.occupied_between(first, last);
        if occupied == 0 || region.direction == DVec2::ZERO {
            for bit in ones(occupied).map(|bit| bit as u32) {
                visit(first + UVec2::new(bit % PATCH_SIDE, bit / PATCH_SIDE))?;
            }
            return ControlFlow::Continue(());
        }
    }
    walk_rows(
        map,
        [first, last],
        [start, half_size, velocity],
        region,
        &mut visit,
    )
}

/// The same for a large region, or one that moves. It keeps to the cells from `first` to `last`.
#[inline(never)]
fn walk_rows(
    map: &HitTileMap,
    [first, last]: [UVec2; 2],
    [start, half_size, velocity]: [DVec2; 3],
    region: &SweptAabb,
    visit: &mut dyn FnMut(UVec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if region.direction == DVec2::ZERO {
        return (first.y..=last.y)
            .try_for_each(|row| map.scan_row(row, [first.x, last.x], &mut *visit));
    }
    let axes = [0, 1].map(|axis| Axis::new(start[axis], half_size[axis], velocity[axis]));
    follow(map, axes, region, visit)
}

/// Follows a region that moves. Bands of rows that are empty along its way take one look.
fn follow(
    map: &HitTileMap,
    [x, y]: [Axis; 2],
    region: &SweptAabb,
    visit: &mut dyn FnMut(UVec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let size = map.cells();
    let ([x_in, x_out], [y_in, y_out]) = (x.times_over(0, size.x), y.times_over(0, size.y));
    let (enters, leaves) = (x_in.max(y_in).max(0.0), x_out.min(y_out));
    if enters > leaves.min(region.length()) {
        return ControlFlow::Continue(());
    }
    let columns_under = |a: u32, b: u32| {
        let [from, until] = y.times_over(a.min(b), a.max(b) + 1);
        (from <= region.length())
            .then(|| x.cells_between(from.max(enters), until.min(region.length()), size.x))
    };
    let [mut row, last_row] = y.cells_between(enters, leaves.min(region.length()), size.y);
    let step = if last_row > row { 1 } else { -1 };
    loop {
        let band = row / BAND_HEIGHT * BAND_HEIGHT;
        let end_of_band = last_row.clamp(band, band + BAND_HEIGHT - 1);
        let Some(columns) = columns_under(row, end_of_band) else {
            return ControlFlow::Continue(());
        };
        if !map.is_empty_band(row, columns) {
            while let Some(columns) = columns_under(row, row) {
                let row_flow = map.scan_row(row, columns, |cell| {
                    if x.times_over(cell.x, cell.x + 1)[0] > region.length() {
                        return ControlFlow::Break(ControlFlow::Continue(()));
                    }
                    visit(cell).map_break(ControlFlow::Break)
                });
                if let ControlFlow::Break(flow) = row_flow {
                    flow?;
                }
                if row == end_of_band {
                    break;
                }
                row = row.wrapping_add_signed(step);
            }
        }
        if end_of_band == last_row {
            return ControlFlow::Continue(());
        }
        row = end_of_band.wrapping_add_signed(step);
    }
}

/// The region's move along x or y.
#[derive(Clone, Copy)]
struct Axis {
    /// Where its rear and its front start.
    ends: [f64; 2],
    velocity: f64,
    /// One over the velocity, but finite.
    pace: f64,
}

impl Axis {
    #[inline(always)]
    fn new(start: f64, half_size: f64, velocity: f64) -> Self {
        let forward = half_size.copysign(velocity);
        Self {
            ends: [start - forward, start + forward],
            velocity,
            pace: (1.0 / velocity).clamp(-1e200, 1e200),
        }
    }

    /// When the region begins and ceases to be over the cells from `first` to before `end`.
    #[inline(always)]
    fn times_over(&self, first: u32, end: u32) -> [f64; 2] {
        let (near, far) = if self.pace > 0.0 {
            (first, end)
        } else {
            (end, first)
        };
        [
            (f64::from(near) - self.ends[1]) * self.pace,
            (f64::from(far) - self.ends[0]) * self.pace,
        ]
    }

    /// The first and the last of so many `cells` that it is over between two times.
    #[inline(always)]
    fn cells_between(&self, from: f64, until: f64, cells: u32) -> [u32; 2] {
        let places = [
            self.ends[0] + self.velocity * from,
            self.ends[1] + self.velocity * until,
        ];
        places.map(|place| (place as u32).min(cells - 1))
    }
}

/// A matrix with a scale of zero is first given a tiny one, so that a region which meets the
/// flattened map covers all cells along the lost axis.
#[inline]
fn inverse(matrix: DMat2) -> DMat2 {
    if matrix.determinant() != 0.0 {
        return matrix.inverse();
    }
    let cofactors = DMat2::from_cols(-matrix.y_axis.perp(), matrix.x_axis.perp());
    let thickened = matrix + cofactors * 1e-14;
    if thickened.determinant() == 0.0 {
        DMat2::from_diagonal(DVec2::splat(1e50))
    } else {
        thickened.inverse()
    }
}
