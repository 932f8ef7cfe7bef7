//! Puts hits of a table in the order of events.

use hitbox_broadphase::{Buffer, counting_sort};

use super::colliders::Colliders;
use super::impacts::Impacts;
use super::pair::{Directions, HitRef, Pair};
use super::radix_sort::radix_sort;
use crate::bits::{BATCH, nonzero_bytes, ones};

/// How far ahead of its turn a hit is prefetched.
pub(super) const HITS_AHEAD: usize = 24;

/// The working memory of the sorts.
#[derive(Default)]
pub(crate) struct HitSort {
    unsorted: Vec<HitRef>,
    /// By place: where a collider's hits end.
    pub ends: Vec<u32>,
    /// A [time key](crate::Impact::time_key), above a position among the `unsorted`.
    times: Vec<u64>,
    spare: Vec<u64>,
}

impl HitSort {
    /// Refills `sorted` with a hit for each of the `directions` of each pair. The order of the pairs leaves
    /// each collider's hits in the order of entities, so one counting sort will do.
    pub fn by_place(
        &mut self,
        (pairs, colliders): (&[Pair], &Colliders),
        directions: &[Directions],
        sorted: &mut Vec<HitRef>,
    ) {
        let counts = directions.iter().map(|&it| u32::from((it + 1) >> 1));
        sorted.refit(counts.sum::<u32>() as usize, HitRef::default());
        self.unsorted.refit(sorted.len() + 1, HitRef::default());
        let (unsorted, mut len) = (&mut self.unsorted[..], 0);
        let batches = pairs.chunks(BATCH).zip(directions.chunks(BATCH));
        for (first, (pairs, directions)) in (0..).step_by(BATCH).zip(batches) {
            for at in ones(nonzero_bytes(directions)) {
                // Both are written, and kept or not.
                let [a, b] = pairs[at].ranks();
                unsorted[len] = HitRef::new([a, b], first + at);
                len += usize::from(directions[at] & 1);
                unsorted[len] = HitRef::new([b, a], first + at);
                len += usize::from(directions[at] >> 1);
            }
        }
        self.ends.clear();
        self.ends.refit(colliders.len(), 0);
        let (hits, places) = (unsorted[..len].iter(), &colliders.places);
        if places.has_keys() {
            counting_sort(
                hits.map(|&it| (places.of(it.own), it)),
                &mut self.ends,
                sorted,
            );
            let runs = sorted.chunk_by_mut(|a, b| a.own == b.own);
            runs.for_each(|run| run.sort_unstable_by_key(|hit| places.of(hit.other)));
        } else {
            counting_sort(hits.map(|&it| (it.own.index(), it)), &mut self.ends, sorted);
        }
    }

    /// Moves the `hits` that have an impact to the front, earliest first. It is stable.
    pub fn by_time(&mut self, impacts: &Impacts, hits: &mut Vec<HitRef>) {
        self.times.reuse();
        if !impacts.is_empty() {
            core::mem::swap(hits, &mut self.unsorted);
            hits.clear();
            for (at, &hit) in (0..).zip(&self.unsorted) {
                (self.unsorted.get(at as usize + HITS_AHEAD)).inspect(|&&it| impacts.prefetch(it));
                match impacts.time_key(hit) {
                    u32::MAX => hits.push(hit),
                    time => self.times.push(u64::from(time) << 32 | at),
                }
            }
        }
        self.spare.refit(self.times.len(), 0);
        radix_sort(&mut self.times, &mut self.spare);
        hits.splice(
            ..0,
            (self.times.iter()).map(|&it| self.unsorted[it as u32 as usize]),
        );
    }
}
