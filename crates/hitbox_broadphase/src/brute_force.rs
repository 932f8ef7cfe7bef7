//! Tests every box against every other, sixteen at a time.
//!
//! It needs no structure, so the other broad phases use it too where one side is only a few
//! boxes: a player against a million bullets.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::{
    BoxId,
    index::Members,
    pairs::stream::{Matcher, PairStream},
    simd::{Block, LANES, LaneSet},
};

/// Pairs each box in a `range` of the group with those before it.
#[inline(always)]
pub(crate) fn pairs_within<S: Simd>(
    simd: S,
    group: Members,
    range: Range<usize>,
    stream: &mut PairStream,
) -> ControlFlow<()> {
    for (number, ids) in group.ids[range.clone()].chunks(LANES).enumerate() {
        let block = Block::gather(simd, group.boxes, ids);
        let mut matcher = stream.against(simd, &block);
        matcher.test_own(ids.len())?;
        test_all(
            &mut matcher,
            group,
            &group.ids[..range.start + number * LANES],
        )?;
    }
    ControlFlow::Continue(())
}

/// Pairs each box in a `range` of `many` with each of `few`.
#[inline(always)]
pub(crate) fn pairs_between<S: Simd>(
    simd: S,
    many: Members,
    range: Range<usize>,
    few: Members,
    stream: &mut PairStream,
) -> ControlFlow<()> {
    for ids in many.ids[range].chunks(LANES) {
        let block = Block::gather(simd, many.boxes, ids);
        test_all(&mut stream.against(simd, &block), few, few.ids)?;
    }
    ControlFlow::Continue(())
}

#[inline(always)]
fn test_all<S: Simd>(matcher: &mut Matcher<S>, group: Members, ids: &[BoxId]) -> ControlFlow<()> {
    for &id in ids {
        matcher.test(&group.boxes[id.position()], id, LaneSet::ALL)?;
    }
    matcher.finish()
}
