//! What the diff leaves to notify: the difference between the hits of two passes.

use std::sync::Arc;

use bevy::ecs::resource::Resource;
use hitbox_broadphase::{Buffer, prefetch};

use super::bits::trues;
use crate::events::{EndReason, HitEnded, HitStarted};
use crate::history::table::Table;

/// The changes of the last pass. They are taken out while observers run.
#[derive(Resource, Default)]
pub(crate) struct Outbox {
    pub(super) changes: Option<Changes>,
    /// A game may pause one system set and not the next. No event may then be lost or sent twice.
    pub(super) is_due: bool,
}

/// It holds both tables, so its events stay whole whatever a game does to `Hits` meanwhile.
#[derive(Default)]
pub(super) struct Changes {
    pub previous: Arc<Table>,
    pub current: Arc<Table>,
    pub marks: Marks,
}

/// Which hits have ended and started.
#[derive(Default)]
pub(super) struct Marks {
    /// By pair of the previous table.
    pub has_ended: Vec<bool>,
    pub reasons: Vec<EndReason>,
    /// By pair of the current table: whether it has started with no impact.
    pub has_started: Vec<bool>,
    /// The time keys of the current table's swept hits that have started, earliest first.
    pub timed_starts: Vec<u64>,
    pub end_count: usize,
    pub start_count: usize,
}

impl Marks {
    /// Makes room for so many hits of the previous table, and of the current one.
    pub fn refit(&mut self, old_hits: usize, new_hits: usize) {
        self.has_ended.refit(old_hits, false);
        self.reasons.refit(old_hits, EndReason::Separated);
        self.has_started.refit(new_hits, false);
    }

    /// Counts the marks, while the starts that have an impact are still among the others.
    pub fn count(&mut self) {
        // Bytes are summed in vectors, as long as they cannot overflow.
        let sum =
            |flags: &[bool]| usize::from(flags.iter().map(|&flag| u8::from(flag)).sum::<u8>());
        let count = |flags: &[bool]| flags.chunks(128).map(sum).sum();
        (self.end_count, self.start_count) = (count(&self.has_ended), count(&self.has_started));
    }
}

impl Changes {
    /// The ends in order, in batches that know their length.
    pub fn ends(&self) -> impl Iterator<Item = impl Iterator<Item = HitEnded>> {
        let (table, reasons) = (&*self.previous, &self.marks.reasons[..]);
        let event = move |at: usize| table.hit(table.pairs[at], None).ended(reasons[at]);
        marked(table, &self.marks.has_ended).map(move |batch| batch.map(event))
    }

    /// The starts that have an impact, which come before the others.
    pub fn timed_starts(&self) -> impl Iterator<Item = HitStarted> {
        let table = &*self.current;
        let hits = (self.marks.timed_starts.iter()).map(|&key| table.swept[key as u32 as usize]);
        hits.map(|hit| table.hit(hit.pair, Some(hit.impact)).started())
    }

    /// The other starts in order, in batches that know their length.
    pub fn untimed_starts(&self) -> impl Iterator<Item = impl Iterator<Item = HitStarted>> {
        let table = &*self.current;
        let event = move |at: usize| table.hit(table.pairs[at], None).started();
        marked(table, &self.marks.has_started).map(move |batch| batch.map(event))
    }
}

/// The positions of the marked pairs, in batches. Their `other` members lie all over memory, so
/// those of the next batch are asked for first.
#[inline(always)]
fn marked<'a>(
    table: &'a Table,
    marks: &'a [bool],
) -> impl Iterator<Item = impl Iterator<Item = usize>> {
    let mut ahead = trues(marks).skip(1);
    trues(marks).inspect(move |_| {
        let Some(batch) = ahead.next() else { return };
        let (pairs, members) = (&table.pairs[..], table.members.as_ptr());
        batch.for_each(|at| prefetch(members.wrapping_add(pairs[at].other().index())));
    })
}
