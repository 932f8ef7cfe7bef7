//! The third stage: tests the shapes of the broad phase's pairs, as they stream in.

use core::hint::{black_box, select_unpredictable};
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch, prelude::*, u32x8};
use hitbox_broadphase::{BoxId, PairSink, Partition};

use super::bits::ones;
use super::overlaps::Overlaps;
use crate::geometry::filter::{Approximation, filter};
use crate::geometry::lanes::LANES;
use crate::geometry::overlap::overlaps;
use crate::geometry::sweep::{Impact, sweep, sweep_circles};
use crate::linear_quadtree::LinearQuadtree;
use crate::proxies::{Proxies, outline_cache::OutlineId};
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
        let mut sides = [Side::EMPTY; 2];
        for pairs in pairs.chunks(BATCH) {
            self.test(pairs, &mut sides);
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

/// What the filter reads of the first, or of the second, of each pair of a batch.
struct Side {
    shapes: [Approximation; BATCH],
    member_of: [u32; BATCH],
    detects: [u32; BATCH],
}

impl Side {
    const EMPTY: Self = Self {
        shapes: [Approximation::NONE; BATCH],
        member_of: [0; BATCH],
        detects: [0; BATCH],
    };

    /// Those of the eight from `first` on that detect their counterparts on the `other` side.
    #[inline(always)]
    fn is_told<S: Simd>(&self, simd: S, other: &Self, first: usize) -> u64 {
        let detects = u32x8::from_slice(simd, &self.detects[first..][..LANES]);
        let member_of = u32x8::from_slice(simd, &other.member_of[first..][..LANES]);
        (detects & member_of).simd_ne(0).to_bitmask()
    }
}

impl NarrowPhase<'_> {
    fn test(&mut self, pairs: &[[BoxId; 2]], sides: &mut [Side; 2]) {
        let proxies = &self.tree.proxies;
        fetch(self.tree, pairs, sides);
        let swept = allow_for_motion(proxies, pairs, &mut sides[0].shapes);
        let [mut hits, misses, told @ ..] =
            dispatch!(self.simd, simd => filter_all(simd, sides, pairs.len()));
        let open = (u64::MAX >> (BATCH - pairs.len())) & !misses & !with_one_owner(proxies, pairs);
        hits &= open;

        for number in ones(open & !hits & !swept) {
            hits |= u64::from(shapes_overlap(proxies, pairs[number])) << number;
        }
        for number in ones(open & swept) {
            let pair = pairs[number];
            // A costly impact of a clear hit waits until the pass is known not to give up.
            let waits = hits >> number & 1 == 1
                && pair
                    .iter()
                    .any(|&id| proxies.packed_shape(id).as_circle().is_none());
            let impact = if waits { None } else { impact(proxies, pair) };
            if waits || impact.is_some() {
                hits |= 1 << number;
                self.found
                    .add_swept(pair, told.map(|bits| bits >> number & 1 == 1), impact);
            }
        }
        self.found.add(pairs, told.map(|bits| bits & hits));
    }
}

/// Copies the shapes and layers of a batch. The first loop is short, and so has many on their way
/// from memory at once.
fn fetch(tree: &LinearQuadtree, pairs: &[[BoxId; 2]], sides: &mut [Side; 2]) {
    let columns = Partition::ALL.map(|partition| {
        let shapes = &tree.proxies.sets[partition as usize].shapes[..];
        (
            shapes,
            &tree.index.contents(partition).layers[..shapes.len()],
        )
    });
    for (number, pair) in (0..BATCH).zip(pairs) {
        for (side, id) in sides.iter_mut().zip(pair) {
            let (shapes, layers) = columns[id.partition() as usize];
            side.shapes[number] = Approximation::fetch(&shapes[id.slot()]);
            side.member_of[number] = layers[id.slot()].member_of;
            side.detects[number] = layers[id.slot()].detects;
        }
    }
    for (number, pair) in (0..BATCH).zip(pairs) {
        for (side, &id) in sides.iter_mut().zip(pair) {
            side.shapes[number]
                .complete(|handle| tree.proxies.set_of(id).outlines.get(OutlineId(handle)));
        }
    }
}

/// Of the first `len` pairs: the clear hits, the clear misses, and those whose first and whose
/// second is told.
#[inline(always)]
fn filter_all<S: Simd>(simd: S, [a, b]: &[Side; 2], len: usize) -> [u64; 4] {
    let [mut hits, mut misses, mut first_told, mut second_told] = [0; 4];
    let vectors = a.shapes.as_chunks().0.iter().zip(b.shapes.as_chunks().0);
    for (first, (a_shapes, b_shapes)) in (0..len).step_by(LANES).zip(vectors) {
        let verdicts = filter(simd, a_shapes, b_shapes);
        hits |= verdicts.hits << first;
        misses |= verdicts.misses << first;
        first_told |= a.is_told(simd, b, first) << first;
        second_told |= b.is_told(simd, a, first) << first;
    }
    [hits, misses, first_told, second_told]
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
    if proxies.sets.iter().all(|set| set.motions.is_empty()) {
        return 0;
    }
    // Asking for all at once spares the tests a wait for each.
    let prefetch =
        |bits, &id| bits ^ proxies.entity(id).index_u32() ^ proxies.motion(id).x.to_bits();
    black_box(pairs.as_flattened().iter().fold(0, prefetch));
    let mut swept = 0;
    for (number, (&[a, b], first)) in pairs.iter().zip(firsts).enumerate() {
        let (a_motion, b_motion) = (proxies.motion(a), proxies.motion(b));
        if a_motion != Vec2::ZERO || b_motion != Vec2::ZERO {
            first.sweep(a_motion - b_motion);
            swept |= 1 << number;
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
#[inline(always)]
pub(super) fn impact(proxies: &Proxies, pair: [BoxId; 2]) -> Option<Impact> {
    let ([a, b], is_swapped) = in_order(proxies, pair);
    let (a_motion, b_motion) = (proxies.motion(a), proxies.motion(b));
    let impact = match [a, b].map(|id| proxies.packed_shape(id).as_circle()) {
        [Some(a), Some(b)] => sweep_circles(&a, a_motion, &b, b_motion),
        _ => sweep(&proxies.shape(a)?, a_motion, &proxies.shape(b)?, b_motion),
    }?;
    let normal = impact.normal * select_unpredictable(is_swapped, -1.0, 1.0);
    Some(Impact { normal, ..impact })
}
