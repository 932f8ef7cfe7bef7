//! Which hits of a swarm's members [`HitOnce`] lets count.
//!
//! Most hits go on from the last pass, and are ruled out by that alone. The others ask the [`StrikeLog`].

use core::hint::select_unpredictable;

use bevy::ecs::entity::{Entity, EntityMapper};
use fearless_simd::{Level, dispatch, prelude::*, u64x8};
use hitbox_broadphase::Buffer;

use super::extras::push;
use super::strike_log::{StrikeLog, Striker};
use crate::bits::{BATCH, bits_of, first_bits, ones};
use crate::components::HitOnce;
use crate::history::clock::{Clock, PassNumber};

/// So many of a member's last targets are compared at once. Few members overlap more.
const WINDOW: usize = 8;

/// How far ahead of its strike a member's filter is prefetched.
const STRIKES_AHEAD: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct MemberTargets {
    /// By member: where its hits start in `last`, and how many they are.
    runs: Vec<[u32; 2]>,
    /// By hit of the last pass that had any: the bits of its target, or 0. A window of padding follows.
    last: Vec<u64>,
    last_pass: PassNumber,
    /// The same of this pass, so far.
    next: Vec<u64>,
    /// The `runs` of so many members are in `next` already.
    judged: usize,
    log: StrikeLog,
}

impl MemberTargets {
    pub(super) fn new(members: usize) -> Self {
        Self {
            runs: vec![[0; 2]; members],
            last: vec![0; WINDOW],
            log: StrikeLog::new(members),
            ..Self::default()
        }
    }

    /// Moves the `hits` that are kept to the front, and returns how many they are. Give it all of a pass's in the
    /// order of their members, and then [finish](Self::finish). `open` is working memory.
    #[inline(always)]
    pub fn retain<T: Copy>(
        &mut self,
        (hits, open): (&mut [T], &mut Vec<u32>),
        (member, target): (impl Fn(&T) -> u32, impl Fn(&T) -> Option<Entity>),
        (clock, once, simd): (&Clock, HitOnce, Level),
        mut can_be_hit: impl FnMut(Entity) -> bool,
    ) -> usize {
        let first = self.next.len();
        (self.next).extend(
            hits.iter()
                .map(|hit| target(hit).map_or(0, Entity::to_bits)),
        );
        open.clear();
        let batches = hits.chunks(BATCH).zip(self.next[first..].chunks(BATCH));
        for (start, (hits, targets)) in (0..).step_by(BATCH).zip(batches) {
            let mut going_on =
                dispatch!(simd, simd => self.going_on(simd, hits.iter().map(&member), targets));
            if clock.may_forget(once) {
                let lasts = |it: Entity| clock.still_remembers(it, self.last_pass, once);
                going_on &= bits_of(
                    targets
                        .iter()
                        .map(|&it| Entity::try_from_bits(it).is_some_and(lasts)),
                );
            }
            open.extend(ones(first_bits(hits.len()) & !going_on).map(|at| start + at as u32));
        }
        self.note_runs(hits.iter().map(&member), first);

        let mut kept = 0;
        for (number, &at) in open.iter().enumerate() {
            if let Some(&later) = open.get(number + STRIKES_AHEAD) {
                self.log.prefetch(member(&hits[later as usize]) as usize);
            }
            let (hit, target) = (hits[at as usize], self.next[first + at as usize]);
            let strike = |it| {
                self.log
                    .strike((member(&hit) as usize, it), (clock, once), &mut can_be_hit)
            };
            hits[kept] = hit;
            kept += usize::from(Entity::try_from_bits(target).is_none_or(strike));
        }
        kept
    }

    /// Which of a batch of hits have a target that their member had in the last pass.
    #[inline(always)]
    fn going_on<S: Simd>(
        &self,
        simd: S,
        members: impl Iterator<Item = u32>,
        targets: &[u64],
    ) -> u64 {
        let mut found = 0;
        for (at, (member, &target)) in members.zip(targets).enumerate() {
            let [start, len] = self.runs[member as usize];
            let window = u64x8::from_slice(simd, &self.last[start as usize..][..WINDOW]);
            let same = window.simd_eq(target).to_bitmask() & first_bits(len as usize);
            found |= u64::from((same != 0) & (target != 0)) << at;
        }
        found
    }

    /// Takes the member of each hit, from the `first` in `next` on.
    #[inline(always)]
    fn note_runs(&mut self, members: impl DoubleEndedIterator<Item = u32> + Clone, first: usize) {
        let end = members
            .clone()
            .next_back()
            .map_or(self.judged, |it| it as usize + 1);
        self.runs[core::mem::replace(&mut self.judged, end)..end].fill([0; 2]);
        let (mut last, mut start) = (u32::MAX, 0);
        for (at, member) in (first as u32..).zip(members) {
            (last, start) = (member, select_unpredictable(member == last, start, at));
            self.runs[member as usize] = [start, at + 1 - start];
        }
    }

    /// Ends a pass.
    pub fn finish(&mut self, pass: PassNumber) {
        self.runs[core::mem::take(&mut self.judged)..].fill([0; 2]);
        self.next.extend([0; WINDOW]);
        core::mem::swap(&mut self.last, &mut self.next);
        self.next.reuse();
        self.last_pass = pass;
        self.log.trim();
    }

    pub(super) fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        self.runs.fill([0; 2]);
        self.log.map_entities(mapper);
    }
}

/// As a column of the swarm.
impl MemberTargets {
    #[inline(always)]
    pub(super) fn push(&mut self) {
        push(&mut self.runs, [0; 2]);
        push(&mut self.log.strikers, Striker::default());
    }

    #[inline(always)]
    pub(super) fn swap_remove(&mut self, index: usize) {
        self.runs.swap_remove(index);
        self.log.strikers.swap_remove(index);
    }

    #[inline(always)]
    pub(super) fn swap(&mut self, a: usize, b: usize) {
        self.runs.swap(a, b);
        self.log.strikers.swap(a, b);
    }

    pub(super) fn clear(&mut self) {
        self.runs.clear();
        self.log.clear();
    }

    pub(super) fn fit(&mut self, len: usize) {
        let capacity = self.runs.capacity();
        self.runs.fit(len);
        self.log.strikers.fit(len);
        // No later hit may come to give back the rest of a spike.
        if self.runs.capacity() < capacity {
            self.runs.fill([0; 2]);
            (self.last, self.next) = (vec![0; WINDOW], Vec::new());
            self.log.shrink();
        }
    }
}
