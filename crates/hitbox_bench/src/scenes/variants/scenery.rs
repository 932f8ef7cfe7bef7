//! Walls, tiles and lasers.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{
    ACTOR_WIDTH, Actor, Role, Scene, SceneKind, bounce_field, centered, laser, random_point,
};

use super::{
    common::{BALL, SEEKER, TARGET, spawn_actor, spawn_roaming},
    game::{Game, Side},
};
use crate::scenes::actors::{Moving, collider, transform};

const WALLS: usize = 16;
const WALL_WIDTH: f32 = 8.0;
const LASERS: usize = 100;

/// Balls that detect only the static walls. Those are nearly as long as the field is high, and
/// lean 30° to 60° either way, or in the twin stand upright.
pub fn slanted_walls(game: &mut Game) {
    let field = centered(bounce_field(game.count));
    let length = 0.9 * field.height();
    // No wall reaches out of the field, where it would meet no ball.
    let centers = centered(field.size() - length);
    for index in 0..WALLS {
        let lean = [1.0, -1.0][index % 2] * (1.0 + game.rng.f32()) * PI / 6.0;
        let pose = Transform::from_translation(random_point(centers, &mut game.rng).extend(0.0))
            .with_rotation(Quat::from_rotation_z(game.side.choose(lean, 0.0)));
        let wall = Collider::rectangle(WALL_WIDTH, length);
        game.spawn((wall, pose, TARGET, StaticCollider));
    }
    spawn_roaming(game, game.count, BALL, field, SEEKER);
}

/// The tiles and the walkers of the tiles scene.
fn tiles_and_walkers(game: &mut Game) -> (Vec<Actor>, Vec<Actor>) {
    let scene = Scene::new(SceneKind::Tiles, game.count, game.rng.u64(..));
    (scene.actors().iter()).partition(|actor| actor.role == Role::Tile)
}

fn spawn_tile(game: &mut Game, tile: &Actor, layers: HitLayers) -> Entity {
    let collider = collider(tile.shape, 0.0);
    game.spawn((collider, transform(tile), layers, StaticCollider))
}

/// The tiles scene. The variant loses a random tile each frame, for good.
pub fn despawned_tile(game: &mut Game) {
    let (tiles, walkers) = tiles_and_walkers(game);
    let mut doomed: Vec<Entity> = (tiles.iter())
        .map(|tile| spawn_tile(game, tile, HitLayers::default()))
        .collect();
    for walker in walkers {
        spawn_actor(game, walker, HitLayers::default());
    }
    if game.side == Side::Variant {
        game.rng.shuffle(&mut doomed);
        game.app.add_systems(Update, move |mut commands: Commands| {
            if let Some(tile) = doomed.pop() {
                commands.entity(tile).despawn();
            }
        });
    }
}

/// Lasers with their outlines moved outward by `margin`.
fn spawn_lasers(game: &mut Game, field: Rect, margin: f32) {
    for _ in 0..LASERS {
        let laser = laser(field, &mut game.rng);
        game.spawn((Moving::bundle(laser), collider(laser.shape, margin), SEEKER));
    }
}

/// Turning lasers that detect static tiles, or in the twin as many moving squares of that size.
pub fn lasers_over_tiles(game: &mut Game) {
    let (tiles, _) = tiles_and_walkers(game);
    let field = (tiles.iter()).fold(Rect::EMPTY, |field, tile| field.union(tile.bounds()));
    spawn_lasers(game, field, 0.0);
    match game.side {
        Side::Variant => {
            for tile in &tiles {
                spawn_tile(game, tile, TARGET);
            }
        }
        Side::Twin => spawn_roaming(game, tiles.len(), tiles[0].shape, field, TARGET),
    }
}

/// Turning lasers that detect moving points, or in the twin circles. Over points they are wider by
/// a circle, which makes the same hits.
pub fn lasers_over_points(game: &mut Game) {
    let field = centered(bounce_field(game.count));
    spawn_lasers(game, field, game.side.choose(ACTOR_WIDTH / 2.0, 0.0));
    for _ in 0..game.count {
        let actor = Actor::roaming(BALL, field, &mut game.rng);
        let shape = game.side.choose(Collider::point(), collider(BALL, 0.0));
        game.spawn((Moving::bundle(actor), shape, TARGET));
    }
}
