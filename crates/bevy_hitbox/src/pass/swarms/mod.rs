//! Tests the members of swarms against the colliders. Each step turns most of what it gets away:
//!
//! | step | reads | keeps |
//! | --- | --- | --- |
//! | [`screen`](crate::swarm::screen) | positions, in vectors | members within reach of the box around all colliders |
//! | [`grid`], or the trees where that is crowded | one cell | pairs with the colliders that reach into it |
//! | [`worker`] | their boxes | pairs within the member's bounding radius |
//! | [`loader`] and the narrow phase | rotations, shapes and the cells of tile maps | hits |

mod candidates;
mod grid;
mod loader;
mod piles;
mod roster;
mod worker;

use core::hint::select_unpredictable;

use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::platform::time::Instant;
use hitbox_broadphase::{BoxId, Buffer};

use super::piles::budget::Bound;
use super::threads;
use super::warnings::{self, Throttle};
use crate::hierarchy::Spaces;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::space::proxies::numbering::Numbering;
use crate::space::proxies::{Fault, Skipped};
use crate::stats::CollisionStats;
use crate::swarm::hits::SwarmHits;
use roster::{Components, Roster};
use worker::{Run, Worker};

/// How many members a thread takes at a time, of one swarm or of many.
const MEMBERS_PER_TASK: usize = 8192;

/// Fewer members than this are screened before a second thread would wake.
const MEMBERS_WORTH_THREADS: usize = 1 << 18;

/// A pair takes about as long as screening this many members.
const MEMBERS_PER_PAIR: usize = 128;

/// So does turning to the next swarm.
const MEMBERS_PER_SWARM: usize = 128;

#[derive(SystemParam)]
pub(crate) struct Swarms<'w, 's> {
    swarms: Query<'w, 's, Components>,
    spaces: Spaces<'w, 's>,
    names: Query<'w, 's, &'static Name>,
    hits: ResMut<'w, SwarmHits>,
    /// There is none while there is no swarm.
    scratch: Local<'s, Option<Scratch>>,
    throttle: Local<'s, Throttle>,
}

/// Memory to reuse, and a guess at the work to come.
#[derive(Default)]
pub(crate) struct Scratch {
    roster: Roster,
    /// By thread.
    workers: Vec<Worker>,
    runs: Vec<Run>,
    skipped: Vec<Skipped>,
    /// By proxy: one more than its number in the [`SwarmHits`] being written, or else zero.
    other_numbers: Vec<u32>,
    /// The colliders that are hit, by those numbers.
    others: Vec<BoxId>,
    /// How many pairs the grids and the trees gave in the last pass.
    last_pairs: usize,
}

impl Swarms<'_, '_> {
    /// Writes [`SwarmHits`], and adds to the `stats` of the colliders.
    pub(super) fn detect(
        &mut self,
        tree: &LinearQuadtree,
        settings: &CollisionSettings,
        stats: &mut CollisionStats,
    ) {
        if self.swarms.is_empty() {
            if self.scratch.take().is_some() {
                *self.hits = SwarmHits::default();
            }
            (stats.swarm_members, stats.swarm_hits, stats.swarm_time) = Default::default();
            return;
        }
        let start = Instant::now();
        let scratch = self.scratch.get_or_insert_default();
        scratch.skipped.reuse();
        let left_out = scratch
            .roster
            .refill(&self.swarms, &self.spaces, &mut scratch.skipped);
        scratch.roster.build_grids(&tree.index);
        scratch.roster.reset_budgets(&tree.index, settings.max_hits);
        scratch.search(&self.swarms, tree, settings);
        let invalid = scratch.note_odd_members(&self.swarms);
        scratch.search_piles(&self.swarms, tree, settings, stats);
        scratch.write(&mut self.hits, tree);

        warnings::skipped(&mut self.throttle, scratch.skipped.iter(), &self.names);
        stats.skipped = tree.proxies.skipped().count() + left_out + invalid;
        stats.swarm_members = scratch.roster.members() - invalid;
        stats.swarm_hits = self.hits.len();
        stats.swarm_time = start.elapsed();
    }
}

