//! Sorts the keys by some of their digits. The sort is stable, so threads change nothing.

use core::ops::Range;

use super::morton::Key;
use crate::{
    counting_sort::counting_sort,
    executor::{Executor, take_front},
};

/// Fewer keys than this are sorted before a second thread would wake twice.
const KEYS_WORTH_THREADS: usize = 40_000;

/// Each further thread makes the runs that are joined shorter.
const MAX_THREADS: usize = 4;

/// Working memory for the sort.
#[derive(Default)]
pub(super) struct SortSpace {
    /// As many as the tree has.
    pub keys: Vec<Key>,
    counts: Vec<u32>,
}

impl SortSpace {
    /// Orders a `range` of the `keys` by their bucket, which is less than `buckets`.
    #[inline(always)]
    pub fn sort(
        &mut self,
        keys: &mut Vec<Key>,
        range: Range<usize>,
        buckets: usize,
        bucket_of: impl Fn(Key) -> usize + Copy + Sync,
        executor: &dyn Executor,
    ) {
        self.counts.clear();
        if range.len() >= KEYS_WORTH_THREADS && executor.threads() > 1 {
            return self.sort_on_threads(&mut keys[range], buckets, bucket_of, executor);
        }
        if range.len() == keys.len() {
            core::mem::swap(keys, &mut self.keys);
        } else {
            self.keys[..range.len()].copy_from_slice(&keys[range.clone()]);
        }
        let (unsorted, sorted) = (&self.keys[..range.len()], &mut keys[range]);
        self.counts.resize(buckets, 0);
        sort_into(sorted, unsorted, &mut self.counts, bucket_of);
    }

    /// Each thread sorts a share of the keys. Then each joins the shares' runs for some buckets.
    fn sort_on_threads(
        &mut self,
        keys: &mut [Key],
        buckets: usize,
        bucket_of: impl Fn(Key) -> usize + Copy + Sync,
        executor: &dyn Executor,
    ) {
        let threads = executor.threads().min(MAX_THREADS);
        let share = keys.len().div_ceil(threads);
        // For each share, a zero and then where each bucket's run ends.
        self.counts.resize(threads * (1 + buckets), 0);
        let shares = (keys.chunks(share).zip(self.keys.chunks_mut(share)))
            .zip(self.counts.chunks_mut(1 + buckets));
        executor.for_each(shares, |((unsorted, sorted), ends)| {
            sort_into(sorted, unsorted, &mut ends[1..], bucket_of);
        });

        let shares = self.keys.chunks(share).zip(self.counts.chunks(1 + buckets));
        let runs = |buckets: Range<usize>| {
            (shares.clone()).map(move |(keys, ends)| {
                &keys[ends[buckets.start] as usize..ends[buckets.end] as usize]
            })
        };
        let (mut rest, step) = (keys, buckets.div_ceil(4 * threads));
        let tasks = (0..buckets).step_by(step).map(|first| {
            let own = first..buckets.min(first + step);
            let len = runs(own.clone()).map(<[Key]>::len).sum();
            (own, take_front(&mut rest, len))
        });
        executor.for_each(tasks, |(own, mut sorted)| {
            for run in own.flat_map(|bucket| runs(bucket..bucket + 1)) {
                take_front(&mut sorted, run.len()).copy_from_slice(run);
            }
        });
    }
}

#[inline(always)]
fn sort_into(
    sorted: &mut [Key],
    unsorted: &[Key],
    ends: &mut [u32],
    bucket_of: impl Fn(Key) -> usize + Copy,
) {
    let keys = unsorted.iter().map(move |&key| (bucket_of(key), key));
    counting_sort(keys, ends, sorted);
}
