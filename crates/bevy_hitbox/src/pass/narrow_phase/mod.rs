//! The third stage: tests the shapes of the broad phase's pairs, as they stream in.

mod batch;
pub(super) mod budget;
mod swings;

use core::ops::ControlFlow;

use fearless_simd::{Level, dispatch};
use hitbox_broadphase::{BoxId, PairSink};

use super::overlaps::Overlaps;
use crate::bits::{BATCH, first_bits, ones};
use crate::geometry::cast::sweep::Impact;
use crate::geometry::composite::overlap::overlaps;
use crate::geometry::turning::sweep::sweep_turning;
use crate::space::LinearQuadtree;
use crate::space::proxies::Proxies;
use batch::Batch;
use budget::Budget;
use swings::sweep_swings;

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
        let mut batch = Batch::new(self.tree);
        for first in (0..pairs.len()).step_by(BATCH) {
            let (own, later) = pairs[first..].split_at(BATCH.min(pairs.len() - first));
            self.test(&mut batch, own, later);
        }
        self.budget
            .spend(pairs.len(), self.found.hits() - hits_before);
        if self.budget.is_spent() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl NarrowPhase<'_> {
    /// The vector filter decides most pairs, and exact tests the rest.
    fn test(&mut self, batch: &mut Batch, pairs: &[[BoxId; 2]], later: &[[BoxId; 2]]) {
        let (proxies, sweeps) = (&self.tree.proxies, batch.fetch(pairs));
        let (verdicts, told) = dispatch!(self.simd, simd => batch.filter(simd, pairs.len(), later));
        let open = first_bits(pairs.len()) & !verdicts.misses & !with_one_owner(proxies, pairs);
        let mut hits = open & verdicts.hits;

        for number in ones(open & !hits & !sweeps.all) {
            hits |= u64::from(shapes_overlap(proxies, pairs[number])) << number;
        }
        let mut add_swept = |number: usize, is_hit: bool, impact| {
            let told = told.map(|bits| bits >> number & 1 == 1);
            self.found.add_swept_if(is_hit, pairs[number], told, impact);
            u64::from(is_hit) << number
        };
        for number in ones(open & sweeps.of_circles) {
            let (is_hit, impact) = batch.sweep_circles(number, sweeps);
            hits |= add_swept(number, is_hit, Some(impact));
        }
        let mut settled = sweeps.of_circles;
        if open & sweeps.turned != 0 {
            let mut settle = |number: usize, impact: Option<Impact>| {
                hits |= add_swept(number, impact.is_some(), impact);
                settled |= 1 << number;
            };
            sweep_swings(
                (proxies, self.simd),
                pairs,
                open & sweeps.turned,
                &mut settle,
            );
        }
        for number in ones(open & sweeps.all & !settled) {
            // The costly impact of a clear hit waits until the pass is known not to give up.
            let is_clear = hits >> number & 1 == 1;
            let impact = (!is_clear)
                .then(|| impact(proxies, pairs[number]))
                .flatten();
            hits |= add_swept(number, is_clear || impact.is_some(), impact);
        }
        self.found.add(pairs, told.map(|bits| bits & hits));
    }
}

/// The pairs whose colliders have the same owner.
#[inline(always)]
fn with_one_owner(proxies: &Proxies, pairs: &[[BoxId; 2]]) -> u64 {
    if proxies.sets.iter().all(|set| set.owners.len() == 0) {
        return 0;
    }
    (pairs.iter().rev()).fold(0, |bits, &pair| {
        bits << 1 | u64::from(proxies.have_one_owner(pair))
    })
}

/// The pair in the order of events, and whether that swapped it. The broad phases give a pair in
/// either order, and rounding may tell the two apart.
#[inline(always)]
fn in_order(proxies: &Proxies, [a, b]: [BoxId; 2]) -> ([BoxId; 2], bool) {
    let is_swapped = proxies.precedes(b, a);
    (if is_swapped { [b, a] } else { [a, b] }, is_swapped)
}

fn shapes_overlap(proxies: &Proxies, pair: [BoxId; 2]) -> bool {
    let ([a, b], _) = in_order(proxies, pair);
    (proxies.shape(a).zip(proxies.shape(b))).is_some_and(|(a, b)| overlaps(&a, &b))
}

/// The impact as the first of the `pair` sees it, if they met on their way.
pub(super) fn impact(proxies: &Proxies, pair: [BoxId; 2]) -> Option<Impact> {
    let ([a, b], is_swapped) = in_order(proxies, pair);
    let impact = sweep_turning(
        (&proxies.shape(a)?, proxies.motion(a)),
        (&proxies.shape(b)?, proxies.motion(b)),
    );
    Some(impact?.flipped_if(is_swapped))
}
