//! Every unit's search for its nearest enemy, every tick, in one of three ways.

use std::fmt;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Faction, units::SPEED};
use crate::scenes::{Crowd, SceneSettings};
use crate::timings::GameTimes;

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Search {
    #[default]
    Quadtree,
    ExactScan,
    ApproxScan,
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Quadtree => "quadtree",
            Self::ExactScan => "plain scan, exact distance",
            Self::ApproxScan => "plain scan, approx_length",
        })
    }
}

pub fn find_enemies(
    settings: Res<SceneSettings>,
    space: SpatialQuery,
    everyone: Query<(&Transform, &Faction)>,
    mut units: Query<(&Transform, &Faction, &mut CrowdAgent), With<Crowd>>,
    mut times: ResMut<GameTimes>,
) {
    let start = Instant::now();
    let mut armies = [Vec::new(), Vec::new()];
    if settings.search != Search::Quadtree {
        for (transform, &faction) in &everyone {
            armies[faction as usize].push(transform.translation.xy());
        }
    }
    units
        .par_iter_mut()
        .for_each(|(transform, faction, mut agent)| {
            let (position, enemy) = (transform.translation.xy(), faction.enemy());
            let nearest = match settings.search {
                Search::Quadtree => {
                    let enemies = SpatialFilter::layers(enemy.layer());
                    let nearest =
                        space.nearest(position, f32::INFINITY, DistanceTo::Center, enemies);
                    nearest.map(|enemy| enemy.center)
                }
                Search::ExactScan => scan(position, &armies[enemy as usize], Vec2::length_squared),
                Search::ApproxScan => scan(position, &armies[enemy as usize], approx_length),
            };
            let way = nearest.map_or(Vec2::ZERO, |enemy| enemy - position);
            agent.step = way.normalize_or_zero() * SPEED;
        });
    times.search = start.elapsed();
}

/// The nearest of `enemies`, by any `measure` that grows with distance.
fn scan(position: Vec2, enemies: &[Vec2], measure: impl Fn(Vec2) -> f32) -> Option<Vec2> {
    let (mut nearest, mut least) = (None, f32::INFINITY);
    for &enemy in enemies {
        let distance = measure(enemy - position);
        if distance < least {
            (nearest, least) = (Some(enemy), distance);
        }
    }
    nearest
}
