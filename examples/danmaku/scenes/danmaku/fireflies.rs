//! Fireflies, which drift behind the fight, bounce off each other and flash when they do.
//!
//! Bullets detect nothing and need no tree. These all detect each other, so it is their search that
//! the quadtree's level speeds up or slows down.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Motion, random_point};

use super::{IN_SCENE, layer, z};
use crate::art::{self, Art};
use crate::scenes::{Field, Random, SceneSettings, move_to};

pub const FIREFLY_SIZE: f32 = 2.0;
const SPEED: f32 = 0.2;
pub const FLASH_TICKS: u8 = 14;

// Even a flash is far dimmer than a bullet, and no bullet has this hue.
const COLOR: Color = Color::srgb(0.75, 0.95, 0.3);
const RESTING_ALPHA: f32 = 0.025;
const FLASH_ALPHA: f32 = 0.8;
const GLOW_SIZE: f32 = 3.5;

#[derive(Component, Default)]
pub struct Firefly {
    /// What is left of its flash.
    flash_ticks: u8,
}

impl Firefly {
    fn color(&self) -> Color {
        let flash = f32::from(self.flash_ticks) / f32::from(FLASH_TICKS);
        art::tint(COLOR.with_alpha(RESTING_ALPHA.lerp(FLASH_ALPHA, flash * flash)))
    }
}

/// Scatters them anew when their count or the field has changed.
pub fn scatter(
    mut commands: Commands,
    (settings, field): (Res<SceneSettings>, Res<Field>),
    random: Res<Random>,
    fireflies: Query<Entity, With<Firefly>>,
) {
    if fireflies.count() == settings.fireflies && !field.is_changed() {
        return;
    }
    for entity in &fireflies {
        commands.entity(entity).despawn();
    }
    // A copy, so that their count changes nothing else in the game.
    let mut random = random.clone();
    let firefly = |_| {
        let firefly = Firefly::default();
        (
            Name::new("firefly"),
            Collider::circle(FIREFLY_SIZE / 2.0),
            HitLayers::new(layer::FIREFLY, layer::FIREFLY),
            Motion {
                velocity: Vec2::from_angle(random.f32() * TAU) * SPEED,
                area: field.0,
            },
            Sprite {
                color: firefly.color(),
                ..Art::Halo.sprite(Vec2::splat(GLOW_SIZE))
            },
            Transform::from_translation(random_point(field.0, &mut random).extend(z::FIREFLY)),
            firefly,
            IN_SCENE,
        )
    };
    commands.spawn_batch((0..settings.fireflies).map(firefly).collect::<Vec<_>>());
}

/// Both of a pair detect the hit, so each turns only itself.
pub fn bounce(
    hits: Res<Hits>,
    mut fireflies: Query<(&mut Firefly, &mut Motion)>,
    places: Query<&Transform>,
) {
    for hit in hits.started() {
        if let Ok((mut firefly, mut motion)) = fireflies.get_mut(hit.entity)
            && let Ok([own, other]) = places.get_many([hit.entity, hit.other])
        {
            let normal = (own.translation - other.translation).xy();
            if motion.velocity.dot(normal) < 0.0 {
                motion.velocity = motion.velocity.reflect(normal.normalize_or_zero());
            }
            firefly.flash_ticks = FLASH_TICKS;
        }
    }
}

pub fn drift(mut fireflies: Query<(&mut Firefly, &mut Motion, &mut Transform, &mut Sprite)>) {
    for (mut firefly, mut motion, mut transform, mut sprite) in &mut fireflies {
        let position = motion.advance(transform.translation.xy());
        move_to(&mut transform, position);
        if firefly.flash_ticks > 0 {
            firefly.flash_ticks -= 1;
            sprite.color = firefly.color();
        }
    }
}
