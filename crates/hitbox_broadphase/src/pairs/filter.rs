//! The last word on overlapping boxes that have spines, or come from a mixed group. Every method
//! passes them through here, so all find the same pairs.

use fearless_simd::dispatch;

use crate::{id::BoxId, index::Index, simd::LANES, spine::wide::SpineTests};

/// Keeps the `pairs` whose layers match, and in which each spine touches the other box. Adds
/// their [extra pieces](super::search::PairSearch::extra_pieces) to the count.
pub(super) fn retain<'a>(
    index: &Index,
    pairs: &'a mut [[BoxId; 2]],
    extra_pieces: &mut usize,
) -> &'a [[BoxId; 2]] {
    let (mut kept, mut tests) = (0, SpineTests::default());
    for first in (0..pairs.len()).step_by(LANES) {
        let lanes = LANES.min(pairs.len() - first);
        let (dropped, extra) = judge(index, &pairs[first..first + lanes], &mut tests);
        for (lane, extra) in extra.into_iter().enumerate().take(lanes) {
            let is_kept = usize::from(dropped >> lane & 1 == 0);
            pairs[kept] = pairs[first + lane];
            kept += is_kept;
            *extra_pieces += is_kept * extra as usize;
        }
    }
    &pairs[..kept]
}

/// Which of up to sixteen pairs are none, one bit each, and the extra pieces of the others.
fn judge(index: &Index, pairs: &[[BoxId; 2]], tests: &mut SpineTests) -> (u32, [i32; LANES]) {
    let is_unmatched =
        |&[a, b]: &[BoxId; 2]| !index.layers_of(a).interacts_with(index.layers_of(b));
    let mut dropped =
        (pairs.iter().rev()).fold(0, |bits, pair| bits << 1 | u32::from(is_unmatched(pair)));
    let mut most_pieces = [0; LANES];
    for side in 0..2 {
        let mut spined = 0;
        for (lane, pair) in (0..LANES).zip(pairs) {
            if let Some(spine) = index.spine_of(pair[side]) {
                tests.set(lane, spine, index.bounds_of(pair[1 - side]));
                spined |= 1 << lane;
            }
        }
        if spined != 0 {
            let (apart, extra) = dispatch!(index.simd(), simd => tests.run(simd));
            dropped |= apart.0 & spined;
            for (lane, most) in most_pieces.iter_mut().enumerate() {
                *most = (extra[lane] * (spined >> lane & 1) as i32).max(*most);
            }
        }
    }
    (dropped, most_pieces)
}
