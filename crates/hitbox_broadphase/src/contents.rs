//! What a partition is filled with.

use crate::{aabb::Aabb, id::SpaceId, layers::Layers, spine::Spine};

/// The boxes of one [`Partition`](crate::Partition), in all spaces.
#[derive(Debug, Default)]
pub struct Contents {
    /// By slot.
    pub boxes: Vec<Aabb>,
    /// By slot. A box with [`Layers::NONE`], or beyond the last of these, is left out.
    pub layers: Vec<Layers>,
    /// By slot. A box beyond the last of these is in space 0, so this may stay empty.
    pub spaces: Vec<SpaceId>,
    /// In any order, but that of their slots is the fastest.
    pub spines: Vec<Spine>,
}

impl Contents {
    /// The space of the box in `slot`.
    #[inline]
    pub fn space(&self, slot: usize) -> SpaceId {
        self.spaces.get(slot).copied().unwrap_or_default()
    }
}
