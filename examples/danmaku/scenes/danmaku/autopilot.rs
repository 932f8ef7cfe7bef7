//! Plays until a key is pressed. It looks around with spatial queries.

use std::f32::consts::TAU;

use bevy::{math::FloatOrd, prelude::*};
use bevy_hitbox::prelude::*;

use super::player::{FOCUSED_SPEED, HIT_RADIUS, SPEED, Shield};
use super::{Score, Velocity, enemies::Boss, layer, swarm::Flight};
use crate::controls::Controls;
use crate::scenes::{Field, Scene, SceneSettings};
use crate::simulation::TICKS_PER_SECOND;

const SIGHT: f32 = 90.0;
const WATCHED_BULLETS: usize = 24;
const FORESIGHT_TICKS: f32 = 12.0;
/// A move at least this dangerous is likely to be hit.
const FATAL: f32 = 1.0;

pub fn fly(
    space: SpatialQuery,
    (field, settings): (Res<Field>, Res<SceneSettings>),
    ship: Single<(&Transform, &Shield)>,
    boss: Single<&Transform, With<Boss>>,
    velocities: Query<&Velocity>,
    swarms: Query<(&HitSwarm, &Flight)>,
    mut controls: ResMut<Controls>,
) {
    let (position, shield) = (ship.0.translation.xy(), ship.1);
    let filter = SpatialFilter::layers(layer::BULLET | layer::ENEMY);
    let mut threats: Vec<(Vec2, Vec2)> = space
        .k_nearest(position, WATCHED_BULLETS, SIGHT, DistanceTo::Center, filter)
        .filter_map(|threat| {
            Some((
                threat.center - position,
                velocities.get(threat.entity).ok()?.0,
            ))
        })
        .collect();
    for (swarm, flight) in &swarms {
        let offsets = swarm.positions().iter().map(|&member| member - position);
        let members = offsets.zip(flight.velocities().iter().copied());
        threats.extend(members.filter(|(offset, _)| offset.length_squared() <= SIGHT * SIGHT));
    }
    if threats.len() > WATCHED_BULLETS {
        threats.select_nth_unstable_by_key(WATCHED_BULLETS, |it| FloatOrd(it.0.length_squared()));
        threats.truncate(WATCHED_BULLETS);
    }

    let radius = 0.5 * settings.size(Scene::Danmaku);
    let danger = |velocity: Vec2| {
        let bullets = threats
            .iter()
            .map(|&(offset, theirs)| closest_approach(offset, theirs - velocity) - radius);
        let lasers = [2.0, FORESIGHT_TICKS].into_iter().filter_map(|ticks| {
            let (ahead, filter) = (
                position + velocity * ticks,
                SpatialFilter::layers(layer::LASER),
            );
            Some(
                space
                    .nearest(ahead, SIGHT, DistanceTo::Surface, filter)?
                    .distance
                    / 2.0,
            )
        });
        let gaps = bullets.chain(lasers);
        gaps.map(|gap| (HIT_RADIUS / gap.max(0.5)).powi(2))
            .sum::<f32>()
    };
    let post = Vec2::new(boss.translation.x, 0.6 * field.min.y);
    let detour = |velocity: Vec2| {
        let ahead = position + velocity * FORESIGHT_TICKS;
        // Backing away from the bullets always looks safe, until the edge is reached.
        let retreat = (0.75 * field.min.y - ahead.y).max(0.0);
        ahead.distance(post) * 0.002 + retreat * 0.01
    };

    let directions = (0..8).map(|step| Vec2::from_angle(step as f32 * TAU / 8.0));
    let moves = directions.flat_map(|direction| [direction * FOCUSED_SPEED, direction * SPEED]);
    let (best, _) = (moves.chain([Vec2::ZERO]))
        .map(|velocity| (velocity, danger(velocity) + detour(velocity)))
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .unwrap_or_default();
    *controls = Controls {
        movement: best.normalize_or_zero(),
        slow: best.length() < SPEED.midpoint(FOCUSED_SPEED),
        primary: true,
        secondary: shield.0 == 0 && danger(best) > FATAL,
    };
}

/// How near something at `offset` comes within the foresight, at a relative `velocity`.
fn closest_approach(offset: Vec2, velocity: Vec2) -> f32 {
    let ticks = -offset.dot(velocity) / velocity.length_squared().max(f32::EPSILON);
    (offset + velocity * ticks.clamp(1.0, FORESIGHT_TICKS)).length()
}

/// Starts a new game a moment after the last life is lost.
pub fn restart(score: Res<Score>, mut next: ResMut<NextState<Scene>>, mut waited: Local<u32>) {
    *waited = if score.lives == 0 { *waited + 1 } else { 0 };
    if *waited == 2 * TICKS_PER_SECOND {
        next.set(Scene::Danmaku);
    }
}
