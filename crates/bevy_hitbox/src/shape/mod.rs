//! The shapes that a collider can have, their validation and their preparation.

pub(crate) mod collider;
mod convex_hull;
mod convexity;
pub(crate) mod flaw;
mod link_tree;
pub(crate) mod outline;

use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

use outline::{Outline, OutlineKind};

/// The shape of a [`Collider`](crate::Collider), in its entity's own space.
///
/// This is plain data, which each pass reads as it is. Sizes may be zero. A collider with a negative or
/// non-finite size, or with a polygon that is not convex, is skipped with a warning.
#[derive(Clone, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub enum ColliderShape {
    /// A point. It hits what it is strictly inside.
    Point,
    /// A disc.
    Circle {
        /// The distance from the center to the border.
        radius: f32,
    },
    /// A filled rectangle.
    Rectangle {
        /// The whole extent along x.
        width: f32,
        /// The whole extent along y.
        height: f32,
    },
    /// An upright bar with round ends.
    Capsule {
        /// Half the bar's width.
        radius: f32,
        /// The distance along y between the centers of the two ends.
        length: f32,
    },
    /// A filled ellipse.
    Ellipse {
        /// Half the extent along x.
        half_width: f32,
        /// Half the extent along y.
        half_height: f32,
    },
    /// A straight line with no thickness.
    Segment {
        /// One end.
        a: Vec2,
        /// The other end.
        b: Vec2,
    },
    /// A filled convex polygon.
    ConvexPolygon {
        /// The corners, in either winding.
        #[cfg_attr(feature = "serialize", serde(deserialize_with = "deserialize_polygon"))]
        points: Vec<Vec2>,
    },
    /// An open chain of capsules, which counts as one shape.
    Polyline {
        /// Half the chain's thickness.
        radius: f32,
        /// The ends and the joints, in order. There must be at least one.
        points: Vec<Vec2>,
    },
}

impl ColliderShape {
    /// The outline of a polygon or a polyline, not yet validated.
    #[inline(always)]
    pub(crate) fn outline(&self) -> Option<Outline<'_>> {
        match self {
            Self::ConvexPolygon { points } => {
                Some(Outline::new(OutlineKind::ConvexPolygon, points, 0.0))
            }
            Self::Polyline { radius, points } => {
                Some(Outline::new(OutlineKind::Polyline, points, *radius))
            }
            _ => None,
        }
    }
}

impl Default for ColliderShape {
    /// A circle of radius 0.5, as Bevy's default `Circle` is.
    fn default() -> Self {
        Self::Circle { radius: 0.5 }
    }
}

/// Why some points are not a convex polygon.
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
    #[error("the polygon is concave at point {index}: split it into convex colliders")]
    Concave {
        /// The place in the list of a corner that turns the wrong way.
        index: usize,
    },
    /// The outline crosses or retraces itself, as a star or a bow tie does.
    #[error("the polygon's outline crosses itself: list its corners in order around it")]
    SelfCrossing,
}

#[cfg(feature = "serialize")]
fn deserialize_polygon<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<Vec2>, D::Error> {
    let points: Vec<Vec2> = serde::Deserialize::deserialize(input)?;
    convexity::check_convex(&points).map_err(serde::de::Error::custom)?;
    Ok(points)
}
