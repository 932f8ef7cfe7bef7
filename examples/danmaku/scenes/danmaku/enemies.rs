//! The boss, its spells and its drones.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::lasers::LaserKind;
use super::patterns::Pattern;
use super::{Clock, IN_SCENE, Score, Velocity, layer, player::blast, z};
use crate::art::{self, Art};
use crate::scenes::effects::flash;
use crate::scenes::{Field, Random, Scene, move_to};
use crate::simulation::TICKS_PER_SECOND;

const ENEMY_LAYERS: HitLayers = HitLayers::new(layer::ENEMY, layer::NOTHING);
const SPELL_HEALTH: u32 = 300;
const SPELL_TICKS: u32 = 20 * TICKS_PER_SECOND;

/// An attack that lasts until the boss is worn down, or time runs out.
pub struct Spell {
    pub name: &'static str,
    pub(super) patterns: [Pattern; 2],
    pub(super) lasers: Option<LaserKind>,
}

static SPELLS: [Spell; 3] = [
    Spell {
        name: "Night Bloom",
        patterns: [Pattern::Flower, Pattern::Fan],
        lasers: Some(LaserKind::Curved),
    },
    Spell {
        name: "Lighthouse",
        patterns: [
            Pattern::Spiral { clockwise: true },
            Pattern::Spiral { clockwise: false },
        ],
        lasers: Some(LaserKind::Straight),
    },
    Spell {
        name: "Scale Storm",
        patterns: [Pattern::Ring, Pattern::Fan],
        lasers: None,
    },
];

#[derive(Component, Default)]
pub struct Boss {
    spells_over: usize,
    /// How long the current spell has lasted.
    pub(super) spell_ticks: u32,
}

impl Boss {
    pub fn spell(&self) -> &'static Spell {
        &SPELLS[self.spells_over % SPELLS.len()]
    }
}

/// The shots that an enemy can still take.
#[derive(Component)]
pub struct Health(pub u32);

impl Health {
    /// What is left of a boss's health, from 0 to 1.
    pub fn share_of_spell(&self) -> f32 {
        self.0 as f32 / SPELL_HEALTH as f32
    }
}

pub fn spawn_boss(mut commands: Commands) {
    let boss = commands
        .spawn((
            Boss::default(),
            Name::new("boss"),
            Health(SPELL_HEALTH),
            Collider::ellipse(46.0, 30.0),
            ENEMY_LAYERS,
            Art::Boss.sprite(Vec2::splat(88.0)),
            Transform::from_xyz(0.0, 0.0, z::BULLET + 0.5),
            IN_SCENE,
        ))
        .with_child((
            Art::Sigil.tinted(Vec2::splat(150.0), art::VIOLET.with_alpha(0.35)),
            Transform::from_xyz(0.0, 0.0, -z::BULLET),
        ))
        .id();
    // Its tail is a second hurtbox.
    commands.spawn((
        Name::new("boss's tail"),
        ChildOf(boss),
        HitOwner(boss),
        Collider::capsule(10.0, 20.0),
        ENEMY_LAYERS,
        Transform::from_xyz(0.0, -18.0, 0.0),
    ));
}

/// Where the boss is at a tick, which may lie before the start.
pub fn boss_position(field: Rect, tick: f32) -> Vec2 {
    let sway = Vec2::new((tick * 0.008).sin() * 0.16, (tick * 0.016).sin() * 0.025);
    (Vec2::new(0.0, 0.22) + sway) * field.size()
}

pub fn move_boss(
    clock: Res<Clock>,
    field: Res<Field>,
    mut boss: Single<&mut Transform, With<Boss>>,
) {
    move_to(&mut boss, boss_position(field.0, clock.0 as f32));
}

pub fn send_drones(
    mut commands: Commands,
    clock: Res<Clock>,
    field: Res<Field>,
    mut random: ResMut<Random>,
) {
    if !clock.every(50) {
        return;
    }
    let side = if random.bool() { 1.0 } else { -1.0 };
    let start = Vec2::new(
        side * (field.max.x + 20.0),
        (0.1 + 0.8 * random.f32()) * field.max.y,
    );
    commands.spawn((
        Name::new("drone"),
        Health(4),
        Collider::circle(14.0),
        ENEMY_LAYERS,
        Velocity(Vec2::new(-side * 2.2, -0.5 * random.f32())),
        Art::Drone.sprite(Vec2::splat(32.0)),
        Transform::from_translation(start.extend(z::SHIP)),
        IN_SCENE,
    ));
}

/// Ends drones and spells whose health is gone.
pub fn defeat(
    mut commands: Commands,
    mut score: ResMut<Score>,
    mut enemies: Query<(Entity, &Transform, &mut Health, Option<&mut Boss>)>,
) {
    for (entity, transform, mut health, boss) in &mut enemies {
        let (position, beaten) = (transform.translation.xy(), health.0 == 0);
        if let Some(mut boss) = boss {
            boss.spell_ticks += 1;
            if beaten {
                score.points += 10_000;
                score.bombs = (score.bombs + 1).min(Score::default().bombs);
                commands.spawn(blast(position, 240.0, art::GOLD));
            }
            if beaten || boss.spell_ticks > SPELL_TICKS {
                *boss = Boss {
                    spells_over: boss.spells_over + 1,
                    spell_ticks: 0,
                };
                health.0 = SPELL_HEALTH;
            }
        } else if beaten {
            score.points += 300;
            commands.spawn(flash(Scene::Danmaku, Art::Ring, position, 36.0, art::GOLD));
            commands.entity(entity).despawn();
        }
    }
}
