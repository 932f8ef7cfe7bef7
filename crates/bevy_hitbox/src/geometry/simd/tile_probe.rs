//! A direct look at the cells of a tile map, which decides most of its tests with small shapes.
//!
//! Like the [filter](super::filter), it answers only where rounding cannot matter, and leaves the
//! rest to [`overlaps`](crate::geometry::composite::overlap::overlaps).

use bevy::math::{DMat2, UVec2, Vec2, Vec4};

use super::filter::Approximation;
use crate::bits::ones;
use crate::geometry::frame::Frame;
use crate::geometry::world_shape::WorldShape;
use crate::pose::ROUNDING_SHIFT;
use crate::shape::ColliderShape;
use crate::shape::HitTileMap;
use crate::shape::tiles::{HitTile, OVERHANG, PATCH_SIDE};

/// More than rounding can move a coordinate by, relative to its size.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// No coordinate in range overflows when it is multiplied by less.
const MAX_CELLS_PER_UNIT: f32 = 1e24;

/// A square of one size, which can be laid anywhere on one map.
#[derive(Clone, Copy)]
pub(crate) struct TileProbe<'a> {
    map: &'a HitTileMap,
    /// From the map's corner. Its axes are half a cell long.
    frame: Frame,
    /// The columns of the matrix after which a cell is a unit square, each twice.
    to_cells: [Vec4; 2],
    /// From the square's center to where its first and its last cell are the nearest whole numbers.
    to_ends: Vec4,
    /// The last column and row, twice.
    last: Vec4,
}

/// The cells that are not empty, of those that a probe may touch.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    corner: UVec2,
    /// Row by row, [`PATCH_SIDE`] to each.
    cells: u64,
}

impl Patch {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.cells == 0
    }
}

impl<'a> TileProbe<'a> {
    /// `None` unless the shape is a tile map that has an area, and the square spans only a few cells.
    #[inline]
    pub fn new(shape: &WorldShape<'a>, half_size: Vec2) -> Option<Self> {
        let WorldShape::Composite {
            frame,
            shape: ColliderShape::Tiles(map),
        } = *shape
        else {
            return None;
        };
        let matrix = frame.matrix() * DMat2::from_diagonal(map.cell_size().as_dvec2());
        let inverse = (matrix.determinant() != 0.0).then(|| matrix.inverse())?;
        let twice = |pair: Vec2| Vec4::from((pair, pair));
        let to_cells = [inverse.x_axis, inverse.y_axis].map(|axis| twice(axis.as_vec2()));
        let [of_x, of_y] = to_cells.map(Vec4::abs);

        let extent = (matrix.abs() * map.cells().as_dvec2()).as_vec2();
        let half_size = half_size + (2.0 * frame.origin.abs() + extent + half_size) * ROUNDING;
        let extent = of_x * half_size.x + of_y * half_size.y + 2.0 * OVERHANG;
        let is_usable = (of_x + of_y).cmplt(Vec4::splat(MAX_CELLS_PER_UNIT))
            & extent.cmplt(Vec4::splat((PATCH_SIDE - 2) as f32 / 2.0));
        (is_usable.all() && map.cells().min_element() > 0).then(|| Self {
            map,
            frame: frame.scaled(map.cell_size() / 2.0),
            to_cells,
            to_ends: extent * Vec4::new(-1.0, -1.0, 1.0, 1.0) - 0.5,
            last: twice((map.cells() - 1).as_vec2()),
        })
    }

    /// `center` must be in range.
    #[inline(always)]
    pub fn patch_at(&self, center: Vec2) -> Patch {
        let ([of_x, of_y], place) = (self.to_cells, center - self.frame.origin);
        let ends = of_x * place.x + of_y * place.y + self.to_ends;
        let shifted = ends.clamp(Vec4::ZERO, self.last) + ROUNDING_SHIFT;
        let [left, bottom, right, top] =
            (shifted.to_array()).map(|it| it.to_bits() - ROUNDING_SHIFT.to_bits());
        let corner = UVec2::new(left, bottom);
        let cells = self.map.occupied_between(corner, UVec2::new(right, top));
        Patch { corner, cells }
    }

    /// One approximation for each cell of a patch.
    #[inline(always)]
    pub fn approximate(&self, patch: Patch) -> impl Iterator<Item = Approximation> {
        ones(patch.cells).map(move |bit| {
            let cell = patch.corner + UVec2::new(bit as u32 % PATCH_SIDE, bit as u32 / PATCH_SIDE);
            if self.map.has_shapes() && matches!(self.map.get(cell), Some(HitTile::Shape(_))) {
                return Approximation::NONE;
            }
            let Frame { axes, origin } = self.frame;
            let steps = (2 * cell + 1).as_ivec2().as_vec2();
            let [along, up] = [axes[0] * steps.x, axes[1] * steps.y];
            let error = (origin.abs() + along.abs() + up.abs()).element_sum() * (ROUNDING / 2.0);
            let origin = origin + along + up;
            Approximation::off_by(Frame { axes, origin }, 0.0, 0.0, error)
        })
    }
}
