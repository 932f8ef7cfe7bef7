//! The hits of two passes, and the difference between them.

use std::sync::Arc;

use hitbox_broadphase::Buffer;

use super::pair::{Directions, HitId, Pair, Rank};
use super::radix_sort::radix_sort;
use super::table::{SortSpace, Table};
use crate::events::{EndReason, Hit, HitEnded, HitStarted};

/// How far ahead of its event a collider is prefetched.
const EVENTS_AHEAD: usize = 24;

/// A buffer of messages that took all at once would fit them exactly, and double at the next one more.
const EVENTS_PER_BATCH: usize = 1024;

/// Events are made from it on demand. A clone shares its memory.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub previous: Arc<Table>,
    pub current: Arc<Table>,
    pub ends: Arc<Ends>,
    pub starts: Arc<Starts>,
}

/// The hits of the previous table that have ended, in the order of events.
#[derive(Default)]
pub(crate) struct Ends {
    pub hits: Vec<[Rank; 2]>,
    /// By hit. It may be empty if all have separated.
    pub reasons: Vec<EndReason>,
}

/// The hits of the current table that have started, in the order of events.
#[derive(Default)]
pub(crate) struct Starts {
    /// Those with an impact, each as its [time key](crate::Impact::time_key) above its id.
    timed: Vec<u64>,
    untimed: Vec<[Rank; 2]>,
}

/// The working memory for putting changes in order.
#[derive(Default)]
pub(crate) struct Workspace {
    pub of_ranks: SortSpace<[Rank; 2]>,
    of_ids: SortSpace<HitId>,
    hits: Vec<HitId>,
    spare: Vec<u64>,
}

impl Ends {
    /// Lists the hits that have `marks`, by pair. Their reasons are yet to be found.
    pub fn refill(&mut self, table: &Table, marks: &[Directions], space: &mut Workspace) {
        list_ranks(table, marks, &mut self.hits, space);
    }

    pub fn len(&self) -> usize {
        self.hits.len()
    }
}

impl Starts {
    /// Lists the hits that have `marks`, by pair.
    pub fn refill(&mut self, table: &Table, marks: &[Directions], space: &mut Workspace) {
        self.timed.reuse();
        if table.impacts.is_empty() {
            space.hits.fit(0);
            space.of_ids.trim();
            list_ranks(table, marks, &mut self.untimed, space);
        } else {
            space.of_ranks.trim();
            table.sort_ids(marks, &mut space.hits, &mut space.of_ids);
            self.untimed.reuse();
            for (at, &hit) in space.hits.iter().enumerate() {
                (space.hits.get(at + EVENTS_AHEAD)).inspect(|&&later| table.prefetch_impact(later));
                match table.time_key(hit) {
                    u32::MAX => self.untimed.push(table.ranks_of(hit)),
                    time => self.timed.push(u64::from(time) << 32 | u64::from(hit.0)),
                }
            }
        }
        space.spare.refit(self.timed.len(), 0);
        radix_sort(&mut self.timed, &mut space.spare);
    }

    pub fn len(&self) -> usize {
        self.timed.len() + self.untimed.len()
    }
}

#[inline(never)]
fn list_ranks(
    table: &Table,
    marks: &[Directions],
    list: &mut Vec<[Rank; 2]>,
    space: &mut Workspace,
) {
    let ranks = |hit, pair: Pair| pair.ranks_of(hit);
    table.sort(marks, (ranks, |ranks| ranks), list, &mut space.of_ranks);
}

impl Changes {
    pub fn ends(&self) -> impl Iterator<Item = HitEnded> {
        self.end_batches().flatten()
    }

    pub fn end_batches(&self) -> impl Iterator<Item = impl Iterator<Item = HitEnded>> {
        let reasons = &self.ends.reasons[..];
        events(&self.previous, &self.ends.hits, move |at, hit| {
            hit.ended(reasons.get(at).copied().unwrap_or(EndReason::Separated))
        })
    }

    pub fn starts(&self) -> impl Iterator<Item = HitStarted> {
        self.timed_starts()
            .chain(self.untimed_start_batches().flatten())
    }

    /// The starts that have an impact, which come before the others.
    pub fn timed_starts(&self) -> impl ExactSizeIterator<Item = HitStarted> {
        let table = &*self.current;
        let hit = |at: usize| Some(HitId(*self.starts.timed.get(at)? as u32));
        (0..self.starts.timed.len()).map(move |at| {
            // In the order of time, all that they name lies all over memory.
            hit(at + EVENTS_AHEAD).inspect(|&later| table.prefetch(later));
            table.hit(hit(at).unwrap_or_default()).started()
        })
    }

    pub fn untimed_start_batches(&self) -> impl Iterator<Item = impl Iterator<Item = HitStarted>> {
        events(&self.current, &self.starts.untimed, |_, hit| hit.started())
    }
}

/// The others lie all over memory, so they are prefetched.
#[inline(always)]
fn events<E>(
    table: &Table,
    hits: &[[Rank; 2]],
    event: impl Fn(usize, Hit) -> E + Copy,
) -> impl Iterator<Item = impl Iterator<Item = E>> {
    let event_at = move |at: usize| {
        if let Some([_, other]) = hits.get(at + EVENTS_AHEAD) {
            table.colliders.prefetch(*other);
        }
        event(at, table.hit_between(hits[at], None))
    };
    let firsts = (0..hits.len()).step_by(EVENTS_PER_BATCH);
    firsts.map(move |first| (first..hits.len().min(first + EVENTS_PER_BATCH)).map(event_at))
}
