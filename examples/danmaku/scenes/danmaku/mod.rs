//! A bullet hell. It shows layers, a child hit area, swept shots, lasers, area queries and swarms.

mod autopilot;
mod bullets;
mod enemies;
mod fireflies;
mod lasers;
mod patterns;
mod player;
mod shots;
mod swarm;
#[cfg(test)]
mod tests;

use bevy::{ecs::query::QueryFilter, prelude::*};
use bevy_hitbox::prelude::*;

use super::{Crowd, Field, Random, Scene, add_scene, clear_outdated_crowd, move_to};
use crate::{controls::Autopilot, simulation::TickSystems};
pub use bullets::Storage;
pub use enemies::{Boss, Health};
pub use fireflies::{FIREFLY_SIZE, Firefly};

/// The collision layers.
///
/// Bullets detect nothing, so they are never tested against each other, however densely they are
/// packed. Fireflies detect only their own kind.
mod layer {
    pub const PLAYER: u32 = 1 << 0;
    pub const SHOT: u32 = 1 << 1;
    pub const ENEMY: u32 = 1 << 2;
    pub const BULLET: u32 = 1 << 3;
    pub const LASER: u32 = 1 << 4;
    pub const FIREFLY: u32 = 1 << 5;

    pub const NOTHING: u32 = 0;
    pub const HAZARDS: u32 = ENEMY | BULLET | LASER;
}

pub const LAYER_NAMES: &[(u32, &str)] = &[
    (layer::PLAYER, "player"),
    (layer::SHOT, "shots"),
    (layer::ENEMY, "enemies"),
    (layer::BULLET, "bullets"),
    (layer::LASER, "lasers"),
    (layer::FIREFLY, "fireflies"),
];

/// The drawing order.
mod z {
    pub const FIREFLY: f32 = 0.0;
    pub const LASER: f32 = 1.0;
    pub const SHOT: f32 = 2.0;
    pub const SHIP: f32 = 3.0;
    pub const BULLET: f32 = 4.0;
}

const IN_SCENE: DespawnOnExit<Scene> = DespawnOnExit(Scene::Danmaku);

/// What flies this far beyond the field is gone.
const MARGIN: f32 = 40.0;

/// How the player is doing.
#[derive(Resource)]
pub struct Score {
    pub points: usize,
    pub grazes: usize,
    pub lives: u32,
    pub bombs: u32,
}

impl Default for Score {
    fn default() -> Self {
        Self {
            points: 0,
            grazes: 0,
            lives: 3,
            bombs: 3,
        }
    }
}

impl Score {
    fn add_graze(&mut self) {
        self.grazes += 1;
        self.points += 50;
    }
}

/// The ticks played since the scene started.
#[derive(Resource, Default)]
struct Clock(u32);

impl Clock {
    fn every(&self, ticks: u32) -> bool {
        self.0.is_multiple_of(ticks)
    }
}

/// Carries its entity on until it has left the field.
#[derive(Component, Clone, Copy)]
struct Velocity(Vec2);

pub fn plugin(app: &mut App) {
    app.add_systems(
        OnEnter(Scene::Danmaku),
        (reset, player::spawn, enemies::spawn_boss).chain(),
    );
    let play = (
        (autopilot::fly, autopilot::restart)
            .chain()
            .run_if(resource_exists::<Autopilot>),
        (
            player::take_hits,
            player::steer,
            player::bomb,
            player::spread_blasts,
            swarm::clear_blasts,
        )
            .chain(),
        (shots::fire, shots::home).chain(),
        (enemies::defeat, enemies::move_boss, enemies::send_drones).chain(),
        (
            lasers::cast,
            lasers::sweep,
            lasers::slither,
            lasers::draw_links,
        )
            .chain(),
        (fireflies::bounce, fireflies::drift).chain(),
        (
            onward.pipe(fly::<()>),
            onward.pipe(swarm::fly),
            bullets::fire,
            advance_clock,
        )
            .chain(),
    );
    let populate = (
        enemies::move_boss,
        player::shelter,
        swarm::spawn,
        bullets::fill_field,
    );
    add_scene(app, Scene::Danmaku, populate.chain(), play.chain());
    let scatter = (fireflies::scatter.in_set(TickSystems::Populate))
        .after(clear_outdated_crowd)
        .run_if(in_state(Scene::Danmaku));
    app.add_systems(FixedUpdate, scatter);
    let graze = swarm::graze.run_if(in_state(Scene::Danmaku));
    app.add_systems(FixedPostUpdate, graze.after(CollisionSystems::Notify));
    let drift = (
        to_and_fro.pipe(fly::<With<Crowd>>),
        to_and_fro.pipe(swarm::fly),
    );
    app.add_systems(FixedUpdate, drift.in_set(TickSystems::Drift));
}

fn reset(mut commands: Commands, mut random: ResMut<Random>) {
    commands.insert_resource(bullets::FirstVolley(random.i64(0..100)));
    commands.insert_resource(Score::default());
    commands.insert_resource(Clock::default());
}

/// The ticks by which things fly on in one tick of the game.
fn onward() -> f32 {
    1.0
}

/// A comparison may take thousands of ticks, so each undoes the last and no bullet leaves.
fn to_and_fro(mut is_onward: Local<bool>) -> f32 {
    *is_onward ^= true;
    if *is_onward { 1.0 } else { -1.0 }
}

fn fly<F: QueryFilter>(
    In(ticks): In<f32>,
    mut commands: Commands,
    field: Res<Field>,
    mut fliers: Query<(Entity, &mut Transform, &Velocity), F>,
) {
    let surroundings = field.inflate(MARGIN);
    for (entity, mut transform, velocity) in &mut fliers {
        let position = transform.translation.xy() + velocity.0 * ticks;
        move_to(&mut transform, position);
        if !surroundings.contains(position) {
            commands.entity(entity).despawn();
        }
    }
}

fn advance_clock(mut clock: ResMut<Clock>) {
    clock.0 += 1;
}
