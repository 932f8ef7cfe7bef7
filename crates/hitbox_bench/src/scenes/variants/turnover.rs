//! A crowd in which colliders come and go, so that no pass has the colliders of the last.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Scene, SceneKind};

use super::{
    common::spawn_actor,
    game::{Game, Id, Side},
};
use crate::scenes::actors::{Moving, collider};

const ACTORS_PER_REPLACEMENT: usize = 1000;

/// The bounce scene. In the variant, some actors get new entities in each frame, where they are.
pub fn bounce(game: &mut Game) {
    let scene = Scene::new(SceneKind::Bounce, game.count, game.rng.u64(..));
    let spawn = |&actor| spawn_actor(game, actor, HitLayers::default());
    let mut entities: Vec<Entity> = scene.actors().iter().map(spawn).collect();
    let mut rng = game.rng.fork();
    let replace = move |world: &mut World| {
        for _ in 0..entities.len().div_ceil(ACTORS_PER_REPLACEMENT) {
            let chosen = rng.usize(..entities.len());
            let mut old = world.entity_mut(entities[chosen]);
            let (id, Moving(actor)) = old.take::<(Id, Moving)>().expect("it is an actor");
            old.despawn();
            let new = (
                id,
                Moving::bundle(actor),
                collider(actor.shape, 0.0),
                HitLayers::default(),
            );
            entities[chosen] = world.spawn(new).id();
        }
    };
    if game.side == Side::Variant {
        game.app.add_systems(PostUpdate, replace);
    }
}
