//! What colliders with [`HitOnce`] remember.
//!
//! A pass reads only the lists of those that have a new hit. Whatever has ceased to count stays in a
//! list until that has doubled.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityHashMap, EntityMapper};

use super::sorted::merge;
use crate::components::HitOnce;

/// A shorter list is not worth pruning.
const LEAST_PRUNED: usize = 64;

/// How many passes had run before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PassNumber(pub u64);

/// A target has been hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub target: Entity,
    pub pass: PassNumber,
}

/// What one collider has hit.
#[derive(Clone, Default)]
pub(crate) struct Targets {
    /// By target. No event depends on this order.
    strikes: Vec<Strike>,
    len_when_pruned: usize,
}

/// A clone shares its memory until a pass changes it.
#[derive(Clone, Default)]
pub(crate) struct Strikes {
    lists: Arc<EntityHashMap<Targets>>,
    pub clock: Clock,
}

/// Tells which strikes still count.
#[derive(Clone, Default)]
pub(crate) struct Clock {
    pub now: PassNumber,
    /// When each entity's collider was last restarted.
    restarts: Arc<EntityHashMap<PassNumber>>,
    len_when_pruned: usize,
}

impl Clock {
    #[inline]
    pub fn still_counts(&self, strike: Strike, once: HitOnce) -> bool {
        (once.period()).is_none_or(|period| self.now.0 - strike.pass.0 < period)
            && (self.restarts.get(&strike.target)).is_none_or(|&restart| restart <= strike.pass)
    }
}

impl Strikes {
    pub fn has_list(&self, entity: Entity) -> bool {
        self.lists.contains_key(&entity)
    }

    pub fn lists_mut(&mut self) -> (&mut EntityHashMap<Targets>, &Clock) {
        (Arc::make_mut(&mut self.lists), &self.clock)
    }

    /// Goes on to the next pass, which has `restarted` some colliders. It forgets the lists of those
    /// that no longer `hit_once`.
    pub fn advance(
        &mut self,
        restarted: &[Entity],
        hits_once: impl Fn(Entity) -> bool,
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) {
        self.clock.now.0 += 1;
        if self.lists.keys().any(|&entity| !hits_once(entity)) {
            let lists = Arc::make_mut(&mut self.lists);
            lists.retain(|&entity, _| hits_once(entity));
            if lists.capacity() > 8 * lists.len() + LEAST_PRUNED {
                lists.shrink_to_fit();
            }
        }
        if self.lists.is_empty() {
            if !self.clock.restarts.is_empty() {
                (self.clock.restarts, self.clock.len_when_pruned) = Default::default();
            }
            return;
        }
        for entity in restarted {
            if self.lists.contains_key(entity) {
                let own = Arc::make_mut(&mut self.lists).get_mut(entity);
                own.into_iter().for_each(|targets| targets.strikes.clear());
            }
            Arc::make_mut(&mut self.clock.restarts).insert(*entity, self.clock.now);
        }
        if has_doubled(self.clock.restarts.len(), self.clock.len_when_pruned) {
            let restarts = Arc::make_mut(&mut self.clock.restarts);
            restarts.retain(|&entity, _| can_be_hit(entity));
            self.clock.len_when_pruned = restarts.len();
        }
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        let mut lists = EntityHashMap::<Targets>::default();
        for (&entity, targets) in self.lists.iter() {
            let strikes = &mut lists.entry(mapper.get_mapped(entity)).or_default().strikes;
            strikes.extend(targets.strikes.iter().map(|&strike| Strike {
                target: mapper.get_mapped(strike.target),
                ..strike
            }));
            strikes.sort_unstable_by_key(|it| (it.target, core::cmp::Reverse(it.pass)));
            strikes.dedup_by_key(|strike| strike.target);
        }
        let restarts = self.clock.restarts.iter();
        let restarts = restarts.map(|(&entity, &pass)| (mapper.get_mapped(entity), pass));
        (self.lists, self.clock.restarts) = (Arc::new(lists), Arc::new(restarts.collect()));
    }
}

impl Targets {
    /// Strikes `target`, unless an earlier strike still counts, and returns whether it did. One that
    /// was never struck is left in `new`, to be [added](Self::add).
    #[inline]
    pub fn strike(
        &mut self,
        target: Entity,
        (clock, once): (&Clock, HitOnce),
        new: &mut Vec<Strike>,
    ) -> Struck {
        let pass = clock.now;
        match self.strikes.binary_search_by_key(&target, |it| it.target) {
            Ok(at) if clock.still_counts(self.strikes[at], once) => Struck::Already,
            Ok(at) => {
                self.strikes[at].pass = pass;
                Struck::Again
            }
            Err(_) => {
                new.push(Strike { target, pass });
                Struck::First
            }
        }
    }

    /// Takes the `new` strikes, which are sorted by target.
    #[inline]
    pub fn add(&mut self, new: &mut Vec<Strike>, mut is_needed: impl FnMut(Strike) -> bool) {
        if has_doubled(self.strikes.len(), self.len_when_pruned) {
            self.strikes.retain(|&strike| is_needed(strike));
            self.len_when_pruned = self.strikes.len();
        }
        merge(&mut self.strikes, new, |strike| strike.target);
        new.clear();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Struck {
    First,
    /// The last strike no longer counted.
    Again,
    Already,
}

fn has_doubled(len: usize, len_when_pruned: usize) -> bool {
    len >= LEAST_PRUNED.max(2 * len_when_pruned)
}
