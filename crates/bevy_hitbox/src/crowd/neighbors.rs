//! Finds an agent's neighbors, eight candidates at a time.

use core::ops::Range;

use bevy::math::Vec2;
use fearless_simd::{f32x8, prelude::*, u32x8};

use super::agent::Agent;
use super::grid::{Grid, Grids};
use crate::geometry::simd::lanes::{LANES, gather};

/// An agent with more neighbors than this, of its own size class or larger, is in a pile. A packed
/// crowd has six.
pub(super) const PILE: usize = 24;

/// A giant feels no more neighbors than this. The others still keep out of it.
const MAX_NEIGHBORS: usize = 256;

/// Only a pile makes a run of cells hold more agents than this. The rest are passed over.
const MAX_RUN: usize = 2048;

/// What the search reads of each agent, by slot. Each column has room for a vector past its end.
#[derive(Clone, Copy)]
pub(super) struct Candidates<'a> {
    x: &'a [f32],
    y: &'a [f32],
    reach: &'a [f32],
    /// As bits.
    groups: &'a [f32],
}

impl<'a> Candidates<'a> {
    /// What an agent has in each column.
    #[inline(always)]
    pub fn fields_of(agent: &Agent) -> [f32; 4] {
        let Vec2 { x, y } = agent.midpoint();
        [x, y, agent.reach(), f32::from_bits(agent.groups)]
    }

    /// The columns follow each other in `numbers`.
    pub fn in_columns(numbers: &'a [f32]) -> Self {
        let len = numbers.len() / 4;
        let [x, y, reach, groups] = [0, 1, 2, 3].map(|it| &numbers[it * len..][..len]);
        Self {
            x,
            y,
            reach,
            groups,
        }
    }
}

/// Eight slots in a row, and a bit for each that holds a neighbor.
#[derive(Clone, Copy)]
struct Window {
    first: u32,
    bits: u32,
}

/// The numbers of the bits of each byte, in order.
static ONES: [[u32; LANES]; 256] = {
    let mut table = [[0; LANES]; 256];
    let mut byte = 0;
    while byte < table.len() {
        let (mut bits, mut len) = (byte, 0);
        while bits != 0 {
            table[byte][len] = bits.trailing_zeros();
            (bits, len) = (bits & (bits - 1), len + 1);
        }
        byte += 1;
    }
    table
};

/// The neighbors of one agent.
pub(super) struct Neighbors {
    windows: [Window; MAX_NEIGHBORS + LANES],
    window_count: usize,
    slots: [u32; MAX_NEIGHBORS + 2 * LANES],
    len: usize,
}

impl Neighbors {
    pub const EMPTY: Self = Self {
        windows: [Window { first: 0, bits: 0 }; _],
        window_count: 0,
        slots: [0; _],
        len: 0,
    };

    /// Finds the neighbors of the agent in `slot`, whose space has these grids. Returns `false`,
    /// with none found, if it is in a pile.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        (grids, candidates): (&Grids, &Candidates),
        (own, space): (&Grid, &[Grid]),
        slot: usize,
    ) -> bool {
        let mut search = Search::new(simd, candidates, slot, &mut self.windows);
        let runs = grids.runs_beside(own, search.center);
        if let Some([below, beside, above]) = runs.clone() {
            search.scan::<true>(below, PILE);
            search.scan::<true>(beside, PILE);
            search.scan::<true>(above, PILE);
        }
        let mut is_piled = search.found > PILE;
        if (runs.is_none() || space.len() > 1) && own.class.has_groups() {
            // The smaller come last, since they do not count toward a pile.
            for grid in space.iter().rev().filter(|it| it.class.has_groups()) {
                if is_piled || runs.is_some() && grid.class == own.class {
                    continue;
                }
                let is_smaller = grid.class < own.class;
                for run in grids.runs_near(grid, search.center, search.reach) {
                    search.scan::<false>(run, if is_smaller { MAX_NEIGHBORS } else { PILE });
                }
                is_piled = !is_smaller && search.found > PILE;
            }
        }
        self.window_count = if is_piled { 0 } else { search.window_count };
        !is_piled
    }

    /// Turns what it has found into a list, and returns its length. Where this writes depends on the
    /// tests, and later loads may have to wait for that. So find the neighbors of several agents first.
    #[inline(always)]
    pub fn list<S: Simd>(&mut self, simd: S) -> usize {
        let mut len = 0;
        for window in &self.windows[..self.window_count] {
            let slots = u32x8::simd_from(simd, ONES[window.bits as u8 as usize]) + window.first;
            slots.store_slice(&mut self.slots[len..][..LANES]);
            len += window.bits.count_ones() as usize;
        }
        self.len = len;
        len
    }
}

