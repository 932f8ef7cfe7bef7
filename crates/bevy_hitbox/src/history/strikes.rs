//! What colliders with [`HitOnce`] remember.
//!
//! A pass reads only the lists of those that have a new hit. Whatever has ceased to count stays in a
//! list until that has doubled, or has its turn to be swept.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityHashMap, EntityMapper};
use hitbox_broadphase::prefetch;

use super::sorted::merge;
use crate::components::HitOnce;
use crate::member_id::MemberId;

/// A shorter list is not worth pruning.
const LEAST_PRUNED: usize = 64;

/// About so many lists and strikes are swept in a pass.
const SWEPT_IN_A_PASS: usize = 4096;

/// How many passes had run before one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PassNumber(pub u64);

/// An owner or a collider, or else one member of the swarm on an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Target {
    pub entity: Entity,
    pub member: Option<MemberId>,
}

impl From<Entity> for Target {
    #[inline(always)]
    fn from(entity: Entity) -> Self {
        let member = None;
        Self { entity, member }
    }
}

/// A target has been hit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    pub target: Target,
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
    /// All that had `HitOnce` at the last pass, in no order.
    holders: Arc<Vec<Entity>>,
    /// Which of those is the next to be swept.
    next_swept: usize,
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
            && (self.restarts.get(&strike.target.entity))
                .is_none_or(|&restart| restart <= strike.pass)
    }
}

impl Strikes {
    pub fn lists_mut(&mut self) -> (&mut EntityHashMap<Targets>, &Clock) {
        (Arc::make_mut(&mut self.lists), &self.clock)
    }

    /// Takes all that now have `HitOnce`, and leaves memory for the next such list. It forgets what the
    /// others have hit, and visits at least those that are new.
    pub fn set_holders(
        &mut self,
        holders: &mut Arc<Vec<Entity>>,
        hits_once: impl Fn(Entity) -> bool,
        mut visit: impl FnMut(Entity),
    ) {
        // Most keep their rows, so only the others are looked up.
        let changed = |a: &'_ [Entity], b: &'_ [Entity], visit: &mut dyn FnMut(Entity)| {
            a.iter()
                .zip(b)
                .filter(|(a, b)| a != b)
                .for_each(|(&a, _)| visit(a));
            a.iter().skip(b.len()).for_each(|&a| visit(a));
        };
        changed(holders, &self.holders, &mut visit);
        changed(&self.holders, holders, &mut |entity| {
            if !hits_once(entity) && self.lists.contains_key(&entity) {
                Arc::make_mut(&mut self.lists).remove(&entity);
            }
        });
        if self.lists.capacity() > 8 * self.lists.len() + LEAST_PRUNED {
            Arc::make_mut(&mut self.lists).shrink_to_fit();
        }
        core::mem::swap(&mut self.holders, holders);
    }

    /// Goes on to the next pass, which has `restarted` some colliders.
    pub fn advance(&mut self, restarted: &[Entity], mut can_be_hit: impl FnMut(Entity) -> bool) {
        self.clock.now.0 += 1;
        if self.holders.is_empty() {
            if !self.clock.restarts.is_empty() {
                (self.clock.restarts, self.clock.len_when_pruned) = Default::default();
            }
            return;
        }
        self.sweep(&mut can_be_hit);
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

    /// Drops what is gone from the lists whose turn it is.
    fn sweep(&mut self, mut can_be_hit: impl FnMut(Entity) -> bool) {
        let (mut is_needed, mut work) = (|strike: &Strike| can_be_hit(strike.target.entity), 0);
        for _ in 0..self.holders.len() {
            self.next_swept = Some(self.next_swept + 1)
                .filter(|&it| it < self.holders.len())
                .unwrap_or(0);
            let entity = self.holders[self.next_swept];
            let strikes = self.lists.get(&entity).map_or(&[][..], |it| &it.strikes);
            work += 4 + strikes.len();
            if !strikes.iter().all(&mut is_needed) {
                let strikes = &mut Arc::make_mut(&mut self.lists)
                    .entry(entity)
                    .or_default()
                    .strikes;
                strikes.retain(&mut is_needed);
                strikes.shrink_to(4 * strikes.len() + 4);
            }
            if work >= SWEPT_IN_A_PASS {
                break;
            }
        }
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        let mut lists = EntityHashMap::<Targets>::default();
        for (&entity, targets) in self.lists.iter() {
            let list = lists.entry(mapper.get_mapped(entity)).or_default();
            list.strikes.extend(&targets.strikes);
        }
        lists
            .values_mut()
            .for_each(|targets| targets.map_entities(mapper));
        self.holders = Arc::new(
            self.holders
                .iter()
                .map(|&it| mapper.get_mapped(it))
                .collect(),
        );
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
        target: Target,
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

    #[inline(always)]
    pub fn prefetch(&self) {
        prefetch(self.strikes.as_ptr().wrapping_add(self.strikes.len() / 2));
    }

    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        for strike in &mut self.strikes {
            strike.target.entity = mapper.get_mapped(strike.target.entity);
        }
        (self.strikes).sort_unstable_by_key(|it| (it.target, core::cmp::Reverse(it.pass)));
        self.strikes.dedup_by_key(|strike| strike.target);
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
