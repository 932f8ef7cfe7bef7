//! Pairs a few boxes with many by reading each of the many once: a player against a million
//! bullets.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::{aabb::Aabb, group::Blocks, probe::Probe, stream::Batch};

/// Pairs the boxes in a `range` of the `blocks` with the `few`.
#[inline(always)]
pub(super) fn pairs<S: Simd>(
    simd: S,
    blocks: Blocks,
    range: Range<usize>,
    few: &[Probe],
    batch: &mut Batch,
) -> ControlFlow<()> {
    let around_few = (few.iter()).fold(Aabb::NOWHERE, |all, probe| all.union(probe.bounds));
    for number in range {
        let Some((block, lanes)) = blocks.get(simd, number, Some(&around_few)) else {
            continue;
        };
        let boxes = block.boxes.load(simd);
        if !boxes.overlap_any(few.iter().map(|probe| &probe.bounds)) {
            continue;
        }
        for probe in few {
            for lane in probe.meets(&boxes) & lanes {
                batch.push([probe.id, block.ids[lane]])?;
            }
        }
    }
    ControlFlow::Continue(())
}
