//! The fourth stage: sorts this pass's hits, and walks them beside the last pass's. What is only in
//! the old list has ended, and what is only in the new one has started.

pub(super) mod lineage;
mod ranks;
mod sort;
mod walk;

use hitbox_broadphase::{Buffer, Executor, Serial, take_front};

use super::changes::Marks;
use super::narrow_phase::impact;
use super::overlaps::{Overlaps, SweptOverlap};
use crate::events::EndReason;
use crate::history::table::{Member, RankPair, SweptHit, Table, entity_order};
use crate::linear_quadtree::LinearQuadtree;
use crate::proxies::Proxies;
use lineage::{Lineage, MEMBERS_PER_TASK, Presence};
use ranks::Ranks;
use sort::{Dealt, SHARD_WIDTH, radix_sort, sort_pairs, sort_swept};

/// Fewer old and new hits than this are compared before a second thread would wake.
const HITS_WORTH_THREADS: usize = 16_384;

/// The working memory of the diff.
#[derive(Default)]
pub(super) struct Diff {
    ranks: Ranks,
    /// By thread.
    hands: Vec<Hand>,
    lineage: Lineage,
    spare_keys: Vec<u64>,
}

/// The way from one table to the next. All of `current` and `marks` is to be overwritten.
pub(super) struct Step<'a> {
    pub previous: &'a Table,
    pub current: &'a mut Table,
    pub marks: &'a mut Marks,
    pub tree: &'a LinearQuadtree,
    pub presence: &'a Presence<'a, 'a>,
}

/// One thread's hits, by rank and shard.
#[derive(Default)]
#[repr(align(128))]
struct Hand {
    pairs: Dealt<RankPair>,
    swept: Dealt<SweptHit>,
}

impl Diff {
    pub fn run(&mut self, mut step: Step, found: &mut [Overlaps], executor: &dyn Executor) {
        let hits: usize = found.iter().map(Overlaps::hits).sum();
        let executor = executor.only_if(hits + step.previous.pairs.len() >= HITS_WORTH_THREADS);
        self.ranks.rebuild(&step.tree.proxies, found);
        self.list_members(&mut step, executor);
        (self.lineage).trace(
            &step.previous.members,
            &step.current.members,
            step.tree,
            step.presence,
            executor,
        );

        let (shards, proxies) = (self.shards(), &step.tree.proxies);
        self.hands.resize_with(found.len(), Hand::default);
        executor.for_each(self.hands.iter_mut().zip(found), |(hand, found)| {
            hand.deal(found, &self.ranks, shards, proxies);
        });
        self.sort_and_compare(&mut step, executor);
        self.order_timed_starts(step.current, step.marks);
    }

    fn shards(&self) -> usize {
        self.ranks.len().div_ceil(SHARD_WIDTH).max(1)
    }

    fn list_members(&self, step: &mut Step, executor: &dyn Executor) {
        let (members, tree) = (&mut step.current.members, step.tree);
        members.refit(self.ranks.len(), Member::default());
        executor.for_each(
            members.chunks_mut(MEMBERS_PER_TASK).enumerate(),
            |(task, members)| {
                self.ranks
                    .list_members(tree, task * MEMBERS_PER_TASK, members);
            },
        );
    }