impl Scratch {
    /// Leaves the runs in order, whichever thread found them.
    fn search(
        &mut self,
        swarms: &Query<Components>,
        tree: &LinearQuadtree,
        settings: &CollisionSettings,
    ) {
        let (roster, len, simd) = (&self.roster, self.roster.members(), settings.simd());
        let work = (len + roster.entries.len() * MEMBERS_PER_SWARM)
            .saturating_add(self.last_pairs.saturating_mul(MEMBERS_PER_PAIR));
        let executor = threads::executor(settings);
        (self.workers).resize_with(executor.threads(), Worker::default);
        self.workers.iter_mut().for_each(Worker::clear);
        let tasks = (0..len).step_by(MEMBERS_PER_TASK);
        let executor = executor.only_if(work >= MEMBERS_WORTH_THREADS);
        executor.for_each_with(&mut self.workers, tasks, |worker, first| {
            for (place, members) in roster.split(first..first + MEMBERS_PER_TASK) {
                let entry = &roster.entries[place];
                (roster.entries.get(place + 2)).inspect(|later| later.prefetch());
                let (grid, budget) = (&roster.grids[entry.grid], roster.budget(entry.space));
                worker.test(
                    &entry.context(swarms, tree, simd),
                    (place, members),
                    grid,
                    budget,
                );
            }
        });
        self.last_pairs = self.workers.iter().map(|worker| worker.pairs).sum();
        self.runs.reuse();
        for (worker, found) in self.workers.iter().enumerate() {
            let runs = found.runs.iter().cloned();
            self.runs.extend(runs.map(|run| Run { worker, ..run }));
        }
        self.runs.sort_unstable_by_key(|run| run.start);
    }

    /// Replaces the hits of each space that has a pile, and counts the candidates of all.
    fn search_piles(
        &mut self,
        swarms: &Query<Components>,
        tree: &LinearQuadtree,
        settings: &CollisionSettings,
        stats: &mut CollisionStats,
    ) {
        let (roster, executor) = (&self.roster, threads::executor(settings));
        for (space, budget) in &roster.budgets {
            let is_own = |run: &Run| roster.entries[run.start.0].space == *space;
            let has_crowded_member = |run: &Run| {
                let hits = &self.workers[run.worker].hits[run.hits.clone()];
                (hits.windows(Bound::LEAST_CROWD)).any(|it| it[0].member == it[it.len() - 1].member)
            };
            let mut own = self.runs.iter().filter(|run| is_own(run));
            if !(budget.is_spent() || budget.has_too_many_hits() && own.any(has_crowded_member)) {
                stats.candidate_pairs += budget.pairs();
                continue;
            }
            let kept = piles::search(
                (*space, budget),
                (roster, swarms),
                (tree, settings.simd()),
                executor,
            );
            self.runs.retain(|run| !is_own(run));
            for hits in kept.hits.chunk_by(|a, b| a.0 == b.0) {
                let all = &mut self.workers[0].hits;
                all.extend(hits.iter().map(|hit| hit.1));
                self.runs
                    .push(Run::new((hits[0].0, 0), all.len() - hits.len()..all.len()));
            }
            self.runs.sort_unstable_by_key(|run| run.start);
            stats.candidate_pairs += kept.tests;
            stats.overflowed |= kept.is_shedding;
        }
    }

    /// Lists the swarms with invalid members for the log, and returns how many those are. A swarm
    /// with no odd member need not have its rotations checked again.
    fn note_odd_members(&mut self, swarms: &Query<Components>) -> usize {
        let mut total = 0;
        for runs in self.runs.chunk_by(|a, b| a.start.0 == b.start.0) {
            let entry = &mut self.roster.entries[runs[0].start.0];
            entry.is_unchecked &= !runs.iter().any(|run| run.has_odd_members);
            let mut invalid = runs.iter().filter_map(|run| run.invalid);
            total += invalid.clone().map(|it| it.count).sum::<usize>();
            self.skipped.extend(invalid.next().map(|it| Skipped {
                entity: entry.entity,
                fault: Fault::Member(it.first, it.error),
            }));
        }
        let checked = self.roster.entries.iter().filter(|it| it.is_unchecked);
        for (_, swarm, ..) in checked.filter_map(|it| swarms.get(it.entity).ok()) {
            swarm.mark_rotations_checked();
        }
        total
    }

    fn write(&mut self, hits: &mut SwarmHits, tree: &LinearQuadtree) {
        let (len, numbering) = (
            self.runs.iter().map(|run| run.hits.len()).sum(),
            Numbering::of(&tree.proxies),
        );
        hits.reset(len);
        self.other_numbers.refit(numbering.len(), 0);
        (self.others).refit(len.min(numbering.len()) + 1, BoxId::default());
        let (numbers, others, mut count) = (&mut self.other_numbers[..], &mut self.others[..], 0);
        for run in self.runs.iter().filter(|run| !run.hits.is_empty()) {
            // Whether a collider has been hit before is unpredictable.
            let pairs = self.workers[run.worker].hits[run.hits.clone()]
                .iter()
                .map(|pair| {
                    let number = &mut numbers[numbering.number(pair.other).index()];
                    others[count as usize] = pair.other;
                    count += u32::from(*number == 0);
                    *number = select_unpredictable(*number == 0, count, *number);
                    (pair.member, *number - 1)
                });
            let entry = &self.roster.entries[run.start.0];
            hits.extend(entry.entity, entry.owner, pairs);
        }
        hits.finish(others[..count as usize].iter().map(|&id| {
            // There may be far more colliders than hits, so only these are cleared.
            numbers[numbering.number(id).index()] = 0;
            let other = tree.snapshots().get(id);
            (other.entity, other.owner, other.layers)
        }));
    }
}
