//! Why a collider cannot be tested.

use super::ShapeError;
use super::compound::MAX_PARTS;
use super::tiles::{MAX_CELLS, MAX_SIDE};

/// No part of a valid shape lies farther from the origin along x or y.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;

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
