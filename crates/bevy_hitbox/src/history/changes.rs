//! The hits of two passes, and the difference between them.

use std::sync::Arc;

use super::order::HITS_AHEAD;
use super::pair::HitRef;
use super::table::Table;
use crate::events::{EndReason, HitEnded, HitStarted};

/// Events are made from it on demand. A clone shares its memory.
#[derive(Clone, Default)]
pub(crate) struct Changes {
    pub previous: Arc<Table>,
    pub current: Arc<Table>,
    /// Hits of the previous table, in the order of events.
    pub ends: Arc<Vec<HitRef>>,
    /// By end. It may be empty if all have separated.
    pub reasons: Arc<Vec<EndReason>>,
    /// Hits of the current table, in the order of events.
    pub starts: Arc<Vec<HitRef>>,
}

impl Changes {
    /// The event for each position among the `ends`.
    #[inline(always)]
    pub fn end_at(&self) -> impl Fn(usize) -> HitEnded + Copy {
        let (table, hits, reasons) = (&*self.previous, &self.ends[..], &self.reasons[..]);
        move |at| {
            (hits.get(at + HITS_AHEAD)).inspect(|later| table.colliders.prefetch(later.other));
            let reason = reasons.get(at).copied().unwrap_or(EndReason::Separated);
            table.hit(hits[at]).ended(reason)
        }
    }

    /// The same for the `starts`.
    #[inline(always)]
    pub fn start_at(&self) -> impl Fn(usize) -> HitStarted + Copy {
        let (table, hits) = (&*self.current, &self.starts[..]);
        move |at| {
            (hits.get(at + HITS_AHEAD)).inspect(|&&later| table.prefetch(later));
            table.hit(hits[at]).started()
        }
    }

    pub fn ends(&self) -> impl Iterator<Item = HitEnded> {
        (0..self.ends.len()).map(self.end_at())
    }

    pub fn starts(&self) -> impl Iterator<Item = HitStarted> {
        (0..self.starts.len()).map(self.start_at())
    }
}
