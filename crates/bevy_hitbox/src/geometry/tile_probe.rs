//! Decides most tests of small shapes against one tile map, by a direct look at the cells.
//!
//! Like the [filter](super::filter), it answers only where rounding cannot matter, and leaves the
//! rest to [`overlaps`](super::overlap::overlaps).

use core::ops::ControlFlow;

use bevy::math::{DMat2, DVec2, Rect};

use super::world_shape::WorldShape;
use crate::shape::ColliderShape;
use crate::shape::tiles::{HitTile, HitTileMap, OVERHANG};

/// A shape that covers more rows than this is left to the search, which skips empty areas.
const MAX_ROWS: u32 = 8;

pub(crate) struct TileProbe<'a> {
    map: &'a HitTileMap,
    origin: DVec2,
    /// After this, a cell is a unit square.
    to_cells: DMat2,
}

impl<'a> TileProbe<'a> {
    /// `None` unless the shape is a tile map that has an area.
    #[inline]
    pub fn of(shape: &WorldShape<'a>) -> Option<Self> {
        let WorldShape::Composite {
            frame,
            shape: ColliderShape::Tiles(map),
        } = *shape
        else {
            return None;
        };
        let matrix = frame.matrix() * DMat2::from_diagonal(map.cell_size().as_dvec2());
        (matrix.determinant() != 0.0 && map.cells().min_element() > 0).then(|| Self {
            map,
            origin: frame.origin.as_dvec2(),
            to_cells: matrix.inverse(),
        })
    }

    /// Whether a shape with these `bounds` overlaps the map, if that is clear.
    #[inline]
    pub fn overlaps(&self, shape: &WorldShape, bounds: Rect) -> Option<bool> {
        let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
        let rounding =
            (max.max(-min) + self.origin.abs()).max_element() * f64::from(4.0 * f32::EPSILON);
        let doubt = self.to_cells.abs() * DVec2::splat(rounding) + f64::from(2.0 * OVERHANG);
        let center = self.to_cells * (min.midpoint(max) - self.origin);
        let last = self.map.cells() - 1;

        // These hold the center of their box.
        if let WorldShape::RoundedBox(_) | WorldShape::Segment(_) | WorldShape::Oval { .. } = shape
        {
            let cell = center.as_uvec2();
            let is_deep = ((center - cell.as_dvec2() - 0.5).abs() + doubt).cmplt(DVec2::splat(0.5));
            if is_deep.all() && matches!(self.map.get(cell), Some(HitTile::Solid | HitTile::OneWay))
            {
                return Some(true);
            }
        }
        let half_size = self.to_cells.abs() * ((max - min) / 2.0) + doubt;
        let [low, high] =
            [center - half_size, center + half_size].map(|it| it.as_uvec2().min(last));
        let is_empty =
            |row| (self.map.scan_row(row, [low.x, high.x], ControlFlow::Break)).is_continue();
        (high.y - low.y < MAX_ROWS && (low.y..=high.y).all(is_empty)).then_some(false)
    }
}
