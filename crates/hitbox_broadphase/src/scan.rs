//! Answers queries without a tree, by reading every box of a group. For the first few queries of a
//! pass, that is cheaper than building one.

use fearless_simd::{dispatch, prelude::*};

use crate::{
    aabb::Aabb,
    cast::Cast,
    group::Blocks,
    id::BoxId,
    layers::Layers,
    nearest::{
        best::BestSoFar,
        query::{Measure, Shapes},
    },
    simd::{Block, LANES, LaneSet},
};

/// How many boxes on a cast's way are sorted by distance at a time.
const SORTED: usize = 256;

/// Calls `visit` with each block, and the lanes of it that belong to the group. Blocks that are
/// clear of the `region` may be passed over.
#[inline(always)]
fn for_each_block<S: Simd>(
    simd: S,
    blocks: Blocks,
    region: Option<&Aabb>,
    mut visit: impl FnMut(S, &Block, LaneSet),
) {
    for number in 0..blocks.len() {
        if let Some((block, lanes)) = blocks.get(simd, number, region) {
            visit(simd, &block, lanes);
        }
    }
}

pub(crate) fn touching(
    simd: fearless_simd::Level,
    blocks: Blocks,
    region: &Aabb,
    visit: &mut dyn FnMut(BoxId),
) {
    dispatch!(simd, simd => for_each_block(simd, blocks, Some(region), #[inline(always)] |simd, block, lanes| {
        for lane in block.boxes.load(simd).touching(region) & lanes {
            visit(block.ids[lane]);
        }
    }));
}

/// Shortens the cast to the least distance that `visit` returns.
pub(crate) fn cast(
    simd: fearless_simd::Level,
    blocks: Blocks,
    cast: &mut Cast,
    visit: &mut dyn FnMut(BoxId) -> f32,
) {
    let (mut met, mut len) = ([(0.0, BoxId::default()); SORTED], 0);
    dispatch!(simd, simd => for_each_block(simd, blocks, None, #[inline(always)] |simd, block, lanes| {
        let (on_the_way, distances) = cast.meets(simd, &block.boxes.load(simd));
        for lane in on_the_way & lanes {
            met[len] = (distances[lane], block.ids[lane]);
            len += 1;
        }
        if len + LANES > SORTED {
            visit_in_order(&mut met[..core::mem::take(&mut len)], cast, visit);
        }
    }));
    visit_in_order(&mut met[..len], cast, visit);
}

fn visit_in_order(met: &mut [(f32, BoxId)], cast: &mut Cast, visit: &mut dyn FnMut(BoxId) -> f32) {
    met.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    for &mut (distance, id) in met {
        if distance <= cast.max_distance {
            cast.max_distance = cast.max_distance.min(visit(id));
        }
    }
}

/// Offers the list each box that could get on it. `layers` are those of the group's partition.
pub(crate) fn nearest(
    simd: fearless_simd::Level,
    blocks: Blocks,
    layers: &[Layers],
    shapes: &dyn Shapes,
    list: &mut BestSoFar,
) {
    let query = *list.query;
    dispatch!(simd, simd => for_each_block(simd, blocks, None, #[inline(always)] |simd, block, lanes| {
        let to_boxes = block.boxes.load(simd).distances_squared(query.point).sqrt();
        let near = match query.measure {
            Measure::Surface => LaneSet::of(to_boxes.simd_le(list.limit.distance())),
            Measure::Center => LaneSet::ALL,
        };
        for lane in near & lanes {
            let id = block.ids[lane];
            if layers[id.slot()].member_of & query.mask != 0 {
                list.offer_anchored(id, shapes.anchor(id), to_boxes[lane]);
            }
        }
    }));
}
