//! Why a shape cannot be made, or a collider cannot be tested.

use super::limits::{MAX_CELLS, MAX_MAGNITUDE, MAX_PARTS, MAX_PIXELS, MAX_SHAPES, MAX_SIDE};

/// Why some points are not a polygon, a shape cannot be a tile, or a mask cannot be traced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A point is NaN or infinite.
    #[error("point {index} of the polygon is not finite")]
    NonFinite {
        /// The point's place in the list.
        index: usize,
    },
    /// There are fewer than three distinct points, or they all lie on one line.
    #[error("the polygon has no area: it needs three points that are not on one line")]
    NoArea,
    /// The outline has a dent.
    #[error("the polygon is concave at point {index}: use `Collider::polygon`")]
    Concave {
        /// The place in the list of a corner that turns the wrong way.
        index: usize,
    },
    /// The outline crosses or retraces itself, as a star or a bow tie does.
    #[error("the polygon's outline crosses itself: list its corners in order around it")]
    SelfCrossing,
    /// A point of an outline or a hole is NaN or infinite.
    #[error("point {point} of ring {ring} of the polygon is not finite")]
    NonFiniteRing {
        /// 0 for the outline, 1 for the first hole, and so on.
        ring: usize,
        /// The point's place in the ring.
        point: usize,
    },
    /// An outline or a hole encloses nothing, or the holes leave nothing.
    #[error("ring {ring} of the polygon has no area")]
    FlatRing {
        /// 0 for the outline, 1 for the first hole, and so on.
        ring: usize,
    },
    /// An outline or a hole crosses itself, or another ring.
    #[error("edge {edge} of ring {ring} of the polygon crosses another edge")]
    CrossingEdge {
        /// 0 for the outline, 1 for the first hole, and so on.
        ring: usize,
        /// The place in the ring of the point where the edge starts.
        edge: usize,
    },
    /// A hole lies outside the outline, or in another hole.
    #[error("ring {ring} of the polygon is a hole outside its area")]
    StrayHole {
        /// 1 for the first hole, and so on.
        ring: usize,
    },
    /// A pass would [skip](crate::manual::limits) the tile's shape.
    #[error("the tile's shape has a negative or non-finite size, or too many parts")]
    InvalidTile,
    /// The tile's shape sticks out of its cell.
    #[error("the tile's shape sticks out of its cell: its origin is the cell's center")]
    LargerThanCell,
    /// The tile's shape is a tile map, or holds one.
    #[error("a tile cannot hold a tile map")]
    TileMapInTile,
    /// The tile map has as many shapes as it can hold.
    #[error("a tile map holds at most {MAX_SHAPES} shapes")]
    TooManyTiles,
    /// The tolerance for a mask is negative or NaN.
    #[error("the tolerance for a mask must be 0 or more")]
    InvalidTolerance,
    /// The mask is too large.
    #[error("a mask has at most {MAX_PIXELS} pixels, and {MAX_SIDE} on a side")]
    TooManyPixels,
    /// The mask has more islands than a compound has parts.
    #[error("a mask has at most {MAX_PARTS} islands")]
    TooManyIslands,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum InvalidShape {
    #[error("its transform is not finite")]
    NonFinitePose,
    #[error("its offset is not finite")]
    NonFiniteOffset,
    #[error("a size or a point of its shape is not finite")]
    NonFiniteSize,
    #[error("a size of its shape is negative")]
    NegativeSize,
    #[error("it reaches farther than {MAX_MAGNITUDE:e} from the origin")]
    TooFar,
    #[error(transparent)]
    Polygon(#[from] ShapeError),
    #[error("its polyline has no points")]
    EmptyPolyline,
    #[error("its compound has more than {MAX_PARTS} parts")]
    TooManyParts,
    #[error("the pose or the offset of a part of its compound is not finite")]
    NonFinitePart,
    #[error("its tile map has more than {MAX_CELLS} cells, or more than {MAX_SIDE} on a side")]
    TooManyCells,
    #[error("the cell size of its tile map is not positive and finite")]
    BadCellSize,
}

pub(crate) fn check_size(size: f32) -> Result<(), InvalidShape> {
    if !size.is_finite() {
        Err(InvalidShape::NonFiniteSize)
    } else if size < 0.0 {
        Err(InvalidShape::NegativeSize)
    } else {
        Ok(())
    }
}
