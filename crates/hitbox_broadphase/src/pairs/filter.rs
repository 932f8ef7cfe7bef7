//! The final test of overlapping boxes that have spines, or come from a mixed group. Every method
//! passes them through here, so all find the same pairs.

use fearless_simd::dispatch;

use crate::{id::BoxId, simd::LANES, spine::wide::SpineTests, store::Store};

/// Keeps the `pairs` whose layers match, and in which each spine touches the other box.
pub(super) fn retain<'a>(store: &Store, pairs: &'a mut [[BoxId; 2]]) -> &'a [[BoxId; 2]] {
    let (mut kept, mut tests) = (0, SpineTests::default());
    for first in (0..pairs.len()).step_by(LANES) {
        let lanes = LANES.min(pairs.len() - first);
        let rejected = rejected(store, &pairs[first..first + lanes], &mut tests);
        for lane in 0..lanes {
            pairs[kept] = pairs[first + lane];
            kept += usize::from(rejected >> lane & 1 == 0);
        }
    }
    &pairs[..kept]
}

/// Which of up to sixteen candidates are no pair, one bit each.
fn rejected(store: &Store, pairs: &[[BoxId; 2]], tests: &mut SpineTests) -> u32 {
    let is_unmatched =
        |&[a, b]: &[BoxId; 2]| !store.layers_of(a).interacts_with(store.layers_of(b));
    let mut rejected =
        (pairs.iter().rev()).fold(0, |bits, pair| bits << 1 | u32::from(is_unmatched(pair)));
    for side in 0..2 {
        let mut spined = 0;
        for (lane, pair) in (0..LANES).zip(pairs) {
            if let Some(spine) = store.spine_of(pair[side]) {
                tests.set(lane, spine, store.bounds_of(pair[1 - side]));
                spined |= 1 << lane;
            }
        }
        if spined != 0 {
            rejected |= dispatch!(store.simd, simd => tests.run(simd)).0 & spined;
        }
    }
    rejected
}
