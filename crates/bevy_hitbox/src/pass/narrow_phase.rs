//! Tests the shapes of the broad phase's candidate pairs, as they stream in.

use core::hint::select_unpredictable;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::math::Vec2;
use hitbox_broadphase::{BoxId, PairSink};

use super::diff::{Findings, Overlap};
use crate::CollisionSettings;
use crate::geometry::{overlaps, sweep};
use crate::proxies::{Form, Proxies};

/// How many pairs are tested before their hits are filed.
const BATCH: usize = 128;

/// The work of all threads so far, and its limits.
pub(super) struct Budget {
    candidate_pairs: AtomicUsize,
    /// Leaves out the hits that may be found twice.
    hits: AtomicUsize,
    max_candidate_pairs: usize,
    max_hits: usize,
}

impl Budget {
    pub fn new(settings: &CollisionSettings) -> Self {
        Self {
            candidate_pairs: AtomicUsize::new(0),
            hits: AtomicUsize::new(0),
            max_candidate_pairs: settings.max_candidate_pairs(),
            max_hits: settings.max_hits,
        }
    }

    pub fn candidate_pairs(&self) -> usize {
        self.candidate_pairs.load(Relaxed)
    }

    pub fn is_spent(&self) -> bool {
        self.candidate_pairs() > self.max_candidate_pairs || self.hits.load(Relaxed) > self.max_hits
    }
}

/// One thread's end of the stream of candidate pairs.
pub(super) struct Tester<'a> {
    pub proxies: &'a Proxies,
    pub budget: &'a Budget,
    pub findings: &'a mut Findings,
}

impl PairSink for Tester<'_> {
    fn accept(&mut self, pairs: &[[BoxId; 2]]) -> ControlFlow<()> {
        let hits = pairs
            .chunks(BATCH)
            .map(|pairs| self.test_batch(pairs))
            .sum();
        self.budget.hits.fetch_add(hits, Relaxed);
        self.budget.candidate_pairs.fetch_add(pairs.len(), Relaxed);
        if self.budget.is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Tester<'_> {
    /// Returns how many hits it found that no other pair can repeat.
    fn test_batch(&mut self, pairs: &[[BoxId; 2]]) -> usize {
        self.proxies.prefetch(pairs.as_flattened());
        let (mut once, mut repeatable) = (Sieve::new(), Sieve::new());
        for &pair in pairs {
            let [a, b] = pair.map(|id| self.proxies.get(id));
            let can_hit = a.owner != b.owner;
            if let (Form::Upright(a_shape), Form::Upright(b_shape)) = (&a.form, &b.form) {
                once.keep_if(Overlap::between(a, b), can_hit & a_shape.overlaps(b_shape));
            } else if can_hit && let Some((overlap, is_hit, is_split)) = self.test_any(pair) {
                once.keep_if(overlap, is_hit & !is_split);
                repeatable.keep_if(overlap, is_hit & is_split);
            }
        }
        self.findings.add(repeatable.kept());
        self.findings.add(once.kept())
    }

    /// Tests shapes of any kind, and files their impact if they have one. Returns whether they
    /// hit, and whether another pair of boxes may stand for the same shapes.
    #[inline(never)]
    fn test_any(&mut self, [a, b]: [BoxId; 2]) -> Option<(Overlap, bool, bool)> {
        // The broad phases give a pair in either order, and rounding may tell the two apart.
        let index = |id| self.proxies.get(id).entity.index_u32();
        let [a, b] = select_unpredictable(index(a) < index(b), [a, b], [b, a]);
        let overlap = Overlap::between(self.proxies.get(a), self.proxies.get(b));
        let (a, b) = (self.proxies.posed(a)?, self.proxies.posed(b)?);
        let is_hit = if a.motion == Vec2::ZERO && b.motion == Vec2::ZERO {
            overlaps(&a.figure, &b.figure)
        } else {
            let impact = sweep(&a.figure, a.motion, &b.figure, b.motion)?;
            self.findings.add_impact(overlap, impact);
            true
        };
        Some((overlap, is_hit, a.is_split | b.is_split))
    }
}

/// Keeps the overlaps of a batch. Whether a pair is one is a coin toss, so each is written, and
/// then kept or not.
struct Sieve {
    items: [Overlap; BATCH],
    len: usize,
}

impl Sieve {
    fn new() -> Self {
        Self {
            items: [Overlap::default(); BATCH],
            len: 0,
        }
    }

    #[inline]
    fn keep_if(&mut self, item: Overlap, is_kept: bool) {
        self.items[self.len % BATCH] = item;
        self.len += usize::from(is_kept);
    }

    fn kept(&self) -> &[Overlap] {
        &self.items[..self.len]
    }
}
