//! The component that keeps a collider from hitting a target again.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Makes a collider hit each [owner](crate::HitOwner) once, until [`restart`](crate::Collider::restart):
/// one hit for a swing of a sword, or for each enemy that a shot pierces.
///
/// Its earliest hit on an owner starts and ends as usual. Later ones, on any collider of that
/// owner, are neither in [`Hits`](crate::Hits) nor in events. What the others are told of it does
/// not change.
///
/// `Hits` holds whom it has hit, so that rolls back. It forgets an owner that is despawned.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub struct HitOnce {}
