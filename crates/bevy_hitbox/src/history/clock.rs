//! Tells whether what a [`HitOnce`] has hit is still remembered.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityHashMap, EntityMapper};

use crate::components::HitOnce;

/// A shorter list is not worth sorting or pruning.
pub(super) const LEAST_TIDIED: usize = 64;

/// How many passes had run before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PassNumber(pub u64);

#[derive(Clone, Default)]
pub(crate) struct Clock {
    pub now: PassNumber,
    /// When each entity's collider was last restarted.
    restarts: Arc<EntityHashMap<PassNumber>>,
    len_when_pruned: usize,
}

impl Clock {
    /// Whether a hit on `target` in that `pass` still counts.
    #[inline]
    pub fn remembers(&self, target: Entity, pass: PassNumber, once: HitOnce) -> bool {
        (once.period()).is_none_or(|period| self.now.0.saturating_sub(pass.0) < period)
            && (self.restarts.get(&target)).is_none_or(|&restart| restart <= pass)
    }

    /// Whether a hit on `target` that counted in that `pass` is sure to count still, however old it was.
    #[inline]
    pub fn still_remembers(&self, target: Entity, pass: PassNumber, once: HitOnce) -> bool {
        once.period().is_none() && self.remembers(target, pass, once)
    }

    /// Whether any hit can have ceased to count.
    #[inline(always)]
    pub fn may_forget(&self, once: HitOnce) -> bool {
        once.period().is_some() || !self.restarts.is_empty()
    }

    pub fn note_restarts(
        &mut self,
        restarted: &[Entity],
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) {
        for &entity in restarted {
            Arc::make_mut(&mut self.restarts).insert(entity, self.now);
        }
        if self.restarts.len() >= LEAST_TIDIED.max(2 * self.len_when_pruned) {
            let restarts = Arc::make_mut(&mut self.restarts);
            restarts.retain(|&entity, _| can_be_hit(entity));
            self.len_when_pruned = restarts.len();
        }
    }

    pub fn forget_restarts(&mut self) {
        if !self.restarts.is_empty() {
            (self.restarts, self.len_when_pruned) = Default::default();
        }
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        let mapped = |(&entity, &pass)| (mapper.get_mapped(entity), pass);
        self.restarts = Arc::new(self.restarts.iter().map(mapped).collect());
    }
}
