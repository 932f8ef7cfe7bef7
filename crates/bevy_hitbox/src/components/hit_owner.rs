//! Whose collider it is.

use bevy::ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy::ecs::{component::Component, reflect::ReflectComponent, template::FromTemplate};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

/// Whose hit area or shot a collider is. Colliders with the same owner never hit each other.
///
/// Without this component, or with its default, a collider is its own owner. So a sword that a
/// knight owns never hits the knight. Owners do not chain: give the sword's sparks to the knight
/// too. Events name both owners, even those that have been despawned.
///
/// In `bsn!`, it takes the name of an entity: `HitOwner(#Knight)`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, FromTemplate, Reflect)]
#[component(map_entities)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct HitOwner(pub Entity);

impl HitOwner {
    /// The owner of the collider on `entity`.
    #[inline]
    pub(crate) fn of(self, entity: Entity) -> Entity {
        if self == Self::default() {
            entity
        } else {
            self.0
        }
    }
}

impl Default for HitOwner {
    /// [`Entity::PLACEHOLDER`], which stands for the collider's own entity.
    #[inline]
    fn default() -> Self {
        Self(Entity::PLACEHOLDER)
    }
}

impl MapEntities for HitOwner {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        // Mapped, all the defaults in a scene would become one shared owner.
        if *self != Self::default() {
            self.0 = mapper.get_mapped(self.0);
        }
    }
}
