//! Colliders that have parents, or that come after many other entities.
//!
//! Local transforms are chosen to put each collider where its twin is in the world, so that the
//! two make the same hits.

use std::{array, iter};

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;
use hitbox_scenes::{ACTOR_WIDTH, Actor, bounce_field, centered};

use super::{
    common::{BALL, spawn_roaming},
    game::Game,
};
use crate::scenes::actors::Moving;

const EMITTERS: usize = 50;
/// In radians a frame.
const MAX_SPIN: f32 = 0.02;
/// Where a collider sits on a parent of its own.
const CHILD_OFFSET: Vec3 = Vec3::new(0.0, 6.0, 0.0);
const SNAKE_LINKS: usize = 100;
/// Neighbouring links do not hit.
const LINK_SPACING: f32 = 1.1 * ACTOR_WIDTH;
const OTHER_ENTITIES: usize = 2_000_000;
/// So that a smaller scene is small throughout.
const OTHERS_PER_COLLIDER: usize = 2000;

fn spinning(area: Rect, rng: &mut Rng) -> Actor {
    Actor {
        angle: rng.f32() * std::f32::consts::TAU,
        spin: (2.0 * rng.f32() - 1.0) * MAX_SPIN,
        ..Actor::roaming(BALL, area, rng)
    }
}

/// They move and turn.
pub fn emitters(area: Rect, rng: &mut Rng) -> [Actor; EMITTERS] {
    array::from_fn(|_| spinning(area, rng))
}

/// Their [`Moving`] children keep to their own paths in the world.
pub fn spawn_emitters(game: &mut Game, emitters: [Actor; EMITTERS]) -> [Entity; EMITTERS] {
    game.app.add_systems(PostUpdate, move_into_parents_space);
    emitters.map(|emitter| game.world().spawn(Moving::bundle(emitter)).id())
}

fn move_into_parents_space(
    children: Query<(&mut Transform, &ChildOf)>,
    parents: Query<&Transform, Without<ChildOf>>,
) -> Result {
    for (mut child, child_of) in children {
        let parent = parents.get(child_of.parent())?;
        let back = parent.rotation.inverse();
        child.translation = back * (child.translation - parent.translation);
        child.rotation = back * child.rotation;
    }
    Ok(())
}

/// The parent moves, and the collider rides on it. The game needs [`trail_children`].
pub fn spawn_with_parent(game: &mut Game, actor: Actor, collider: Collider) {
    let parent = game.world().spawn(Moving::bundle(actor)).id();
    let offset = Transform::from_translation(CHILD_OFFSET);
    game.spawn((collider, offset, ChildOf(parent)));
}

/// Moves each parent back, so that its child is on the actor's path.
pub fn trail_children(parents: Query<&mut Transform, With<Children>>) {
    for mut parent in parents {
        let offset = parent.rotation * CHILD_OFFSET;
        parent.translation -= offset;
    }
}

/// The links of each snake, from the head.
#[derive(Resource)]
struct Snakes {
    snakes: Vec<Vec<Entity>>,
    /// Every link is the child of the one before, but for each that is a multiple of this.
    depth: usize,
    frame: usize,
}

/// Snakes of 100 circles that wriggle and all detect each other. Each is one chain of parents, or
/// in the twin 50 chains of two.
pub fn chains(game: &mut Game) {
    let (field, depth) = (
        centered(bounce_field(game.count)),
        game.side.choose(SNAKE_LINKS, 2),
    );
    let link = || Collider::circle(ACTOR_WIDTH / 2.0);
    let mut snakes = Vec::new();
    for first in (0..game.count).step_by(SNAKE_LINKS) {
        let head = Moving::bundle(spinning(field, &mut game.rng));
        let mut snake = vec![game.spawn((head, link()))];
        for index in 1..SNAKE_LINKS.min(game.count - first) {
            snake.push(match index % depth {
                0 => game.spawn(link()),
                _ => game.spawn((link(), ChildOf(snake[index - 1]))),
            });
        }
        snakes.push(snake);
    }
    let snakes = Snakes {
        snakes,
        depth,
        frame: 0,
    };
    game.app
        .insert_resource(snakes)
        .add_systems(PostUpdate, wriggle);
}

fn wriggle(mut all: ResMut<Snakes>, mut transforms: Query<&mut Transform>) -> Result {
    all.frame += 1;
    for snake in &all.snakes {
        let mut in_world = *transforms.get(snake[0])?;
        for (index, &link) in snake.iter().enumerate().skip(1) {
            let bend = 0.25 * (0.3 * index as f32 - 0.05 * all.frame as f32).sin();
            let local = Transform::from_xyz(0.0, -LINK_SPACING, 0.0)
                .with_rotation(Quat::from_rotation_z(bend));
            in_world = in_world * local;
            let is_root = index.is_multiple_of(all.depth);
            *transforms.get_mut(link)? = if is_root { in_world } else { local };
        }
    }
    Ok(())
}

#[derive(Component, Clone)]
struct Decoration;

/// Circles that all detect each other, spawned after two million entities that have no collider.
pub fn late_spawn(game: &mut Game) {
    let others = OTHER_ENTITIES.min(OTHERS_PER_COLLIDER * game.count);
    let others = iter::repeat_n(Decoration, game.side.choose(others, 0));
    game.world().spawn_batch(others);
    let field = centered(bounce_field(game.count));
    spawn_roaming(game, game.count, BALL, field, HitLayers::default());
}
