//! Two numbers as one key, and the sorts of such keys.

use std::mem::swap;

use hitbox_broadphase::counting_sort;

/// Wider digits scatter to more places than the caches keep.
const MAX_DIGIT_BITS: u32 = 12;

/// The first number is the high half, so it sorts first.
pub type Key = u64;

#[inline(always)]
pub fn join(first: u32, second: u32) -> Key {
    u64::from(first) << 32 | u64::from(second)
}

#[inline(always)]
pub fn split(key: Key) -> [u32; 2] {
    [(key >> 32) as u32, key as u32]
}

#[derive(Default)]
pub struct Sorter {
    /// Where each bucket of the last counting sort starts, and then where the last one ends.
    pub starts: Vec<u32>,
    scratch: Vec<Key>,
}

impl Sorter {
    /// It is stable.
    #[inline(always)]
    pub fn counting_sort(
        &mut self,
        keys: &mut Vec<Key>,
        buckets: usize,
        bucket: impl Fn(Key) -> usize,
    ) {
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        self.scratch.resize(keys.len(), 0);
        let items = keys.iter().map(|&key| (bucket(key), key));
        counting_sort(items, &mut self.starts[1..], &mut self.scratch);
        swap(keys, &mut self.scratch);
    }

    /// A stable sort by the low `bits` bits of `value`.
    #[inline(always)]
    pub fn radix_sort(&mut self, keys: &mut Vec<Key>, bits: u32, value: impl Fn(Key) -> u64) {
        let digits = bits.div_ceil(MAX_DIGIT_BITS);
        for digit in 0..digits {
            let width = bits.div_ceil(digits);
            let (shift, mask) = (digit * width, (1 << width) - 1);
            self.counting_sort(keys, mask + 1, |key| (value(key) >> shift) as usize & mask);
        }
    }
}
