//! The component that gives an entity a shape.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::math::{Isometry2d, Vec2};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use bevy::transform::components::Transform;

use super::convexity::check_convex;
use super::definition::{ColliderShape, HitCompound, HitTileMap};
use super::error::ShapeError;
use super::polygon::HitPolygon;
use crate::request::Request;

/// The area in which an entity hits and is hit.
///
/// The shape follows the entity's world transform in x and y: its parents, rotation, scale and
/// mirroring. Sizes mean what they do for Bevy's primitives of the same name, and those convert
/// with [`From`].
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// fn spawn_player(mut commands: Commands) {
///     let feet = Collider::rectangle(12.0, 4.0).with_offset(Vec2::new(0.0, -14.0));
///     commands.spawn((feet, Transform::from_xyz(100.0, 50.0, 0.0)));
/// }
/// # bevy::ecs::system::assert_is_system(spawn_player);
/// ```
#[derive(Component, Clone, Debug, Default, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct Collider {
    shape: ColliderShape,
    #[cfg_attr(feature = "serialize", serde(default))]
    offset: Vec2,
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    restart: Request,
}

impl Collider {
    /// A collider of any shape.
    #[must_use]
    pub fn new(shape: ColliderShape) -> Self {
        Self {
            shape,
            offset: Vec2::ZERO,
            restart: Request::default(),
        }
    }

    /// A collider that is valid and hits nothing: a sword in its sheath, or a frame of an animation
    /// with no hitbox.
    #[must_use]
    pub fn empty() -> Self {
        Self::compound([])
    }

    /// A point at the entity's origin. It hits what it is strictly inside.
    #[must_use]
    pub fn point() -> Self {
        Self::new(ColliderShape::Point)
    }

    /// A circle centered on the entity.
    #[must_use]
    pub fn circle(radius: f32) -> Self {
        Self::new(ColliderShape::Circle { radius })
    }

