//! Tests the members of swarms against the colliders. Each step turns most of what it gets away:
//!
//! | step | reads | keeps |
//! | --- | --- | --- |
//! | [`screen`](crate::swarm::screen) | positions, in vectors | members within reach of the box around all colliders |
//! | [`grid`], or the trees where that is crowded | four cells | pairs with the boxes within the member's extent |
//! | [`loader`] and the narrow phase | rotations, shapes and the cells of tile maps | hits |
//! | [`once`] | what each member and each collider has hit before | those that count |

mod candidates;
mod context;
mod grid;
mod loader;
mod once;
mod others;
mod piles;
mod roster;
mod tester;
mod ways;
mod worker;

use core::time::Duration;

use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::platform::time::Instant;
use hitbox_broadphase::Buffer;

use super::diff::Presence;
use super::piles::budget::Bound;
use super::threads;
use super::warnings::{self, Throttle};
use crate::bits::BATCH;
use crate::hierarchy::Spaces;
use crate::history::Hits;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::space::proxies::numbering::Numbering;
use crate::space::proxies::{Fault, Skipped};
use crate::stats::CollisionStats;
use crate::swarm::hits::{Other, Record, SwarmHits};
use once::OnceFilter;
use others::Others;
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
    others: Others,
    once: OnceFilter,
    /// How many members the roster has left out, and how long it took.
    begun: (usize, Duration),
    /// How many pairs the grids and the trees gave in the last pass.
    last_pairs: usize,
}

impl Swarms<'_, '_> {
    /// Takes the requests on the swarms' entities, so it must come before those of colliders are taken.
    pub(super) fn begin(&mut self, history: &mut Hits) {
        if self.swarms.is_empty() {
            if self.scratch.take().is_some() {
                *self.hits = SwarmHits::default();
            }
            if !history.swept_swarms.is_empty() {
                history.swept_swarms = Default::default();
            }
            return;
        }
        let (start, scratch) = (Instant::now(), self.scratch.get_or_insert_default());
        scratch.skipped.reuse();
        let swarms = (&mut self.swarms, &self.spaces);
        let left_out =
            (scratch.roster).refill(swarms, &mut history.swept_swarms, &mut scratch.skipped);
        scratch.begun = (left_out, start.elapsed());
    }

    /// Writes [`SwarmHits`], and adds to the `stats` of the colliders.
    pub(super) fn detect(
        &mut self,
        (tree, settings): (&LinearQuadtree, &CollisionSettings),
        (history, presence): (&mut Hits, &Presence),
        stats: &mut CollisionStats,
    ) {
        let (start, Some(scratch)) = (Instant::now(), &mut *self.scratch) else {
            (stats.swarm_members, stats.swarm_hits, stats.swarm_time) = Default::default();
            return;
        };
        scratch.roster.build_grids(&tree.index);
        scratch.roster.reset_budgets(&tree.index, settings.max_hits);
        scratch.search(&self.swarms, tree, settings);
        let invalid = scratch.note_odd_members(&mut self.swarms);
        scratch.search_piles(&self.swarms, tree, settings, stats);
        scratch.once.judge_members(
            (&mut scratch.runs, &mut scratch.workers),
            (&mut self.swarms, &scratch.roster.entries),
            (tree, settings),
            (&history.strikes.clock, presence),
        );
        scratch.write(&mut self.hits, &self.swarms, tree);
        let by_swarm = scratch.runs.chunk_by(|a, b| a.start.0 == b.start.0);
        let entries = by_swarm.map(|runs| &scratch.roster.entries[runs[0].start.0]);
        let known = (&self.swarms, &scratch.others, tree);
        scratch.once.judge_colliders(
            (&mut self.hits, entries),
            known,
            (&mut history.strikes, presence),
        );

        warnings::skipped(&mut self.throttle, scratch.skipped.iter(), &self.names);
        stats.skipped =
            tree.proxies.skipped().count() + scratch.begun.0 + invalid + stats.skipped_agents;
        stats.swarm_members = scratch.roster.members() - invalid;
        stats.swarm_hits = self.hits.len();
        stats.swarm_time = scratch.begun.1 + start.elapsed();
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
                    &roster.context(entry, swarms, (tree, simd)),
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
                let hits = &self.workers[run.worker].tester.hits[run.hits.clone()];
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
                let (place, tester) = (hits[0].0, &mut self.workers[0].tester);
                let context =
                    roster.context(&roster.entries[place], swarms, (tree, settings.simd()));
                let (first, pairs) = (
                    tester.hits.len(),
                    Vec::from_iter(hits.iter().map(|hit| hit.1)),
                );
                for pairs in pairs.chunks(BATCH) {
                    tester.test(
                        &context,
                        pairs,
                        context.has_odd(pairs.iter().map(|it| it.member)),
                    );
                }
                tester.sort(first..tester.hits.len(), &context);
                self.runs
                    .push(Run::new((place, 0), first..tester.hits.len()));
            }
            self.runs.sort_unstable_by_key(|run| run.start);
            stats.candidate_pairs += kept.tests;
            stats.overflowed |= kept.is_shedding;
        }
    }

    /// Lists the swarms with invalid members for the log, and returns how many those are. A swarm
    /// with no odd member need not have its rotations checked again.
    fn note_odd_members(&mut self, swarms: &mut Query<Components>) -> usize {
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
        for entry in self.roster.entries.iter().filter(|it| it.is_unchecked) {
            if let Ok((_, mut swarm, ..)) = swarms.get_mut(entry.entity) {
                swarm.bypass_change_detection().mark_rotations_checked();
            }
        }
        total
    }

    /// Leaves only the runs that have hits.
    fn write(&mut self, hits: &mut SwarmHits, swarms: &Query<Components>, tree: &LinearQuadtree) {
        self.runs.retain(|run| !run.hits.is_empty());
        let found = |run: &Run| &self.workers[run.worker].tester.hits[run.hits.clone()];
        let ids = self.runs.iter().flat_map(found).map(|hit| hit.other);
        self.others.rebuild(Numbering::of(&tree.proxies), ids);
        let columns = tree.snapshots();
        let others = self.others.ids().map(|id| Other::from(columns.get(id)));
        hits.reset(
            self.runs.iter().map(|run| run.hits.len()).sum(),
            (others, self.others.len()),
        );

        let has_impacts = self
            .workers
            .iter()
            .any(|worker| worker.tester.has_impacts());
        for run in &self.runs {
            let (entry, tester) = (
                &self.roster.entries[run.start.0],
                &self.workers[run.worker].tester,
            );
            let ids = swarms
                .get(entry.entity)
                .expect("it was just listed")
                .1
                .ids();
            let records = found(run).iter().map(|hit| Record {
                index: hit.member,
                member: ids[hit.member as usize],
                other: self.others.number_of_hit(hit.other),
            });
            let impacts = if has_impacts { found(run) } else { &[] };
            hits.extend(
                [entry.entity, entry.owner],
                records,
                impacts.iter().map(|hit| tester.impact(hit)),
            );
        }
    }
}
