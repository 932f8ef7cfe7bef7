//! The layers, shapes and actors that several scenes use.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;
use hitbox_scenes::{ACTOR_WIDTH, Actor, Shape};
use std::{f32::consts::TAU, ops::Range};

use super::game::Game;
use crate::scenes::actors::{Moving, collider};

/// Detects [`TARGET`]s, and not its own kind.
pub const SEEKER: HitLayers = HitLayers::new(1 << 0, 1 << 1);
/// Detects nothing.
pub const TARGET: HitLayers = HitLayers::new(1 << 1, 0);

pub const BALL: Shape = Shape::Circle { width: ACTOR_WIDTH };

pub fn spawn_actor(game: &mut Game, actor: Actor, layers: HitLayers) -> Entity {
    game.spawn((Moving::bundle(actor), collider(actor.shape, 0.0), layers))
}

pub fn spawn_roaming(game: &mut Game, count: usize, shape: Shape, area: Rect, layers: HitLayers) {
    for _ in 0..count {
        let actor = Actor::roaming(shape, area, &mut game.rng);
        spawn_actor(game, actor, layers);
    }
}

/// Corners at even angles round the origin, each as far out as `radius` says for its angle.
pub fn outline(corners: usize, mut radius: impl FnMut(f32) -> f32) -> impl Iterator<Item = Vec2> {
    let angles = (0..corners).map(move |index| TAU * index as f32 / corners as f32);
    angles.map(move |angle| radius(angle) * Vec2::from_angle(angle))
}

pub fn regular_polygon(corners: usize, radius: f32) -> Collider {
    Collider::convex_polygon(outline(corners, |_| radius)).expect("a regular polygon is convex")
}

/// A concave polygon of at least 8 corners, each at a random one of the `radii`.
pub fn jagged(corners: usize, radii: Range<f32>, rng: &mut Rng) -> Collider {
    let points = outline(corners.max(8), |_| radii.start.lerp(radii.end, rng.f32()));
    Collider::polygon(points).expect("corners in the order of their angles do not cross")
}
