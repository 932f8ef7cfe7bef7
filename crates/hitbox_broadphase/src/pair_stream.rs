//! Turns vector comparisons into batches of pairs. All three broad phases end here.

use core::ops::ControlFlow;

use fearless_simd::{Simd, f32x16};

use crate::{
    Aabb, BoxId,
    kernels::{Block, LANES, LaneSet, Wide},
};

/// Takes the pairs that one thread finds, in batches and in no fixed order.
pub trait PairSink: Send {
    /// Takes a batch. `Break` stops the search, on every thread.
    fn accept(&mut self, pairs: &[[BoxId; 2]]) -> ControlFlow<()>;
}

impl<F: FnMut(&[[BoxId; 2]]) -> ControlFlow<()> + Send> PairSink for F {
    fn accept(&mut self, pairs: &[[BoxId; 2]]) -> ControlFlow<()> {
        self(pairs)
    }
}

/// Small enough to stay in the first-level cache.
const BATCH: usize = 1024;

/// A box, and the lanes of the current block that it overlaps.
#[derive(Clone, Copy, Default)]
struct Match {
    id: BoxId,
    lanes: LaneSet,
}

/// One thread's working memory.
pub(crate) struct PairBuffers {
    pairs: [[BoxId; 2]; BATCH],
    /// A queue. Its indices are `u8`s, so they wrap round for free.
    matches: [Match; 256],
}

impl Default for PairBuffers {
    fn default() -> Self {
        Self {
            pairs: [Default::default(); BATCH],
            matches: [Match::default(); 256],
        }
    }
}

/// Where a batch goes. It may reorder the batch.
pub(crate) type Deliver<'a> = dyn FnMut(&mut [[BoxId; 2]]) -> ControlFlow<()> + 'a;

/// Collects pairs, and delivers them whenever a batch is full.
pub(crate) struct PairStream<'a> {
    buffers: &'a mut PairBuffers,
    len: usize,
    deliver: &'a mut Deliver<'a>,
}

impl<'a> PairStream<'a> {
    pub fn new(buffers: &'a mut PairBuffers, deliver: &'a mut Deliver<'a>) -> Self {
        Self {
            buffers,
            len: 0,
            deliver,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, pair: [BoxId; 2]) -> ControlFlow<()> {
        if self.len >= BATCH {
            self.flush()?;
        }
        self.buffers.pairs[self.len % BATCH] = pair;
        self.len += 1;
        ControlFlow::Continue(())
    }

    #[cold]
    pub fn flush(&mut self) -> ControlFlow<()> {
        match core::mem::take(&mut self.len) {
            0 => ControlFlow::Continue(()),
            len => (self.deliver)(&mut self.buffers.pairs[..len]),
        }
    }

    /// Starts to test boxes against `block`.
    #[inline(always)]
    pub fn against<'s, S: Simd>(&'s mut self, simd: S, block: &'s Block) -> Matcher<'s, 'a, S> {
        Matcher {
            boxes: block.boxes.load(simd),
            block,
            stream: self,
            queued: 0,
        }
    }

    /// Makes pairs of the first `queued` matches.
    ///
    /// A loop over each match's lanes would end unpredictably. So each step takes one lane, and
    /// sends the match to the back of the queue if it has more.
    #[inline(always)]
    fn unpack(&mut self, queued: u8, ids: &[BoxId; LANES]) -> ControlFlow<()> {
        let (mut front, mut back, mut len) = (0_u8, queued, self.len);
        while front != back {
            if len >= BATCH {
                self.len = len;
                self.flush()?;
                len = 0;
            }
            let Match { id, lanes } = self.buffers.matches[usize::from(front)];
            self.buffers.pairs[len] = [id, ids[lanes.0.trailing_zeros() as usize % LANES]];
            let lanes = LaneSet(lanes.0 & lanes.0.wrapping_sub(1));
            self.buffers.matches[usize::from(back)] = Match { id, lanes };
            len += 1;
            front = front.wrapping_add(1);
            back = back.wrapping_add(u8::from(lanes.0 != 0));
        }
        self.len = len;
        ControlFlow::Continue(())
    }
}

/// Holds a block in registers, and tests one box at a time against all of it.
pub(crate) struct Matcher<'s, 'a, S: Simd> {
    boxes: Wide<f32x16<S>>,
    block: &'s Block,
    stream: &'s mut PairStream<'a>,
    queued: u8,
}

impl<S: Simd> Matcher<'_, '_, S> {
    /// Pairs a box with those of the block's `lanes` that it overlaps.
    #[inline(always)]
    pub fn test(&mut self, bounds: &Aabb, id: BoxId, lanes: LaneSet) -> ControlFlow<()> {
        let lanes = LaneSet(self.boxes.overlapping(bounds).0 & lanes.0);
        // Whether there was an overlap is a coin toss, so it must not be a branch.
        self.stream.buffers.matches[usize::from(self.queued)] = Match { id, lanes };
        self.queued += u8::from(lanes.0 != 0);
        if self.queued == u8::MAX {
            self.finish()?;
        }
        ControlFlow::Continue(())
    }

    /// Pairs the first `len` boxes of the block with one another.
    #[inline(always)]
    pub fn test_own(&mut self, len: usize) -> ControlFlow<()> {
        let Block { boxes, ids } = self.block;
        for (lane, &id) in ids.iter().enumerate().take(len).skip(1) {
            self.test(&boxes.get(lane), id, LaneSet::below(lane))?;
        }
        ControlFlow::Continue(())
    }

    /// Must follow the last test.
    #[inline(always)]
    pub fn finish(&mut self) -> ControlFlow<()> {
        self.stream
            .unpack(core::mem::take(&mut self.queued), &self.block.ids)
    }
}
