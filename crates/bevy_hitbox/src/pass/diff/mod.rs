//! The fourth stage: sorts this pass's hits, and walks them beside the last pass's. What is only in
//! the old list has ended, and what is only in the new one has started.

mod ranks;
mod sort;
pub(super) mod status;
mod walk;

use hitbox_broadphase::{Buffer, Executor, take_front};

use super::changes::Marks;
use super::narrow_phase::impact;
use super::overlaps::{Overlaps, SweptOverlap};
use crate::events::EndReason;
use crate::history::table::{Member, Rank, RankPair, SweptHit, Table, entity_order};
use crate::linear_quadtree::LinearQuadtree;
use crate::proxies::Proxies;
use ranks::Ranks;
use sort::{Dealt, SHARD_WIDTH, radix_sort, sort_pairs, sort_swept};
use status::{Presence, Status, end_reason, first_loss};

/// Fewer old and new hits than this are compared before a second thread would wake.
const HITS_WORTH_THREADS: usize = 16_384;

/// How many members a thread looks up at a time.
const MEMBERS_PER_TASK: usize = 4096;

/// The working memory of the diff.
#[derive(Default)]
pub(super) struct Diff {
    ranks: Ranks,
    /// By thread.
    hands: Vec<Hand>,
    /// By rank in the previous table.
    statuses: Vec<Status>,
    new_ranks: Vec<Rank>,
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
        self.follow_members(&mut step, executor);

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

    /// Lists the new table's members, and finds what has become of the previous one's.
    fn follow_members(&mut self, step: &mut Step, executor: &dyn Executor) {
        let (previous, tree, presence) = (&step.previous.members, step.tree, step.presence);
        step.current
            .members
            .refit(self.ranks.len(), Member::default());
        self.statuses.refit(previous.len(), Status::Unchanged);
        self.new_ranks.refit(previous.len(), Rank::NONE);

        let mut members = &mut step.current.members[..];
        let (mut statuses, mut new_ranks) = (&mut self.statuses[..], &mut self.new_ranks[..]);
        let firsts = (0..members.len().max(previous.len())).step_by(MEMBERS_PER_TASK);
        let tasks = firsts.map(|first| {
            let statuses = take_front(&mut statuses, MEMBERS_PER_TASK);
            let new_ranks = take_front(&mut new_ranks, MEMBERS_PER_TASK);
            (
                first,
                take_front(&mut members, MEMBERS_PER_TASK),
                statuses,
                new_ranks,
            )
        });
        let ranks = &self.ranks;
        executor.for_each(tasks, |(first, members, statuses, new_ranks)| {
            for (member, id) in members
                .iter_mut()
                .zip(ranks.ids_from(first.min(ranks.len())))
            {
                *member = tree.member(id);
            }
            let previous = previous.iter().skip(first);
            for ((status, new_rank), member) in statuses.iter_mut().zip(new_ranks).zip(previous) {
                let id;
                (*status, id) = Status::of(member, tree, presence);
                *new_rank = id.map_or(Rank::NONE, |id| ranks.of(id));
            }
        });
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
                walk::mark_differences(old, &self.new_ranks, new, has_ended, has_started);
                super::bits::trues(has_ended).flatten().for_each(|at| {
                    reasons[at] = end_reason(
                        previous.members_of(old[at]),
                        self.statuses_of(old[at]),
                        tree,
                    );
                });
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

    #[inline(always)]
    fn statuses_of(&self, old: RankPair) -> [Status; 2] {
        [
            self.statuses[old.entity().index()],
            self.statuses[old.other().index()],
        ]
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
        self.statuses.clear();
        (self.statuses).extend(
            previous
                .members
                .iter()
                .map(|it| Status::of(it, tree, presence).0),
        );
        current.members.clone_from(&previous.members);
        current.pairs.clear();
        current.swept.clear();
        current.timeline.clear();
        marks.refit(previous.pairs.len(), 0);
        marks.timed_starts.clear();
        for (at, &pair) in previous.pairs.iter().enumerate() {
            let loss = first_loss(self.statuses_of(pair));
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
