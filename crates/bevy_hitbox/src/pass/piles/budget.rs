//! Tells when the usual search of a space must stop, lest a pile make it quadratic.

use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::pass::narrow_phase::Tally;

/// A large scene may have so many hits a collider with no pile at all.
const USUAL_HITS: usize = 8;

/// With more swept boxes than this over each that do not hit it, a search that knows of motion pays.
const USUAL_SWEPT_MISSES: usize = 32;

/// What bounds one space.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    pub max_hits: usize,
    /// How many colliders and members it has.
    pub len: usize,
}

impl Bound {
    /// However low the bound, fewer hits than this are no crowd.
    pub const LEAST_CROWD: usize = 64;

    pub fn new(max_hits: usize, len: usize) -> Self {
        // Hits are numbered in 32 bits.
        let max_hits = max_hits.min(i32::MAX as usize);
        Self { max_hits, len }
    }

    /// More pairs of boxes than this may not overlap in vain.
    pub fn max_misses(self) -> usize {
        (self.max_hits.saturating_mul(8)).max(self.len.saturating_mul(128))
    }

    /// A collider that hits so many others of one class is crowded by it.
    pub fn crowd(self) -> usize {
        (self.max_hits / self.len.max(1)).max(Self::LEAST_CROWD)
    }

    /// So is one whose box overlaps so many of theirs.
    pub fn crowd_of_boxes(self) -> usize {
        (self.max_hits / self.len.max(1))
            .saturating_mul(16)
            .max(128)
    }
}

/// The work of all threads in one space so far. Each pair counts once, whoever finds it, so whether it
/// is spent depends on no other setting.
pub(crate) struct Budget {
    pub bound: Bound,
    pairs: AtomicUsize,
    hits: AtomicUsize,
    misses: AtomicUsize,
    swept_misses: AtomicUsize,
}

impl Budget {
    pub fn new(bound: Bound) -> Self {
        let [pairs, hits, misses, swept_misses] = Default::default();
        Self {
            bound,
            pairs,
            hits,
            misses,
            swept_misses,
        }
    }

    pub fn pairs(&self) -> usize {
        self.pairs.load(Relaxed)
    }

    pub(in crate::pass) fn spend(&self, tally: Tally) -> ControlFlow<()> {
        crate::work::steps(tally.pairs);
        self.pairs.fetch_add(tally.pairs, Relaxed);
        self.hits.fetch_add(tally.hits, Relaxed);
        self.misses.fetch_add(tally.misses, Relaxed);
        self.swept_misses.fetch_add(tally.swept_misses, Relaxed);
        if self.is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    pub fn has_too_many_hits(&self) -> bool {
        self.hits.load(Relaxed) > self.bound.max_hits
    }

    pub fn has_too_many_misses(&self) -> bool {
        self.misses.load(Relaxed) > self.bound.max_misses()
    }

    pub fn is_spent(&self) -> bool {
        let most = |each: usize| self.bound.len.saturating_mul(each);
        (self.has_too_many_hits() && self.hits.load(Relaxed) > most(USUAL_HITS))
            || self.has_too_many_misses()
            || self.swept_misses.load(Relaxed) > most(USUAL_SWEPT_MISSES).max(4096)
    }
}
