//! Builds the twins. Both draw the same random numbers, so only what is named differs.

pub mod bullets;
pub mod hierarchy;
pub mod levels;
pub mod melee;
pub mod outlines;
pub mod piles;
pub mod rays;
pub mod scenery;

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{ACTOR_WIDTH, Actor, Shape};

use super::game::{Game, Moving};
use crate::frames::ours::collider;

/// Detects [`TARGET`]s, and not its own kind.
const SEEKER: HitLayers = HitLayers::new(1 << 0, 1 << 1);
/// Detects nothing.
const TARGET: HitLayers = HitLayers::new(1 << 1, 0);

const BALL: Shape = Shape::Circle { width: ACTOR_WIDTH };

fn spawn_actor(game: &mut Game, actor: Actor, layers: HitLayers) -> Entity {
    game.spawn((Moving::bundle(actor), collider(actor.shape, 0.0), layers))
}

fn spawn_roaming(game: &mut Game, count: usize, shape: Shape, area: Rect, layers: HitLayers) {
    for _ in 0..count {
        let actor = Actor::roaming(shape, area, &mut game.rng);
        spawn_actor(game, actor, layers);
    }
}

fn regular_polygon(corners: usize, radius: f32) -> Collider {
    let corner = |index| radius * Vec2::from_angle(TAU * index as f32 / corners as f32);
    Collider::convex_polygon((0..corners).map(corner)).expect("a regular polygon is convex")
}
