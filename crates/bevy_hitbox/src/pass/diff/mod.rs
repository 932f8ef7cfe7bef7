//! The fourth stage: sorts this pass's pairs, and merges them with the last pass's. What is only in
//! the old list has ended, and what is only in the new one has started.

mod causes;
mod merge;
mod once;
mod presence;
mod ranks;
mod remap;
mod roster;
mod sort;
mod step;

use std::sync::Arc;

use hitbox_broadphase::Buffer;

use super::narrow_phase::overlaps::Overlaps;
use super::threads;
use crate::history::changes::Changes;
use crate::history::order::HitSort;
use crate::history::pair::Directions;
use crate::history::table::Table;
use crate::history::{Hits, overwrite};
pub(crate) use causes::Causes;
use once::OnceFilter;
pub(crate) use presence::Presence;
use ranks::Ranks;
use remap::RankRemap;
use roster::Roster;
use sort::sort_pairs;
pub(super) use step::Step;

/// Fewer old and new pairs than this are compared before a second thread would wake.
const PAIRS_WORTH_THREADS: usize = 12_288;

/// The working memory of the diff.
#[derive(Default)]
pub(crate) struct Diff {
    ranks: Ranks,
    roster: Roster,
    remap: RankRemap,
    once: OnceFilter,
    /// By pair of the previous table.
    ended: Vec<Directions>,
    /// By pair of the current one.
    started: Vec<Directions>,
    /// For the ends, and for the starts.
    sorts: [HitSort; 2],
}

impl Diff {
    /// Moves the `hits` on to what was `found`.
    pub(super) fn run(
        &mut self,
        mut step: Step,
        found: &mut [Overlaps],
        causes: &mut Causes,
        hits: &mut Hits,
    ) {
        let changes = &mut hits.changes;
        core::mem::swap(&mut changes.previous, &mut changes.current);
        let (previous, current) = (&*changes.previous, overwrite(&mut changes.current));
        let pairs = found.iter().map(|it| it.pairs.len()).sum::<usize>() + previous.pairs.len();
        step.executor = step.executor.only_if(pairs >= PAIRS_WORTH_THREADS);

        let has_new_ranks = self.ranks.update(&step.tree.proxies, found);
        let (ranks, roster, ends) = (&self.ranks, &mut self.roster, &mut self.sorts[0].ends);
        let mut list_colliders = || {
            roster.update(step.tree, (ranks, has_new_ranks), &mut current.colliders);
            (self.remap).rebuild(previous, (&current.colliders, ranks), causes, step);
        };
        let mut sort = || {
            sort_pairs(
                found,
                (ranks, ends),
                &mut current.pairs,
                &mut current.impacts,
            )
        };
        threads::join(step.executor, [&mut sort, &mut list_colliders]);
        self.merge(step, previous, current);
        let tables = (previous, &mut *current);
        let marks = [&mut self.ended[..], &mut self.started[..]];
        let has_new_labels = self.remap.has_new_labels();
        (self.once).run(
            step,
            tables,
            marks,
            has_new_labels,
            (&mut hits.strikes, causes),
        );
        self.list_changes(step, changes, causes);
        let len = changes.previous.len + changes.starts.len() - changes.ends.len();
        overwrite(&mut changes.current).finish(len);
    }

    /// The changes from an earlier table to the one that has just been made, however many passes lie
    /// between them.
    pub(super) fn net_changes(
        &mut self,
        step: Step,
        previous: Arc<Table>,
        current: &Arc<Table>,
        causes: &Causes,
    ) -> Changes {
        self.remap
            .rebuild(&previous, (&current.colliders, &self.ranks), causes, step);
        self.merge(step, &previous, current);
        let mut changes = Changes {
            previous,
            current: Arc::clone(current),
            ..Changes::default()
        };
        self.list_changes(step, &mut changes, causes);
        changes
    }

    fn merge(&mut self, step: Step, previous: &Table, current: &Table) {
        self.ended.refit(previous.pairs.len(), 0);
        self.started.refit(current.pairs.len(), 0);
        let (old, new) = (
            (&previous.pairs[..], &mut self.ended[..]),
            (&current.pairs[..], &mut self.started[..]),
        );
        merge::mark_differences(old, (self.remap.new_ranks(), step.executor), new);
    }

    /// Only the changes are doubled, and put in the order of events.
    fn list_changes(&mut self, step: Step, changes: &mut Changes, causes: &Causes) {
        let (ends, reasons) = (
            overwrite(&mut changes.ends),
            overwrite(&mut changes.reasons),
        );
        let (starts, [end_sort, start_sort]) = (overwrite(&mut changes.starts), &mut self.sorts);
        let (previous, current) = (&*changes.previous, &*changes.current);
        let mut list_ends = || {
            previous.list(&self.ended, end_sort, ends);
            (self.remap).find_reasons((previous, ends), step.tree, causes, reasons);
        };
        let mut list_starts = || {
            current.list(&self.started, start_sort, starts);
            start_sort.by_time(&current.impacts, starts);
        };
        threads::join(step.executor, [&mut list_ends, &mut list_starts]);
    }
}
