//! The tests that a game can make of colliders that are on no entity.

use bevy::math::Rect;

use crate::geometry::composite::contact::{Contact, contact};
use crate::geometry::composite::overlap::hits;
use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::shape::collider::Collider;
use crate::shape::composite::Shared;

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
        (self
            .world_shape(pose.into())
            .zip(other.world_shape(other_pose.into())))
        .is_some_and(|(shape, other)| hits(&shape, &other))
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
        contact(
            &self.world_shape(pose.into())?,
            &other.world_shape(other_pose.into())?,
        )
    }

    /// The smallest upright rectangle around the collider at `pose`, or `None` if a pass would skip
    /// it. A tile map counts with all its cells, empty or not.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// let bounds = Collider::circle(2.0).bounds(Vec2::new(10.0, 0.0));
    /// assert_eq!(bounds, Some(Rect::new(8.0, -2.0, 12.0, 2.0)));
    /// ```
    #[must_use]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Option<Rect> {
        Some(self.world_shape(pose.into())?.bounds())
    }

    /// The shape in world space, if it is valid there.
    pub(crate) fn world_shape(&self, pose: Pose) -> Option<WorldShape<'_>> {
        let posed = WorldShape::new(self.shape(), self.offset(), &pose.0, Shared::validated);
        Some(posed.ok()?.0)
    }
}
