//! The player's shots: fast swept ones, slow ones that home in, and lances that pierce.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Clock, IN_SCENE, Score, Velocity, enemies::Health, layer, z};
use crate::art::{self, Art};
use crate::controls::Controls;
use crate::scenes::effects::{Lifetime, flash};
use crate::scenes::{Scene, facing, turned_to};

/// More than a drone is wide. Without [`Swept`], a shot could skip over one.
const FAST_SPEED: f32 = 38.0;
const LANCE_SPEED: f32 = 16.0;
const HOMING_SPEED: f32 = 9.0;
const HOMING_RANGE: f32 = 700.0;
/// In radians a tick.
const HOMING_TURN: f32 = 0.09;

#[derive(Component)]
pub struct Homing;

/// Stays pulled until the next salvo leaves, so that a tap between two is not lost.
#[derive(Component, Default)]
pub struct Trigger {
    is_pulled: bool,
}

pub fn fire(
    mut commands: Commands,
    controls: Res<Controls>,
    clock: Res<Clock>,
    ship: Single<(&Transform, &mut Trigger)>,
) {
    let (transform, mut trigger) = ship.into_inner();
    trigger.is_pulled |= controls.primary;
    if !(trigger.is_pulled && clock.every(4)) {
        return;
    }
    trigger.is_pulled = false;
    let position = transform.translation.xy();
    for side in [-1.0, 1.0] {
        let spread = if controls.slow { 0.0 } else { 0.035 };
        let velocity = Vec2::new(side * spread, 1.0) * FAST_SPEED;
        let sprite = Art::Shot.tinted(Vec2::new(6.0, 30.0), art::CYAN.with_alpha(0.7));
        let fast = shot(position + Vec2::new(side * 7.0, -20.0), velocity);
        commands
            .spawn((fast, sprite, Swept::default()))
            .observe(strike);
        if clock.every(16) && controls.slow {
            let sprite = Art::Shot.tinted(Vec2::new(8.0, 48.0), art::GOLD.with_alpha(0.8));
            let lance = shot(position + Vec2::X * side * 7.0, Vec2::Y * LANCE_SPEED);
            commands
                .spawn((lance, sprite, Swept::default(), HitOnce::default()))
                .observe(strike);
        } else if clock.every(16) {
            let velocity = Vec2::new(side, 0.5).normalize() * HOMING_SPEED;
            let sprite = Art::Shot.tinted(Vec2::new(10.0, 16.0), art::GREEN.with_alpha(0.8));
            commands
                .spawn((shot(position, velocity), sprite, Homing, Lifetime(180)))
                .observe(strike);
        }
    }
}

fn shot(position: Vec2, velocity: Vec2) -> impl Bundle {
    (
        Name::new("shot"),
        Collider::circle(3.0),
        HitLayers::new(layer::SHOT, layer::ENEMY),
        Velocity(velocity),
        facing(position, z::SHOT, velocity),
        IN_SCENE,
    )
}

/// One shot, one wound: despawning the shot takes this observer with it, before the next event.
/// And starts come earliest first, so the wound goes to the first enemy in the shot's way.
///
/// A lance flies on. With [`HitOnce`], it wounds the boss once though it passes two hurtboxes.
fn strike(
    hit: On<HitStarted>,
    mut commands: Commands,
    mut score: ResMut<Score>,
    mut enemies: Query<(&mut Health, &Transform)>,
    piercing: Query<(), With<HitOnce>>,
) {
    let Ok((mut health, enemy)) = enemies.get_mut(hit.other_owner) else {
        return;
    };
    health.0 = health.0.saturating_sub(1);
    score.points += 10;
    let point = hit
        .impact
        .map_or(enemy.translation.xy(), |impact| impact.point);
    commands.spawn(flash(Scene::Danmaku, Art::Spark, point, 12.0, art::CYAN));
    if !piercing.contains(hit.entity) {
        commands.entity(hit.entity).despawn();
    }
}

pub fn home(space: SpatialQuery, mut shots: Query<(&mut Transform, &mut Velocity), With<Homing>>) {
    let enemies = SpatialFilter::layers(layer::ENEMY);
    for (mut transform, mut velocity) in &mut shots {
        let position = transform.translation.xy();
        if let Some(enemy) = space.nearest(position, HOMING_RANGE, DistanceTo::Surface, enemies)
            && let Some(direction) = (enemy.center - position).try_normalize()
        {
            velocity.0 = velocity.0.rotate_towards(direction, HOMING_TURN);
            transform.rotation = turned_to(velocity.0);
        }
    }
}
