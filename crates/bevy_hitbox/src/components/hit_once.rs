//! The component that keeps a collider from hitting a target again.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};

use super::hit_layers::HitLayers;

/// Makes a collider hit each [owner](crate::HitOwner) once, until it is [restarted](crate::Collider::restart):
/// one hit for a swing of a sword, or for each enemy that a shot pierces.
///
/// Its earliest hit on an owner starts and ends as usual. Later ones, on any collider of that
/// owner, are neither in [`Hits`](crate::Hits) nor in events. What the others detect of it does not
/// change.
///
/// Of several hits in one pass, the earliest is the one whose start would be sent first. The hits that
/// are left out still count toward [`max_hits`](crate::CollisionSettings::max_hits).
///
/// It forgets all targets when it is restarted, or when a pass finds this component removed. It
/// forgets one target when that target's own collider is restarted, but not when it is disabled. It
/// remembers a despawned owner while a collider names it. `Hits` holds what it has hit, so that rolls
/// back.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(default),
    reflect(Serialize, Deserialize)
)]
pub struct HitOnce {
    every: Option<u32>,
    layers: u32,
    per_collider: bool,
}

impl Default for HitOnce {
    fn default() -> Self {
        Self {
            every: None,
            layers: u32::MAX,
            per_collider: false,
        }
    }
}

impl HitOnce {
    /// Forgets a target so many `passes` after hitting it, as an aura does. A hit that still goes on
    /// then ends as [`Restarted`](crate::EndReason::Restarted), and starts anew. So does one that a change
    /// of owner or layers turns on a target which is not remembered. 0 counts as 1.
    #[must_use]
    pub const fn every(mut self, passes: u32) -> Self {
        self.every = Some(passes);
        self
    }

    /// Holds only for colliders whose [`member_of`](HitLayers::member_of) shares a bit with `mask`.
    /// Others are hit as usual, so a piercing shot still meets the same wall twice.
    #[must_use]
    pub const fn on_layers(mut self, mask: u32) -> Self {
        self.layers = mask;
        self
    }

    /// Counts colliders and not their owners, so that each of a boss's bullets can be grazed.
    #[must_use]
    pub const fn per_collider(mut self) -> Self {
        self.per_collider = true;
        self
    }

    /// After how many passes it forgets.
    #[inline]
    pub(crate) fn period(self) -> Option<u64> {
        self.every.map(|passes| passes.max(1).into())
    }

    /// What a hit on a collider counts as a hit on, if it counts.
    #[inline]
    pub(crate) fn target<T>(self, layers: HitLayers, [collider, owner]: [T; 2]) -> Option<T> {
        // One that is on no layer can still detect the members of a swarm.
        let counts = self.layers == u32::MAX || layers.member_of & self.layers != 0;
        counts.then_some(if self.per_collider { collider } else { owner })
    }
}
