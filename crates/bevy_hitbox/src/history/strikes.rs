//! What colliders with [`HitOnce`](crate::HitOnce) remember.

use bevy::ecs::entity::Entity;

use crate::stamp::Stamp;

/// A collider has been told of an owner.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub entity: Entity,
    pub other_owner: Entity,
    /// The collider's, as a pass last saw it.
    pub restart: Stamp,
}

impl Strike {
    /// What they are sorted by. No event depends on this order.
    #[inline]
    pub fn key(&self) -> (Entity, Entity) {
        (self.entity, self.other_owner)
    }
}
