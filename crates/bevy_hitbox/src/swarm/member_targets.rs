//! What one member of a swarm with [`HitOnce`](crate::HitOnce) has hit.

use bevy::ecs::entity::{Entity, EntityMapper};

use crate::history::targets::Targets;

/// Few members overlap more colliders than this at a time.
const LATEST: usize = 4;

#[derive(Clone)]
pub(crate) struct MemberTargets {
    /// Some of `all`, the newest first. Most hits go on from the last pass, and need read no more.
    latest: [Entity; LATEST],
    pub all: Targets<Entity>,
}

impl Default for MemberTargets {
    fn default() -> Self {
        Self {
            latest: [Entity::PLACEHOLDER; LATEST],
            all: Targets::default(),
        }
    }
}

impl MemberTargets {
    /// Branchless, because the answer is unpredictable.
    #[inline(always)]
    pub fn is_latest(&self, target: Entity) -> bool {
        let is_own = (self.latest.iter()).fold(false, |is_any, &it| is_any | (it == target));
        is_own & (target != Entity::PLACEHOLDER)
    }

    /// It must be among `all`.
    #[inline(always)]
    pub fn make_latest(&mut self, target: Entity) {
        self.latest.copy_within(..LATEST - 1, 1);
        self.latest[0] = target;
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        self.latest = Self::default().latest;
        self.all.map_entities(mapper);
    }
}
