//! Members, each with the colliders of a grid that are near it.

use bevy::math::Vec2;
use fearless_simd::{Simd, prelude::*, u32x8};
use hitbox_broadphase::BoxId;

use super::grid::{CHUNK, CROWDED, Grid};
use super::loader::Pair;
use crate::bits::{BATCH, ones};

/// Two columns, which are longer than they need be. How many colliders are near is unpredictable, so a
/// whole vector is written, and only those are kept.
#[derive(Default)]
pub(super) struct Candidates {
    members: Vec<u32>,
    others: Vec<u32>,
    len: usize,
}

impl Candidates {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Empties it, and returns what it held.
    #[inline(always)]
    pub fn take(&mut self) -> impl Iterator<Item = Pair> {
        let len = core::mem::take(&mut self.len);
        let pairs = self.members[..len].iter().zip(&self.others[..len]);
        pairs.map(|(&member, &other)| Pair {
            member,
            other: BoxId::from_bits(other),
        })
    }

    /// Adds the `lanes` of a batch of members from `first` on, which have these `centers`. Returns
    /// those for which the grid has no list.
    #[inline(always)]
    pub fn add<S: Simd>(
        &mut self,
        simd: S,
        grid: &Grid,
        (first, lanes): (u32, u64),
        centers: &[Vec2],
    ) -> u64 {
        let Some(starts) = grid.starts() else {
            return lanes;
        };
        let mut cells = [[0; BATCH]; 2];
        for (lane, &center) in (0..BATCH).zip(centers) {
            [cells[0][lane], cells[1][lane]] = grid.cells_at(center);
        }
        // The runs are gathered first, so that their cache misses overlap.
        let (mut runs, mut occupied, mut crowded) = ([[[0; 2]; 2]; BATCH], 0, 0);
        for lane in ones(lanes).map(|lane| lane % BATCH) {
            let run = |row: usize| {
                let ends = &starts[cells[row][lane] as usize..][..3];
                [ends[0], ends[2]]
            };
            let [below, own] = [run(0), run(1)];
            let len = below[1] - below[0] + own[1] - own[0];
            runs[lane] = [below, own];
            occupied |= u64::from(len > 0) << lane;
            crowded |= u64::from(len as usize > CROWDED) << lane;
        }

        let room = self.len + (occupied & !crowded).count_ones() as usize * CROWDED + CHUNK;
        if room > self.members.len() {
            self.grow(room);
        }
        let (members, others, mut len) = (
            &mut self.members[..room],
            &mut self.others[..room],
            self.len,
        );
        let entries = grid.entries();
        for lane in ones(occupied & !crowded) {
            for [mut start, end] in runs[lane % BATCH] {
                loop {
                    let (is_near, ids) = entries.near(simd, [start, end], centers[lane]);
                    u32x8::splat(simd, first + lane as u32)
                        .store_slice(&mut members[len..len + CHUNK]);
                    ids.compress(is_near)
                        .store_slice(&mut others[len..len + CHUNK]);
                    len += is_near.to_bitmask().count_ones() as usize;
                    start += CHUNK as u32;
                    if start >= end {
                        break;
                    }
                }
            }
        }
        self.len = len;
        crowded
    }

    #[cold]
    fn grow(&mut self, len: usize) {
        let len = len.next_multiple_of(BATCH * BATCH);
        self.members.resize(len, 0);
        self.others.resize(len, 0);
    }
}
