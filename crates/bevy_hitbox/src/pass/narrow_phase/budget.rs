//! What bounds a pass.

use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::settings::CollisionSettings;

/// The work of all threads so far, and its limits. Each pair of colliders counts once, whoever finds
/// it, so whether a pass gives up depends on no other setting.
pub(crate) struct Budget {
    pairs: AtomicUsize,
    hits: AtomicUsize,
    max_pairs: usize,
    max_hits: usize,
}

impl Budget {
    pub fn new(settings: &CollisionSettings) -> Self {
        Self {
            pairs: AtomicUsize::new(0),
            hits: AtomicUsize::new(0),
            max_pairs: settings.max_candidate_pairs(),
            // Hits are numbered in 32 bits.
            max_hits: settings.max_hits.min(u32::MAX as usize),
        }
    }

    pub fn pairs(&self) -> usize {
        self.pairs.load(Relaxed)
    }

    pub fn spend(&self, pairs: usize, hits: usize) {
        self.pairs.fetch_add(pairs, Relaxed);
        self.hits.fetch_add(hits, Relaxed);
    }

    pub fn is_spent(&self) -> bool {
        self.pairs() > self.max_pairs || self.hits.load(Relaxed) > self.max_hits
    }
}
