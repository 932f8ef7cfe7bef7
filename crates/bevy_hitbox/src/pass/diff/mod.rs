//! The fourth stage: sorts this pass's hits, and walks them beside the last pass's. What is only in
//! the old list has ended, and what is only in the new one has started.

mod keys;
mod once;
mod ranks;
pub(super) mod remap;
mod shards;
mod sort;
mod walk;

use hitbox_broadphase::{Buffer, Executor, Serial};

use super::narrow_phase::impact;
use super::overlaps::{Overlaps, SweptOverlap};
use crate::events::EndReason;
use crate::history::changes::Marks;
use crate::history::table::{RankPair, SweptHit, Table};
use crate::space::LinearQuadtree;
use crate::space::proxies::Proxies;
use once::OnceFilter;
use ranks::Ranks;
use remap::{Presence, RankRemap};
use shards::ThreadHits;
use sort::{radix_sort, sort_pairs, sort_swept};

/// Fewer old and new hits than this are compared before a second thread would wake.
const HITS_WORTH_THREADS: usize = 16_384;

/// The working memory of the diff.
#[derive(Default)]
pub(super) struct Diff {
    ranks: Ranks,
    by_thread: Vec<ThreadHits>,
    remap: RankRemap,
    once: OnceFilter,
    run_starts: Vec<u32>,
    spare_keys: Vec<u64>,
}

/// The way from one table to the next. All of `marks` is to be overwritten.
pub(super) struct Step<'a> {
    pub previous: &'a Table,
    pub marks: &'a mut Marks,
    pub tree: &'a LinearQuadtree,
    pub presence: &'a Presence<'a, 'a>,
}

impl Diff {
    /// Overwrites `current` with what was `found`.
    pub fn run(
        &mut self,
        step: Step,
        current: &mut Table,
        found: &mut [Overlaps],
        executor: &dyn Executor,
    ) {
        let Step {
            previous,
            marks,
            tree,
            presence,
        } = step;
        let hits: usize = found.iter().map(Overlaps::hits).sum();
        let executor = executor.only_if(hits + previous.pairs.len() >= HITS_WORTH_THREADS);

        // Rank the colliders, and find the old ones among them.
        self.ranks.rebuild(&tree.proxies, found, current);
        self.ranks.list_members(tree, current, executor);
        let is_in_order = (self.remap).trace(previous, current, tree, presence, executor);

        // Sort the hits, and walk the two lists.
        self.by_thread.resize_with(found.len(), ThreadHits::default);
        executor.for_each(
            found.iter_mut().zip(&mut self.by_thread),
            |(found, hits)| {
                scatter(found, &self.ranks, &tree.proxies, hits);
            },
        );
        let by_thread = self.by_thread.iter();
        executor.for_each(
            shards::split(previous, current, marks, &self.by_thread),
            |shard| {
                sort_pairs(
                    by_thread.clone().map(|it| it.pairs.shard(shard.number)),
                    shard.new,
                );
                sort_swept(
                    by_thread.clone().map(|it| it.swept.shard(shard.number)),
                    shard.swept,
                );
                SweptHit::order_by_time(shard.swept, shard.timeline);
                if !is_in_order {
                    return;
                }
                let (old, new) = (
                    (shard.old, &mut *shard.has_ended),
                    (&*shard.new, shard.has_started),
                );
                walk::mark_differences(old, &self.remap.new_ranks, new);
                (self.remap).find_reasons(
                    previous,
                    tree,
                    (shard.old, shard.has_ended),
                    shard.reasons,
                );
            },
        );
        if is_in_order {
            self.run_starts.fit(0);
        } else {
            self.mark_in_any_order(previous, current, marks, tree);
        }

        once::carry_over(
            &previous.strikes,
            &mut current.strikes,
            &tree.proxies,
            presence,
        );
        self.once.run(current, marks, &presence.hitting_once);
        self.finish(current, marks);
    }

    /// The step between two finished tables, however many passes lie between them.
    pub fn compare(&mut self, step: Step, current: &Table) {
        let Step {
            previous,
            marks,
            tree,
            presence,
        } = step;
        (self.remap).trace(previous, &Table::default(), tree, presence, &Serial);
        marks.refit(previous.pairs.len(), current.pairs.len());
        self.mark_in_any_order(previous, current, marks, tree);
        self.finish(current, marks);
    }

    /// Looks each old hit up among the new ones, for tables that cannot be walked side by side.
    fn mark_in_any_order(
        &mut self,
        previous: &Table,
        current: &Table,
        marks: &mut Marks,
        tree: &LinearQuadtree,
    ) {
        self.remap.look_up_the_missing(previous, current);
        walk::mark_by_search(
            (&previous.pairs, &mut marks.has_ended),
            &self.remap.new_ranks,
            (current, &mut marks.has_started),
            &mut self.run_starts,
        );
        let old = (&previous.pairs[..], &marks.has_ended[..]);
        (self.remap).find_reasons(previous, tree, old, &mut marks.reasons);
    }

    /// Counts the marks, and sorts the starts that have an impact by time.
    fn finish(&mut self, current: &Table, marks: &mut Marks) {
        marks.count();
        marks.set_timed_starts_apart(current);
        radix_sort(&mut marks.timed_starts, &mut self.spare_keys);
    }

    /// The step of a pass that has given up: it ends only the hits of colliders that are gone.
    pub fn keep_survivors(&mut self, step: Step, current: &mut Table) {
        let Step {
            previous,
            marks,
            tree,
            presence,
        } = step;
        (self.remap).trace(previous, &Table::default(), tree, presence, &Serial);
        once::carry_over(
            &previous.strikes,
            &mut current.strikes,
            &tree.proxies,
            presence,
        );
        current.members.clone_from(&previous.members);
        current.keys.clone_from(&previous.keys);
        current.by_entity.clone_from(&previous.by_entity);
        current.hides_hits = previous.hides_hits;
        current.refit_hits(0, 0);
        marks.refit(previous.pairs.len(), 0);
        marks.timed_starts.clear();
        for (at, &pair) in previous.pairs.iter().enumerate() {
            let loss = self.remap.loss(pair);
            (marks.has_ended[at], marks.reasons[at]) =
                (loss.is_some(), loss.unwrap_or(EndReason::Separated));
            current.pairs.extend(loss.is_none().then_some(pair));
        }
        marks.count();
    }
}

/// Turns one thread's overlaps into hits by rank, in their shards.
fn scatter(found: &mut Overlaps, ranks: &Ranks, proxies: &Proxies, hits: &mut ThreadHits) {
    let shards = shards::count(ranks.len());
    let pairs =
        [&found.one_way, &found.mutual].map(|list| list.iter().map(|&pair| ranks.of_pair(pair)));
    (hits.pairs).scatter(shards, pairs, |&pair| pair, RankPair::reversed);

    for overlap in found.swept.iter_mut().filter(|it| it.impact.is_none()) {
        overlap.impact = impact(proxies, overlap.ids);
        debug_assert!(overlap.impact.is_some(), "only a clear hit waits");
    }
    let hit = |&SweptOverlap {
                   ids: [a, b],
                   impact,
                   ..
               }: &SweptOverlap| {
        let pair = RankPair::new(ranks.of(a), ranks.of(b));
        impact.map(|impact| SweptHit { pair, impact })
    };
    let swept = [false, true].map(|is_mutual| {
        let overlaps = found.swept.iter();
        overlaps
            .filter(move |it| it.is_mutual == is_mutual)
            .filter_map(hit)
    });
    (hits.swept).scatter(shards, swept, |hit| hit.pair, SweptHit::reversed);
}
