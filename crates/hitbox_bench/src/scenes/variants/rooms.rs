//! The matches of a server, all in one world.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Scene, SceneKind};

use super::game::{Game, Side};
use crate::scenes::actors::{Moving, collider};

const COLLIDERS_PER_ROOM: usize = 110;
/// Between rooms that are laid apart. Each is about 170 × 130.
const SPACING: f32 = 256.0;
/// Starts and velocities are multiples of this. Every position is then exact in `f32`, wherever its
/// room lies, so the twins must agree even on shapes that only touch.
const GRAIN: f32 = 1.0 / 64.0;

/// Each room is a parent with a bounce scene of its own. In the variant all lie at the origin, each
/// in its own `HitSpace`. In the twin they are laid apart in one space.
pub fn rooms(game: &mut Game) {
    let columns = game.count.div_ceil(COLLIDERS_PER_ROOM).isqrt();
    for (number, first) in (0..game.count).step_by(COLLIDERS_PER_ROOM).enumerate() {
        let place = Vec3::new((number % columns) as f32, (number / columns) as f32, 0.0);
        let room = match game.side {
            Side::Variant => (game.world())
                .spawn((Transform::default(), HitSpace(number as u32)))
                .id(),
            Side::Twin => (game.world())
                .spawn(Transform::from_translation(SPACING * place))
                .id(),
        };
        let colliders = COLLIDERS_PER_ROOM.min(game.count - first);
        let scene = Scene::new(SceneKind::Bounce, colliders, game.rng.u64(..));
        for &actor in scene.actors() {
            let shape = collider(actor.shape, 0.0);
            game.spawn((Moving::bundle(snapped(actor)), shape, ChildOf(room)));
        }
    }
}

fn snapped(mut actor: Actor) -> Actor {
    for vector in [&mut actor.position, &mut actor.motion.velocity] {
        *vector = (*vector / GRAIN).round() * GRAIN;
    }
    actor
}