    /// A rectangle centered on the entity.
    #[must_use]
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::new(ColliderShape::Rectangle { width, height })
    }

    /// An upright capsule centered on the entity, `length + 2.0 * radius` high.
    #[must_use]
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::new(ColliderShape::Capsule { radius, length })
    }

    /// An ellipse centered on the entity.
    #[must_use]
    pub fn ellipse(half_width: f32, half_height: f32) -> Self {
        Self::new(ColliderShape::Ellipse {
            half_width,
            half_height,
        })
    }

    /// A line with no thickness between two points in the entity's own space.
    #[must_use]
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Self::new(ColliderShape::Segment { a, b })
    }

    /// A thick chain through points in the entity's own space, as a curved laser is.
    ///
    /// It gives one hit, however many of its links overlap the other shape.
    #[must_use]
    pub fn polyline(radius: f32, points: impl IntoIterator<Item = Vec2>) -> Self {
        let points = points.into_iter().collect();
        Self::new(ColliderShape::Polyline { radius, points })
    }

    /// A convex polygon with corners in the entity's own space, in either winding.
    ///
    /// Repeated points, points along an edge, and a last point equal to the first are accepted.
    ///
    /// # Errors
    ///
    /// If the polygon is concave, crosses itself, has no area, or has a non-finite point.
    pub fn convex_polygon(points: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        let points: Vec<_> = points.into_iter().collect();
        check_convex(&points)?;
        Ok(Self::new(ColliderShape::ConvexPolygon { points }))
    }

    /// A slice of a disc, as Bevy's `CircularSector`: its tip is at the entity, and it opens about +y
    /// by `half_angle` radians to each side. From π on, it is the whole disc.
    #[must_use]
    pub fn sector(radius: f32, half_angle: f32) -> Self {
        Self::new(ColliderShape::Sector { radius, half_angle })
    }

    /// A filled polygon, which may be concave, with corners in the entity's own space.
    ///
    /// The outline may have either winding, be closed or not, repeat points and touch itself.
    ///
    /// # Errors
    ///
    /// If the outline crosses itself, has no area, or has a non-finite point.
    pub fn polygon(outline: impl IntoIterator<Item = Vec2>) -> Result<Self, ShapeError> {
        Self::polygon_with_holes(outline, [[]; 0])
    }

    /// A [`polygon`](Self::polygon) less some holes, which may touch the outline and each other.
    ///
    /// # Errors
    ///
    /// As for a polygon, or if a hole crosses another ring or lies outside the area. An error calls
    /// the outline ring 0, and the first hole ring 1.
    pub fn polygon_with_holes(
        outline: impl IntoIterator<Item = Vec2>,
        holes: impl IntoIterator<Item = impl IntoIterator<Item = Vec2>>,
    ) -> Result<Self, ShapeError> {
        let holes = holes.into_iter().map(Vec::from_iter);
        let polygon = HitPolygon::new(Vec::from_iter(outline), holes);
        polygon.validate()?;
        Ok(Self::new(ColliderShape::Polygon(polygon)))
    }

    /// Several shapes as one, which gives one hit however many of them overlap the other shape.
    ///
    /// Compounds among the parts are flattened. One with no parts is [empty](Self::empty). A pass
    /// skips, with a warning, a compound that has an invalid part, or more than 2¹⁸ in all.
    #[must_use]
    pub fn compound(parts: impl IntoIterator<Item = (Isometry2d, Self)>) -> Self {
        let parts = (parts.into_iter()).map(|(pose, part)| (pose, part.offset, part.shape));
        Self::new(ColliderShape::Compound(HitCompound::new(parts)))
    }

    /// A grid of tiles as one solid shape, with its lower left corner at the entity.
    #[must_use]
    pub fn tiles(map: HitTileMap) -> Self {
        Self::new(ColliderShape::Tiles(map))
    }

    /// The map of a collider made of [`tiles`](Self::tiles), to change in place.
    pub fn tiles_mut(&mut self) -> Option<&mut HitTileMap> {
        match &mut self.shape {
            ColliderShape::Tiles(map) => Some(map),
            _ => None,
        }
    }

    /// Moves the shape away from the entity's origin. The offset turns, scales and mirrors with
    /// the entity.
    #[must_use]
    pub fn with_offset(mut self, offset: Vec2) -> Self {
        self.offset = offset;
        self
    }

    /// The shape, before the offset and the transform.
    #[inline]
    #[must_use]
    pub fn shape(&self) -> &ColliderShape {
        &self.shape
    }

    /// The shape, to change in place. Hits that still overlap afterwards go on.
    #[inline]
    pub fn shape_mut(&mut self) -> &mut ColliderShape {
        &mut self.shape
    }

    /// Where the shape's origin lies in the entity's own space.
    #[inline]
    #[must_use]
    pub fn offset(&self) -> Vec2 {
        self.offset
    }

    /// Changes the [`offset`](Self::offset).
    #[inline]
    pub fn set_offset(&mut self, offset: Vec2) {
        self.offset = offset;
    }

    /// Makes the next pass treat the collider as newly spawned: its hits end, it does not sweep,
    /// and whatever it overlaps then starts a new hit. Call it on reusing an entity from a pool.
    ///
    /// That reaches the entity's [`Swept`](crate::Swept) descendants too. The request is part of this
    /// value until a pass takes it, so a [`restarted`](Self::restarted) template works for each clone.
    pub fn restart(&mut self) {
        self.restart = Request::pending();
    }

    /// The collider after a [`restart`](Self::restart), to insert on an entity that is reused.
    #[must_use]
    pub fn restarted(mut self) -> Self {
        self.restart();
        self
    }

    #[inline(always)]
    pub(crate) fn restart_request(&self) -> &Request {
        &self.restart
    }

    pub(super) fn into_shape(self) -> ColliderShape {
        self.shape
    }
}

impl PartialEq for Collider {
    /// Compares shapes and offsets.
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.offset == other.offset
    }
}

impl From<ColliderShape> for Collider {
    fn from(shape: ColliderShape) -> Self {
        Self::new(shape)
    }
}
