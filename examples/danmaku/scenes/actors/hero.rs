//! The player, who walks about, is stopped by walls, and swings a sword.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, crowd, layer, village};
use crate::art::Art;
use crate::controls::Controls;
use crate::scenes::sword::{Sword, sword};
use crate::scenes::{Field, Player, STAGE, move_to};

const SPEED: f32 = 3.5;
const REACH: f32 = 56.0;

#[derive(Component, Default)]
pub struct Hero {
    facing: Vec2,
    was_acting: bool,
    /// A tap during a swing waits for its end.
    wants_swing: bool,
}

pub fn spawn(mut commands: Commands) {
    let hero = commands
        .spawn((
            Player,
            Name::new("hero"),
            Hero {
                facing: Vec2::X,
                ..default()
            },
            Collider::rectangle(22.0, 36.0),
            HitLayers::new(layer::HERO, layer::NOTHING),
            Art::Hero.sprite(Vec2::splat(38.0)),
            Transform::from_xyz(0.0, 0.0, 3.0),
            IN_SCENE,
        ))
        .id();
    commands
        .spawn(sword(hero, REACH, layer::VILLAGER | layer::ACTOR))
        .observe(village::answer)
        .observe(crowd::bat_away);
}

/// A slanted walk slides along a wall, and around a villager.
pub fn walk(
    controls: Res<Controls>,
    field: Res<Field>,
    space: SpatialQuery,
    hero: Single<(&mut Hero, &mut Transform, &Collider)>,
) {
    let (mut hero, mut transform, body) = hero.into_inner();
    hero.facing = controls.movement.normalize_or(hero.facing);
    let solids = SpatialFilter::layers(layer::SOLID);
    let (start, step) = (transform.translation.xy(), controls.movement * SPEED);
    let slide = space.move_and_slide(body, start, step, &SlideSettings::top_down(), solids);
    let room = field.half_size().max(STAGE / 2.0) - 20.0;
    move_to(&mut transform, (start + slide.motion).clamp(-room, room));
}

pub fn swing(controls: Res<Controls>, mut hero: Single<&mut Hero>, mut sword: Single<&mut Sword>) {
    hero.wants_swing |= controls.primary && !hero.was_acting;
    if hero.wants_swing && sword.is_ready() {
        hero.wants_swing = false;
        sword.swing(hero.facing);
    }
    hero.was_acting = controls.primary;
}
