//! Turns vector comparisons into batches of pairs. All three broad phases end here.

pub(crate) mod matches;

use core::ops::ControlFlow;

use fearless_simd::{Simd, f32x16};

use crate::{
    aabb::Aabb,
    id::BoxId,
    simd::{Block, LaneSet, Wide},
    stream::matches::{MOST_MATCHES, Match, MatchSpace, Matches},
    work,
};

/// Small enough to stay in the first-level cache.
const BATCH: usize = 2 * MOST_MATCHES;

/// Where a batch goes. It may reorder the batch.
pub(crate) type Deliver<'a> = dyn FnMut(&mut [[BoxId; 2]]) -> ControlFlow<()> + 'a;

/// One thread's working memory.
pub(crate) struct PairBuffers {
    pairs: [[BoxId; 2]; BATCH],
    matches: MatchSpace,
}

impl Default for PairBuffers {
    fn default() -> Self {
        Self {
            pairs: [Default::default(); BATCH],
            matches: MatchSpace::default(),
        }
    }
}

/// Collects pairs, and delivers them whenever a batch is full.
pub(crate) struct Batch<'a> {
    pairs: &'a mut [[BoxId; 2]; BATCH],
    len: usize,
    deliver: &'a mut Deliver<'a>,
}

impl Batch<'_> {
    #[inline(always)]
    pub fn push(&mut self, pair: [BoxId; 2]) -> ControlFlow<()> {
        if self.len >= BATCH {
            self.flush()?;
        }
        work::add(1);
        self.pairs[self.len] = pair;
        self.len += 1;
        ControlFlow::Continue(())
    }

    /// Adds the pair of each match, if it comes with `true`.
    #[inline(always)]
    pub fn add(
        &mut self,
        matches: &[Match],
        pair_of: impl Fn(Match) -> ([BoxId; 2], bool),
    ) -> ControlFlow<()> {
        if self.len + matches.len() > BATCH {
            self.flush()?;
        }
        work::add(matches.len());
        let (pairs, mut len) = (&mut *self.pairs, self.len);
        for &found in matches {
            let is_kept;
            // The flush has made room for all the matches, which are at most half a batch.
            (pairs[len], is_kept) = pair_of(found);
            len += usize::from(is_kept);
        }
        self.len = len;
        ControlFlow::Continue(())
    }

    #[cold]
    pub fn flush(&mut self) -> ControlFlow<()> {
        match core::mem::take(&mut self.len) {
            0 => ControlFlow::Continue(()),
            len => (self.deliver)(&mut self.pairs[..len]),
        }
    }
}

/// One thread's way from comparisons to its sink.
pub(crate) struct PairStream<'a> {
    pub matches: &'a mut MatchSpace,
    pub batch: Batch<'a>,
}

impl<'a> PairStream<'a> {
    pub fn new(buffers: &'a mut PairBuffers, deliver: &'a mut Deliver<'a>) -> Self {
        Self {
            matches: &mut buffers.matches,
            batch: Batch {
                pairs: &mut buffers.pairs,
                len: 0,
                deliver,
            },
        }
    }

    /// Starts to test boxes against `block`.
    #[inline(always)]
    pub fn against<'s, S: Simd>(&'s mut self, simd: S, block: &'s Block) -> Matcher<'s, 'a, S> {
        Matcher {
            boxes: block.boxes.load(simd),
            block,
            matches: Matches::new(self.matches),
            batch: &mut self.batch,
        }
    }
}

/// Holds a block in registers, and tests one box at a time against all of it.
pub(crate) struct Matcher<'s, 'a, S: Simd> {
    boxes: Wide<f32x16<S>>,
    block: &'s Block,
    matches: Matches<'s>,
    batch: &'s mut Batch<'a>,
}

impl<S: Simd> Matcher<'_, '_, S> {
    /// Pairs a box with those of the block's `lanes` that it overlaps.
    #[inline(always)]
    pub fn test(&mut self, bounds: &Aabb, id: BoxId, lanes: LaneSet) -> ControlFlow<()> {
        let lanes = self.boxes.overlapping(bounds) & lanes;
        self.matches.push(id.to_bits(), lanes.0.into());
        if self.matches.free_entries() == 0 {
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
        let ids = &self.block.ids;
        let pair = |Match { tag, lane }| ([BoxId::from_bits(tag), ids[lane as usize]], true);
        while let Some(matches) = self.matches.take() {
            self.batch.add(matches, pair)?;
        }
        ControlFlow::Continue(())
    }
}
