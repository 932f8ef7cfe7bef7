//! Far too many colliders in one place: a horde that has reached the hero, or a hidden pool.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Motion, Shape, centered, random_point};

use super::{
    common::{BALL, SEEKER, TARGET, regular_polygon, spawn_actor},
    game::{Answers, Game, Queries, Side},
};
use crate::scenes::actors::Moving;

const RADIUS: f32 = 4.0;
/// Centers lie in a square this wide, so everything in a pile overlaps.
const SPREAD: f32 = 2.0;
const OTHERS: u32 = 200;
const TEAMS: u32 = 20;
/// Of an actor's usual speed. At this, a pile stays on its spot.
const JOSTLE: f32 = 0.1;
const SHOT_SPEED: f32 = 500.0;

fn spot_in_pile(game: &mut Game) -> Vec2 {
    random_point(centered(Vec2::splat(SPREAD)), &mut game.rng)
}

fn spawn_pile(game: &mut Game, collider: fn() -> Collider) {
    for _ in 0..game.count {
        let position = spot_in_pile(game).extend(0.0);
        game.spawn((Transform::from_translation(position), collider()));
    }
}

/// The twin of most piles. All detect each other, so a few thousand exceed `max_hits`.
fn circles(game: &mut Game) {
    spawn_pile(game, || Collider::circle(RADIUS));
}

/// A pile of bullets that detect nothing, a player who grazes it, and 200 actors in 20 teams that
/// each detect the next. In the variant, layers that nobody is on make all 200 values differ.
pub fn many_layers(game: &mut Game) {
    let player = Actor::still(Shape::Circle { width: 6.0 }, Vec2::X * 7.8);
    spawn_actor(game, player, SEEKER);
    let team = |index: u32| 1 << (2 + index % TEAMS);
    for index in 0..OTHERS {
        let unused = 1 << (2 + TEAMS + game.side.choose(index / TEAMS, 0));
        let actor = Actor::roaming(BALL, centered(Vec2::splat(200.0)), &mut game.rng);
        spawn_actor(
            game,
            actor,
            HitLayers::new(team(index), team(index + 1) | unused),
        );
    }
    // In the actors' archetype, so that a pass meets the bullets' layers after all the others.
    for _ in 0..game.count {
        let bullet = Actor::still(
            Shape::Circle {
                width: 2.0 * RADIUS,
            },
            spot_in_pile(game),
        );
        spawn_actor(game, bullet, TARGET);
    }
}

/// Circles that move about on one spot, and all detect each other.
fn spawn_jostling(game: &mut Game, count: usize, extra: impl Bundle + Clone) {
    for _ in 0..count {
        let mut actor = Actor::roaming(BALL, centered(Vec2::splat(SPREAD)), &mut game.rng);
        actor.motion.velocity *= JOSTLE;
        game.spawn((
            Moving::bundle(actor),
            Collider::circle(RADIUS),
            extra.clone(),
        ));
    }
}

/// The twin has a tenth as many.
pub fn jostling(game: &mut Game) {
    spawn_jostling(game, game.side.choose(game.count, game.count / 10), ());
}

pub fn swept(game: &mut Game) {
    match game.side {
        Side::Variant => spawn_jostling(game, game.count, Swept::default()),
        Side::Twin => spawn_jostling(game, game.count, ()),
    }
}

/// A pile of enemies that detect nothing, and as many shots around and in it that each home on the
/// nearest. In the variant, one collider far away has a `HitOrder`.
pub fn nearest(game: &mut Game) {
    let bystander = spawn_actor(game, Actor::still(BALL, Vec2::splat(9000.0)), SEEKER);
    if game.side == Side::Variant {
        game.world().entity_mut(bystander).insert(HitOrder(0));
    }
    spawn_jostling(game, game.count, TARGET);
    let around = centered(Vec2::splat(4.0 * RADIUS));
    let shots: Vec<Vec2> = (0..game.count)
        .map(|_| random_point(around, &mut game.rng))
        .collect();
    let aim = move |space: SpatialQuery, mut answers: ResMut<Answers>| {
        let distance = |&shot: &Vec2| {
            let enemies = SpatialFilter::layers(TARGET.member_of);
            Some(
                space
                    .nearest(shot, f32::INFINITY, DistanceTo::Surface, enemies)?
                    .distance,
            )
        };
        answers.rays.clear();
        answers.rays.extend(shots.iter().map(distance));
    };
    game.app.add_systems(Queries, aim);
}

pub fn hexagons(game: &mut Game) {
    match game.side {
        Side::Variant => spawn_pile(game, || regular_polygon(6, RADIUS)),
        Side::Twin => circles(game),
    }
}

/// A pool of capsules, hidden on one spot by a scale of zero.
pub fn zero_scale(game: &mut Game) {
    if game.side == Side::Twin {
        return circles(game);
    }
    for _ in 0..game.count {
        let hidden = Transform::from_scale(Vec3::ZERO);
        game.spawn((Collider::capsule(RADIUS, 3.0 * RADIUS), hidden));
    }
}

/// One rank of swept shots.
pub fn swept_volley(game: &mut Game) {
    swept_shots(game, |index| Vec2::new(1.0, -1.0) * index as f32);
}

/// A square of them, in which each one's path passes near most of the others'.
pub fn swept_block(game: &mut Game) {
    let columns = game.count.isqrt();
    swept_shots(game, |index| {
        Vec2::new((index % columns) as f32, (index / columns) as f32)
    });
}

/// They fly to and fro along a diagonal, and no two ever touch.
fn swept_shots(game: &mut Game, place: impl Fn(usize) -> Vec2) {
    if game.side == Side::Twin {
        return circles(game);
    }
    for index in 0..game.count {
        let start = 2.5 * place(index);
        let motion = Motion {
            velocity: Vec2::ONE.normalize() * SHOT_SPEED,
            area: Rect::from_center_half_size(start, Vec2::splat(4.0 * SHOT_SPEED)),
        };
        let shot = Actor {
            motion,
            ..Actor::still(BALL, start)
        };
        game.spawn((
            Moving::bundle(shot),
            Collider::circle(1.0),
            Swept::default(),
        ));
    }
}
