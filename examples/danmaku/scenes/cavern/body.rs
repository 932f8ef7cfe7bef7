//! Falling, walking and riding, for the hero and the horde alike.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{layer, lift::Lift};
use crate::scenes::move_to;

const GRAVITY: f32 = 0.45;
const MAX_FALL_SPEED: f32 = 11.0;

/// A body walks up and down steps of this height, such as that onto a lift about to leave.
const STEP: f32 = 5.0;

/// The mover keeps no state, so what it found in one tick is kept here for the next.
#[derive(Component, Default)]
pub struct Body {
    pub velocity: Vec2,
    /// Whether it lets itself fall through ledges.
    pub drop_through: bool,
    pub floor: Option<CastHit>,
    pub wall: Option<CastHit>,
    /// A lift has left it no room.
    pub crushed: bool,
}

/// The mover only reads, and each body changes only itself, so all can run in parallel.
pub fn move_bodies(
    space: SpatialQuery,
    lifts: Query<&Lift>,
    mut bodies: Query<(&mut Body, &mut Transform, &Collider)>,
) {
    let solids = SpatialFilter::layers(layer::SOLID);
    bodies
        .par_iter_mut()
        .for_each(|(mut body, mut transform, shape)| {
            let mut settings = SlideSettings::platformer();
            settings.snap = STEP;
            settings.step_height = STEP;
            settings.drop_through = body.drop_through;
            let slide = |from, motion| space.move_and_slide(shape, from, motion, &settings, solids);

            let mut position = transform.translation.xy();
            if let Some(lift) = body.floor.and_then(|floor| lifts.get(floor.entity).ok()) {
                position += slide(position, lift.motion).motion;
            }
            body.velocity.y = (body.velocity.y - GRAVITY).max(-MAX_FALL_SPEED);
            let result = slide(position, body.velocity);
            move_to(&mut transform, position + result.motion);

            body.velocity = match result.floor {
                // Clipped to a slope, the velocity would carry the body on over the crest.
                Some(_) => body.velocity.with_y(0.0),
                None => result.clip(body.velocity),
            };
            (body.floor, body.wall, body.crushed) = (result.floor, result.wall, result.crushed);
        });
}
