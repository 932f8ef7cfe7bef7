//! What fighting games and netcode add to a pass.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Scene, SceneKind, Shape, bounce_field, centered};

use super::{
    common::{BALL, SEEKER, TARGET, spawn_actor, spawn_roaming},
    game::{Game, Side},
};
use crate::scenes::actors::Moving;

const ACTORS_PER_SWORD: usize = 30;
const BLADE: Vec2 = Vec2::new(60.0, 4.0);
/// The least and the most that a sword turns in a frame, in degrees.
const SWING: [f32; 2] = [10.0, 45.0];
const SHOTS_PER_MONSTER: usize = 5;
const MONSTER: Shape = Shape::Circle { width: 16.0 };
const SHOT: Shape = Shape::Circle { width: 4.0 };

/// The bounce scene. In the variant, each actor has a `HitOrder` of its own, in a random order.
pub fn ordered(game: &mut Game) {
    let scene = Scene::new(SceneKind::Bounce, game.count, game.rng.u64(..));
    let mut keys: Vec<u64> = (0..game.count as u64).collect();
    game.rng.shuffle(&mut keys);
    for (&actor, key) in scene.actors().iter().zip(keys) {
        let entity = spawn_actor(game, actor, HitLayers::default());
        if game.side == Side::Variant {
            game.world().entity_mut(entity).insert(HitOrder(key));
        }
    }
}

/// Swords that never stop swinging about their hilts, and roam among balls at the density of the
/// bounce scene. Only the swords detect anything, so that the balls' own hits hide no cost.
pub fn turning_swords(game: &mut Game) {
    let field = centered(bounce_field(game.count));
    spawn_roaming(game, game.count, BALL, field, TARGET);
    for index in 0..game.count.div_ceil(ACTORS_PER_SWORD) {
        let swing = SWING[0].lerp(SWING[1], game.rng.f32()).to_radians();
        let hilt = Actor {
            angle: TAU * game.rng.f32(),
            spin: [swing, -swing][index % 2],
            ..Actor::roaming(BALL, field, &mut game.rng)
        };
        let blade = Collider::rectangle(BLADE.x, BLADE.y).with_offset(Vec2::X * BLADE.x / 2.0);
        let sword = (Moving::bundle(hilt), blade, SEEKER);
        match game.side {
            Side::Variant => game.spawn((sword, Swept::turning())),
            Side::Twin => game.spawn(sword),
        };
    }
}

/// Shots that pierce monsters and fly on for good, timed after `run_in` frames. About one in four
/// is inside a monster at any time. In the variant they have `HitOnce`.
pub fn piercing_shots(game: &mut Game, run_in: usize) {
    game.run_in = run_in;
    let field = centered(bounce_field(game.count));
    let monsters = game.count.div_ceil(SHOTS_PER_MONSTER);
    spawn_roaming(game, monsters, MONSTER, field, TARGET);
    for _ in 0..game.count {
        let shot = Actor::roaming(SHOT, field, &mut game.rng);
        let shot = spawn_actor(game, shot, SEEKER);
        if game.side == Side::Variant {
            game.world().entity_mut(shot).insert(HitOnce::default());
        }
    }
}
