//! Sweeps that are long, or are of or through shapes of many pieces.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Cave, bounce_field, centered};

use super::{
    common::{BALL, SEEKER, TARGET, jagged, outline, spawn_actor},
    game::{Game, Side},
};
use crate::scenes::{actors::Moving, caves::SMALL_MAP};

const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
const WHEEL_RADIUS: f32 = 200.0;
/// Between the wheel and its housing.
const PLAY: f32 = 5.0;
/// It is 5,000 long, and slanted, so that the box round a path is large.
const SHIFT: Vec3 = Vec3::new(3000.0, 4000.0, 0.0);

/// Concave outlines of 100 corners, 64 wide, that move 2 in a frame and all detect each other.
pub fn outlines(game: &mut Game) {
    for _ in 0..game.count {
        let mut actor = Actor::roaming(BALL, centered(SCREEN), &mut game.rng);
        actor.motion.velocity = 2.0 * Vec2::from_angle(TAU * game.rng.f32());
        let rock = (
            Moving::bundle(actor),
            jagged(100, 24.0..32.0, &mut game.rng),
        );
        match game.side {
            Side::Variant => game.spawn((rock, Swept::default())),
            Side::Twin => game.spawn(rock),
        };
    }
}

/// One swept bullet that roams the middle of a map that is all rock.
pub fn buried_bullet(game: &mut Game) {
    let side = game
        .side
        .choose(game.count, SMALL_MAP)
        .max(SMALL_MAP)
        .isqrt() as u32;
    let mut map = HitTileMap::new(UVec2::splat(side), Vec2::splat(Cave::CELL));
    for index in 0..side * side {
        map.set(UVec2::new(index % side, index / side), HitTile::Solid);
    }
    let rock = Collider::tiles(map).with_offset(Vec2::splat(side as f32 * Cave::CELL / -2.0));
    game.spawn((rock, TARGET, StaticCollider));
    let bullet = Actor::roaming(BALL, centered(Vec2::splat(100.0)), &mut game.rng);
    game.spawn((
        Moving::bundle(bullet),
        Collider::circle(2.0),
        Swept::default(),
        SEEKER,
    ));
}

/// A wheel that turns in a round hole, and never touches it. The twin's have a tenth of the corners.
pub fn wheel_in_housing(game: &mut Game) {
    // With fewer, the wheel's corners would reach the hole's edges.
    let corners = game.side.choose(game.count, game.count / 10).max(24);
    let ring = |radius: f32| outline(corners, move |_| radius);
    let housing =
        Collider::polygon_with_holes(ring(2.0 * WHEEL_RADIUS), [ring(WHEEL_RADIUS + PLAY)]);
    game.spawn((housing.expect("the hole is inside"), TARGET, StaticCollider));
    let axle = Actor {
        spin: 0.1,
        ..Actor::still(BALL, Vec2::ZERO)
    };
    let wheel = Collider::polygon(ring(WHEEL_RADIUS)).expect("a wheel does not cross itself");
    game.spawn((Moving::bundle(axle), wheel, Swept::turning(), SEEKER));
}

/// Swept balls that all detect each other. In the variant, all are shifted together before every
/// pass, there and back, as by a game that moves its origin and does not call `teleport`.
pub fn shifted(game: &mut Game) {
    let field = centered(bounce_field(game.count));
    for _ in 0..game.count {
        let ball = Actor::roaming(BALL, field, &mut game.rng);
        let ball = spawn_actor(game, ball, HitLayers::default());
        game.world().entity_mut(ball).insert(Swept::default());
    }
    let shift = |balls: Query<&mut Transform, With<Swept>>, mut is_away: Local<bool>| {
        *is_away = !*is_away;
        for mut ball in balls {
            ball.translation += SHIFT * f32::from(*is_away);
        }
    };
    if game.side == Side::Variant {
        game.app.add_systems(PostUpdate, shift);
    }
}
