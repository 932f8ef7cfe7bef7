//! Pairs a few boxes with many by reading each of the many once: a player against a million
//! bullets.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use super::{probe::Probe, stream::PairStream};
use crate::{aabb::Aabb, group::Blocks};

/// Pairs the boxes in a `range` of the `blocks` with the `few`.
#[inline(always)]
pub(super) fn pairs<S: Simd>(
    simd: S,
    blocks: Blocks,
    range: Range<usize>,
    few: &[Probe],
    stream: &mut PairStream,
) -> ControlFlow<()> {
    let around_few = (few.iter()).fold(Aabb::NOWHERE, |all, probe| all.union(probe.bounds));
    for number in range {
        let Some((block, lanes)) = blocks.get(simd, number) else {
            continue;
        };
        if (block.boxes.load(simd).overlapping(&around_few) & lanes).is_empty() {
            continue;
        }
        let mut matcher = stream.against(simd, &block);
        for probe in few {
            matcher.add(probe.id, probe.meets(&matcher.boxes) & lanes)?;
        }
        matcher.finish()?;
    }
    ControlFlow::Continue(())
}
