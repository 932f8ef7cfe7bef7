//! Things that last for a moment.

use bevy::prelude::*;

use super::Scene;
use crate::{art::Art, simulation::TickSystems};

/// Despawns its entity after some ticks.
#[derive(Component)]
pub struct Lifetime(pub u32);

/// Grows and fades.
#[derive(Component)]
struct Flash;

pub fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (expire, fade).chain().in_set(TickSystems::Play),
    );
}

pub fn flash(scene: Scene, art: Art, position: Vec2, size: f32, color: Color) -> impl Bundle {
    (
        Flash,
        Lifetime(14),
        art.tinted(Vec2::splat(size), color),
        Transform::from_translation(position.extend(9.0)),
        DespawnOnExit(scene),
    )
}

fn expire(mut commands: Commands, mut lifetimes: Query<(Entity, &mut Lifetime)>) {
    for (entity, mut lifetime) in &mut lifetimes {
        lifetime.0 = lifetime.0.saturating_sub(1);
        if lifetime.0 == 0 {
            commands.entity(entity).try_despawn();
        }
    }
}

fn fade(mut flashes: Query<(&mut Transform, &mut Sprite), With<Flash>>) {
    for (mut transform, mut sprite) in &mut flashes {
        transform.scale *= 1.06;
        let alpha = sprite.color.alpha();
        sprite.color.set_alpha(alpha * 0.75);
    }
}
