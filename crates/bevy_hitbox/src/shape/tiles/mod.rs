//! A grid of tiles as one shape.

pub(super) mod cells;
mod stored;

use core::fmt;
use core::ops::ControlFlow;
use std::sync::Arc;

use bevy::math::{Rect, UVec2, Vec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use serde::{Deserialize, Serialize};

use super::collider::Collider;
use super::definition::{Grid, HitTileMap, Piece, Traits};
use super::error::{InvalidShape, ShapeError};
use super::limits::{MAX_CELLS, MAX_SHAPES, MAX_SIDE};
pub(crate) use cells::BAND_HEIGHT;
use cells::{CHUNK_SIDE, CODES, Cells, Code, for_each_word};

const FIRST_SHAPE: Code = 3;
const _: () = assert!(MAX_SHAPES == CODES - FIRST_SHAPE as usize);

/// A shape may stick out of its cell by this share of it, as rounding makes it do.
pub(crate) const OVERHANG: f32 = 1e-4;

/// A square of so many cells on a side has one bit of a word for each.
pub(crate) const PATCH_SIDE: u32 = 8;

/// What a cell of a [`HitTileMap`] holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub enum HitTile {
    /// Nothing.
    #[default]
    Empty,
    /// A rectangle that fills the cell.
    Solid,
    /// The same, but [`move_and_slide`](crate::SpatialQuery::move_and_slide) meets it only from the
    /// map's +Y side.
    OneWay,
    /// A shape from [`HitTileMap::add_shape`]. It has meaning only for that map and its clones.
    #[non_exhaustive]
    Shape(u16),
}

impl HitTile {
    #[inline]
    fn from_code(code: Code) -> Self {
        match code {
            0 => Self::Empty,
            1 => Self::Solid,
            2 => Self::OneWay,
            _ => Self::Shape(code - FIRST_SHAPE),
        }
    }

    /// Its code in a map with so many `shapes`.
    fn code(self, shapes: usize) -> Option<Code> {
        match self {
            Self::Empty => Some(0),
            Self::Solid => Some(1),
            Self::OneWay => Some(2),
            Self::Shape(number) => (usize::from(number) < shapes).then(|| FIRST_SHAPE + number),
        }
    }
}

impl HitTileMap {
    /// An empty map, so many `cells` wide and high.
    ///
    /// A map of more than 2²⁸ cells, or 2²⁰ on a side, holds nothing. A pass skips it with a warning,
    /// as it does one whose `cell_size` is not positive.
    #[must_use]
    pub fn new(cells: UVec2, cell_size: Vec2) -> Self {
        let fits =
            cells.as_u64vec2().element_product() <= MAX_CELLS && cells.max_element() <= MAX_SIDE;
        let held = if fits { cells } else { UVec2::ZERO };
        Self(Arc::new(Grid {
            size: cells,
            held,
            cell_size,
            cells: Cells::new(held),
            shapes: Arc::default(),
            traits: Traits {
                has_area: true,
                has_tiles: true,
                ..Traits::default()
            },
        }))
    }

    /// How many cells wide and high it is.
    #[inline]
    #[must_use]
    pub fn cells(&self) -> UVec2 {
        self.0.held
    }

    /// The width and the height of one cell.
    #[inline]
    #[must_use]
    pub fn cell_size(&self) -> Vec2 {
        self.0.cell_size
    }

    /// What a cell holds, or `None` outside the map.
    #[inline]
    #[must_use]
    pub fn get(&self, cell: UVec2) -> Option<HitTile> {
        (cell.cmplt(self.cells()).all()).then(|| HitTile::from_code(self.0.cells.get(cell)))
    }

    /// Puts `tile` in a cell, and returns what was there. Outside the map, or for a shape that the
    /// map does not have, it changes nothing and returns `None`.
    pub fn set(&mut self, cell: UVec2, tile: HitTile) -> Option<HitTile> {
        let (before, code) = (self.get(cell)?, tile.code(self.0.shapes.len())?);
        if before != tile {
            Arc::make_mut(&mut self.0).cells.set(cell, code);
        }
        Some(before)
    }

    /// The cell under a point of the map's own space, or `None` outside the map. A cell holds its
    /// left and lower borders.
    #[must_use]
    pub fn cell_at(&self, point: Vec2) -> Option<UVec2> {
        let place = point.as_dvec2() / self.cell_size().as_dvec2();
        let is_inside = place.cmpge(Default::default()) & place.cmplt(self.cells().as_dvec2());
        is_inside.all().then(|| place.as_uvec2())
    }

    /// The cell that a [`CastHit::part`](crate::CastHit::part) or
    /// [`SpatialQuery::parts`](crate::SpatialQuery::parts) names. Parts count row by row.
    #[must_use]
    pub fn cell_of_part(&self, part: u32) -> Option<UVec2> {
        let UVec2 { x: width, y: rows } = self.cells();
        let row = part.checked_div(width)?;
        (row < rows).then(|| UVec2::new(part % width, row))
    }

    /// Makes a tile that holds `shape`, whose origin is at the center of its cell: a slope, or half
    /// a block. Equal shapes give the same tile.
    ///
    /// # Errors
    ///
    /// If the shape is invalid, sticks out of its cell or holds a tile map, or if the map already
    /// has 4,093 shapes.
    pub fn add_shape(&mut self, shape: Collider) -> Result<HitTile, ShapeError> {
        let offset = shape.offset();
        let piece = Piece::new(shape.into_shape(), offset, Vec2::X);
        match self.0.shapes.iter().position(|known| *known == piece) {
            Some(number) => Ok(HitTile::Shape(number as u16)),
            None => self.add_piece(piece),
        }
    }

