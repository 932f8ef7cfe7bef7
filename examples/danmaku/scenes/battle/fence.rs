//! The walls round the field, which keep the crowd in.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, layer};
use crate::scenes::Field;

#[derive(Component)]
pub struct Fence;

pub fn spawn(mut commands: Commands, field: Res<Field>, old_fence: Query<Entity, With<Fence>>) {
    old_fence
        .iter()
        .for_each(|side| commands.entity(side).despawn());
    for way in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        commands.spawn((
            Fence,
            Name::new("fence"),
            StaticCollider,
            Collider::from(Rectangle::from_size(field.size())),
            HitLayers::new(layer::FENCE, 0),
            Transform::from_translation((way * field.size()).extend(0.0)),
            IN_SCENE,
        ));
    }
}
