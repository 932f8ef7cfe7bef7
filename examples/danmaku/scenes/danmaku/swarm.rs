//! The bullets as members of swarms, with no entity each.
//!
//! A swarm has one shape and is drawn with one picture, so there is one for each [`Kind`].

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::SwarmSprite;

use super::bullets::{BULLET_LAYERS, Bullet, Kind, Storage};
use super::player::{Blast, GrazeRing};
use super::{Clock, IN_SCENE, MARGIN, Score, z};
use crate::scenes::{Crowd, Field, SceneSettings};

/// What the game knows of a swarm's members, in step with it by index.
#[derive(Component)]
pub struct Flight {
    pub kind: Kind,
    velocities: Vec<Vec2>,
    /// The first tick in which a member may score a graze. It must leave the ring to score again.
    next_grazes: Vec<u32>,
}

impl Flight {
    pub fn velocities(&self) -> &[Vec2] {
        &self.velocities
    }

    pub fn extend(&mut self, swarm: &mut HitSwarm, bullets: impl Iterator<Item = Bullet>) {
        for bullet in bullets {
            // This turns the shape's top toward the heading.
            let rotation = Rot2::from_sin_cos(-bullet.heading.x, bullet.heading.y);
            swarm.push(bullet.position, rotation);
            self.velocities.push(bullet.velocity);
            self.next_grazes.push(0);
        }
    }

    /// The last member takes the index, so remove the highest first.
    fn swap_remove(&mut self, swarm: &mut HitSwarm, index: usize) {
        swarm.swap_remove(index);
        self.velocities.swap_remove(index);
        self.next_grazes.swap_remove(index);
    }
}

pub fn spawn(mut commands: Commands, settings: Res<SceneSettings>) {
    for kind in Kind::all().filter(|_| settings.storage == Storage::Swarm) {
        let (collider, sprite) = kind.body(&settings);
        commands.spawn((
            Crowd,
            Name::new("bullet"),
            HitSwarm::new(collider),
            BULLET_LAYERS,
            Flight {
                kind,
                velocities: Vec::new(),
                next_grazes: Vec::new(),
            },
            SwarmSprite::new(sprite),
            Transform::from_xyz(0.0, 0.0, z::BULLET),
            IN_SCENE,
        ));
    }
}

pub fn fly(In(ticks): In<f32>, field: Res<Field>, mut swarms: Query<(&mut HitSwarm, &mut Flight)>) {
    let surroundings = field.inflate(MARGIN);
    swarms.par_iter_mut().for_each(|(mut swarm, mut flight)| {
        let mut gone = Vec::new();
        let members = swarm.positions_mut().iter_mut().zip(&flight.velocities);
        for (index, (position, &velocity)) in members.enumerate() {
            *position += velocity * ticks;
            if !surroundings.contains(*position) {
                gone.push(index);
            }
        }
        for index in gone.into_iter().rev() {
            flight.swap_remove(&mut swarm, index);
        }
    });
}

/// A member's hits have no start, so the game notes which it has seen. This runs right after the
/// pass, while the indices still hold.
pub fn graze(
    hits: Res<SwarmHits>,
    clock: Res<Clock>,
    mut score: ResMut<Score>,
    ring: Single<Entity, With<GrazeRing>>,
    mut flights: Query<&mut Flight>,
) {
    for hit in hits.on(*ring) {
        if let Ok(mut flight) = flights.get_mut(hit.swarm) {
            let next_graze = &mut flight.next_grazes[hit.index];
            if clock.0 >= *next_graze {
                score.add_graze();
            }
            *next_graze = clock.0 + 2;
        }
    }
}

/// Spatial queries find no members, so a blast asks each swarm.
pub fn clear_blasts(
    mut score: ResMut<Score>,
    blasts: Query<(&Blast, &Transform)>,
    mut swarms: Query<(&mut HitSwarm, &mut Flight)>,
) {
    for (blast, transform) in &blasts {
        let (circle, center) = (blast.area(), transform.translation.xy());
        for (mut swarm, mut flight) in &mut swarms {
            for index in swarm.overlapping(&circle, center).rev() {
                flight.swap_remove(&mut swarm, index);
                score.points += 1;
            }
        }
    }
}
