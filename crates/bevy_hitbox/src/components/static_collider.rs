//! The component that makes scenery of a collider.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Marks a collider as scenery. Two static colliders never hit each other.
///
/// Scenery has its own quadtree, which is kept from pass to pass, so it costs almost nothing.
///
/// It may move, be spawned and be despawned. One that goes is taken out of that tree, and one that comes
/// or moves joins a small second set. The tree is rebuilt when that set has cost as much as a rebuild, when
/// it would hold more than an eighth of the scenery, or when half of the scenery has gone. So do not put
/// this on many colliders that move in every pass.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct StaticCollider;
