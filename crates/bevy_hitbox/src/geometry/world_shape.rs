//! A collider's shape in world space, and the checks that it must pass to get there.

use bevy::math::{Affine2, Rect, Vec2, Vec4};

use super::frame::Frame;
use crate::shape::ColliderShape;
use crate::shape::flaw::{Flaw, MAX_MAGNITUDE, check_size};
use crate::shape::outline::Outline;

/// A valid shape in world space. `O` stands for an outline, which stays in its own space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PosedShape<O> {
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
        outline: O,
    },
}

/// A shape with its outline at hand, as the tests need it.
pub(crate) type WorldShape<'a> = PosedShape<Outline<'a>>;

/// All within `radius` of the square from -1 to 1 in a frame. With axes or a radius of zero, it is
/// a point, a circle, a capsule or a rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RoundedBox {
    pub(super) core: Frame,
    pub(super) radius: f32,
}

impl<O> PosedShape<O> {
    /// The same shape, with its outline held in another way.
    #[inline(always)]
    pub(crate) fn map_outline<P>(self, convert: impl FnOnce(O) -> P) -> PosedShape<P> {
        match self {
            Self::RoundedBox(rounded_box) => PosedShape::RoundedBox(rounded_box),
            Self::Segment(ends) => PosedShape::Segment(ends),
            Self::Oval { frame, roundness } => PosedShape::Oval { frame, roundness },
            Self::Outline { frame, outline } => PosedShape::Outline {
                frame,
                outline: convert(outline),
            },
        }
    }

    /// The world position of the shape's origin, or a segment's midpoint.
    #[inline(always)]
    pub(crate) fn center(&self) -> Vec2 {
        match self {
            Self::Segment([a, b]) => a.midpoint(*b),
            Self::RoundedBox(RoundedBox { core: frame, .. })
            | Self::Oval { frame, .. }
            | Self::Outline { frame, .. } => frame.origin,
        }
    }
}

impl<'a> WorldShape<'a> {
    /// Puts a shape into the world, and gives its [bounds](Self::bounds). `prepare` validates an
    /// outline, or swaps it for one that is prepared.
    #[inline(always)]
    pub(crate) fn new<'s, E: From<Flaw>>(
        shape: &'s ColliderShape,
        offset: Vec2,
        pose: &Affine2,
        prepare: impl FnOnce(Outline<'s>) -> Result<Outline<'a>, E>,
    ) -> Result<(Self, Rect), E> {
        use ColliderShape::*;
        let frame = Frame::new(offset, pose);
        // Each arm is checked by itself, so that no later code asks again which it was.
        let checked = match *shape {
            // One arm for three shapes lets the compiler pick an address where it would branch.
            Circle {
                radius: ref x @ ref y,
            }
            | Rectangle {
                width: ref x,
                height: ref y,
            }
            | Capsule {
                radius: ref x,
                length: ref y,
            } => {
                const SHARES: [[f32; 3]; 3] = [[0.0, 0.0, 1.0], [0.5, 0.5, 0.0], [0.0, 0.5, 1.0]];
                let kind = usize::from(matches!(shape, Rectangle { .. }))
                    + 2 * usize::from(matches!(shape, Capsule { .. }));
                let [of_width, of_height, of_radius] = SHARES[kind];
                let (half_size, radius) = (Vec2::new(x * of_width, y * of_height), x * of_radius);
                Self::rounded_box(frame, half_size, radius).filter(|_| (*x >= 0.0) & (*y >= 0.0))
            }
            Point => Self::rounded_box(frame, Vec2::ZERO, 0.0),
            Ellipse {
                half_width,
                half_height,
            } => {
                let frame = frame.scaled(Vec2::new(half_width, half_height));
                let ellipse = Self::Oval {
                    frame,
                    roundness: 1.0,
                };
                ellipse
                    .bounded()
                    .filter(|_| (half_width >= 0.0) & (half_height >= 0.0))
            }
            Segment { a, b } => {
                let ends = [a, b].map(|end| frame.to_world(end).as_vec2());
                Self::Segment(ends).bounded()
            }
            ConvexPolygon { .. } | Polyline { .. } => {
                let outline = prepare(shape.outline().expect("both have one"))?;
                let has_origin_in_range = is_in_range(frame.origin);
                Self::Outline { frame, outline }
                    .bounded()
                    .filter(|_| has_origin_in_range)
            }
        };
        checked.ok_or_else(|| find_flaw(shape, offset, *pose).into())
    }

    #[inline(always)]
    fn rounded_box(frame: Frame, half_size: Vec2, radius: f32) -> Option<(Self, Rect)> {
        let scale = frame.even_scale();
        if scale.is_none() && radius != 0.0 {
            let half_height = half_size.y + radius;
            let frame = frame.scaled(Vec2::new(radius, half_height));
            let roundness = radius / half_height;
            return Self::Oval { frame, roundness }.bounded();
        }
        let (core, radius) = (frame.scaled(half_size), radius * scale.unwrap_or(0.0));
        Self::RoundedBox(RoundedBox { core, radius }).bounded()
    }

    /// With its bounds, if they are in range. NaN is not.
    #[inline(always)]
    fn bounded(self) -> Option<(Self, Rect)> {
        let bounds = self.bounds();
        let reaches = Vec4::from((bounds.min, bounds.max)).abs();
        (reaches.cmple(Vec4::splat(MAX_MAGNITUDE)).all()).then_some((self, bounds))
    }
}

/// Whether a point is one where a collider could be. NaN is not.
#[inline]
pub(crate) fn is_in_range(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()
}

/// Why a shape failed its checks, given that any outline is valid.
#[cold]
fn find_flaw(shape: &ColliderShape, offset: Vec2, pose: Affine2) -> Flaw {
    use ColliderShape::*;
    if !pose.is_finite() {
        return Flaw::NonFinitePose;
    }
    if !offset.is_finite() {
        return Flaw::NonFiniteOffset;
    }
    let sizes = match *shape {
        Circle { radius: x @ y }
        | Rectangle {
            width: x,
            height: y,
        }
        | Capsule {
            radius: x,
            length: y,
        }
        | Ellipse {
            half_width: x,
            half_height: y,
        } => check_size(x).and(check_size(y)),
        Segment { a, b } if !(a.is_finite() && b.is_finite()) => Err(Flaw::NonFiniteSize),
        Point | Segment { .. } | ConvexPolygon { .. } | Polyline { .. } => Ok(()),
    };
    sizes.err().unwrap_or(Flaw::TooFar)
}