    fn add_piece(&mut self, mut piece: Piece) -> Result<HitTile, ShapeError> {
        piece.validate().map_err(|error| match error {
            InvalidShape::Polygon(error) => error,
            _ => ShapeError::InvalidTile,
        })?;
        let (traits, bounds, number) = (piece.shape.traits(), piece.bounds(), self.0.shapes.len());
        let room = self.cell_size() * (0.5 + OVERHANG);
        if traits.has_tiles {
            return Err(ShapeError::TileMapInTile);
        } else if !bounds.max.max(-bounds.min).cmple(room).all() {
            return Err(ShapeError::LargerThanCell);
        } else if number == MAX_SHAPES {
            return Err(ShapeError::TooManyTiles);
        }
        piece.prepare();
        let grid = Arc::make_mut(&mut self.0);
        grid.traits.has_polygon |= traits.has_polygon;
        Arc::make_mut(&mut grid.shapes).push(piece);
        Ok(HitTile::Shape(number as u16))
    }

    pub(super) fn validate(&self) -> Result<(), InvalidShape> {
        if self.0.held != self.0.size {
            Err(InvalidShape::TooManyCells)
        } else if self.cell_size().is_finite() && self.cell_size().min_element() > 0.0 {
            Ok(())
        } else {
            Err(InvalidShape::BadCellSize)
        }
    }

    pub(super) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn traits(&self) -> Traits {
        self.0.traits
    }

    /// Around all cells, empty or not.
    pub(super) fn bounds(&self) -> Rect {
        Rect {
            min: Vec2::ZERO,
            max: self.cells().as_vec2() * self.cell_size(),
        }
    }

    #[inline]
    pub(crate) fn part_of(&self, cell: UVec2) -> u32 {
        cell.y * self.cells().x + cell.x
    }

    #[inline]
    pub(crate) fn shape(&self, number: u16) -> &Piece {
        &self.0.shapes[usize::from(number)]
    }

    /// Visits the cells of a row that are not empty, from one column to another, either way.
    #[inline(always)]
    pub(crate) fn scan_row<B>(
        &self,
        row: u32,
        columns: [u32; 2],
        mut visit: impl FnMut(UVec2) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let is_backward = columns[1] < columns[0];
        for_each_word(
            columns,
            #[inline(always)]
            |first, span| {
                let mut bits = self.0.cells.occupied_beside(UVec2::new(first, row)) & span;
                while bits != 0 {
                    let bit = if is_backward {
                        bits.ilog2()
                    } else {
                        bits.trailing_zeros()
                    };
                    bits ^= 1 << bit;
                    visit(UVec2::new(first + bit, row))?;
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// Whether the [band](BAND_HEIGHT) of a row holds nothing from one column to another.
    #[inline(always)]
    pub(crate) fn is_empty_band(&self, row: u32, columns: [u32; 2]) -> bool {
        let scan = |first, span| match self.0.cells.occupied_in_band(UVec2::new(first, row)) & span
        {
            0 => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        for_each_word(columns, scan).is_continue()
    }

    /// Which cells from `low` to `high` are not empty, with [`PATCH_SIDE`] bits to a row. Both must
    /// lie in the map, and less than that far apart.
    #[inline(always)]
    pub(crate) fn occupied_between(&self, low: UVec2, high: UVec2) -> u64 {
        let (shift, span) = (low.x % CHUNK_SIDE, high - low);
        debug_assert!(span.max_element() < PATCH_SIDE);
        let columns = (2 << span.x) - 1;
        if (low.x ^ high.x) | (low.y ^ high.y) >= CHUNK_SIDE {
            return (0..span.y + 1).fold(0, |bits, row| {
                let [left, right] = [low.x, high.x]
                    .map(|x| self.0.cells.occupied_beside(UVec2::new(x, low.y + row)));
                let both = u64::from(left) | u64::from(right) << CHUNK_SIDE;
                bits | (both >> shift & columns) << (row * PATCH_SIDE)
            });
        }
        let rows = self.0.cells.occupied_around(low);
        let row = |row: u32| {
            (u64::from(rows[((low.y + row) % CHUNK_SIDE) as usize] >> shift) & columns)
                << (row * PATCH_SIDE)
        };
        // A branch on one row or two would be mispredicted, so both ends are read.
        (1..span.y).fold(row(0) | row(span.y), |bits, inner| bits | row(inner))
    }

    /// Whether a cell can hold a [`HitTile::Shape`].
    #[inline(always)]
    pub(crate) fn has_shapes(&self) -> bool {
        !self.0.shapes.is_empty()
    }

    /// Whether a square is known to hold nothing. Its `side` is a power of two, which divides `corner`.
    pub(crate) fn is_empty_square(&self, corner: UVec2, side: u32) -> bool {
        corner.cmpge(self.cells()).any() || self.0.cells.is_empty_square(corner, side)
    }
}

impl fmt::Debug for HitTileMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HitTileMap")
            .field("cells", &self.0.size)
            .field("cell_size", &self.0.cell_size)
            .finish_non_exhaustive()
    }
}
