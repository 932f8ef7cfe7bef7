//! Why a collider cannot be tested.

use super::ShapeError;

/// No part of a valid shape lies farther from the origin along x or y.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Flaw {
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
}

pub(crate) fn check_size(size: f32) -> Result<(), Flaw> {
    if !size.is_finite() {
        Err(Flaw::NonFiniteSize)
    } else if size < 0.0 {
        Err(Flaw::NegativeSize)
    } else {
        Ok(())
    }
}
