//! Members, each with the entries of its cell in a grid.

use super::grid::{CHUNK, CROWDED, Grid};
use crate::bits::{BATCH, ones};

/// Two columns, which are longer than they need be. The length of a cell's list is unpredictable, so
/// a whole chunk is copied, and only the list is kept.
#[derive(Default)]
pub(super) struct Candidates {
    members: Vec<u32>,
    entries: Vec<u32>,
    len: usize,
}

impl Candidates {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties it, and returns what it held.
    #[inline(always)]
    pub fn take(&mut self) -> (&[u32], &[u32]) {
        let len = core::mem::take(&mut self.len);
        (&self.members[..len], &self.entries[..len])
    }

    /// Adds the `lanes` of a batch of members from `first` on, which are in these `cells`. Returns
    /// those whose cell has no list.
    #[inline(always)]
    pub fn add(&mut self, grid: &Grid, first: u32, lanes: u64, cells: &[u32; BATCH]) -> u64 {
        let Some(starts) = grid.starts() else {
            return lanes;
        };
        // This loop is short, and so has many lines on their way from memory at once.
        let (mut lists, mut occupied) = ([[0; 2]; BATCH], 0);
        for lane in ones(lanes).map(|lane| lane % BATCH) {
            let cell = cells[lane] as usize;
            lists[lane].copy_from_slice(&starts[cell..cell + 2]);
            occupied |= u64::from(lists[lane][0] != lists[lane][1]) << lane;
            grid.prefetch_entries(lists[lane][0]);
        }

        let room = self.len + occupied.count_ones() as usize * CROWDED + CHUNK;
        if room > self.members.len() {
            self.grow(room);
        }
        let (members, entries) = (&mut self.members[..room], &mut self.entries[..room]);
        let (all_entries, mut len, mut crowded) = (grid.entries(), self.len, 0);
        for lane in ones(occupied) {
            let [start, end] = lists[lane % BATCH].map(|it| it as usize);
            if end - start > CROWDED {
                crowded |= 1 << lane;
                continue;
            }
            let (mut from, mut to) = (start, len);
            while from < end {
                members[to..to + CHUNK].fill(first + lane as u32);
                entries[to..to + CHUNK].copy_from_slice(&all_entries[from..from + CHUNK]);
                (from, to) = (from + CHUNK, to + CHUNK);
            }
            len += end - start;
        }
        self.len = len;
        crowded
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let len = len.next_multiple_of(BATCH * BATCH);
        self.members.resize(len, 0);
        self.entries.resize(len, 0);
    }
}
