//! Moves a shape through the level, and slides it along what it meets.
//!
//! A move has four steps: get [out](depenetration) of what the body starts in, [slide], follow the
//! [floor](floors), and [round](rounding) to a place in `f32` that is still clear. Until that last
//! step it all happens in `f64` and on the true surfaces, so the body needs no margin, and fits where
//! it fits.

mod body;
mod depenetration;
mod floors;
mod lifts;
pub(crate) mod result;
mod rounding;
pub(crate) mod settings;
mod slide;
mod slopes;
mod state;
mod surroundings;

use bevy::math::{DVec2, Vec2};

use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::world_shape::is_in_range;
use crate::pose::Pose;
use crate::query::colliders::Colliders;
use crate::query::shape::QueryShape;
use crate::query::{SpatialFilter, SpatialQuery};
use crate::shape::collider::Collider;
use body::Body;
use result::SlideResult;
use settings::SlideSettings;
use slopes::Slopes;
use state::Mover;
use surroundings::Surroundings;

impl SpatialQuery<'_, '_> {
    /// How far `shape` gets when it moves from `pose` by `motion`, and slides along what it meets.
    ///
    /// It first gets clear of what it starts in. Add the result's [`motion`](SlideResult::motion)
    /// to the position, and the shape is clear of everything solid, unless it is
    /// [`crushed`](SlideResult::crushed), or fits a gap so exactly that no place in `f32` is clear.
    /// This keeps no state and writes nothing. Leave the shape's
    /// own collider out with the `filter`. A motion, a pose or a shape that is not valid gives no
    /// movement. [Levels and moving](crate::manual::levels) has recipes.
    ///
    /// A body that starts partly in the open is pushed only toward that open space, and never through
    /// anything solid. Only one that is wholly buried takes the shortest way out. A crushed body may
    /// still move, but no deeper. One move slides along up to 16 surfaces.
    ///
    /// The gap that it leaves is a few steps of `f32`, in pixels or in meters, and a body fits a corridor
    /// of its own width. If no position in `f32` is clear of both walls, the body overlaps one by a
    /// rounding error. It is not crushed then, but a pass may report the hit.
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
        let (shape, pose) = (QueryShape::new(shape), pose.into());
        let (Some((posed, bounds)), true) = (
            shape.with_bounds_at(pose),
            is_in_range(pose.0.translation + motion),
        ) else {
            return SlideResult::default();
        };
        let (wish, slopes) = (motion.as_dvec2(), Slopes::of(settings));
        let result = SlideResult {
            motion,
            slopes,
            ..SlideResult::default()
        };

        // Gather what most moves of this size come near. Most then find nothing in their way.
        let mut surroundings = Surroundings::new(Colliders {
            space: self,
            filter,
        });
        let way = Body::roomy_region(bounds, Path::by(DVec2::ZERO, wish));
        let detour = slopes.usual_detour(way.length(), settings);
        surroundings.cover(&way, detour.min(way.half_size.max_element()));
        let lift_travel = self.tree.lifts.max_travel(filter.space.for_index());
        if surroundings.is_clear_of(&way.bounds()) && lift_travel.is_none() {
            return result;
        }
        let mut far_end = None;
        loop {
            let mut body = Body::new(posed, far_end.unwrap_or_default());
            let mut mover = Mover {
                body: &mut body,
                surroundings: &mut surroundings,
                settings,
                slopes,
                position: DVec2::ZERO,
                traveled: 0.0,
                walks_from: None,
                result,
            };
            mover.run(wish, lift_travel);
            // A body that ends where `f32` is much coarser moves again, with a margin for that.
            let end = pose.0.translation + mover.position.as_vec2();
            if far_end.replace(end).is_some() || !mover.body.is_too_thin_at(end) {
                let motion = mover.round(&shape, pose);
                return SlideResult {
                    motion,
                    ..mover.result
                };
            }
        }
    }
}

impl Mover<'_, '_> {
    /// All steps but the last.
    fn run(&mut self, mut wish: DVec2, lift_travel: Option<f64>) {
        let skin = self.body.skin;
        let was_clear = !self.is_in_anything() || self.push_out(wish);
        if let Some(max_travel) = lift_travel {
            self.pick_up(max_travel);
        }
        // A push in the direction of the motion is a part of it, or a lift would throw its rider.
        if self.position != DVec2::ZERO {
            let pushed = self.position;
            wish -= pushed * (wish.dot(pushed) / pushed.length_squared()).clamp(0.0, 1.0);
        }
        if self.settings.stop_at_first {
            self.slide(wish, wish, 1);
        } else {
            self.walk(wish);
        }
        if !was_clear {
            self.body.skin = skin;
            self.result.crushed = self.is_in_anything();
        }
    }
}
