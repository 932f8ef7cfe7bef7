//! Which colliders a query may return.

use core::fmt;

use bevy::ecs::entity::Entity;

use crate::components::HitSpace;

/// Which colliders a [`SpatialQuery`](crate::SpatialQuery) may return. The default allows all that
/// are on some layer, in the default [`HitSpace`].
///
/// Prefer layers where they will do: a query passes over other layers without looking at them.
///
/// A collider's [`detects`](field@crate::HitLayers::detects) plays no part.
#[derive(Clone, Copy)]
#[must_use]
pub struct SpatialFilter<'a> {
    pub(crate) mask: u32,
    pub(crate) space: HitSpace,
    pub(crate) excluded: &'a [Entity],
    pub(crate) excluded_owner: Option<Entity>,
    pub(crate) predicate: Option<&'a (dyn Fn(Entity) -> bool + Sync)>,
}

impl<'a> SpatialFilter<'a> {
    /// Allows the colliders whose [`member_of`](crate::HitLayers::member_of) shares a bit with
    /// `mask`.
    #[inline]
    pub const fn layers(mask: u32) -> Self {
        Self {
            mask,
            space: HitSpace(0),
            excluded: &[],
            excluded_owner: None,
            predicate: None,
        }
    }

    /// Looks in this space, and in no other.
    #[inline]
    pub const fn in_space(self, space: HitSpace) -> Self {
        Self { space, ..self }
    }

    /// Leaves out these few entities, in place of any given before. Put the one that asks first:
    /// [`contacts`](crate::SpatialQuery::contacts) makes use of it.
    #[inline]
    pub const fn excluding(self, excluded: &'a [Entity]) -> Self {
        Self { excluded, ..self }
    }

    /// Leaves out every collider whose [`HitOwner`](crate::HitOwner) was `owner` at the last pass, in
    /// place of any given before. As in hits, a collider without one is its own owner.
    #[inline]
    pub const fn excluding_owner(self, owner: Entity) -> Self {
        Self {
            excluded_owner: Some(owner),
            ..self
        }
    }

    /// Allows only what `predicate` accepts, in place of any given before.
    ///
    /// It may be asked about entities in any order, and about one more than once. It may run
    /// queries of its own.
    #[inline]
    pub const fn matching(self, predicate: &'a (dyn Fn(Entity) -> bool + Sync)) -> Self {
        Self {
            predicate: Some(predicate),
            ..self
        }
    }
}

impl Default for SpatialFilter<'_> {
    #[inline]
    fn default() -> Self {
        Self::layers(u32::MAX)
    }
}

impl fmt::Debug for SpatialFilter<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("SpatialFilter")
            .field("mask", &format_args!("{:#b}", self.mask))
            .field("space", &self.space)
            .field("excluded", &self.excluded)
            .field("excluded_owner", &self.excluded_owner)
            .field("has_predicate", &self.predicate.is_some())
            .finish()
    }
}
