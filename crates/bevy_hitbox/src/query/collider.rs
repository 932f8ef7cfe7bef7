//! The tests that a game can make of colliders that are on no entity.

use bevy::math::{Rect, Vec2};

use super::shape::QueryShape;
use crate::geometry::cast::ray::{RayHit, ray};
use crate::geometry::composite::contact::{Contact, contact};
use crate::geometry::composite::overlap::hits;
use crate::geometry::world_shape::{WorldShape, is_in_range};
use crate::pose::Pose;
use crate::shape::collider::Collider;

impl Collider {
    /// Whether two posed colliders overlap, by the same test as a pass. It needs no `App`.
    ///
    /// Touching is no overlap. A collider that a pass would skip overlaps nothing.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let tile = Collider::rectangle(16.0, 16.0);
    /// assert!(tile.overlaps(Vec2::ZERO, &tile, Vec2::new(15.0, 0.0)));
    /// assert!(!tile.overlaps(Vec2::ZERO, &tile, Vec2::new(16.0, 0.0)));
    /// ```
    #[must_use]
    pub fn overlaps(
        &self,
        pose: impl Into<Pose>,
        other: &Self,
        other_pose: impl Into<Pose>,
    ) -> bool {
        self.test(pose.into(), other, other_pose.into(), hits) == Some(true)
    }

    /// How to push this collider out of `other`. `None` unless they [overlap](Self::overlaps).
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let (ball, floor) = (Collider::circle(5.0), Collider::rectangle(100.0, 10.0));
    /// let contact = ball.contact(Vec2::new(0.0, 8.0), &floor, Vec2::ZERO).unwrap();
    /// assert_eq!(contact.normal * contact.depth, Vec2::new(0.0, 2.0));
    /// ```
    #[must_use]
    pub fn contact(
        &self,
        pose: impl Into<Pose>,
        other: &Self,
        other_pose: impl Into<Pose>,
    ) -> Option<Contact> {
        self.test(pose.into(), other, other_pose.into(), contact)?
    }

    /// Where a ray meets this collider at `pose`, by the rules of
    /// [`SpatialQuery::cast_ray`](crate::SpatialQuery::cast_ray). It needs no `App`.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let hit = Collider::circle(2.0).cast_ray(vec2(10.0, 0.0), Vec2::ZERO, Vec2::X, 100.0).unwrap();
    /// assert_eq!((hit.distance, hit.normal), (8.0, Vec2::NEG_X));
    /// ```
    #[must_use]
    pub fn cast_ray(
        &self,
        pose: impl Into<Pose>,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
    ) -> Option<RayHit> {
        let shape = QueryShape::unprepared(self);
        ray(origin, direction.into(), max_distance)?.hit_on(&shape.at(pose.into())?)
    }

    /// The point of this collider at `pose` that is nearest to `point`, which is `point` itself if
    /// that is inside. `None` if the collider is empty, or a pass would skip it.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let wall = Collider::rectangle(2.0, 100.0);
    /// assert_eq!(wall.closest_point(Vec2::ZERO, vec2(9.0, 7.0)), Some(vec2(1.0, 7.0)));
    /// ```
    #[must_use]
    pub fn closest_point(&self, pose: impl Into<Pose>, point: Vec2) -> Option<Vec2> {
        let shape = is_in_range(point).then(|| QueryShape::unprepared(self))?;
        shape.at(pose.into())?.closest_point(point)
    }

    /// The smallest upright rectangle around the collider at `pose`, or `None` if a pass would skip
    /// it. A tile map counts with all its cells, empty or not, and an empty collider as a point.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let bounds = Collider::circle(2.0).bounds(Vec2::new(10.0, 0.0));
    /// assert_eq!(bounds, Some(Rect::new(8.0, -2.0, 12.0, 2.0)));
    /// ```
    #[must_use]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Option<Rect> {
        Some(QueryShape::unprepared(self).with_bounds_at(pose.into())?.1)
    }

    /// Puts two valid shapes to a `test`. Each part of the first is looked up in the second, so if both
    /// have many, they are prepared as a pass would have them.
    fn test<T>(
        &self,
        pose: Pose,
        other: &Self,
        other_pose: Pose,
        test: impl Fn(&WorldShape, &WorldShape) -> T,
    ) -> Option<T> {
        let (own, other) = (QueryShape::new(self), QueryShape::new(other));
        Some(test(&own.at(pose)?, &other.at(other_pose)?))
    }
}
