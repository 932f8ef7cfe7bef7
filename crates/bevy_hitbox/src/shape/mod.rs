//! The shapes that a collider can have, their validation and their preparation.

mod boundary;
pub(crate) mod bvh;
pub(crate) mod collider;
pub(crate) mod composite;
pub(crate) mod compound;
mod convex_hull;
mod convexity;
pub(crate) mod invalid;
pub(crate) mod outline;
pub(crate) mod piece;
pub(crate) mod polygon;
mod primitives;
pub(crate) mod sector;
pub(crate) mod tiles;

use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

pub(crate) use piece::Piece;
pub(crate) use tiles::HitTileMap;

use compound::HitCompound;
use outline::{Outline, OutlineKind};
use polygon::HitPolygon;
use tiles::MAX_SHAPES;

/// The shape of a [`Collider`](crate::Collider), in its entity's own space.
///
/// This is plain data, which each pass reads as it is. Sizes may be zero. A collider with a negative or
/// non-finite size, or with a convex polygon that is not convex, is skipped with a warning.
// A compound is stored through serde with any features, and so are its parts.
#[derive(Clone, Debug, PartialEq, Reflect, serde::Serialize, serde::Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serialize", reflect(Serialize, Deserialize))]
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
        #[serde(deserialize_with = "deserialize_polygon")]
        points: Vec<Vec2>,
    },
    /// An open chain of capsules, which counts as one shape.
    Polyline {
        /// Half the chain's thickness.
        radius: f32,
        /// The ends and the joints, in order. There must be at least one.
        points: Vec<Vec2>,
    },
    /// A filled polygon, which may be concave and have holes.
    Polygon(HitPolygon),
    /// Several shapes as one.
    Compound(HitCompound),
    /// A grid of tiles.
    Tiles(HitTileMap),
    /// A slice of a disc, with its tip at the origin.
    Sector {
        /// The distance from the tip to the arc.
        radius: f32,
        /// How far it opens to each side of +y, in radians. From π on, it is the whole disc.
        half_angle: f32,
    },
}

impl ColliderShape {
    /// The outline of a convex polygon or a polyline, not yet validated.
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

/// Why some points are not a polygon, or a shape cannot be a tile.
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
}

fn deserialize_polygon<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Vec<Vec2>, D::Error> {
    let points: Vec<Vec2> = serde::Deserialize::deserialize(input)?;
    convexity::check_convex(&points).map_err(serde::de::Error::custom)?;
    Ok(points)
}
