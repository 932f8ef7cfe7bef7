//! The component that makes scenery of a collider.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Marks a collider as scenery. Two static colliders never hit each other.
///
/// Scenery has its own quadtree, which is kept from pass to pass, so it costs almost nothing. It may
/// move, come and go. A few changes leave that tree alone, and many rebuild it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct StaticCollider;
