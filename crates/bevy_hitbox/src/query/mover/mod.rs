//! Moves a shape through the level, and slides it along what it meets.
//!
//! A move has four steps: get [clear](clearance) of what the body starts in, [slide], follow the
//! [floor](floors), and round to a place in `f32` that is still clear. Until that last step it all
//! happens in `f64` and on the true surfaces, so the body needs no margin, and fits where it fits.

mod body;
mod clearance;
mod floors;
pub(crate) mod settings;
mod slide;
mod surroundings;

use bevy::math::Vec2;

use super::{SpatialFilter, SpatialQuery};
use crate::geometry::world_shape::is_in_range;
use crate::pose::Pose;
use crate::shape::collider::Collider;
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
        let posed = (shape.world_shape(pose)).filter(|_| is_in_range(pose.0.translation + motion));
        let Some(posed) = posed else {
            return SlideResult::default();
        };
        let (mut mover, wish) = (Mover::new(self, filter, posed, settings), motion.as_dvec2());
        mover.look_around(wish);
        let is_clear = mover.get_clear();
        // A push in the direction of the motion is a part of it, or a lift would throw its rider.
        let pushed = mover.position;
        let share = (wish.dot(pushed) / pushed.length_squared()).clamp(0.0, 1.0);
        mover.walk(if share > 0.0 {
            wish - pushed * share
        } else {
            wish
        });
        mover.finish(shape, pose, is_clear)
    }
}
