//! What colliders with [`HitOnce`](crate::HitOnce) remember.
//!
//! A pass reads only the lists of those that have a new hit. Whatever has ceased to count stays in a
//! list until that has doubled, or has its turn to be swept.

use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityHashMap, EntityMapper};

use super::clock::{Clock, LEAST_TIDIED};
use super::targets::{Strike, Targets};

/// About so many lists and strikes are swept in a pass.
const SWEPT_IN_A_PASS: usize = 4096;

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
        if self.lists.capacity() > 8 * self.lists.len() + LEAST_TIDIED {
            Arc::make_mut(&mut self.lists).shrink_to_fit();
        }
        core::mem::swap(&mut self.holders, holders);
    }

    /// Goes on to the next pass, which has `restarted` some colliders.
    pub fn advance(&mut self, restarted: &[Entity], mut can_be_hit: impl FnMut(Entity) -> bool) {
        self.clock.now.0 += 1;
        if self.holders.is_empty() {
            return self.clock.forget_restarts();
        }
        self.sweep(&mut can_be_hit);
        for entity in restarted {
            if self.lists.contains_key(entity) {
                let own = Arc::make_mut(&mut self.lists).get_mut(entity);
                own.into_iter()
                    .for_each(|targets| targets.retain(|_| false));
            }
        }
        self.clock.note_restarts(restarted, can_be_hit);
    }

    /// Drops what is gone from the lists whose turn it is.
    fn sweep(&mut self, mut can_be_hit: impl FnMut(Entity) -> bool) {
        let (mut is_needed, mut work) = (|strike: Strike| can_be_hit(strike.target.entity), 0);
        for _ in 0..self.holders.len() {
            self.next_swept = Some(self.next_swept + 1)
                .filter(|&it| it < self.holders.len())
                .unwrap_or(0);
            let entity = self.holders[self.next_swept];
            let strikes = self.lists.get(&entity).map_or(&[][..], Targets::strikes);
            work += 4 + strikes.len();
            if !strikes.iter().all(|&it| is_needed(it)) {
                let targets = Arc::make_mut(&mut self.lists).entry(entity).or_default();
                targets.retain(&mut is_needed);
                targets.shrink();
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
            targets.strikes().iter().for_each(|&it| list.push(it));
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
        self.lists = Arc::new(lists);
        self.clock.map_entities(mapper);
    }
}