    /// Sorts each shard into the new table, and compares it with the previous one's same entities.
    fn sort_and_compare(&self, step: &mut Step, executor: &dyn Executor) {
        let (previous, tree, hands) = (step.previous, step.tree, &self.hands);
        let Table {
            members,
            pairs,
            swept,
            timeline,
        } = &mut *step.current;
        pairs.refit(hands.iter().map(|it| it.pairs.len()).sum(), RankPair::LEAST);
        swept.refit(
            hands.iter().map(|it| it.swept.len()).sum(),
            SweptHit::default(),
        );
        timeline.refit(swept.len(), 0);
        step.marks.refit(previous.pairs.len(), pairs.len());

        let (mut pairs, mut swept, mut timeline) =
            (&mut pairs[..], &mut swept[..], &mut timeline[..]);
        let Marks {
            has_ended,
            reasons,
            has_started,
            ..
        } = &mut *step.marks;
        let (mut has_ended, mut reasons) = (&mut has_ended[..], &mut reasons[..]);
        let (mut has_started, mut old_pairs) = (&mut has_started[..], &previous.pairs[..]);
        let pairs_of = |shard| hands.iter().map(move |hand| hand.pairs.shard(shard));
        let swept_of = |shard| hands.iter().map(move |hand| hand.swept.shard(shard));

        let tasks = (0..self.shards()).map(|shard| {
            let next = members.get((shard + 1) * SHARD_WIDTH);
            let end = next.map_or(u64::MAX, |next| entity_order(next.entity));
            let is_own = |&pair: &_| entity_order(previous.members_of(pair)[0].entity) < end;
            let old;
            (old, old_pairs) = old_pairs.split_at(old_pairs.partition_point(is_own));
            let len = pairs_of(shard).map(<[_]>::len).sum();
            let swept_len = swept_of(shard).map(<[_]>::len).sum();
            (
                shard,
                (
                    old,
                    take_front(&mut has_ended, old.len()),
                    take_front(&mut reasons, old.len()),
                ),
                (
                    take_front(&mut pairs, len),
                    take_front(&mut has_started, len),
                ),
                (
                    take_front(&mut swept, swept_len),
                    take_front(&mut timeline, swept_len),
                ),
            )
        });
        executor.for_each(
            tasks,
            |(shard, (old, has_ended, reasons), (new, has_started), (swept, timeline))| {
                sort_pairs(pairs_of(shard), new);
                sort_swept(swept_of(shard), swept);
                SweptHit::order_by_time(swept, timeline);
                walk::mark_differences(old, &self.lineage.new_ranks, new, has_ended, has_started);
                self.lineage
                    .find_reasons(previous, tree, (old, has_ended), reasons);
            },
        );
        step.marks.count();
    }

    /// Takes the starts that have an impact out of the others, and sorts them by time.
    fn order_timed_starts(&mut self, table: &Table, marks: &mut Marks) {
        marks.timed_starts.reuse();
        let mut at = 0;
        for (position, hit) in (0..).zip(&table.swept) {
            at += table.pairs[at..]
                .iter()
                .take_while(|&&pair| pair < hit.pair)
                .count();
            if core::mem::take(&mut marks.has_started[at]) {
                marks.timed_starts.push(hit.time_key(position));
            }
            at += 1;
        }
        radix_sort(&mut marks.timed_starts, &mut self.spare_keys);
    }

    /// The step of a pass that has given up: it ends only the hits of colliders that are gone.
    pub fn keep_survivors(&mut self, step: Step) {
        let Step {
            previous,
            current,
            marks,
            tree,
            presence,
        } = step;
        (self.lineage).trace(&previous.members, &[], tree, presence, &Serial);
        current.members.clone_from(&previous.members);
        current.pairs.clear();
        current.swept.clear();
        current.timeline.clear();
        marks.refit(previous.pairs.len(), 0);
        marks.timed_starts.clear();
        for (at, &pair) in previous.pairs.iter().enumerate() {
            let loss = self.lineage.loss(pair);
            (marks.has_ended[at], marks.reasons[at]) =
                (loss.is_some(), loss.unwrap_or(EndReason::Separated));
            current.pairs.extend(loss.is_none().then_some(pair));
        }
        marks.count();
    }
}

impl Hand {
    fn deal(&mut self, found: &mut Overlaps, ranks: &Ranks, shards: usize, proxies: &Proxies) {
        let pairs =
            [&found.one_way, &found.mutual].map(|list| list.iter().map(|&ids| ranks.of_pair(ids)));
        self.pairs
            .deal(shards, pairs, |&pair| pair, RankPair::reversed);

        for overlap in &mut found.swept {
            overlap.impact = overlap.impact.or_else(|| impact(proxies, overlap.ids));
        }
        let hit = |overlap: &SweptOverlap| {
            debug_assert!(
                overlap.impact.is_some(),
                "the filter passes only clear hits"
            );
            Some(SweptHit {
                pair: RankPair::new(ranks.of(overlap.ids[0]), ranks.of(overlap.ids[1])),
                impact: overlap.impact?,
            })
        };
        let swept = [false, true].map(|is_mutual| {
            (found
                .swept
                .iter()
                .filter(move |it| it.is_mutual == is_mutual))
            .filter_map(hit)
        });
        self.swept
            .deal(shards, swept, |hit| hit.pair, SweptHit::reversed);
    }
}
