//! The hits of the last two passes, and the difference between them.

use std::sync::Arc;

use hitbox_broadphase::{Buffer, prefetch};

use super::table::{SweptHit, Table};
use crate::bits::trues;
use crate::events::{EndReason, HitEnded, HitStarted};

/// Events are made from it on demand, so it needs no list of them. A clone shares its memory.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub previous: Arc<Table>,
    pub current: Arc<Table>,
    pub marks: Arc<Marks>,
}

/// Which hits have ended and started.
#[derive(Clone, Default)]
pub(crate) struct Marks {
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

    /// Takes the starts that have an impact out of the others. They are yet to be sorted.
    pub fn set_timed_starts_apart(&mut self, current: &Table) {
        self.timed_starts.reuse();
        let mut at = 0;
        for (position, hit) in (0..).zip(&current.swept) {
            at += current.pairs[at..]
                .iter()
                .take_while(|&&pair| pair < hit.pair)
                .count();
            if core::mem::take(&mut self.has_started[at]) {
                self.timed_starts.push(hit.time_key(position));
            }
            at += 1;
        }
    }
}

impl Changes {
    /// The ends in order, in batches that know their length.
    pub fn ends(&self) -> impl Iterator<Item = impl Iterator<Item = HitEnded>> {
        let (table, reasons) = (&*self.previous, &self.marks.reasons[..]);
        let event = move |at: usize| table.hit(table.pairs[at], None).ended(reasons[at]);
        marked(table, &self.marks.has_ended).map(move |batch| batch.map(event))
    }

    /// All the starts in order.
    pub fn starts(&self) -> impl Iterator<Item = HitStarted> {
        self.timed_starts().chain(self.untimed_starts().flatten())
    }

    /// The starts that have an impact, which come before the others.
    pub fn timed_starts(&self) -> impl Iterator<Item = HitStarted> {
        let table = &*self.current;
        let hits = (self.marks.timed_starts.iter()).map(|&key| self.timed_start(key));
        hits.map(|hit| table.hit(hit.pair, Some(hit.impact)).started())
    }

    /// The hit that a time key stands for.
    #[inline(always)]
    pub(super) fn timed_start(&self, key: u64) -> SweptHit {
        self.current.swept[key as u32 as usize]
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
