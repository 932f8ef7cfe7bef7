//! A horde of every kind of agent, among walls of every shape, in a game of its own.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::record::Record;
use super::shapes::{any_pose, every_shape};
use super::{FIELD, Marker};
use crate::support::*;

const TICKS: u32 = 40;
const AGENTS: usize = 400;

/// In the last tick, these give each stage enough work to use threads.
const LATECOMERS: usize = 6500;

pub(super) fn play(settings: CollisionSettings, shuffles_archetypes: bool, record: &mut Record) {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(8));
    game.app
        .insert_resource(settings)
        .add_systems(Update, move_crowds);
    for number in 0..30 {
        let layers = HitLayers::new(1 << (number % 2), 0);
        game.spawn((
            every_shape(rng),
            any_pose(rng, FIELD),
            layers,
            HitSpace(number % 3 / 2),
        ))
        .insert_if(OneWayCollider::default(), number % 7 == 0);
    }
    let parent = game.add((any_pose(rng, 10.0), HitSpace(1)));
    let mut agents = Vec::new();
    for tick in 0..TICKS {
        let (count, reach) = match TICKS - tick {
            1 => (AGENTS + LATECOMERS, 4.0 * FIELD),
            _ => (AGENTS, FIELD),
        };
        for number in agents.len()..count {
            let radius = if number % 150 == 149 {
                30.0
            } else {
                [6.0, 6.0, 3.5, 9.0][number % 4]
            };
            let mut agent = CrowdAgent::new(radius, rng.u32(..4));
            agent.mass = [1.0, 1.0, 0.3, 20.0, f32::INFINITY][number % 41 / 10];
            agent.groups = [1, 1, 1, 3, 2, 0, 1][number % 7];
            // A pile, and a few on one spot.
            let spot = match number {
                0..120 => Vec2::ZERO,
                120..130 => Vec2::splat(50.0),
                _ => any_spot(rng, reach),
            };
            let mut entity = game.spawn((agent, at(spot.x, spot.y)));
            entity
                .insert_if(ChildOf(parent), number % 5 == 0)
                .insert_if(Marker::<0>, shuffles_archetypes && number % 3 == 0);
            agents.push(entity.id());
        }
        let goal = any_spot(rng, 30.0);
        for &entity in &agents {
            let way = (goal - game.transform(entity).translation.xy()).normalize_or_zero();
            let speed = if rng.u8(..40) == 0 { -25.0 } else { 1.5 };
            game.get_mut::<CrowdAgent>(entity).unwrap().step = way * speed;
        }
        game.pass();
        record.add(
            "move_crowds",
            agents.iter().map(|&it| game.transform(it).translation.xy()),
        );
    }
}
