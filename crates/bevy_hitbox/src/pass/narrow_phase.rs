//! The third stage: tests the shapes of the broad phase's pairs, as they stream in.

use core::hint::{black_box, select_unpredictable};
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::math::Vec2;
use fearless_simd::{Level, Simd, dispatch};
use hitbox_broadphase::{BoxId, PairSink};

use super::bits::ones;
use super::overlaps::Overlaps;
use crate::geometry::filter::{Approximation, LANES, filter};
use crate::geometry::overlap::overlaps;
use crate::geometry::sweep::{Impact, sweep};
use crate::linear_quadtree::LinearQuadtree;
use crate::proxies::Proxies;
use crate::settings::CollisionSettings;

/// How many pairs are tested together. Each has one bit of a word.
const BATCH: usize = u64::BITS as usize;

/// The work of all threads so far, and its limits. Each pair of colliders counts once, whoever finds
/// it, so whether a pass gives up depends on no other setting.
pub(super) struct Budget {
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

    pub fn is_spent(&self) -> bool {
        self.pairs() > self.max_pairs || self.hits.load(Relaxed) > self.max_hits
    }
}

/// One thread's end of the stream of pairs.
pub(super) struct NarrowPhase<'a> {
    pub tree: &'a LinearQuadtree,
    pub simd: Level,
    pub budget: &'a Budget,
    pub found: &'a mut Overlaps,
}

impl PairSink for NarrowPhase<'_> {
    fn accept(&mut self, pairs: &[[BoxId; 2]]) -> ControlFlow<()> {
        let hits_before = self.found.hits();
        let mut sides = [[Approximation::NONE; BATCH]; 2];
        for pairs in pairs.chunks(BATCH) {
            dispatch!(self.simd, simd => self.test(simd, pairs, &mut sides));
        }
        self.budget
            .hits
            .fetch_add(self.found.hits() - hits_before, Relaxed);
        self.budget.pairs.fetch_add(pairs.len(), Relaxed);
        if self.budget.is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl NarrowPhase<'_> {
    #[inline(always)]
    fn test<S: Simd>(
        &mut self,
        simd: S,
        pairs: &[[BoxId; 2]],
        sides: &mut [[Approximation; BATCH]; 2],
    ) {
        let (tree, proxies) = (self.tree, &self.tree.proxies);
        prefetch(proxies, pairs.as_flattened());
        let [firsts, seconds] = sides;
        let mut told = [0_u64; 2];
        for (number, ((&[a, b], first), second)) in pairs
            .iter()
            .zip(&mut *firsts)
            .zip(&mut *seconds)
            .enumerate()
        {
            (*first, *second) = (approximation(proxies, a), approximation(proxies, b));
            let (a_layers, b_layers) = (tree.layers(a), tree.layers(b));
            told[0] |= u64::from(a_layers.is_told_of(b_layers)) << number;
            told[1] |= u64::from(b_layers.is_told_of(a_layers)) << number;
        }
        let open = (told[0] | told[1]) & !with_one_owner(proxies, pairs);
        let swept = allow_for_motion(proxies, pairs, firsts);

        let (mut hits, mut misses) = (0, 0);
        let vectors = firsts.as_chunks().0.iter().zip(seconds.as_chunks().0);
        for (first_lane, (firsts, seconds)) in (0..pairs.len()).step_by(LANES).zip(vectors) {
            let verdicts = filter(simd, firsts, seconds);
            hits |= verdicts.hits << first_lane;
            misses |= verdicts.misses << first_lane;
        }

        let doubtful = open & !(hits | misses);
        hits &= open;
        for number in ones(doubtful & !swept) {
            hits |= u64::from(shapes_overlap(proxies, pairs[number])) << number;
        }
        for number in ones((doubtful | hits) & swept) {
            // The impact of a clear hit waits until the pass is known not to give up.
            let is_clear = hits >> number & 1 == 1;
            let impact = if is_clear {
                None
            } else {
                impact(proxies, pairs[number])
            };
            if is_clear || impact.is_some() {
                hits |= 1 << number;
                let told = told.map(|bits| bits >> number & 1 == 1);
                self.found.add_swept(pairs[number], told, impact);
            }
        }
        self.found.add(pairs, told.map(|bits| bits & hits));
    }
}

/// Brings shapes into the cache. A loop this short has many on their way at once, where one that
/// used them would wait for each.
#[inline(always)]
fn prefetch(proxies: &Proxies, ids: &[BoxId]) {
    let is_there = |&id| proxies.stored_shape(id).is_some();
    black_box(ids.iter().map(is_there).fold(false, |any, it| any ^ it));
}

#[inline(always)]
fn approximation(proxies: &Proxies, id: BoxId) -> Approximation {
    match proxies.stored_shape(id) {
        Some(shape) => {
            Approximation::of(shape, |&outline| proxies.set_of(id).outlines.get(outline))
        }
        None => Approximation::NONE,
    }
}

/// The pairs whose colliders have the same owner.
#[inline(always)]
fn with_one_owner(proxies: &Proxies, pairs: &[[BoxId; 2]]) -> u64 {
    if proxies.sets.iter().all(|set| set.owners.is_empty()) {
        return 0;
    }
    let have_one_owner = |&[a, b]: &[BoxId; 2]| {
        (proxies.may_have_owner(a) || proxies.may_have_owner(b))
            && proxies.owner(a) == proxies.owner(b)
    };
    (pairs.iter().rev()).fold(0, |bits, pair| bits << 1 | u64::from(have_one_owner(pair)))
}

/// Widens the first shape of each pair by their relative motion, and returns the pairs that moved.
#[inline(always)]
fn allow_for_motion(proxies: &Proxies, pairs: &[[BoxId; 2]], firsts: &mut [Approximation]) -> u64 {
    let mut swept = 0;
    if proxies.sets.iter().any(|set| !set.motions.is_empty()) {
        for (number, (&[a, b], first)) in pairs.iter().zip(firsts).enumerate() {
            let (a_motion, b_motion) = (proxies.motion(a), proxies.motion(b));
            if a_motion != Vec2::ZERO || b_motion != Vec2::ZERO {
                first.sweep(a_motion - b_motion);
                swept |= 1 << number;
            }
        }
    }
    swept
}

/// The pair in the order of events, and whether that swapped it. The broad phases give a pair in
/// either order, and rounding may tell the two apart.
#[inline(always)]
fn in_order(proxies: &Proxies, [a, b]: [BoxId; 2]) -> ([BoxId; 2], bool) {
    let is_swapped = proxies.entity(b).index_u32() < proxies.entity(a).index_u32();
    (select_unpredictable(is_swapped, [b, a], [a, b]), is_swapped)
}

#[inline(never)]
fn shapes_overlap(proxies: &Proxies, pair: [BoxId; 2]) -> bool {
    let ([a, b], _) = in_order(proxies, pair);
    (proxies.shape(a).zip(proxies.shape(b))).is_some_and(|(a, b)| overlaps(&a, &b))
}

/// The impact as the first of the `pair` sees it, if they met on their way.
#[inline(never)]
pub(super) fn impact(proxies: &Proxies, pair: [BoxId; 2]) -> Option<Impact> {
    let ([a, b], is_swapped) = in_order(proxies, pair);
    let impact = sweep(
        &proxies.shape(a)?,
        proxies.motion(a),
        &proxies.shape(b)?,
        proxies.motion(b),
    )?;
    Some(select_unpredictable(is_swapped, impact.flipped(), impact))
}
