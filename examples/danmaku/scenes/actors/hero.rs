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

/// Casts the hero's shape along each axis in turn, so that a slanted walk slides along a wall.
pub fn walk(
    controls: Res<Controls>,
    field: Res<Field>,
    space: SpatialQuery,
    hero: Single<(&mut Hero, &mut Transform, &Collider)>,
) {
    let (mut hero, mut transform, body) = hero.into_inner();
    hero.facing = controls.movement.normalize_or(hero.facing);
    let solids = SpatialFilter::layers(layer::SOLID);
    let mut position = transform.translation.xy();
    for axis in Vec2::AXES {
        let step = controls.movement * axis * SPEED;
        if let Ok((direction, length)) = Dir2::new_and_length(step) {
            let obstacle = space.cast_shape(body, position, direction, length, solids);
            position += direction * obstacle.map_or(length, |obstacle| obstacle.distance);
        }
    }
    let room = field.half_size().max(STAGE / 2.0) - 20.0;
    move_to(&mut transform, position.clamp(-room, room));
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
