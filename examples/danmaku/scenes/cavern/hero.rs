//! The player, who runs, jumps, digs, and fights slimes with boots and a sword.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::terrain::Terrain;
use super::{
    Expedition, InLevel,
    body::Body,
    gems,
    horde::{self, Slime},
    layer, plan, z,
};
use crate::art::{self, Art};
use crate::controls::Controls;
use crate::scenes::sword::{Sword, sword};
use crate::scenes::{Field, Player, Scene, effects::flash};

pub const HEARTS: u32 = 5;
/// It fits a tunnel of one cell.
pub const SIZE: Vec2 = Vec2::new(16.0, 27.0);
pub const SPEED: f32 = 3.2;
const ACCELERATION: f32 = 0.8;
/// Enough for three cells and a half.
const JUMP_SPEED: f32 = 10.0;
/// Letting go of the button slows a jump to this.
const HOP_SPEED: f32 = 4.5;
/// A jump still counts this long after leaving the floor, or before landing.
const GRACE_TICKS: u32 = 6;
const SHIELD_TICKS: u32 = 120;
pub const SWORD_REACH: f32 = 46.0;
const DIG_REACH: f32 = 20.0;

#[derive(Component, Default)]
pub struct Hero {
    faces_left: bool,
    held_jump: bool,
    /// The ticks for which a press of the button is remembered.
    wants_jump: u32,
    /// The ticks for which the floor is remembered.
    may_jump: u32,
    /// The ticks for which slimes do no harm.
    shield: u32,
}

impl Hero {
    /// Up or down if that key is held, and otherwise ahead.
    fn aim(&self, controls: &Controls) -> Vec2 {
        match controls.movement.round().y {
            0.0 if self.faces_left => Vec2::NEG_X,
            0.0 => Vec2::X,
            y => Vec2::Y * y,
        }
    }
}

pub fn spawn(mut commands: Commands, field: Res<Field>) {
    let start = plan::home(field.0) + plan::place(b'@');
    let hero = commands
        .spawn((
            Player,
            Name::new("hero"),
            Hero::default(),
            Body::default(),
            Collider::from(Rectangle::from_size(SIZE)),
            HitLayers::new(layer::HERO, layer::SLIME | layer::GEM),
            Art::Miner.sprite(Vec2::splat(SIZE.y)),
            Transform::from_translation(start.extend(z::HERO)),
            InLevel,
        ))
        .with_child((
            Art::Halo.tinted(Vec2::splat(200.0), art::GOLD.with_alpha(0.1)),
            Transform::from_xyz(0.0, 0.0, -0.5),
        ))
        .observe(gems::collect)
        .id();
    commands
        .spawn(sword(hero, SWORD_REACH, layer::SLIME))
        .observe(horde::squash);
}

/// Only sets the velocity. [`move_bodies`](super::body::move_bodies) does the rest.
pub fn run_and_jump(controls: Res<Controls>, hero: Single<(&mut Hero, &mut Body)>) {
    let (mut hero, mut body) = hero.into_inner();
    let keys = controls.movement.round();
    body.velocity.x += (keys.x * SPEED - body.velocity.x).clamp(-ACCELERATION, ACCELERATION);
    body.drop_through = keys.y < 0.0;
    if keys.x != 0.0 {
        hero.faces_left = keys.x < 0.0;
    }

    let remember = |now: bool, ticks: u32| {
        if now {
            GRACE_TICKS
        } else {
            ticks.saturating_sub(1)
        }
    };
    hero.wants_jump = remember(controls.primary && !hero.held_jump, hero.wants_jump);
    hero.may_jump = remember(body.floor.is_some(), hero.may_jump);
    hero.held_jump = controls.primary;
    if hero.wants_jump > 0 && hero.may_jump > 0 {
        (hero.wants_jump, hero.may_jump) = (0, 0);
        body.velocity.y = JUMP_SPEED;
    } else if !controls.primary {
        body.velocity.y = body.velocity.y.min(HOP_SPEED);
    }
}

