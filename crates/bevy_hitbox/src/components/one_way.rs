//! The component that makes a ledge of a collider.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Makes [`move_and_slide`](crate::SpatialQuery::move_and_slide) meet a collider only from its own
/// +Y side, as a ledge that one can jump through. Hits and all other queries see it as usual.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub struct OneWayCollider {}
