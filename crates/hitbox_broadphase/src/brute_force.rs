//! Tests every box against every other, sixteen at a time.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::{
    id::{BoxId, Members},
    layers::Layers,
    simd::{Block, LANES, LaneSet},
    stream::PairStream,
};

/// Pairs each box in a `range` of `own` with each of `other`, or else with the earlier of its own.
///
/// Given `layers_of`, a box is tested only against blocks that hold one which its layers match.
#[inline(always)]
pub(crate) fn pairs<S: Simd>(
    simd: S,
    own: Members,
    range: Range<usize>,
    other: Option<Members>,
    layers_of: Option<&dyn Fn(BoxId) -> Layers>,
    stream: &mut PairStream,
) -> ControlFlow<()> {
    for (number, ids) in own.ids[range.clone()].chunks(LANES).enumerate() {
        let block = Block::gather(simd, own.boxes, ids);
        let mut matcher = stream.against(simd, &block);
        if other.is_none() {
            matcher.test_own(ids.len())?;
        }
        let partners = other.unwrap_or_else(|| Members {
            ids: &own.ids[..range.start + number * LANES],
            ..own
        });
        if let Some(layers_of) = layers_of {
            let union = Layers::union_of(&block.ids.map(layers_of));
            for &id in partners.ids {
                if layers_of(id).interacts_with(union) {
                    matcher.test(&partners.boxes[id.slot()], id, LaneSet::ALL)?;
                }
            }
        } else {
            for &id in partners.ids {
                matcher.test(&partners.boxes[id.slot()], id, LaneSet::ALL)?;
            }
        }
        matcher.finish()?;
    }
    ControlFlow::Continue(())
}
