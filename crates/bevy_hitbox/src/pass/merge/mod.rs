//! Sorts this pass's hits, and merges them with the last pass's to see what has started and ended.
//!
//! Entities are cut by index into *shards*. A shard's hits are one run of the sorted table, small
//! enough for the cache, so threads take whole shards and their number cannot change the result.

mod changes;
mod compare;
mod enroll;
mod fate;
mod findings;
mod sort;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{Buffer, Executor, take_front};

use crate::bodies::Bodies;
use crate::hits::{Link, Member, Timed};
pub(super) use changes::Changes;
use changes::{ShardChanges, Step};
use compare::{Comparison, Lineage, Walker};
use enroll::{Enrollment, NO_SUCCESSOR};
use fate::Fate;
pub(super) use fate::Roll;
pub(super) use findings::Findings;
use findings::Heap;

/// How many entity indices a shard covers.
const SHARD_WIDTH: usize = 2048;

/// Fewer hits than this are merged before a second thread would wake.
const HITS_WORTH_THREADS: usize = 8192;

/// The working memory of the merge.
#[derive(Default)]
pub(crate) struct Merger {
    /// By thread.
    findings: Vec<Findings>,
    walkers: Vec<Walker>,
    /// By shard.
    sorted: Vec<Heap>,
    /// By entity index: its number as a member of the new table.
    numbers: Vec<u32>,
    /// By member of the previous table.
    fates: Vec<Fate>,
    successors: Vec<u32>,
}

impl Merger {
    /// Starts a pass, and returns where each thread is to put its hits.
    pub(super) fn begin(&mut self, bodies: &Bodies, executor: &dyn Executor) -> &mut [Findings] {
        let shards = bodies.directory.index_bound() / SHARD_WIDTH + 1;
        self.sorted.resize_with(shards, Heap::default);
        self.numbers.resize(shards * SHARD_WIDTH, NO_SUCCESSOR);
        self.walkers
            .resize_with(executor.threads(), Walker::default);
        self.findings
            .resize_with(executor.threads(), Findings::default);
        self.findings
            .iter_mut()
            .for_each(|findings| findings.clear(shards));
        &mut self.findings
    }

    /// Sorts the hits, and returns their number.
    pub(super) fn sort(&mut self, executor: &dyn Executor) -> usize {
        let found: usize = self.findings.iter().map(Findings::len).sum();
        let shards = self.sorted.iter_mut().enumerate();
        executor
            .only_if(found >= HITS_WORTH_THREADS)
            .for_each(shards, |(shard, sorted)| {
                sort::sort_shard(&self.findings, shard, sorted);
            });
        self.hit_count()
    }

    /// Makes the table of the [sorted](Self::sort) hits, and compares it with the previous one.
    pub(super) fn merge(
        &mut self,
        mut step: Step,
        bodies: &Bodies,
        roll: &Roll,
        executor: &dyn Executor,
    ) {
        let executor = executor
            .only_if(self.hit_count() + step.previous.links.len() >= 2 * HITS_WORTH_THREADS);
        self.enroll_members(&mut step, bodies, roll, executor);
        self.link_members(step, bodies, executor);
    }

    fn hit_count(&self) -> usize {
        self.sorted.iter().map(|heap| heap.links.len()).sum()
    }

    /// Numbers the colliders that hit, and finds each previous member's fate and new number.
    fn enroll_members(
        &mut self,
        step: &mut Step,
        bodies: &Bodies,
        roll: &Roll,
        executor: &dyn Executor,
    ) {
        let [all, others @ ..] = &mut self.findings[..] else {
            return;
        };
        for other in others {
            all.involved
                .iter_mut()
                .zip(&other.involved)
                .for_each(|(all, other)| *all |= other);
        }
        let total = count_bits(&all.involved);
        step.current.members.refit(total, Member::default());
        self.fates
            .refit(step.previous.members.len(), Fate::Unchanged);
        self.successors
            .refit(step.previous.members.len(), NO_SUCCESSOR);

        let (mut members, mut numbers) = (&mut step.current.members[..], &mut self.numbers[..]);
        let (mut fates, mut successors) = (&mut self.fates[..], &mut self.successors[..]);
        let previous = split_by_shard(&step.previous.members, self.sorted.len(), |member| {
            member.entity
        });
        let shards = all
            .involved
            .chunks(SHARD_WIDTH / 64)
            .zip(previous)
            .enumerate();
        let tasks = shards.map(|(shard, (involved, previous))| Enrollment {
            first_index: (shard * SHARD_WIDTH) as u32,
            first_number: (total - members.len()) as u32,
            involved,
            members: take_front(&mut members, count_bits(involved)),
            numbers: take_front(&mut numbers, SHARD_WIDTH),
            previous,
            fates: take_front(&mut fates, previous.len()),
            successors: take_front(&mut successors, previous.len()),
        });
        executor.for_each(tasks, |task| task.run(bodies, roll));
    }

    /// Writes the new table's hits, and compares them with the previous one's.
    fn link_members(&mut self, step: Step, bodies: &Bodies, executor: &dyn Executor) {
        let Step {
            previous,
            current,
            shards,
        } = step;
        let impact_count = self.sorted.iter().map(|heap| heap.impacts.len()).sum();
        current.links.refit(self.hit_count(), Link::LEAST);
        current.impacts.refit(impact_count, Timed::BLANK);
        current.timeline.refit(impact_count, Timed::BLANK);
        shards.resize_with(self.sorted.len(), ShardChanges::default);

        let lineage = Lineage {
            previous,
            fates: &self.fates,
            successors: &self.successors,
            bodies,
        };
        let mut links = &mut current.links[..];
        let (mut impacts, mut timeline) = (&mut current.impacts[..], &mut current.timeline[..]);
        let old_links = split_by_shard(&previous.links, self.sorted.len(), |&link| {
            previous.ends(link)[0].entity
        });
        let shards = self.sorted.iter().zip(old_links).zip(shards);
        let tasks = shards.map(|((sorted, old_links), changes)| Comparison {
            sorted,
            old_links,
            links: take_front(&mut links, sorted.links.len()),
            impacts: take_front(&mut impacts, sorted.impacts.len()),
            timeline: take_front(&mut timeline, sorted.impacts.len()),
            changes,
        });
        executor.for_each_with(&mut self.walkers, tasks, |walker, task| {
            task.run(&self.numbers, &lineage, walker)
        });
        self.walkers.iter_mut().for_each(Walker::trim);
    }
}

/// Cuts items that are sorted by their `entity` into shards. The last one takes all that are
/// left, since restored hits may name any entity.
fn split_by_shard<T>(
    mut items: &[T],
    shards: usize,
    entity: impl Fn(&T) -> Entity,
) -> impl Iterator<Item = &[T]> {
    (0..shards).map(move |shard| {
        let belongs = |item: &T| {
            shard + 1 == shards || entity(item).index_u32() as usize / SHARD_WIDTH <= shard
        };
        let own;
        (own, items) = items.split_at(items.partition_point(belongs));
        own
    })
}

fn count_bits(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