/// Gives the first neighbor of each of eight agents, then the second, and so on for the `longest` list. An
/// agent that has no more names its own slot, which counts from `first`.
#[inline(always)]
pub(super) fn interleave<S: Simd>(
    simd: S,
    lists: &[Neighbors; LANES],
    (first, longest): (u32, usize),
    mut put: impl FnMut([u32; LANES]),
) {
    let own = u32x8::simd_from(simd, ONES[0xff]) + first;
    let lens = u32x8::simd_from(simd, lists.each_ref().map(|list| list.len as u32));
    for start in (0..longest).step_by(4) {
        let columns = gather(
            simd,
            #[inline(always)]
            |lane| {
                let slots = &lists[lane].slots[start..start + 4];
                core::array::from_fn(|at| f32::from_bits(slots[at]))
            },
        );
        for (number, slots) in (start..longest).zip(columns) {
            put(lens
                .simd_gt(number as u32)
                .select(slots.to_bits(), own)
                .into());
        }
    }
}

/// One agent's search.
struct Search<'a, S: Simd> {
    simd: S,
    candidates: Candidates<'a>,
    slot: usize,
    center: Vec2,
    reach: f32,
    groups: u32,
    windows: &'a mut [Window; MAX_NEIGHBORS + LANES],
    window_count: usize,
    found: usize,
}

impl<'a, S: Simd> Search<'a, S> {
    #[inline(always)]
    fn new(
        simd: S,
        candidates: &Candidates<'a>,
        slot: usize,
        windows: &'a mut [Window; MAX_NEIGHBORS + LANES],
    ) -> Self {
        // With equal lengths, one check of bounds serves all four.
        let (x, len) = (candidates.x, candidates.x.len());
        let (y, reach, groups) = (
            &candidates.y[..len],
            &candidates.reach[..len],
            &candidates.groups[..len],
        );
        Self {
            simd,
            candidates: Candidates {
                x,
                y,
                reach,
                groups,
            },
            slot,
            center: Vec2::new(x[slot], y[slot]),
            reach: reach[slot],
            groups: groups[slot].to_bits(),
            windows,
            window_count: 0,
            found: 0,
        }
    }

    /// Tests a run of slots, until more than `limit` have been found. If it is `LIKELY` to hold some,
    /// its first window is kept without a look, which saves an unpredictable branch.
    #[inline(always)]
    fn scan<const LIKELY: bool>(&mut self, run: Range<usize>, limit: usize) {
        let mut first = run.start;
        if LIKELY {
            self.keep(self.test(first, run.end));
            first += LANES;
        }
        while first < run.end && first < run.start + MAX_RUN && self.found <= limit {
            let window = self.test(first, run.end);
            if window.bits != 0 {
                self.keep(window);
            }
            first += LANES;
        }
    }

    #[inline(always)]
    fn keep(&mut self, window: Window) {
        self.windows[self.window_count] = window;
        self.window_count += 1;
        self.found += window.bits.count_ones() as usize;
    }

    /// Which of the eight slots from `first` on are before `end`, within reach, and in a shared group.
    #[inline(always)]
    fn test(&self, first: usize, end: usize) -> Window {
        crate::work::step();
        let (simd, lanes) = (self.simd, first..first + LANES);
        let Candidates {
            x,
            y,
            reach,
            groups,
        } = self.candidates;
        let x = f32x8::from_slice(simd, &x[lanes.clone()]) - self.center.x;
        let y = f32x8::from_slice(simd, &y[lanes.clone()]) - self.center.y;
        let reach = f32x8::from_slice(simd, &reach[lanes.clone()]) + self.reach;
        let groups = f32x8::from_slice(simd, &groups[lanes]).to_bits() & self.groups;
        let meets = (x * x + y * y).simd_lt(reach * reach) & groups.simd_ne(0);
        let in_run = (1 << (end - first).min(LANES)) - 1;
        let itself = 1 << self.slot.wrapping_sub(first).min(LANES);
        Window {
            first: first as u32,
            bits: meets.to_bitmask() as u32 & in_run & !itself,
        }
    }
}
