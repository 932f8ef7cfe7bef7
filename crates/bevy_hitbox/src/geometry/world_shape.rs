//! A collider's shape in world space, and the checks that it must pass to get there.

use bevy::math::{Affine2, DMat2, DVec2, Vec2};

use super::convex::{Convex, Core, Margin};
use super::{MAX_MAGNITUDE, Upright};
use crate::shape::{ColliderShape, ShapeError, convexity::check_convex};

/// Any valid shape in world space.
///
/// `P` holds the local points of a polygon or polyline: `&[Vec2]` for the tests, and whatever
/// suits for storage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum WorldShape<P> {
    Upright(Upright),
    /// The square from -1 to 1 in a frame.
    Parallelogram(Frame),
    /// A capsule with round ends, or a segment.
    Capsule {
        ends: [Vec2; 2],
        radius: f32,
    },
    /// An upright capsule in a frame that distorts it. With no length, it is an ellipse.
    Oval {
        frame: Frame,
        radius: f32,
        half_length: f32,
    },
    Polygon {
        frame: Frame,
        points: P,
    },
    Polyline {
        frame: Frame,
        radius: f32,
        points: P,
    },
}

/// Why a collider cannot be tested.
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

/// A shape's own space. Unlike [`Affine2`], it has no padding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(super) origin: Vec2,
    pub(super) x_axis: Vec2,
    pub(super) y_axis: Vec2,
}

impl Frame {
    /// How far rounding may carry a product of rotations from keeping lengths, relatively.
    const ROUNDING: f64 = 5e-7;

    #[inline]
    pub(super) fn new(offset: Vec2, pose: &Affine2) -> Self {
        let (x_axis, y_axis) = (pose.matrix2.x_axis, pose.matrix2.y_axis);
        let origin = x_axis * offset.x + y_axis * offset.y + pose.translation;
        Self {
            origin,
            x_axis,
            y_axis,
        }
    }

    /// Whether its axes lie along the world's, in either order.
    #[inline]
    pub(super) fn is_upright(&self) -> bool {
        let Self { x_axis, y_axis, .. } = self;
        (x_axis.y == 0.0 && y_axis.x == 0.0) || (x_axis.x == 0.0 && y_axis.y == 0.0)
    }

    /// The factor by which it scales lengths, if circles stay circles.
    #[inline]
    pub(super) fn even_scale(&self) -> Option<f32> {
        let DMat2 { x_axis, y_axis } = self.axes();
        let squared = x_axis.length_squared();
        let distortion = (squared - y_axis.length_squared()).abs() + 2.0 * x_axis.dot(y_axis).abs();
        (distortion <= 2.0 * Self::ROUNDING * squared).then(|| {
            // Turning a circle must not change its radius.
            let only_turns = (squared - 1.0).abs() <= 2.0 * Self::ROUNDING;
            if only_turns {
                1.0
            } else {
                squared.sqrt() as f32
            }
        })
    }

    #[inline]
    pub(super) fn axes(&self) -> DMat2 {
        DMat2::from_cols(self.x_axis.as_dvec2(), self.y_axis.as_dvec2())
    }

    #[inline]
    pub(super) fn to_world(self, point: Vec2) -> DVec2 {
        self.origin.as_dvec2() + self.axes() * point.as_dvec2()
    }

    /// What a local circle becomes.
    pub(super) fn margin(&self, radius: f32) -> Margin {
        match self.even_scale() {
            _ if radius == 0.0 => Margin::Round(0.0),
            Some(scale) => Margin::Round(f64::from(radius) * f64::from(scale)),
            None => Margin::Elliptic(self.axes() * f64::from(radius)),
        }
    }

    fn scaled(self, x: f32, y: f32) -> Self {
        Self {
            x_axis: self.x_axis * x,
            y_axis: self.y_axis * y,
            ..self
        }
    }
}

impl<P> WorldShape<P> {
    /// The same figure with its points held in another way.
    #[inline]
    pub(crate) fn map_points<Q>(self, convert: impl FnOnce(P) -> Q) -> WorldShape<Q> {
        match self {
            Self::Upright(simple) => WorldShape::Upright(simple),
            Self::Parallelogram(frame) => WorldShape::Parallelogram(frame),
            Self::Capsule { ends, radius } => WorldShape::Capsule { ends, radius },
            Self::Oval {
                frame,
                radius,
                half_length,
            } => WorldShape::Oval {
                frame,
                radius,
                half_length,
            },
            Self::Polygon { frame, points } => WorldShape::Polygon {
                frame,
                points: convert(points),
            },
            Self::Polyline {
                frame,
                radius,
                points,
            } => WorldShape::Polyline {
                frame,
                radius,
                points: convert(points),
            },
        }
    }

    /// The world position of the shape's origin, or a segment's midpoint.
    #[inline]
    pub(crate) fn center(&self) -> Vec2 {
        match self {
            Self::Upright(simple) => simple.center,
            Self::Capsule { ends: [a, b], .. } => a.midpoint(*b),
            Self::Parallelogram(frame)
            | Self::Oval { frame, .. }
            | Self::Polygon { frame, .. }
            | Self::Polyline { frame, .. } => frame.origin,
        }
    }
}

