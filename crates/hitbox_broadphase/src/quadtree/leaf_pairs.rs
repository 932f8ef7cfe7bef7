//! Finds the pairs among one leaf's boxes and its neighbors.
//!
//! A leaf is small, so eight bits a coordinate tell most of its boxes apart. Each box is compared
//! with 64 rounded ones at once, and only those that touch it are compared exactly.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::{
    aabb::Aabb,
    buffer::Buffer,
    id::BoxId,
    simd::{Block, QUANTIZED_LANES, Quantized, Quantizer, overlap},
    stream::{
        Batch, PairStream,
        matches::{Match, Matches},
    },
};

/// How many entries one comparison covers.
const ROW: usize = QUANTIZED_LANES;

/// One thread's working memory. It lists a leaf's own boxes, and then its neighbors.
#[derive(Default)]
pub(crate) struct LeafScratch {
    /// By entry, in whole rows. Spare entries hold anything.
    boxes: Vec<Aabb>,
    ids: Vec<BoxId>,
    /// By row.
    quantized: Vec<Quantized>,
    own_len: usize,
    len: usize,
    /// The most entries that a leaf has needed in this search.
    needed: usize,
}

impl LeafScratch {
    /// Starts a new list with the first `len` boxes of `blocks`.
    #[inline(always)]
    pub(super) fn load_leaf<S: Simd>(&mut self, simd: S, blocks: &[Block], len: usize) {
        (self.own_len, self.len) = (len, len);
        self.require(len);
        let entries = (self.boxes.as_chunks_mut().0.iter_mut()).zip(self.ids.as_chunks_mut().0);
        for (block, (boxes, ids)) in blocks.iter().zip(entries) {
            block.unpack(simd, boxes);
            *ids = block.ids;
        }
    }

    /// Appends the boxes that `neighbors` name by block and lane.
    #[inline(always)]
    pub(super) fn add_neighbors(&mut self, blocks: &[Block], neighbors: &mut Matches) {
        while let Some(neighbors) = neighbors.take() {
            let first = self.len;
            self.len += neighbors.len();
            self.require(self.len);
            let entries = self.boxes[first..].iter_mut().zip(&mut self.ids[first..]);
            for (neighbor, (bounds, id)) in neighbors.iter().zip(entries) {
                let (block, lane) = (&blocks[neighbor.tag as usize], neighbor.lane as usize);
                (*bounds, *id) = (block.boxes.get(lane), block.ids[lane]);
            }
        }
    }

    /// Pairs the leaf's boxes with the neighbors, and if asked `with_each_other`. It is fastest if
    /// their centers fill `region`.
    #[inline(always)]
    pub(super) fn find_pairs<S: Simd>(
        &mut self,
        simd: S,
        region: Aabb,
        with_each_other: bool,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let (quantizer, rows) = (Quantizer::across(region), self.len.div_ceil(ROW));
        for (quantized, boxes) in self.quantized[..rows]
            .iter_mut()
            .zip(self.boxes.as_chunks().0)
        {
            *quantized = quantizer.quantize(simd, boxes);
        }

        let mut touches = Matches::new(stream.matches);
        for first_own in (0..self.own_len).step_by(ROW) {
            let own = &self.quantized[first_own / ROW];
            let (row, own_lanes) = (own.load(simd), in_row(first_own, 0..self.own_len));
            let (first_other, bounds) = (
                if with_each_other {
                    first_own
                } else {
                    self.own_len
                },
                row.union_of(own_lanes),
            );
            for first in (first_other / ROW * ROW..self.len).step_by(ROW) {
                // Boxes are in Morton order, so few of another row come near this one.
                let others = &self.quantized[first / ROW];
                let mut near =
                    others.load(simd).touching(bounds) & in_row(first, first_other..self.len);
                let other_row = if first == first_own { 0 } else { u64::MAX };
                while near != 0 {
                    let lane = near.trailing_zeros() as usize;
                    // In its own row, a box meets only those that come before it.
                    let earlier = !near & (near - 1) | other_row;
                    touches.push(
                        (first + lane) as u32,
                        row.touching(others.get(lane)) & own_lanes & earlier,
                    );
                    near &= near - 1;
                }
                // The next row may push one comparison for each of its lanes.
                if touches.free_entries() < ROW || first + ROW >= self.len {
                    while let Some(touches) = touches.take() {
                        self.keep_overlaps(first_own, touches, &mut stream.batch)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Compares exactly the boxes and the lanes of a row that touched once rounded. Inlined, it
    /// would have too few registers.
    #[inline(never)]
    fn keep_overlaps(
        &self,
        first_own: usize,
        touches: &[Match],
        batch: &mut Batch,
    ) -> ControlFlow<()> {
        let (boxes, ids) = (&self.boxes[..], &self.ids[..self.boxes.len()]);
        let (own_boxes, own_ids) = (&boxes[first_own..][..ROW], &ids[first_own..][..ROW]);
        batch.add(
            touches,
            #[inline(always)]
            |touch| {
                let (own, other) = (touch.lane as usize, touch.tag as usize);
                let overlaps = overlap(&own_boxes[own], &boxes[other]);
                ([ids[other], own_ids[own]], overlaps)
            },
        )
    }

    #[inline(always)]
    fn require(&mut self, entries: usize) {
        self.needed = self.needed.max(entries);
        if self.boxes.len() < entries {
            self.resize();
        }
    }

    /// Ends a search, and gives back the memory of a spike.
    pub fn trim(&mut self) {
        self.resize();
        self.needed = 0;
    }

    #[cold]
    fn resize(&mut self) {
        // A size that varied from pass to pass would make a steady scene allocate.
        let rows = self.needed.div_ceil(ROW).next_power_of_two().max(8);
        self.boxes.refit(rows * ROW, Aabb::default());
        self.ids.refit(rows * ROW, BoxId::default());
        self.quantized.refit(rows, Quantized::ZERO);
    }
}

/// Those of the `entries` that are in the row from the `first` on, one bit each.
#[inline(always)]
fn in_row(first: usize, entries: Range<usize>) -> u64 {
    let before = |entry: usize| !u64::MAX.unbounded_shl(entry.saturating_sub(first) as u32);
    before(entries.end) & !before(entries.start)
}
