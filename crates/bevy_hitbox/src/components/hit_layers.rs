//! Who detects whom.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use hitbox_broadphase::Layers;

/// The layers that a collider is on, and the layers that it looks for: two masks of 32 bits.
///
/// Layers have a direction. An entity detects another when its `detects` shares a bit with the
/// other's `member_of`. Colliders that cannot detect each other cost no pair work, however densely
/// they are packed.
///
/// ```
/// # use bevy_hitbox::prelude::*;
/// const PLAYER: u32 = 1 << 0;
/// const BULLET: u32 = 1 << 1;
///
/// // The player detects bullets. Bullets detect nothing, not even each other.
/// const PLAYER_LAYERS: HitLayers = HitLayers::new(PLAYER, BULLET);
/// const BULLET_LAYERS: HitLayers = HitLayers::new(BULLET, 0);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq, Hash)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    reflect(Serialize, Deserialize)
)]
pub struct HitLayers {
    /// The layers that the collider is on. Spatial queries select by these too.
    pub member_of: u32,
    /// The layers whose members it detects.
    pub detects: u32,
}

impl HitLayers {
    /// Layers from two bit masks.
    #[must_use]
    pub const fn new(member_of: u32, detects: u32) -> Self {
        Self { member_of, detects }
    }

    #[inline]
    pub(crate) fn detects(self, other: Self) -> bool {
        self.detects & other.member_of != 0
    }

    #[inline]
    pub(crate) fn for_index(self) -> Layers {
        Layers {
            member_of: self.member_of,
            detects: self.detects,
        }
    }
}

impl Default for HitLayers {
    /// A member of layer `1` that detects all layers, as a collider without this component is.
    #[inline]
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}
