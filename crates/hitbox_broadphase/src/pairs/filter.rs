//! The last word on overlapping boxes that have spines, or come from a mixed group. Every method
//! passes them through here, so all find the same pairs.

use crate::{id::BoxId, index::Index, spine::band::Band};

/// Keeps the `pairs` whose layers match, and in which each spine touches the other box. Adds
/// their [extra pieces](super::search::PairSearch::extra_pieces) to the count.
pub(super) fn retain<'a>(
    index: &Index,
    pairs: &'a mut [[BoxId; 2]],
    extra_pieces: &mut usize,
) -> &'a [[BoxId; 2]] {
    let mut kept = 0;
    for position in 0..pairs.len() {
        if let Some(extra) = judge(index, pairs[position]) {
            pairs[kept] = pairs[position];
            kept += 1;
            *extra_pieces += extra;
        }
    }
    &pairs[..kept]
}

/// The extra pieces of a pair, or `None` if it is none.
#[inline]
fn judge(index: &Index, [a, b]: [BoxId; 2]) -> Option<usize> {
    if !index.layers_of(a).interacts_with(index.layers_of(b)) {
        return None;
    }
    let mut extra_pieces = 0;
    for (own, other) in [(a, b), (b, a)] {
        if let Some(spine) = index.spine_of(own) {
            let other = index.bounds_of(other);
            if !Band::of(spine).touches(other) {
                return None;
            }
            extra_pieces = extra_pieces.max(spine.extra_pieces(other));
        }
    }
    Some(extra_pieces)
}
