//! The counting sort of the keys.

use core::ops::Range;

use super::morton::Key;

/// Working memory for the sort.
#[derive(Default)]
pub(super) struct SortSpace {
    /// As many as the tree has.
    pub keys: Vec<Key>,
    buckets: Vec<u32>,
}

impl SortSpace {
    /// Orders a `range` of the `keys` by their bucket, which is less than `buckets`.
    #[inline(always)]
    pub fn sort(
        &mut self,
        keys: &mut Vec<Key>,
        range: Range<usize>,
        buckets: usize,
        bucket_of: impl Fn(Key) -> usize,
    ) {
        if range.len() == keys.len() {
            core::mem::swap(keys, &mut self.keys);
        } else {
            self.keys[..range.len()].copy_from_slice(&keys[range.clone()]);
        }
        let (unsorted, sorted) = (&self.keys[..range.len()], &mut keys[range]);
        self.buckets.clear();
        self.buckets.resize(buckets, 0);
        counting_sort(unsorted, &mut self.buckets, bucket_of, |place, key| {
            sorted[place] = key
        });
    }
}

/// Calls `put` with each key and its place in the order of the buckets. `counts` must hold a zero
/// for each bucket.
#[inline(always)]
pub(super) fn counting_sort(
    keys: &[Key],
    counts: &mut [u32],
    bucket_of: impl Fn(Key) -> usize,
    mut put: impl FnMut(usize, Key),
) {
    keys.iter().for_each(|&key| counts[bucket_of(key)] += 1);
    let mut total = 0;
    for start in &mut *counts {
        (*start, total) = (total, total + *start);
    }
    for &key in keys {
        let next = &mut counts[bucket_of(key)];
        *next += 1;
        put(*next as usize - 1, key);
    }
}
