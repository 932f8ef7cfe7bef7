//! A collider's shape in world space, and the checks that it must pass to get there.

use bevy::math::{Affine2, Rect, Vec2, Vec4};

use super::frame::{Frame, even_scale};
use crate::shape::composite::Shared;
use crate::shape::error::InvalidShape;
use crate::shape::limits::MAX_MAGNITUDE;
use crate::shape::outline::Outline;
use crate::shape::{ColliderShape, Piece};

/// A valid shape in world space. An outline or a composite stays in its own.
#[derive(Clone, Copy, Debug)]
pub(crate) enum WorldShape<'a> {
    RoundedBox(RoundedBox),
    /// It keeps its ends as they are, so that those of a chain meet.
    Segment([Vec2; 2]),
    /// An ellipse, or a distorted capsule. It fits the square from -1 to 1 in its frame, and its
    /// round ends take up the share `roundness` of its height.
    Oval {
        frame: Frame,
        roundness: f32,
    },
    Outline {
        frame: Frame,
        outline: Outline<'a>,
    },
    Composite {
        frame: Frame,
        shape: &'a ColliderShape,
    },
}

/// All within `radius` of the square from -1 to 1 in a frame. With axes or a radius of zero, it is
/// a point, a circle, a capsule or a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RoundedBox {
    pub(super) core: Frame,
    pub(super) radius: f32,
}

impl RoundedBox {
    /// Whether it is more than a point or a circle.
    #[inline(always)]
    pub(crate) fn has_core(&self) -> bool {
        let [u, v] = self.core.axes;
        (u.cmpne(Vec2::ZERO) | v.cmpne(Vec2::ZERO)).any()
    }
}

impl<'a> WorldShape<'a> {
    #[inline(always)]
    pub(super) fn shared(frame: Frame, shared: Shared<'a>) -> Self {
        match shared {
            Shared::Outline(outline) => Self::Outline { frame, outline },
            Shared::Composite(shape) => Self::Composite { frame, shape },
        }
    }

    /// The world position of the shape's origin, or a segment's midpoint.
    #[inline(always)]
    pub(crate) fn center(&self) -> Vec2 {
        match self {
            Self::Segment([a, b]) => a.midpoint(*b),
            Self::RoundedBox(RoundedBox { core: frame, .. })
            | Self::Oval { frame, .. }
            | Self::Outline { frame, .. }
            | Self::Composite { frame, .. } => frame.origin,
        }
    }

    /// Puts a shape into the world, and gives its [bounds](Self::bounds). `prepare` validates a
    /// shared shape, or swaps it for one that is prepared.
    #[inline(always)]
    pub(crate) fn new<'s, E: From<InvalidShape>>(
        shape: &'s ColliderShape,
        offset: Vec2,
        pose: &Affine2,
        prepare: impl FnOnce(Shared<'s>) -> Result<Shared<'a>, E>,
    ) -> Result<(Self, Rect), E> {
        let checked = Self::in_frame(shape, Frame::new(offset, pose), prepare)?
            .map(|it| (it, it.bounds()))
            .filter(|&(_, bounds)| are_in_range(bounds));
        checked.ok_or_else(|| find_error(shape, offset, *pose).into())
    }

    /// The shape of a valid piece, in its own space.
    pub(super) fn of_piece(piece: &'a Piece) -> Self {
        let frame = Frame::new(Vec2::ZERO, &Affine2::IDENTITY);
        let prepare =
            |shared| Ok::<_, InvalidShape>(piece.outline().map_or(shared, Shared::Outline));
        (Self::in_frame(&piece.shape, frame, prepare).ok().flatten()).expect("a piece is validated")
    }

    /// `None` if a size is negative or NaN.
    #[inline(always)]
    fn in_frame<'s, E>(
        shape: &'s ColliderShape,
        frame: Frame,
        prepare: impl FnOnce(Shared<'s>) -> Result<Shared<'a>, E>,
    ) -> Result<Option<Self>, E> {
        use ColliderShape::*;
        let are_sizes = |x: f32, y: f32| x >= 0.0 && y >= 0.0;
        Ok(match *shape {
            Point => Some(Self::rounded_box(frame, Vec2::ZERO, 0.0)),
            Circle { radius } => {
                (radius >= 0.0).then(|| Self::rounded_box(frame, Vec2::ZERO, radius))
            }
            Rectangle { width, height } => are_sizes(width, height)
                .then(|| Self::rounded_box(frame, Vec2::new(width, height) * 0.5, 0.0)),
            Capsule { radius, length } => are_sizes(radius, length)
                .then(|| Self::rounded_box(frame, Vec2::new(0.0, length * 0.5), radius)),
            Ellipse {
                half_width,
                half_height,
            } => are_sizes(half_width, half_height).then(|| Self::Oval {
                frame: frame.scaled(Vec2::new(half_width, half_height)),
                roundness: 1.0,
            }),
            Segment { a, b } => Some(Self::Segment(
                [a, b].map(|end| frame.to_world(end).as_vec2()),
            )),
            ConvexPolygon { .. }
            | Polyline { .. }
            | Polygon(_)
            | Compound(_)
            | Tiles(_)
            | Sector { .. } => {
                let shared = prepare(shape.shared().expect("these are shared"))?;
                is_in_range(frame.origin).then_some(Self::shared(frame, shared))
            }
        })
    }

    #[inline(always)]
    fn rounded_box(frame: Frame, half_size: Vec2, radius: f32) -> Self {
        let scale = if radius == 0.0 {
            Some(1.0)
        } else {
            even_scale(frame.matrix())
        };
        let half_height = half_size.y + radius;
        match scale {
            Some(scale) => Self::RoundedBox(RoundedBox {
                core: frame.scaled(half_size),
                radius: radius * scale,
            }),
            None => Self::Oval {
                frame: frame.scaled(Vec2::new(radius, half_height)),
                roundness: radius / half_height,
            },
        }
    }
}

/// Whether a box is one that a collider could have. NaN is not.
#[inline(always)]
pub(super) fn are_in_range(bounds: Rect) -> bool {
    let magnitudes = Vec4::from((bounds.min, bounds.max)).abs();
    magnitudes.cmple(Vec4::splat(MAX_MAGNITUDE)).all()
}

/// Whether a point is one where a collider could be. NaN is not.
#[inline]
pub(crate) fn is_in_range(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()
}

/// Why a shape failed its checks.
#[cold]
fn find_error(shape: &ColliderShape, offset: Vec2, pose: Affine2) -> InvalidShape {
    if !pose.is_finite() {
        return InvalidShape::NonFinitePose;
    }
    if !offset.is_finite() {
        return InvalidShape::NonFiniteOffset;
    }
    shape.validate().err().unwrap_or(InvalidShape::TooFar)
}