pub fn swing(controls: Res<Controls>, hero: Single<&Hero>, mut sword: Single<&mut Sword>) {
    if controls.secondary {
        sword.swing(hero.aim(&controls));
    }
}

/// Asks which parts of the terrain lie within reach, and clears those that are earth.
pub fn dig(
    mut commands: Commands,
    controls: Res<Controls>,
    space: SpatialQuery,
    hero: Single<(&Hero, &Transform)>,
    terrain: Single<(Entity, &mut Terrain, &mut Collider, &Transform)>,
) {
    if !controls.secondary {
        return;
    }
    let (hero, transform) = *hero;
    let (entity, mut terrain, mut collider, origin) = terrain.into_inner();
    // As large as the hero, so that the hero fits the hole.
    let hole = Collider::from(Rectangle::from_size(SIZE));
    let target = transform.translation.xy() + hero.aim(&controls) * DIG_REACH;
    for part in space.parts(entity, &hole, target) {
        if let Some(map) = collider.tiles_mut()
            && let Some(cell) = map.cell_of_part(part)
            && let Some(dug) = terrain.dig(cell, map)
        {
            let center = origin.translation.xy() + plan::center(cell);
            commands.spawn(flash(Scene::Cavern, Art::Rubble, center, 30.0, art::BROWN));
            commands.write_message(dug);
        }
    }
}

/// Falling on a slime squashes it. Meeting it in any other way costs a heart.
pub fn meet_slimes(
    mut commands: Commands,
    hits: Res<Hits>,
    mut expedition: ResMut<Expedition>,
    hero: Single<(Entity, &mut Hero, &mut Body, &Transform)>,
    mut slimes: Query<(&mut Slime, &Transform)>,
) {
    let (entity, mut hero, mut body, transform) = hero.into_inner();
    let (position, is_falling) = (transform.translation.xy(), body.velocity.y < -1.0);
    hero.shield = hero.shield.saturating_sub(1);
    for hit in hits.of(entity) {
        let Ok((mut slime, place)) = slimes.get_mut(hit.other) else {
            continue;
        };
        if is_falling && place.translation.y < position.y {
            slime.squashed = true;
            body.velocity.y = 0.8 * JUMP_SPEED;
            hero.shield = hero.shield.max(GRACE_TICKS);
        } else if hero.shield == 0 && !slime.squashed && !expedition.is_won() {
            expedition.hearts = expedition.hearts.saturating_sub(1);
            hero.shield = SHIELD_TICKS;
            commands.spawn(flash(Scene::Cavern, Art::Ring, position, 40.0, art::RED));
        }
    }
}

pub fn faint(
    mut commands: Commands,
    mut expedition: ResMut<Expedition>,
    hero: Single<(Entity, &Body, &Transform), With<Hero>>,
) {
    let (entity, body, transform) = *hero;
    if body.crushed || expedition.hearts == 0 {
        expedition.hearts = 0;
        let position = transform.translation.xy();
        commands.spawn(flash(Scene::Cavern, Art::Spark, position, 90.0, art::RED));
        commands.entity(entity).despawn();
    }
}

pub fn animate(expedition: Res<Expedition>, hero: Single<(&Hero, &Body, &mut Sprite)>) {
    let (hero, body, mut sprite) = hero.into_inner();
    let is_mid_stride = body.velocity.x != 0.0 && expedition.ticks % 12 < 6;
    let art = if body.floor.is_none() || is_mid_stride {
        Art::MinerStriding
    } else {
        Art::Miner
    };
    let blinks = hero.shield > GRACE_TICKS && hero.shield % 10 < 5;
    *sprite = Sprite {
        flip_x: hero.faces_left,
        color: Color::WHITE.with_alpha(if blinks { 0.35 } else { 1.0 }),
        ..art.sprite(Vec2::splat(SIZE.y))
    };
}
