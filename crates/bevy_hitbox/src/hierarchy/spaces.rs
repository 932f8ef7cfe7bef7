//! Which [`HitSpace`] an entity is in.

use bevy::ecs::{prelude::*, system::SystemParam};

use super::memo::Memo;
use crate::compat::unfiltered::Unfiltered;
use crate::components::HitSpace;

/// A disabled parent still has its space.
#[derive(SystemParam)]
pub(crate) struct Spaces<'w, 's> {
    nodes: Unfiltered<'w, 's, (Option<&'static HitSpace>, Option<&'static ChildOf>)>,
    all: Unfiltered<'w, 's, &'static HitSpace>,
}

impl Spaces<'_, '_> {
    /// Whether any entity has a [`HitSpace`].
    pub fn are_in_use(&self) -> bool {
        self.all.iter().next().is_some()
    }
}

/// The spaces that have been looked up since it was [cleared](Self::clear).
#[derive(Default)]
pub(crate) struct KnownSpaces {
    memo: Memo<HitSpace, Option<HitSpace>>,
    are_in_use: bool,
}

impl KnownSpaces {
    /// Call it whenever the world may have changed, and before the first use.
    pub fn clear(&mut self, spaces: &Spaces) {
        self.memo.clear();
        self.are_in_use = spaces.are_in_use();
    }

    /// The entity's own, or else its nearest ancestor's.
    #[inline]
    pub fn of(&mut self, spaces: &Spaces, entity: Entity) -> HitSpace {
        if !self.are_in_use {
            return HitSpace::default();
        }
        let read = |entity| {
            let (own, child_of) = spaces.nodes.get(entity).ok()?;
            let parent = child_of.filter(|_| own.is_none()).map(ChildOf::parent);
            Some((own.copied(), parent))
        };
        self.memo.known(entity).unwrap_or_else(|| {
            let descend = |above, _, own: Option<HitSpace>| own.unwrap_or(above);
            (self.memo).work_out(entity, read, Default::default(), descend)
        })
    }

    /// What [`of`](Self::of) has given.
    pub fn as_looked_up(&self, entity: Entity) -> HitSpace {
        self.memo.known(entity).unwrap_or_default()
    }
}
