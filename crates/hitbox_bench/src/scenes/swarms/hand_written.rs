//! The grid as a system, which takes the place of the plugin against a horde.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Barrage, Shape};

use super::grid::EnemyGrid;
use crate::{
    clock::time,
    pair::Pair,
    scenes::actors::{Moving, Number},
};

/// A few units in the last place of the largest coordinates.
const SLACK: f32 = 0.005;

/// The swarm only holds the positions of the shots.
#[derive(Resource, Default)]
pub struct HandWrittenPass {
    hit_distance: f32,
    enemies: Vec<(Vec2, u32)>,
    grid: EnemyGrid,
    /// The shot and the target of each.
    pub hits: Vec<Pair>,
}

impl HandWrittenPass {
    pub fn new(scene: &Barrage) -> Self {
        let (Shape::Circle { width: shot }, Shape::Circle { width: enemy }) =
            (scene.shape, scene.targets[0].shape)
        else {
            unreachable!("the grid only runs on a horde, where all are round");
        };
        Self {
            hit_distance: shot.midpoint(enemy),
            ..default()
        }
    }

    /// Whether `shot` is so near to the border of a `target` that rounding may decide.
    pub fn only_touch(&self, shot: Vec2, target: u32) -> bool {
        (self.enemies.iter()).any(|&(center, number)| {
            number == target && (center.distance(shot) - self.hit_distance).abs() < SLACK
        })
    }
}

pub fn find_hits_by_hand(
    mut pass: ResMut<HandWrittenPass>,
    swarm: Single<&HitSwarm>,
    enemies: Query<(&Transform, &Number), With<Moving>>,
    mut stats: ResMut<CollisionStats>,
) {
    let (pass, stats) = (&mut *pass, &mut *stats);
    stats.swarm_time = time(|| {
        pass.enemies.clear();
        (pass.enemies).extend(
            enemies
                .iter()
                .map(|(pose, number)| (pose.translation.xy(), number.0)),
        );
        pass.grid.rebuild(&pass.enemies, pass.hit_distance);
        stats.candidate_pairs = pass.grid.find_hits(swarm.positions(), &mut pass.hits);
    });
    stats.swarm_hits = pass.hits.len();
}
