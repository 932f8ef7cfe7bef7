//! Tests up to 64 pairs of shapes at a time. A set of them is one word.
//!
//! The vector filter decides most pairs, and exact tests the rest. Colliders and the members of swarms
//! differ only in their [`Loader`], so they give the same bits.
//!
//! The filter works in `f32`, and answers only where rounding cannot matter. The exact tests work in `f64`:
//! points, circles, capsules and rectangles in closed form, and all else by GJK on the Minkowski difference.
//! Depths come from EPA, and casts from portal refinement.

mod swings;

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch};

use super::cast::sweep::Impact;
use super::composite::overlap::overlaps;
use super::simd::circles::{Circle, CirclePairs};
use super::turning::Operand;
use super::turning::sweep::sweep_turning;
use crate::bits::{BATCH, ones};
use swings::sweep_swings;

/// What the filter makes of a batch. A pair that is neither a hit nor in doubt is a miss.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sifted {
    pub hits: u64,
    pub doubts: u64,
    /// The pairs in which something has moved or turned.
    pub moved: u64,
    pub turned: u64,
}

/// Knows what the pairs stand for.
pub(crate) trait Loader {
    type Pair: Copy;

    fn simd(&self) -> Level;

    /// Puts a batch to the vector filter. The `later` pairs are the next to come.
    fn sift(&mut self, pairs: &[Self::Pair], later: &[Self::Pair]) -> Sifted;

    /// `None` if the two cannot hit.
    fn operands(&self, pair: Self::Pair) -> Option<[Operand<'_>; 2]>;

    /// The same for the pair with some number in the last batch, which has not turned, if it is two circles.
    /// With them comes whether it [is swapped](Self::is_swapped).
    fn circles(&self, _number: usize, _pair: Self::Pair) -> Option<([Circle; 2], bool)> {
        None
    }

    /// Whether the second comes first in the order of events. Rounding may tell the two orders apart.
    fn is_swapped(&self, pair: Self::Pair) -> bool;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Outcome {
    pub hits: u64,
    /// The hits whose impacts are in the [`NarrowPhase`].
    pub timed: u64,
    /// The pairs in which something has moved. The costly [`impact`] of a clear hit is left for the
    /// caller, who may never need it.
    pub moved: u64,
}

pub(crate) struct NarrowPhase {
    circles: CirclePairs,
    /// By pair of the last batch, as its first sees them.
    pub impacts: [Impact; BATCH],
}

impl Default for NarrowPhase {
    fn default() -> Self {
        Self {
            circles: CirclePairs::default(),
            impacts: [Impact::new(0.0, Vec2::ZERO, Vec2::ZERO); BATCH],
        }
    }
}

impl NarrowPhase {
    #[inline(always)]
    pub fn test<L: Loader>(
        &mut self,
        loader: &mut L,
        pairs: &[L::Pair],
        later: &[L::Pair],
    ) -> Outcome {
        let sifted = loader.sift(pairs, later);
        self.settle(loader, pairs, sifted)
    }

    /// The hits alone.
    #[inline(always)]
    pub fn hits<L: Loader>(&mut self, loader: &mut L, pairs: &[L::Pair]) -> u64 {
        let sifted = loader.sift(pairs, &[]);
        sifted.hits
            | self
                .settle(loader, pairs, Sifted { hits: 0, ..sifted })
                .hits
    }

    #[inline(always)]
    fn settle<L: Loader>(&mut self, loader: &L, pairs: &[L::Pair], sifted: Sifted) -> Outcome {
        debug_assert!(pairs.len() <= BATCH && sifted.hits & sifted.doubts == 0);
        let Sifted {
            mut hits,
            doubts,
            moved,
            ..
        } = sifted;
        for number in ones(doubts & !moved) {
            hits |= u64::from(shapes_overlap(loader, pairs[number])) << number;
        }
        let timed = match (sifted.hits | doubts) & moved {
            0 => 0,
            open => self.sweep(loader, pairs, (sifted, open)),
        };
        let hits = hits | timed;
        Outcome { hits, timed, moved }
    }

    /// Returns those of the `open` pairs that it has found an impact for.
    #[inline(never)]
    fn sweep<L: Loader>(
        &mut self,
        loader: &L,
        pairs: &[L::Pair],
        (sifted, open): (Sifted, u64),
    ) -> u64 {
        let (mut settled, mut timed) = self.sweep_circles(loader, pairs, open & !sifted.turned);
        let mut report = |number: usize, impact: Option<Impact>| {
            if let Some(impact) = impact {
                self.impacts[number] = impact;
                timed |= 1 << number;
            }
        };
        if open & sifted.turned != 0 {
            let swings = ones(open & sifted.turned);
            let swings =
                swings.filter_map(|number| Some((number, loader.operands(pairs[number])?)));
            settled |= sweep_swings(loader.simd(), swings, &mut report);
        }
        for number in ones(open & sifted.doubts & !settled) {
            report(number, impact(loader, pairs[number]));
        }
        timed
    }

    /// Returns those of the `chosen` pairs that are two circles, and those of them that met.
    #[inline(always)]
    fn sweep_circles<L: Loader>(
        &mut self,
        loader: &L,
        pairs: &[L::Pair],
        chosen: u64,
    ) -> (u64, u64) {
        let circles = &mut self.circles;
        let (mut settled, mut swapped, mut len) = (0, 0, 0);
        for number in ones(chosen) {
            if let Some((pair, is_swapped)) = loader.circles(number, pairs[number]) {
                circles.set(len, pair);
                swapped |= u64::from(is_swapped) << len;
                (settled, len) = (settled | 1 << number, len + 1);
            }
        }
        let met = dispatch!(loader.simd(), simd => circles.sweep(simd, len, swapped));
        let mut timed = 0;
        for (at, number) in ones(settled).enumerate() {
            self.impacts[number % BATCH] = circles.impact(at);
            timed |= (met >> at & 1) << number;
        }
        (settled, timed)
    }
}

#[inline(never)]
fn shapes_overlap<L: Loader>(loader: &L, pair: L::Pair) -> bool {
    let first = usize::from(loader.is_swapped(pair));
    (loader.operands(pair)).is_some_and(|it| overlaps(&it[first].0, &it[1 - first].0))
}

/// The impact as the first of the `pair` sees it, if they met on their way.
#[inline(never)]
pub(crate) fn impact<L: Loader>(loader: &L, pair: L::Pair) -> Option<Impact> {
    let (operands, first) = (loader.operands(pair)?, usize::from(loader.is_swapped(pair)));
    let [a, b] = [first, 1 - first].map(|side| (&operands[side].0, operands[side].1));
    Some(sweep_turning(a, b)?.flipped_if(first == 1))
}
