//! The player, who walks about, is stopped by walls, and has an action key.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, layer, village};
use crate::art::{self, Art};
use crate::controls::Controls;
use crate::scenes::{Field, Player, STAGE, effects::Lifetime, facing, move_to};

const SPEED: f32 = 3.5;
const REACH: f32 = 30.0;
const SWING_TICKS: u32 = 12;

#[derive(Component)]
pub struct Hero {
    facing: Vec2,
    was_acting: bool,
}

pub fn spawn(mut commands: Commands) {
    commands.spawn((
        Player,
        Hero {
            facing: Vec2::X,
            was_acting: false,
        },
        Collider::rectangle(22.0, 36.0),
        HitLayers::new(layer::HERO, layer::NOTHING),
        Art::Hero.sprite(Vec2::splat(38.0)),
        Transform::from_xyz(0.0, 0.0, 3.0),
        IN_SCENE,
    ));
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

/// Swings a hit area in front of the hero. Whoever it hits answers.
pub fn act(mut commands: Commands, controls: Res<Controls>, hero: Single<(Entity, &mut Hero)>) {
    let (entity, mut hero) = hero.into_inner();
    if controls.primary && !hero.was_acting {
        commands
            .spawn((
                ChildOf(entity),
                HitOwner(entity),
                Lifetime(SWING_TICKS),
                Collider::rectangle(40.0, 28.0),
                HitLayers::new(layer::HERO, layer::VILLAGER),
                Art::Swipe.tinted(Vec2::new(40.0, 36.0), art::GOLD),
                facing(hero.facing * REACH, 1.0, hero.facing),
            ))
            .observe(village::answer);
    }
    hero.was_acting = controls.primary;
}