impl<'a> WorldShape<&'a [Vec2]> {
    /// Puts a shape into the world.
    pub(crate) fn new(
        shape: &'a ColliderShape,
        offset: Vec2,
        pose: &Affine2,
    ) -> Result<Self, Flaw> {
        if let Some(simple) = Upright::new(shape, offset, pose) {
            return Ok(Self::Upright(simple));
        }
        if !pose.is_finite() {
            return Err(Flaw::NonFinitePose);
        }
        if !offset.is_finite() {
            return Err(Flaw::NonFiniteOffset);
        }
        let figure = Self::in_frame(shape, Frame::new(offset, pose))?;
        let bounds = figure.bounds();
        let in_range = |point: Vec2| point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all();
        if in_range(figure.center()) && in_range(bounds.min) && in_range(bounds.max) {
            Ok(figure)
        } else {
            Err(Flaw::TooFar)
        }
    }

    fn in_frame(shape: &'a ColliderShape, frame: Frame) -> Result<Self, Flaw> {
        let capsule = |a, b, radius| Self::Capsule {
            ends: [a, b].map(|end| frame.to_world(end).as_vec2()),
            radius,
        };
        let ellipse = |half_width, half_height| Self::Oval {
            frame: frame.scaled(half_width, half_height),
            radius: 1.0,
            half_length: 0.0,
        };
        Ok(match *shape {
            ColliderShape::Point => Self::Upright(Upright::point(frame.origin)),
            ColliderShape::Circle { radius } => ellipse(size(radius)?, radius),
            ColliderShape::Ellipse {
                half_width,
                half_height,
            } => ellipse(size(half_width)?, size(half_height)?),
            ColliderShape::Rectangle { width, height } => {
                Self::Parallelogram(frame.scaled(size(width)? / 2.0, size(height)? / 2.0))
            }
            ColliderShape::Capsule { radius, length } => {
                let (radius, half_length) = (size(radius)?, size(length)? / 2.0);
                let end = Vec2::new(0.0, half_length);
                match frame.margin(radius) {
                    Margin::Round(radius) => capsule(-end, end, radius as f32),
                    Margin::Elliptic(_) => Self::Oval {
                        frame,
                        radius,
                        half_length,
                    },
                }
            }
            ColliderShape::Segment { a, b } => {
                check_finite(&[a, b])?;
                capsule(a, b, 0.0)
            }
            ColliderShape::ConvexPolygon { ref points } => {
                check_convex(points)?;
                Self::Polygon { frame, points }
            }
            ColliderShape::Polyline { ref points, .. } if points.is_empty() => {
                return Err(Flaw::EmptyPolyline);
            }
            ColliderShape::Polyline { radius, ref points } => {
                check_finite(points)?;
                Self::Polyline {
                    frame,
                    radius: size(radius)?,
                    points,
                }
            }
        })
    }

    /// The convex parts whose union is the figure: a polyline's links, or else the whole.
    #[inline]
    pub(super) fn parts(&self) -> impl Iterator<Item = Convex<'a>> + Clone {
        let first = self.first_part();
        let chain = match *self {
            Self::Polyline { frame, points, .. } => points.get(1..).map(|rest| (frame, rest)),
            _ => None,
        };
        let other_links = chain.into_iter().flat_map(move |(frame, points)| {
            let link = move |ends: &[Vec2]| {
                Convex::link(
                    frame.to_world(ends[0]),
                    frame.to_world(ends[1]),
                    first.margin,
                )
            };
            points.windows(2).map(link)
        });
        core::iter::once(first).chain(other_links)
    }

    /// A polyline's first link, or else the whole figure.
    #[inline]
    pub(super) fn first_part(&self) -> Convex<'a> {
        const SHARP: Margin = Margin::Round(0.0);
        let (center, core, margin) = match *self {
            Self::Upright(Upright {
                center,
                half_size,
                round,
            }) => {
                let half_size = half_size.as_dvec2();
                if round || half_size == DVec2::ZERO {
                    (center, Core::Point, Margin::Round(half_size.x))
                } else {
                    (
                        center,
                        Core::Parallelogram(DMat2::from_diagonal(half_size)),
                        SHARP,
                    )
                }
            }
            Self::Parallelogram(frame) => (frame.origin, Core::Parallelogram(frame.axes()), SHARP),
            Self::Oval {
                frame,
                radius,
                half_length,
            } => {
                let half = frame.y_axis.as_dvec2() * f64::from(half_length);
                (frame.origin, Core::Segment(half), frame.margin(radius))
            }
            Self::Polygon { frame, points } => {
                (frame.origin, Core::Polygon(frame.axes(), points), SHARP)
            }
            Self::Capsule {
                ends: [a, b],
                radius,
            } => {
                return Convex::link(a.as_dvec2(), b.as_dvec2(), Margin::Round(radius.into()));
            }
            Self::Polyline {
                frame,
                radius,
                points,
            } => {
                let start = points.first().copied().unwrap_or_default();
                let end = points.get(1).copied().unwrap_or(start);
                return Convex::link(
                    frame.to_world(start),
                    frame.to_world(end),
                    frame.margin(radius),
                );
            }
        };
        Convex {
            center: center.as_dvec2(),
            core,
            margin,
        }
    }

    pub(super) fn is_convex(&self) -> bool {
        !matches!(self, Self::Polyline { points, .. } if points.len() > 2)
    }
}

fn size(value: f32) -> Result<f32, Flaw> {
    if !value.is_finite() {
        Err(Flaw::NonFiniteSize)
    } else if value < 0.0 {
        Err(Flaw::NegativeSize)
    } else {
        Ok(value)
    }
}

fn check_finite(points: &[Vec2]) -> Result<(), Flaw> {
    let finite = points.iter().all(|point| point.is_finite());
    finite.then_some(()).ok_or(Flaw::NonFiniteSize)
}
