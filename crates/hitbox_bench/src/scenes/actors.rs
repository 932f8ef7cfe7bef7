//! The components of an `Actor`.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Shape};

/// The shape, with its outline moved outward by `margin`.
pub fn collider(shape: Shape, margin: f32) -> Collider {
    match shape {
        Shape::Circle { width } => Collider::circle(width / 2.0 + margin),
        Shape::Square { width } => Collider::rectangle(width + 2.0 * margin, width + 2.0 * margin),
        Shape::Capsule { radius, length } => Collider::capsule(radius + margin, length),
    }
}

/// Where an actor is, and how it is turned.
pub fn transform(actor: &Actor) -> Transform {
    Transform::from_translation(actor.position.extend(0.0))
        .with_rotation(Quat::from_rotation_z(actor.angle))
}

/// In `Update`, the entity's transform is set to the actor's next pose. A scene that wants
/// something else there changes it in `PostUpdate`.
#[derive(Component)]
pub struct Moving(pub Actor);

impl Moving {
    pub fn bundle(actor: Actor) -> impl Bundle {
        (transform(&actor), Self(actor))
    }
}

pub fn advance(actors: Query<(&mut Transform, &mut Moving)>) {
    for (mut pose, mut actor) in actors {
        actor.0.step();
        *pose = transform(&actor.0);
    }
}

/// Names a target, a shot or the first shot of a pool alike in all games.
#[derive(Component, Clone, Copy)]
pub struct Number(pub u32);
