//! The types that a shape is made of. A compound and a tile map hold shapes in turn, so all are
//! defined together. What each can do is in a file of its own.

use core::cell::Cell;
use std::sync::{Arc, OnceLock};

use bevy::math::{UVec2, Vec2};
use bevy::reflect::{Reflect, ReflectDeserialize, ReflectSerialize, std_traits::ReflectDefault};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::bvh::Node;
use super::convexity::check_convex;
use super::error::InvalidShape;
use super::limits::MAX_NESTING;
use super::outline::{Outline, OutlineKind, PreparedOutline};
use super::polygon::HitPolygon;
use super::tiles::cells::Cells;
use crate::compat::point_list::PointList;

/// The shape of a [`Collider`](crate::Collider), in its entity's own space.
///
/// This is plain data, which each pass reads as it is. Sizes may be zero. A collider with a negative or
/// non-finite size, or with a convex polygon that is not convex, is skipped with a warning.
///
/// # Cost
///
/// Points, circles, capsules and rectangles cost about the same, rotated or not. Ellipses and polygons
/// cost more where they nearly touch something, and so does a shape under non-uniform scale.
///
/// A convex polygon or a polyline is validated once for each change, and prepared only when something
/// comes near it. Equal ones share that work, and a test then looks only at the nearby corners or links.
/// Each pass still compares the points with its copy, unless the collider is
/// [static](crate::StaticCollider). One that you pass to a query is not prepared, so it costs time for each
/// of its points.
///
/// A `HitPolygon`, a [`HitCompound`] and a [`HitTileMap`] are prepared once, and clones share that. So
/// they are cheap to clone, to move and to pass to a query, at any size.
// A compound is stored through serde with any features, and so are its parts.
#[derive(Clone, Debug, PartialEq, Reflect, Serialize, Deserialize)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serialize", reflect(Serialize, Deserialize))]
#[type_path = "bevy_hitbox::shape"]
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
        #[reflect(remote = PointList)]
        points: Vec<Vec2>,
    },
    /// An open chain of capsules, which counts as one shape.
    Polyline {
        /// Half the chain's thickness.
        radius: f32,
        /// The ends and the joints, in order. There must be at least one.
        #[reflect(remote = PointList)]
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

/// The parts of a [`Collider::compound`](crate::Collider::compound). Clones share them.
#[derive(Clone, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct HitCompound(pub(super) Arc<Parts>);

pub(super) struct Parts {
    /// Each with its place in the caller's list. There are none if there were too many.
    pub pieces: Vec<(u32, Piece)>,
    pub has_too_many: bool,
    /// Made on first use, so that a compound which only goes into another needs none.
    pub prepared: OnceLock<Result<Prepared, InvalidShape>>,
}

pub(super) struct Prepared {
    /// In the order of the tree.
    pub pieces: Vec<(u32, Piece)>,
    pub nodes: Vec<Node>,
    pub traits: Traits,
}

/// A grid of tiles, which [`Collider::tiles`](crate::Collider::tiles) makes one solid shape with no seams.
///
/// Cell (0, 0) has its lower left corner at the origin, and y is up. Clones share the cells that
/// are the same in both, so cloning a map or changing a cell costs about the same at any size.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// let mut map = HitTileMap::new(UVec2::new(40, 20), Vec2::splat(16.0));
/// let slope = Triangle2d::new(vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(8.0, 8.0));
/// let slope = map.add_shape(slope.into())?;
/// map.set(UVec2::new(3, 0), slope);
/// map.set(UVec2::new(4, 0), HitTile::Solid);
///
/// let level = Collider::tiles(map);
/// assert!(level.overlaps(Vec2::ZERO, &Collider::point(), vec2(64.0, 8.0)));
/// # Ok::<(), ShapeError>(())
/// ```
#[derive(Clone, PartialEq, Reflect)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[type_path = "bevy_hitbox"]
pub struct HitTileMap(pub(super) Arc<Grid>);

#[derive(Clone, PartialEq)]
pub(super) struct Grid {
    /// As it was asked for.
    pub size: UVec2,
    /// The same, or zero if that is too large.
    pub held: UVec2,
    pub cell_size: Vec2,
    pub cells: Cells,
    pub shapes: Arc<Vec<Piece>>,
    pub traits: Traits,
}

/// A shape within another: a part of a compound, or what a tile holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    #[serde(deserialize_with = "deserialize_nested")]
    pub shape: ColliderShape,
    pub translation: Vec2,
    /// The cosine and the sine.
    pub rotation: Vec2,
    /// Of an outline with many points.
    #[serde(skip)]
    pub(super) prepared: Option<Arc<PreparedOutline>>,
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        (self.translation, self.rotation) == (other.translation, other.rotation)
            && self.shape == other.shape
    }
}

/// What is true of some part of a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    pub has_area: bool,
    /// Its parts are then only its border.
    pub has_polygon: bool,
    pub has_tiles: bool,
    /// If not, it is empty, or a tile map that may be.
    pub has_a_point: bool,
}

impl Traits {
    pub fn union(self, other: Self) -> Self {
        Self {
            has_area: self.has_area | other.has_area,
            has_polygon: self.has_polygon | other.has_polygon,
            has_tiles: self.has_tiles | other.has_tiles,
            has_a_point: self.has_a_point | other.has_a_point,
        }
    }
}

fn deserialize_polygon<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Vec2>, D::Error> {
    let points: Vec<Vec2> = Deserialize::deserialize(input)?;
    check_convex(&points).map_err(Error::custom)?;
    Ok(points)
}

/// Some formats set no limit to recursion, and would overflow the stack.
fn deserialize_nested<'de, D: Deserializer<'de>>(input: D) -> Result<ColliderShape, D::Error> {
    thread_local!(static DEPTH: Cell<u8> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth == MAX_NESTING {
        return Err(Error::custom("compounds and tile maps are nested too deep"));
    }
    DEPTH.set(depth + 1);
    let shape = ColliderShape::deserialize(input);
    DEPTH.set(depth);
    shape
}
