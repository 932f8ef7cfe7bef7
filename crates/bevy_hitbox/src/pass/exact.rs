//! Tests the shapes of the broad phase's candidate pairs, as they stream in.

use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::math::Vec2;
use hitbox_broadphase::{BoxId, PairSink};

use super::merge::Findings;
use crate::bodies::{Bodies, Form};
use crate::geometry::{overlaps, sweep};
use crate::hits::{Link, Timed};
use crate::{CollisionSettings, Impact};

/// How many pairs are tested before their hits are filed.
const BATCH: usize = 256;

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
    pub bodies: &'a Bodies,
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
        let (mut links, mut len) = ([Link::LEAST; 2 * BATCH], 0);
        let mut others = 0;
        for &[a_id, b_id] in pairs {
            let (a, b) = (self.bodies.get(a_id), self.bodies.get(b_id));
            let (Form::Simple(a_shape), Form::Simple(b_shape)) = (&a.form, &b.form) else {
                others += self.test_any(a_id, b_id).unwrap_or(0);
                continue;
            };
            // Whether they hit is a coin toss, so both links are written, and then kept or not.
            let is_hit = a_shape.overlaps(b_shape) & (a.owner != b.owner);
            let link = Link::new(a.entity.index_u32(), b.entity.index_u32());
            links[len % links.len()] = link;
            len += usize::from(is_hit & a.layers.is_told_of(b.layers));
            links[len % links.len()] = link.reversed();
            len += usize::from(is_hit & b.layers.is_told_of(a.layers));
        }
        self.findings.add(&links[..len]);
        len + others
    }

    /// Tests shapes of any kind. If they hit, returns how many hits no other pair can repeat.
    #[inline(never)]
    fn test_any(&mut self, a_id: BoxId, b_id: BoxId) -> Option<usize> {
        // The broad phases give a pair in either order, and rounding may tell the two apart.
        let mut pair = [a_id, b_id].map(|id| (id, self.bodies.get(id)));
        if pair[0].1.entity.index_u32() > pair[1].1.entity.index_u32() {
            pair.swap(0, 1);
        }
        let [(a_id, a), (b_id, b)] = pair;
        if a.owner == b.owner {
            return None;
        }
        let (first, second) = (self.bodies.posed(a_id)?, self.bodies.posed(b_id)?);
        let impact = if first.motion == Vec2::ZERO && second.motion == Vec2::ZERO {
            overlaps(&first.figure, &second.figure).then_some(None)?
        } else {
            Some(sweep(
                &first.figure,
                first.motion,
                &second.figure,
                second.motion,
            )?)
        };

        let link = Link::new(a.entity.index_u32(), b.entity.index_u32());
        let flipped = impact.map(|impact| Impact {
            normal: -impact.normal,
            ..impact
        });
        let mut hits = 0;
        for (told, of, link, impact) in [(a, b, link, impact), (b, a, link.reversed(), flipped)] {
            if told.layers.is_told_of(of.layers) {
                hits += 1;
                self.findings.add(&[link]);
                if let Some(impact) = impact {
                    self.findings.add_impact(Timed { link, impact });
                }
            }
        }
        Some(if first.is_split || second.is_split {
            0
        } else {
            hits
        })
    }
}
