//! One thread's search for what some members may touch.

use core::ops::Range;

use bevy::math::{Rect, Vec2};
use hitbox_broadphase::{BoxId, Buffer, Partition};

use super::grid::{CHUNK, Grid};
use super::narrow_phase::{Pair, Subject};
use crate::linear_quadtree::{to_aabb, to_rect};
use crate::pass::narrow_phase::budget::Budget;
use crate::shape::flaw::Flaw;
use crate::swarm::batch::Batch;
use crate::swarm::screen::{Passed, Screen, margin};

/// So many members go through each step together, which keeps their pairs in the first cache.
const BLOCK: usize = 256;

/// What was found among some members of one swarm, if anything.
#[derive(Clone)]
pub(super) struct Run {
    /// The swarm's place in the roster, and the first of the members.
    pub start: (usize, usize),
    pub worker: usize,
    /// Among that worker's.
    pub hits: Range<usize>,
    pub invalid: Option<Invalid>,
    pub has_odd_members: bool,
}

/// Members that are skipped.
#[derive(Clone, Copy)]
pub(super) struct Invalid {
    pub count: usize,
    pub first: u32,
    /// That of the first.
    pub flaw: Flaw,
}

#[derive(Default)]
// Each thread writes its own, so two must not share a cache line.
#[repr(align(128))]
pub(super) struct Worker {
    pub hits: Vec<Pair>,
    pub runs: Vec<Run>,
    passed: Vec<(u32, Passed)>,
    candidates: Candidates,
    batch: Batch,
}

/// Pairs in order of member, as two columns that are longer than they need be.
#[derive(Default)]
struct Candidates {
    members: Vec<u32>,
    ids: Vec<BoxId>,
    len: usize,
    /// How many have been [sifted](Self::sift), or need not be.
    sifted: usize,
}

impl Worker {
    pub fn clear(&mut self) {
        self.hits.reuse();
        self.runs.reuse();
        // One member can touch any number of colliders.
        if self.candidates.ids.len() > 256 * BLOCK {
            self.candidates = Candidates::default();
        }
    }

    /// Tests some `members` of the swarm that is at `place` in the roster.
    pub fn test(
        &mut self,
        subject: &Subject,
        (place, members): (usize, Range<usize>),
        grid: &Grid,
        budget: &Budget,
    ) {
        let (mut passed, start) = (core::mem::take(&mut self.passed), (place, members.start));
        passed.clear();
        // A pass that has given up only goes on counting the invalid ones.
        let region = [grid.region, Rect::EMPTY][usize::from(budget.is_spent())];
        let screen = Screen::new(region, subject.reach);
        screen.for_each(subject.simd, subject.swarm, members, |index, why| {
            passed.push((index as u32, why));
        });
        let mut run = Run {
            start,
            worker: 0,
            hits: self.hits.len()..self.hits.len(),
            invalid: None,
            has_odd_members: false,
        };
        for block in passed.chunks(BLOCK) {
            for &(index, why) in block {
                let position = subject.swarm.positions()[index as usize];
                match grid.list_at(position).filter(|_| why == Passed::Near) {
                    Some(list) => self.candidates.extend(index, grid.ids(), list),
                    None => {
                        run.has_odd_members |= why == Passed::Odd;
                        self.search_trees(subject, index, budget, &mut run.invalid);
                    }
                }
            }
            self.flush(subject, budget);
        }
        self.passed = passed;

        run.hits.end = self.hits.len();
        let proxies = &subject.tree.proxies;
        for hits in self.hits[run.hits.clone()].chunk_by_mut(|a, b| a.member == b.member) {
            if hits.len() > 1 {
                hits.sort_unstable_by_key(|hit| proxies.order(hit.other));
            }
        }
        if run.has_odd_members || !run.hits.is_empty() {
            self.runs.push(run);
        }
    }

    /// The way for a member that the grid cannot serve.
    #[inline(never)]
    fn search_trees(
        &mut self,
        subject: &Subject,
        index: u32,
        budget: &Budget,
        invalid: &mut Option<Invalid>,
    ) {
        let (swarm, candidates) = (subject.swarm, &mut self.candidates);
        match swarm.shape().at(swarm.pose(index as usize).into()) {
            Ok(_) if budget.is_spent() => {}
            Ok((_, bounds)) => {
                candidates.sift(subject);
                let visit = |id| candidates.extend(index, &[id; CHUNK], 0..1);
                (subject.tree.index).touching_partners(to_aabb(bounds), subject.layers, visit);
                candidates.sifted = candidates.len;
                if candidates.len > 4 * BLOCK {
                    self.flush(subject, budget);
                }
            }
            Err(flaw) => {
                let (count, first) = (0, index);
                invalid.get_or_insert(Invalid { count, first, flaw }).count += 1;
            }
        }
    }

    /// Tests the candidates, and forgets them.
    fn flush(&mut self, subject: &Subject, budget: &Budget) {
        if !budget.is_spent() {
            self.candidates.sift(subject);
            let Candidates {
                members, ids, len, ..
            } = &self.candidates;
            let before = self.hits.len();
            let pairs = subject.test(
                &mut self.batch,
                (&members[..*len], &ids[..*len]),
                &mut self.hits,
            );
            if pairs > 0 {
                budget.spend(pairs, self.hits.len() - before);
            }
        }
        (self.candidates.len, self.candidates.sifted) = (0, 0);
    }
}

impl Candidates {
    /// Pairs a member with a `list` of the `ids`, which a [`CHUNK`] of others must follow. A list's
    /// length is a coin toss, so whole chunks are copied, and only the list is kept.
    #[inline(always)]
    fn extend(&mut self, member: u32, ids: &[BoxId], list: Range<usize>) {
        let (mut from, mut to) = (list.start, self.len);
        self.len += list.len();
        if self.len + CHUNK > self.ids.len() {
            self.grow();
        }
        loop {
            self.members[to..][..CHUNK].fill(member);
            self.ids[to..][..CHUNK].copy_from_slice(&ids[from..][..CHUNK]);
            (from, to) = (from + CHUNK, to + CHUNK);
            if from >= list.end {
                return;
            }
        }
    }

    #[cold]
    fn grow(&mut self) {
        let len = (2 * (self.len + CHUNK)).max(8 * BLOCK);
        self.members.resize(len, 0);
        self.ids.resize(len, BoxId::default());
    }

    /// Keeps those in which the collider's box is within the member's reach.
    fn sift(&mut self, subject: &Subject) {
        let boxes = Partition::ALL.map(|it| &subject.tree.index.contents(it).boxes[..]);
        let (members, ids) = (&mut self.members[..self.len], &mut self.ids[..self.len]);
        let (positions, mut kept) = (subject.swarm.positions(), self.sifted);
        for number in self.sifted..self.len {
            let (member, id) = (members[number], ids[number]);
            let position: Vec2 = positions[member as usize];
            let bounds = to_rect(boxes[id.partition() as usize][id.slot()]);
            let gap = (bounds.min - position).max(position - bounds.max);
            (members[kept], ids[kept]) = (member, id);
            kept += usize::from(gap.cmple(margin(subject.reach, position.abs())).all());
        }
        (self.len, self.sifted) = (kept, kept);
    }
}
