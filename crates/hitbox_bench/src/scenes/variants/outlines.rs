//! Shapes of many points, beside the same outline in separate segments or with few corners.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Shape, centered};

use super::{
    common::{BALL, SEEKER, TARGET, regular_polygon, spawn_roaming},
    game::{Answers, Game, Queries, Side},
};
use crate::scenes::actors::Moving;

const POINTS_PER_WALKER: usize = 10;
const POINT_SPACING: f32 = 4.0;
/// The most that a point of the ground is off the hills.
const ROUGHNESS: f32 = 2.0;
const WALKER: Shape = Shape::Circle { width: 16.0 };
const RAY_LENGTH: f32 = 64.0;
/// Between the two polylines, upward.
const GAP: f32 = 12.0;
const POLYGON_RADIUS: f32 = 500.0;

/// One polyline, or in the twin a collider for each link. Those share an owner, since the links of
/// a polyline do not hit each other either.
fn spawn_outline(game: &mut Game, points: &[Vec2], rest: impl Bundle + Clone) {
    let (id, side, world) = (game.next_id(), game.side, game.world());
    if side == Side::Variant {
        world.spawn((id, Collider::polyline(0.0, points.iter().copied()), rest));
        return;
    }
    let owner = HitOwner(world.spawn_empty().id());
    for link in points.windows(2) {
        world.spawn((id, Collider::segment(link[0], link[1]), owner, rest.clone()));
    }
}

fn hills(x: f32) -> f32 {
    300.0 * (x / 900.0).sin() + 60.0 * (x / 170.0).sin() + 8.0 * (x / 37.0).sin()
}

/// Rough, static ground. A tenth as many actors as it has points hop along it, about half of them
/// touching it, and each casts a ray down and ahead.
pub fn terrain(game: &mut Game) {
    let width = (game.count - 1) as f32 * POINT_SPACING;
    let points: Vec<Vec2> = (0..game.count)
        .map(|index| index as f32 * POINT_SPACING - width / 2.0)
        .map(|x| Vec2::new(x, hills(x) + ROUGHNESS * (2.0 * game.rng.f32() - 1.0)))
        .collect();
    spawn_outline(game, &points, (TARGET, StaticCollider));
    let walkers = game.count.div_ceil(POINTS_PER_WALKER);
    spawn_roaming(game, walkers, WALKER, centered(Vec2::X * width), SEEKER);
    game.app
        .add_systems(PostUpdate, hop)
        .add_systems(Queries, feel_for_ground);
}

fn hop(walkers: Query<&mut Transform, With<Moving>>) {
    for mut walker in walkers {
        let x = walker.translation.x;
        walker.translation.y = hills(x) + 3.0 + 9.0 * (x / 40.0).sin().abs();
    }
}

fn feel_for_ground(
    space: SpatialQuery,
    walkers: Query<(&Transform, &Moving)>,
    mut answers: ResMut<Answers>,
) {
    let ground = SpatialFilter::layers(TARGET.member_of);
    let cast = |(walker, Moving(Actor { motion, .. })): (&Transform, &Moving)| {
        let direction = Vec2::new(0.5_f32.copysign(motion.velocity.x), -1.0);
        let hit = space.cast_ray(walker.translation.truncate(), direction, RAY_LENGTH, ground);
        hit.map(|hit| hit.distance)
    };
    answers.rays.clear();
    answers.rays.extend(walkers.iter().map(cast));
}

/// A wavy line about `height`, with its middle at x = 0.
pub(super) fn wave(points: usize, height: f32) -> impl Iterator<Item = Vec2> {
    (0..points)
        .map(move |index| 2.0 * index as f32 - points as f32)
        .map(move |x| Vec2::new(x, height + 80.0 * (x / 100.0).sin()))
}

/// Moves every point of every polyline a little, so that no frame repeats a recent one.
pub(super) fn ripple(colliders: Query<&mut Collider>, mut frame: Local<f32>) {
    *frame += 1.0;
    for mut collider in colliders {
        if let ColliderShape::Polyline { points, .. } = collider.shape_mut() {
            (points.iter_mut()).for_each(|point| point.y += 0.1 * (*frame + point.x).sin());
        }
    }
}

/// Curved lasers of 128 points, with nothing near them. In the variant they change in every frame.
pub fn lone_lasers(game: &mut Game) {
    for row in 0..game.count {
        game.spawn(Collider::polyline(2.0, wave(128, 200.0 * row as f32)));
    }
    if game.side == Side::Variant {
        game.app.add_systems(Update, ripple);
    }
}

/// Two wavy lines that never touch, and a tenth as many balls as each has points. None is static,
/// and all detect each other.
pub fn two_polylines(game: &mut Game) {
    let field = centered(Vec2::new(2.0 * game.count as f32, 200.0));
    for height in [0.0, GAP] {
        let points: Vec<Vec2> = wave(game.count, height).collect();
        spawn_outline(game, &points, ());
    }
    let balls = game.count.div_ceil(10);
    spawn_roaming(game, balls, BALL, field, HitLayers::default());
}

/// Balls that detect only a static polygon, which two in three are on. It has 1,000 corners, or in
/// the twin 16 and the same area.
pub fn large_polygon(game: &mut Game) {
    let corners: usize = game.side.choose(1000, 16);
    let wedge = TAU / corners as f32;
    let radius = POLYGON_RADIUS * (wedge / wedge.sin()).sqrt();
    game.spawn((regular_polygon(corners, radius), TARGET, StaticCollider));
    let field = centered(Vec2::splat(2.2 * POLYGON_RADIUS));
    spawn_roaming(game, game.count, BALL, field, SEEKER);
}
