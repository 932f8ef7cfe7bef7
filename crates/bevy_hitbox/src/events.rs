//! What a pass tells the game.

use bevy::ecs::{entity::Entity, event::EntityEvent, message::Message};
use bevy::reflect::Reflect;

use crate::components::HitLayers;
use crate::geometry::cast::sweep::Impact;

/// `entity` has begun to hit `other`. Exactly one [`HitEnded`] will follow.
///
/// Read it with a `MessageReader`, or observe it on `entity`. If each detects the other, there is
/// one event for each.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitStarted {
    /// The collider that detects `other`.
    pub entity: Entity,
    /// The collider that it hits.
    pub other: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `entity`, or else `entity`.
    pub owner: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `other`, or else `other`.
    pub other_owner: Entity,
    /// The layers of `other`, which tell what kind of thing it is.
    pub other_layers: HitLayers,
    /// When and where they met, if either is [`Swept`](crate::Swept) and has moved.
    pub impact: Option<Impact>,
}

/// `entity` no longer hits `other`. Either of them may have been despawned.
///
/// Read it with a `MessageReader`, or observe it on `entity`. Owners and layers are those of the
/// last pass in which they hit.
#[derive(Message, EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitEnded {
    /// The collider that detected `other`.
    pub entity: Entity,
    /// The collider that it hit.
    pub other: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `entity`, or else `entity`.
    pub owner: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `other`, or else `other`.
    pub other_owner: Entity,
    /// The layers that `other` had.
    pub other_layers: HitLayers,
    /// Why the hit ended.
    pub reason: EndReason,
}

/// `entity` hits `other` in this pass.
///
/// Observers get it in every pass of the hit, the first included. It is not a message: systems
/// read the same records from [`Hits`](crate::Hits).
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The collider that detects `other`.
    pub entity: Entity,
    /// The collider that it hits.
    pub other: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `entity`, or else `entity`.
    pub owner: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `other`, or else `other`.
    pub other_owner: Entity,
    /// The layers of `other`, which tell what kind of thing it is.
    pub other_layers: HitLayers,
    /// When and where they met in this pass, if either is [`Swept`](crate::Swept) and has moved.
    pub impact: Option<Impact>,
}

/// Why a hit ended. If several reasons hold, for either collider, the first of these is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Reflect)]
#[reflect(Clone, Debug, PartialEq, Hash)]
#[non_exhaustive]
pub enum EndReason {
    /// One of them was despawned.
    Despawned,
    /// One of them lost its [`Collider`](crate::Collider).
    ColliderRemoved,
    /// One of them was disabled.
    Disabled,
    /// The pass skipped one of them, for a NaN in its transform or the like. The log names it.
    Invalid,
    /// [`Collider::restart`](crate::Collider::restart) was called on one of them, or the period of
    /// [`HitOnce::every`](crate::HitOnce::every) is over.
    Restarted,
    /// Their layers, their owners or [`StaticCollider`](crate::StaticCollider) now rule it out, or
    /// one of them has changed its [`HitSpace`](crate::HitSpace).
    Filtered,
    /// They no longer overlap.
    Separated,
    /// They still overlap, but both are in a pile that is past [`max_hits`](crate::CollisionSettings::max_hits).
    Shed,
}

impl Hit {
    /// An event for your own tests, between colliders with default owners and layers.
    #[must_use]
    pub fn new(entity: Entity, other: Entity) -> Self {
        Self {
            entity,
            other,
            owner: entity,
            other_owner: other,
            other_layers: HitLayers::default(),
            impact: None,
        }
    }

    #[inline]
    pub(crate) fn started(self) -> HitStarted {
        let Self {
            entity,
            other,
            owner,
            other_owner,
            other_layers,
            impact,
        } = self;
        HitStarted {
            entity,
            other,
            owner,
            other_owner,
            other_layers,
            impact,
        }
    }

    #[inline]
    pub(crate) fn ended(self, reason: EndReason) -> HitEnded {
        let Self {
            entity,
            other,
            owner,
            other_owner,
            other_layers,
            ..
        } = self;
        HitEnded {
            entity,
            other,
            owner,
            other_owner,
            other_layers,
            reason,
        }
    }
}

impl HitStarted {
    /// An event for your own tests, between colliders with default owners and layers.
    #[must_use]
    pub fn new(entity: Entity, other: Entity) -> Self {
        Hit::new(entity, other).started()
    }
}

impl HitEnded {
    /// An event for your own tests, between colliders with default owners and layers.
    #[must_use]
    pub fn new(entity: Entity, other: Entity, reason: EndReason) -> Self {
        Hit::new(entity, other).ended(reason)
    }
}
