//! Sixteen boxes, packed for the vector tests.

use fearless_simd::Simd;

use super::{
    boxes::Packed,
    lanes::{LANES, LaneSet},
    transpose,
};
use crate::{aabb::Aabb, compile_once, id::BoxId};

/// Up to sixteen boxes and their ids.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block {
    pub boxes: Packed<LANES>,
    pub ids: [BoxId; LANES],
}

impl Block {
    pub const EMPTY: Self = Self {
        boxes: Packed::EMPTY,
        ids: [BoxId::from_bits(0); LANES],
    };

    #[inline(always)]
    pub fn unpack<S: Simd>(&self, simd: S, boxes: &mut [Aabb; LANES]) {
        transpose::to_boxes(self.boxes.load(simd), boxes);
    }

    /// Packs the sixteen boxes from the `first` on. Lanes past the last box repeat it.
    #[inline(always)]
    pub fn in_a_row<S: Simd>(simd: S, boxes: &[Aabb], first: BoxId) -> Self {
        let rest = &boxes[first.slot()..];
        let padded: [Aabb; LANES];
        let row = match rest.first_chunk() {
            Some(row) => row,
            None => {
                padded = core::array::from_fn(|lane| rest[lane.min(rest.len() - 1)]);
                &padded
            }
        };
        Self {
            boxes: Packed::store(transpose::from_boxes(simd, |lane| row[lane])),
            ids: core::array::from_fn(|lane| BoxId::from_bits(first.to_bits() + lane as u32)),
        }
    }

    /// Packs the boxes that one to sixteen `items` name.
    #[inline(always)]
    pub fn gather<S: Simd, T: Copy + Into<BoxId>>(simd: S, boxes: &[Aabb], items: &[T]) -> Self {
        compile_once!(simd, {
            if let Some(items) = items.first_chunk::<LANES>() {
                let ids = items.map(T::into);
                let boxes = match run_of(boxes, &ids) {
                    Some(run) => transpose::from_boxes(simd, |lane| run[lane]),
                    None => transpose::from_boxes(simd, |lane| boxes[ids[lane].slot()]),
                };
                let boxes = Packed::store(boxes);
                return Self { boxes, ids };
            }
            // Repeating the last item fills the spare lanes without a branch on their number.
            let last = items.len() - 1;
            let ids: [BoxId; LANES] = core::array::from_fn(|lane| items[lane.min(last)].into());
            let wide = transpose::from_boxes(simd, |lane| boxes[ids[lane].slot()]);
            let boxes = Packed::store(wide.only(LaneSet::below(items.len())));
            Self { boxes, ids }
        })
    }
}

/// The boxes that `ids` name, if they lie side by side.
#[inline(always)]
fn run_of<'a>(boxes: &'a [Aabb], ids: &[BoxId; LANES]) -> Option<&'a [Aabb; LANES]> {
    let first = ids[0].to_bits();
    let misfit = |lane: usize| ids[lane].to_bits() ^ first.wrapping_add(lane as u32);
    if misfit(LANES - 1) != 0 || (0..LANES).fold(0, |bits, lane| bits | misfit(lane)) != 0 {
        return None;
    }
    boxes.get(ids[0].slot()..)?.first_chunk()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        id::Partition,
        simd::twin::{random_box, twin_test},
    };

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let all: Vec<_> = (0..40).map(|_| random_box(rng)).collect();
        // Full blocks of boxes that lie side by side, or nearly so, take a path of their own.
        let (len, first, misfits) = (
            rng.usize(1..2 * LANES).min(LANES),
            rng.usize(..=24),
            rng.usize(..3).pow(4),
        );
        let mut ids: Vec<_> = (first..first + len)
            .map(|slot| BoxId::new(Partition::Settled, slot))
            .collect();
        for _ in 0..misfits {
            ids[rng.usize(..len)] = BoxId::new(Partition::Settled, rng.usize(..40));
        }
        let boxes: Vec<_> = ids.iter().map(|id| all[id.slot()]).collect();

        let block = Block::gather(simd, &all, &ids);
        assert_eq!(block.ids[..ids.len()], ids);
        let mut unpacked = [Aabb::default(); LANES];
        block.unpack(simd, &mut unpacked);
        assert_eq!(unpacked[..len], boxes);
        assert!(unpacked[len..].iter().all(|spare| spare.min[0].is_nan()));

        let first = rng.usize(..all.len());
        let row = Block::in_a_row(simd, &all, BoxId::new(Partition::Settled, first));
        for (lane, slot) in (first..all.len()).take(LANES).enumerate() {
            assert_eq!(
                (row.ids[lane].slot(), row.boxes.get(lane)),
                (slot, all[slot])
            );
        }
    }

    twin_test!(a_block_holds_the_boxes_that_it_was_given, check);
}
