//! Makes a scene that is loaded over a live collider replace its shape.
//!
//! Bevy applies a reflected list item by item, and leaves the rest of a longer one in place. So a
//! triangle applied to a hexagon would keep three old corners.

use core::any::TypeId;

use bevy::ecs::reflect::{AppTypeRegistry, ReflectComponent, ReflectComponentFns};
use bevy::ecs::{change_detection::Mut, world::World};
use bevy::reflect::{FromReflect, PartialReflect};

use crate::shape::{ColliderShape, collider::Collider};

/// [`Collider`] must be registered already.
pub(crate) fn register(world: &World) {
    let functions = ReflectComponentFns {
        apply: |mut entity, value| {
            replace_shape(entity.get_mut(), value);
            (derived().apply)(entity, value);
        },
        apply_or_insert_mapped: |entity, value, registry, mapper, hooks| {
            replace_shape(entity.get_mut(), value);
            (derived().apply_or_insert_mapped)(entity, value, registry, mapper, hooks);
        },
        ..derived()
    };
    let mut registry = world.resource::<AppTypeRegistry>().write();
    if let Some(registration) = registry.get_mut(TypeId::of::<Collider>()) {
        registration.insert(ReflectComponent::new(functions));
    }
}

fn derived() -> ReflectComponentFns {
    ReflectComponentFns::new::<Collider>()
}

/// A `value` that holds only some fields of a shape is left to be applied as a patch.
fn replace_shape(collider: Option<Mut<Collider>>, value: &dyn PartialReflect) {
    if let Some(mut collider) = collider
        && let Ok(fields) = value.reflect_ref().as_struct()
        && let Some(shape) = fields.field("shape").and_then(ColliderShape::from_reflect)
    {
        *collider.shape_mut() = shape;
    }
}
