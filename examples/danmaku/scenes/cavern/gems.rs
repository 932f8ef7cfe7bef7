//! What the hero has come for.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Expedition, InLevel, hero::HEARTS, layer, plan, z};
use crate::art::{self, Art};
use crate::scenes::{Field, Scene, effects::flash};

const RADIUS: f32 = 9.0;

#[derive(Component)]
pub struct Gem;

pub fn spawn(mut commands: Commands, field: Res<Field>, mut expedition: ResMut<Expedition>) {
    let places: Vec<_> = plan::places(b"*$").collect();
    for corner in plan::corners(field.0) {
        for &place in &places {
            commands.spawn((
                Gem,
                Name::new("gem"),
                StaticCollider,
                Collider::circle(RADIUS),
                HitLayers::new(layer::GEM, layer::NOTHING),
                Art::Gem.sprite(Vec2::splat(3.6 * RADIUS)),
                Transform::from_translation((corner + place).extend(z::GEM)),
                InLevel,
            ));
            expedition.gems_in_level += 1;
        }
    }
}

/// Observes the hero. A gem also gives back a heart.
pub fn collect(
    hit: On<HitStarted>,
    mut commands: Commands,
    mut expedition: ResMut<Expedition>,
    gems: Query<&Transform, With<Gem>>,
) {
    if let Ok(gem) = gems.get(hit.other) {
        expedition.gems += 1;
        expedition.hearts = HEARTS.min(expedition.hearts + 1);
        let position = gem.translation.xy();
        commands.spawn(flash(Scene::Cavern, Art::Spark, position, 40.0, art::GOLD));
        commands.entity(hit.other).despawn();
    }
}
