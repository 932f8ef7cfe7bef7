//! Moves a shape through the level, and slides it along what it meets.
//!
//! A move has four steps: get [clear](clearance) of what the body starts in, [slide], follow the
//! [floor](floors), and round to a place in `f32` that is still clear. Until that last step it all
//! happens in `f64` and on the true surfaces, so the body needs no margin, and fits where it fits.

mod body;
mod cast;
mod clearance;
mod floors;
pub(crate) mod settings;
mod slide;
mod surroundings;

use bevy::math::{DVec2, Vec2};

use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::world_shape::is_in_range;
use crate::pose::Pose;
use crate::query::{SpatialFilter, SpatialQuery};
use crate::shape::collider::Collider;
use body::Body;
use settings::{SlideResult, SlideSettings};
use slide::Mover;

impl SpatialQuery<'_, '_> {
    /// How far `shape` gets when it moves from `pose` by `motion`, and slides along what it meets.
    ///
    /// It first gets clear of what it starts in. Add the result's [`motion`](SlideResult::motion)
    /// to the position, and the shape is clear of everything solid, unless it is
    /// [`crushed`](SlideResult::crushed). This keeps no state and writes nothing. Leave the shape's
    /// own collider out with the `filter`. A motion, a pose or a shape that is not valid gives no
    /// movement. [Levels and moving](crate::manual::levels) has the rules and recipes.
    ///
    /// ```
    /// # use bevy::prelude::*;
    /// # use bevy_hitbox::prelude::*;
    /// # #[derive(Component)] struct Velocity(Vec2);
    /// const WALL: u32 = 1 << 2;
    ///
    /// fn walk(space: SpatialQuery, mut bodies: Query<(&Collider, &mut Transform, &mut Velocity)>) {
    ///     let (settings, walls) = (SlideSettings::top_down(), SpatialFilter::layers(WALL));
    ///     for (shape, mut transform, mut velocity) in &mut bodies {
    ///         let slide = space.move_and_slide(shape, *transform, velocity.0 / 60.0, &settings, walls);
    ///         transform.translation += slide.motion.extend(0.0);
    ///         velocity.0 = slide.clip(velocity.0);
    ///     }
    /// }
    /// # bevy::ecs::system::assert_is_system(walk);
    /// ```
    #[must_use]
    pub fn move_and_slide(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        motion: Vec2,
        settings: &SlideSettings,
        filter: SpatialFilter,
    ) -> SlideResult {
        let pose = pose.into();
        let (Some(body), true) = (
            Body::new(shape, pose),
            is_in_range(pose.0.translation + motion),
        ) else {
            return SlideResult::default();
        };
        let (mut mover, wish) = (Mover::new(self, filter, body, settings), motion.as_dvec2());
        mover.look_around(wish);
        let is_alone = mover.surroundings.parts().is_empty() && !mover.is_engulfed();
        let motion = if is_alone {
            motion
        } else {
            mover.run(shape, pose, wish)
        };
        SlideResult {
            motion,
            ..mover.result
        }
    }
}

impl<'a> Mover<'a> {
    /// The four steps. Returns the motion.
    fn run(&mut self, collider: &'a Collider, pose: Pose, wish: DVec2) -> Vec2 {
        let was_clear = self.get_clear();
        // A push in the direction of the motion is a part of it, or a lift would throw its rider.
        let pushed = self.position;
        let share = (wish.dot(pushed) / pushed.length_squared()).clamp(0.0, 1.0);
        let wish = if share > 0.0 {
            wish - pushed * share
        } else {
            wish
        };
        self.walk(wish);
        if !was_clear {
            self.cover(Path::staying_at(self.position));
            self.result.crushed = self.is_in_anything();
        }
        let rounded = self.round(collider, pose, self.position);
        let rounded =
            rounded.or_else(|| was_clear.then(|| self.run_padded(collider, pose, pushed, wish))?);
        self.result.crushed |= rounded.is_none();
        rounded.unwrap_or_default()
    }

    /// Moves again from `start`, and keeps out of the crack in which the first move ended.
    #[cold]
    fn run_padded(
        &mut self,
        collider: &'a Collider,
        pose: Pose,
        start: DVec2,
        wish: DVec2,
    ) -> Option<Vec2> {
        self.body.pad();
        self.surroundings.forget(self.body.skin);
        (self.position, self.traveled) = (start, 0.0);
        self.result = SlideResult {
            slopes: self.slopes,
            ..SlideResult::default()
        };
        if !self.get_clear() || self.position.distance(start) > self.body.leeway() {
            self.position = start;
        }
        self.walk(wish);
        (self.round(collider, pose, self.position)).or_else(|| self.round(collider, pose, start))
    }
}
