//! The optional components that change how a collider hits.

use bevy::ecs::{
    component::Component,
    entity::{Entity, EntityMapper, MapEntities},
    reflect::ReflectComponent,
};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

use crate::stamp::Stamp;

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

/// Whose hit area or shot a collider is. Colliders with the same owner never hit each other.
///
/// Without this component, or with its default, a collider is its own owner. So a sword that a
/// knight owns never hits the knight. Owners do not chain: give the sword's sparks to the knight
/// too. Events name both owners, even those that have been despawned.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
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

/// Makes a fast collider hit what it passed through since the last pass, too.
///
/// Its present shape is swept along a straight line from where it was. Two swept colliders use
/// their relative motion; any other collider counts as standing still where it is now. The hit has
/// an [`Impact`](crate::Impact).
///
/// There is no sweep on the first pass after spawning, enabling,
/// [`restart`](crate::Collider::restart) or [`teleport`](Self::teleport).
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct Swept {
    #[reflect(ignore)]
    #[cfg_attr(feature = "serialize", serde(skip))]
    teleport: Stamp,
}

impl Swept {
    /// Skips the next pass's sweep, as when a bullet wraps round the screen.
    pub fn teleport(&mut self) {
        self.teleport = Stamp::fresh();
    }

    #[inline]
    pub(crate) fn teleport_stamp(&self) -> Stamp {
        self.teleport
    }
}
