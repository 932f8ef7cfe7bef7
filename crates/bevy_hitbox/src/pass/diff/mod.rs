//! Sorts this pass's hits, and merges them with the last pass's to see what has started and ended.
//!
//! Entities are cut by index into *shards*. A shard's hits are one run of the sorted table, small
//! enough for the cache, so threads take whole shards and their number cannot change the result.

mod changes;
mod compare;
mod enroll;
mod findings;
mod sort;
mod status;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{Buffer, Executor, take_front};

use crate::history::{Member, RankPair};
use crate::proxies::Proxies;
pub(super) use changes::Changes;
use changes::{ShardChanges, Step};
use compare::{Comparison, Lineage, Walker};
use enroll::{Enrollment, NO_SUCCESSOR};
use findings::count_in_shard;
pub(super) use findings::{Findings, Overlap};
pub(super) use status::Presence;
use status::Status;

/// How many entity indices a shard covers.
const SHARD_WIDTH: usize = 1024;

/// Fewer old and new hits than this are merged before a second thread would wake.
const LINKS_WORTH_THREADS: usize = 16_384;

/// The working memory of the merge.
#[derive(Default)]
pub(crate) struct Merger {
    /// By thread.
    findings: Vec<Findings>,
    walkers: Vec<Walker>,
    shards: usize,
    /// By entity index: its number as a member of the new table.
    numbers: Vec<u32>,
    /// By member of the previous table.
    fates: Vec<Status>,
    successors: Vec<u32>,
}

impl Merger {
    /// Starts a pass, and returns where each thread is to put its hits.
    pub(super) fn begin(&mut self, proxies: &Proxies, executor: &dyn Executor) -> &mut [Findings] {
        let shards = proxies.directory.index_bound() / SHARD_WIDTH + 1;
        self.shards = shards;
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

    /// Makes the table of the hits, compares it with the previous one, and returns its length.
    pub(super) fn merge(
        &mut self,
        step: &mut Step,
        proxies: &Proxies,
        presence: &Presence,
        executor: &dyn Executor,
    ) -> usize {
        let found = (0..self.shards)
            .map(|shard| count_in_shard(&self.findings, shard))
            .sum();
        let executor = executor.only_if(found + step.previous.links.len() >= LINKS_WORTH_THREADS);
        self.enroll_members(step, proxies, presence, executor);
        step.current.links.refit(found, RankPair::LEAST);
        self.link_members(step, proxies, executor);
        step.join_shards()
    }

    /// Numbers the colliders that hit, and finds each previous member's fate and new number.
    fn enroll_members(
        &mut self,
        step: &mut Step,
        proxies: &Proxies,
        presence: &Presence,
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
            .refit(step.previous.members.len(), Status::Unchanged);
        self.successors
            .refit(step.previous.members.len(), NO_SUCCESSOR);

        let (mut members, mut numbers) = (&mut step.current.members[..], &mut self.numbers[..]);
        let (mut fates, mut successors) = (&mut self.fates[..], &mut self.successors[..]);
        let previous = split_by_shard(&step.previous.members, self.shards, |member| member.entity);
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
        executor.for_each(tasks, |task| task.run(proxies, presence));
    }

    /// Writes the new table's hits, and compares them with the previous one's.
    fn link_members(&mut self, step: &mut Step, proxies: &Proxies, executor: &dyn Executor) {
        let (previous, findings) = (step.previous, &self.findings[..]);
        step.shards.resize_with(self.shards, ShardChanges::default);
        let lineage = Lineage {
            previous,
            fates: &self.fates,
            successors: &self.successors,
            proxies,
        };
        let mut links = &mut step.current.links[..];
        let old_links = split_by_shard(&previous.links, self.shards, |&link| {
            previous.ends(link)[0].entity
        });
        let shards = old_links.zip(&mut *step.shards).enumerate();
        let tasks = shards.map(|(shard, (old_links, changes))| Comparison {
            shard,
            old_links,
            links: take_front(&mut links, count_in_shard(findings, shard)),
            changes,
        });
        executor.for_each_with(&mut self.walkers, tasks, |walker, task| {
            task.run(findings, &self.numbers, &lineage, walker)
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
