//! The order of colliders, which events follow and which breaks every tie.

use bevy::ecs::{component::Component, entity::Entity, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// A key that orders a collider's events and breaks every tie, in place of its entity's index.
///
/// Lower keys come first, and colliders without one come last. Equal keys fall back to the index.
/// If all colliders have distinct keys, two worlds that differ only in their entity ids give the
/// same events and query results, bit for bit.
///
/// A key may change. The collider's hits then go on, with no end and no start. Ends keep the order
/// of the pass before.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct HitOrder(pub u64);

/// A collider's place in that order: whether it lacks a key, then the key, then the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Order(u128);

impl Order {
    #[inline(always)]
    pub fn new(key: Option<HitOrder>, entity: Entity) -> Self {
        let key = key.map_or(1 << 64, |key| u128::from(key.0));
        Self(key << 32 | u128::from(entity.index_u32()))
    }
}
