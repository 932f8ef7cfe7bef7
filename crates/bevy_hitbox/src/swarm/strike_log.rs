//! What the members of a swarm with [`HitOnce`] have hit.
//!
//! To add to a list for each member would cost a page walk for each strike. So all strikes go to the end of
//! one log, where each links to its member's last, and are seldom read again: a Bloom filter tells that a
//! new target is new. Only when that fails does a member move its strikes into a list of its own.

use std::collections::VecDeque;

use bevy::ecs::entity::{Entity, EntityMapper};
use hitbox_broadphase::{Buffer, prefetch};

use crate::components::HitOnce;
use crate::history::clock::{Clock, PassNumber};
use crate::history::targets::{Strike, Struck, Targets};

/// The log keeps at most so many entries for each that a member still has in it.
const MAX_WASTE: usize = 4;

/// A filter has a bit in each of so many words for each target.
const FILTER_WORDS: usize = 5;

#[derive(Clone, Copy)]
struct Entry {
    target: Entity,
    /// The low half of its number.
    pass: u32,
    /// How far back the same member's entry before it is.
    back: u32,
}

/// What the log knows of one member, in one cache line.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Striker {
    /// It has at least the bits of every target.
    filter: [u64; FILTER_WORDS],
    /// The position of its last entry, and how far back its first is.
    last: u64,
    span: u32,
    /// How many entries it has.
    len: u32,
    /// Its earlier strikes.
    list: Option<Box<Targets<Entity>>>,
}

#[derive(Clone, Default)]
pub(crate) struct StrikeLog {
    /// By member.
    pub(super) strikers: Vec<Striker>,
    entries: VecDeque<Entry>,
    /// The position of the first entry: how many have been dropped.
    start: u64,
    /// How many were added since the last [trim](Self::trim).
    added: usize,
    /// The last pass that has struck.
    now: PassNumber,
    new: Vec<Strike<Entity>>,
}

impl StrikeLog {
    pub(super) fn new(members: usize) -> Self {
        Self {
            strikers: vec![Striker::default(); members],
            ..Self::default()
        }
    }

    /// Removes all members.
    pub(super) fn clear(&mut self) {
        self.strikers.clear();
        self.entries.clear();
    }

    #[inline(always)]
    pub fn prefetch(&self, member: usize) {
        prefetch(self.strikers.as_ptr().wrapping_add(member));
    }

    /// Has a member strike `target`, unless an earlier strike still counts. Returns whether it did.
    #[inline(always)]
    pub fn strike(
        &mut self,
        (member, target): (usize, Entity),
        rule: (&Clock, HitOnce),
        can_be_hit: impl FnMut(Entity) -> bool,
    ) -> bool {
        let striker = &mut self.strikers[member];
        self.now = rule.0.now;
        if !add_to_filter(&mut striker.filter, target) {
            return self.strike_in_list((member, target), rule, can_be_hit);
        }
        let position = self.start + self.entries.len() as u64;
        let back = u32::from(striker.len > 0) * (position - striker.last) as u32;
        (striker.last, striker.span, striker.len) =
            (position, striker.span + back, striker.len + 1);
        // Doubling could leave half of a huge log unused.
        if self.entries.len() == self.entries.capacity() {
            self.entries.reserve_exact(self.entries.len() / 4 + 64);
        }
        let pass = self.now.0 as u32;
        self.entries.push_back(Entry { target, pass, back });
        self.added += 1;
        true
    }

    #[inline(never)]
    fn strike_in_list(
        &mut self,
        (member, target): (usize, Entity),
        (clock, once): (&Clock, HitOnce),
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) -> bool {
        self.move_to_list(member);
        let list = self.strikers[member].list.get_or_insert_default();
        let struck = list.strike(target, (clock, once), &mut self.new);
        list.add(&mut self.new, |it| {
            it.still_counts(clock, once) && can_be_hit(it.target)
        });
        struck != Struck::Already
    }

