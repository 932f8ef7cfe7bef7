//! Finds the pairs among one leaf's boxes and its visitors.
//!
//! A leaf is small, so eight bits a coordinate tell most of its boxes apart. Each box is compared
//! with 64 rounded ones at once, and only those that touch it are compared exactly.

use core::ops::{ControlFlow, Range};

use fearless_simd::Simd;

use crate::{
    aabb::Aabb,
    buffer::Buffer,
    id::BoxId,
    simd::{Block, COARSE_LANES, Coarse, LANES, Ruler, overlap},
    stream::{
        Batch, PairStream,
        matches::{Match, Matches},
    },
};

/// How many seats one comparison covers.
const ROW: usize = COARSE_LANES;

/// One thread's working memory. It seats a leaf's own boxes, the *hosts*, and then the visitors.
#[derive(Default)]
pub(crate) struct Room {
    /// By seat, in whole rows. Spare seats hold anything.
    boxes: Vec<Aabb>,
    ids: Vec<BoxId>,
    /// By row.
    rounded: Vec<Coarse>,
    hosts: usize,
    seated: usize,
    /// The most seats that a leaf has needed in this search.
    needed: usize,
}

impl Room {
    /// Clears the room, and seats the first `len` boxes of `blocks`.
    #[inline(always)]
    pub(super) fn seat_hosts<S: Simd>(&mut self, simd: S, blocks: &[Block], len: usize) {
        (self.hosts, self.seated) = (len, len);
        self.require(len);
        let seats = (self.boxes.as_chunks_mut().0.iter_mut()).zip(self.ids.as_chunks_mut().0);
        for (block, (boxes, ids)) in blocks.iter().zip(seats) {
            block.unpack(simd, boxes);
            *ids = block.ids;
        }
    }

    /// Seats the boxes that `visitors` name by block and lane.
    #[inline(always)]
    pub(super) fn seat_visitors(&mut self, blocks: &[Block], visitors: &mut Matches) {
        while let Some(visitors) = visitors.take() {
            let first = self.seated;
            self.seated += visitors.len();
            self.require(self.seated);
            let seats = self.boxes[first..].iter_mut().zip(&mut self.ids[first..]);
            for (visitor, (bounds, id)) in visitors.iter().zip(seats) {
                let (block, lane) = (&blocks[visitor.tag as usize], visitor.lane as usize % LANES);
                (*bounds, *id) = (block.boxes.get(lane), block.ids[lane]);
            }
        }
    }

    /// Pairs the hosts with the visitors, and also with each other if they `mingle`. It is fastest
    /// if the hosts' centers fill `region`.
    #[inline(always)]
    pub(super) fn pair_up<S: Simd>(
        &mut self,
        simd: S,
        region: Aabb,
        mingle: bool,
        stream: &mut PairStream,
    ) -> ControlFlow<()> {
        let (ruler, rows) = (Ruler::across(region), self.seated.div_ceil(ROW));
        for (rounded, boxes) in self.rounded[..rows]
            .iter_mut()
            .zip(self.boxes.as_chunks().0)
        {
            *rounded = ruler.round(simd, boxes);
        }

        let mut touches = Matches::new(stream.matches);
        for first_host in (0..self.hosts).step_by(ROW) {
            let own = &self.rounded[first_host / ROW];
            let (row, hosts) = (own.load(simd), in_row(first_host, 0..self.hosts));
            let (first_guest, hull) = (
                if mingle { first_host } else { self.hosts },
                row.hull(hosts),
            );
            for first in (first_guest / ROW * ROW..self.seated).step_by(ROW) {
                // Boxes sit in Morton order, so few guests of another row come near this one.
                let guests = &self.rounded[first / ROW];
                let mut near =
                    guests.load(simd).touching(hull) & in_row(first, first_guest..self.seated);
                let other_row = if first == first_host { 0 } else { u64::MAX };
                while near != 0 {
                    let lane = near.trailing_zeros() as usize % ROW;
                    // In its own row, a box meets only those that sit before it.
                    let earlier = !near & (near - 1) | other_row;
                    touches.push(
                        (first + lane) as u32,
                        row.touching(guests.get(lane)) & hosts & earlier,
                    );
                    near &= near - 1;
                }
                if touches.room() < ROW || first + ROW >= self.seated {
                    while let Some(touches) = touches.take() {
                        self.keep_overlaps(first_host, touches, &mut stream.batch)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Compares exactly the guests and the lanes of a row that touched when rounded. Inlined, it
    /// would have too few registers.
    #[inline(never)]
    fn keep_overlaps(
        &self,
        first_host: usize,
        touches: &[Match],
        batch: &mut Batch,
    ) -> ControlFlow<()> {
        let (boxes, ids) = (&self.boxes[..], &self.ids[..self.boxes.len()]);
        let (host_boxes, host_ids) = (&boxes[first_host..][..ROW], &ids[first_host..][..ROW]);
        batch.add(
            touches,
            #[inline(always)]
            |touch| {
                let (host, guest) = (touch.lane as usize % ROW, touch.tag as usize);
                let overlaps = overlap(&host_boxes[host], &boxes[guest]);
                ([ids[guest], host_ids[host]], overlaps)
            },
        )
    }

    #[inline(always)]
    fn require(&mut self, seats: usize) {
        self.needed = self.needed.max(seats);
        if self.boxes.len() < seats {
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
        self.rounded.refit(rows, Coarse::ZERO);
    }
}

/// Those of the `seats` that are in the row from the `first` on, one bit each.
#[inline(always)]
fn in_row(first: usize, seats: Range<usize>) -> u64 {
    let before = |seat: usize| !u64::MAX.unbounded_shl(seat.saturating_sub(first) as u32);
    before(seats.end) & !before(seats.start)
}