    fn move_to_list(&mut self, member: usize) {
        let striker = &mut self.strikers[member];
        let mut position = striker.last;
        for _ in 0..core::mem::take(&mut striker.len) {
            crate::work::step();
            let Entry { target, pass, back } = self.entries[(position - self.start) as usize];
            let age = (self.now.0 as u32).wrapping_sub(pass);
            let pass = PassNumber(self.now.0.saturating_sub(age.into()));
            (striker.list.get_or_insert_default()).push(Strike { target, pass });
            position -= u64::from(back);
        }
        striker.span = 0;
    }

    /// Drops the entries of members that are gone, once enough have been added to pay for a look at all.
    pub fn trim(&mut self) {
        if self.added >= self.strikers.len().max(self.entries.len() / 8) {
            self.drop_unneeded();
        }
    }

    /// Does so now, and keeps no room for more.
    pub(super) fn shrink(&mut self) {
        self.added = 0;
        self.drop_unneeded();
    }

    /// A few old members would keep all entries, so those get lists.
    fn drop_unneeded(&mut self) {
        let needed: usize = self.strikers.iter().map(|it| it.len as usize).sum();
        let end = self.start + self.entries.len() as u64;
        let (least, mut start) = (end.saturating_sub((MAX_WASTE * needed) as u64), end);
        for member in 0..self.strikers.len() {
            let Striker {
                last, span, len, ..
            } = self.strikers[member];
            match last - u64::from(span) {
                _ if len == 0 => {}
                first if first < least => self.move_to_list(member),
                first => start = start.min(first),
            }
        }
        self.entries.drain(..(start - self.start) as usize);
        if self.entries.capacity() > 4 * (self.entries.len() + self.added) {
            self.entries
                .shrink_to(2 * (self.entries.len() + self.added));
        }
        (self.start, self.added) = (start, 0);
        self.new.fit(0);
    }

    pub(super) fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        for member in 0..self.strikers.len() {
            self.move_to_list(member);
            let Striker { filter, list, .. } = &mut self.strikers[member];
            *filter = [0; FILTER_WORDS];
            if let Some(list) = list {
                list.map_entities(mapper);
                (list.strikes().iter()).for_each(|it| _ = add_to_filter(filter, it.target));
            }
        }
    }
}

/// Returns whether the target is sure to be new.
#[inline(always)]
fn add_to_filter(filter: &mut [u64; FILTER_WORDS], target: Entity) -> bool {
    let (hash, mut new) = (target.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15), 0);
    for (word, shift) in filter.iter_mut().zip((34..).step_by(6)) {
        let bit = 1 << (hash >> shift & 63);
        new |= bit & !*word;
        *word |= bit;
    }
    new != 0
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn it_remembers_as_a_set_does_in_bounded_memory_while_one_member_outlives_all() {
        let (mut log, mut clock) = (StrikeLog::new(50), Clock::default());
        let (mut sets, mut rng) = (vec![HashSet::new(); 50], fastrand::Rng::with_seed(1));
        for pass in 0..3000 {
            clock.now.0 += 1;
            let replaced = 1 + pass % 49;
            (log.strikers[replaced], sets[replaced]) = Default::default();
            for _ in 0..20 {
                // The first strikes only at the start and at the end.
                let member = rng.usize(usize::from((20..2500).contains(&pass))..50);
                let target = Entity::from_raw_u32(rng.u32(..400)).unwrap();
                let struck = log.strike((member, target), (&clock, HitOnce::default()), |_| true);
                assert_eq!(struck, sets[member].insert(target), "in pass {pass}");
            }
            log.trim();
            assert!(log.entries.len() < 3000, "in pass {pass}");
        }
    }

    #[test]
    fn few_new_targets_need_a_list() {
        let (mut log, clock) = (StrikeLog::new(1000), Clock::default());
        let mut rng = fastrand::Rng::with_seed(2);
        for number in 0..20_000 {
            let target = Entity::from_raw_u32(rng.u32(..1_000_000)).unwrap();
            log.strike(
                (number % 1000, target),
                (&clock, HitOnce::default()),
                |_| true,
            );
        }
        assert!(log.strikers.iter().filter(|it| it.list.is_some()).count() < 20);
    }
}
