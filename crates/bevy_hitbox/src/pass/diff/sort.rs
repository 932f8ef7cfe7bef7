//! Sorts hits by counting.
//!
//! Ranks are cut into *shards*. Each thread scatters its hits among the shards. A shard's hits are one
//! run of the sorted list, small enough for the cache, so threads then take whole shards, and their
//! number cannot change the result.

use hitbox_broadphase::{Buffer, prefetch};

use crate::history::table::{RankPair, SweptHit};

/// How many ranks a shard covers.
pub(super) const SHARD_WIDTH: usize = 1024;

/// Fewer items than this are sorted before the counts would be set up.
const WORTH_COUNTING: usize = 128;

/// An entity with more hits than this is too much for an insertion sort.
const LONG_RUN: u32 = 20;

/// A radix sort takes so many bits at a time.
pub(super) const DIGIT_BITS: usize = 11;

/// One thread's hits, shard after shard.
#[derive(Default)]
pub(super) struct Sharded<T> {
    hits: Vec<T>,
    /// Where each shard's begin, and last where all end.
    starts: Vec<u32>,
}

impl<T: Copy + Default> Sharded<T> {
    /// Refills it with each of the `one_way` hits, and both directions of the `mutual` ones.
    #[inline(always)]
    pub fn scatter(
        &mut self,
        shards: usize,
        [one_way, mutual]: [impl Iterator<Item = T> + Clone; 2],
        pair_of: impl Fn(&T) -> RankPair,
        reversed: impl Fn(T) -> T,
    ) {
        let shard_of = |hit: &T| pair_of(hit).entity().index() / SHARD_WIDTH;
        self.starts.clear();
        self.starts.refit(shards + 1, 0);
        // Each shard's cursor ends up where the next shard begins.
        let cursors = &mut self.starts[1..];
        one_way.clone().for_each(|hit| cursors[shard_of(&hit)] += 1);
        mutual.clone().for_each(|hit| {
            cursors[shard_of(&hit)] += 1;
            cursors[shard_of(&reversed(hit))] += 1;
        });
        self.hits.refit(counts_to_starts(cursors), T::default());
        let hits = &mut self.hits[..];
        let mut put = |hit: T| {
            let cursor = &mut cursors[shard_of(&hit)];
            // There are too many runs for the processor to follow by itself.
            prefetch(
                hits.as_ptr()
                    .wrapping_add(*cursor as usize)
                    .wrapping_byte_add(128),
            );
            hits[*cursor as usize] = hit;
            *cursor += 1;
        };
        one_way.for_each(&mut put);
        mutual.for_each(|hit| {
            put(hit);
            put(reversed(hit));
        });
    }

    pub fn len(&self) -> usize {
        self.hits.len()
    }

    pub fn shard(&self, shard: usize) -> &[T] {
        &self.hits[self.starts[shard] as usize..self.starts[shard + 1] as usize]
    }
}

/// Sorts what all threads have of one shard into `sorted`, which is as long as that.
pub(super) fn sort_pairs<'a>(
    parts: impl Iterator<Item = &'a [RankPair]> + Clone,
    sorted: &mut [RankPair],
) {
    sort_roughly(parts, sorted, |&pair| pair);
    finish_nearly_sorted(sorted);
}

/// The same for hits with an impact.
pub(super) fn sort_swept<'a>(
    parts: impl Iterator<Item = &'a [SweptHit]> + Clone,
    sorted: &mut [SweptHit],
) {
    sort_roughly(parts, sorted, |hit| hit.pair);
    for own in sorted.chunk_by_mut(|a, b| a.pair.entity() == b.pair.entity()) {
        own.sort_unstable_by_key(|hit| hit.pair);
    }
}

/// Brings each entity's hits together, and leaves only short runs of them unsorted.
#[inline(always)]
fn sort_roughly<'a, T: Copy + 'a>(
    parts: impl Iterator<Item = &'a [T]> + Clone,
    sorted: &mut [T],
    pair_of: impl Fn(&T) -> RankPair,
) {
    if sorted.len() < WORTH_COUNTING {
        (sorted.iter_mut().zip(parts.flatten())).for_each(|(place, &hit)| *place = hit);
        return sorted.sort_unstable_by_key(pair_of);
    }
    let bucket = |hit: &T| pair_of(hit).entity().index() % SHARD_WIDTH;
    let mut cursors = [0_u32; SHARD_WIDTH];
    parts
        .clone()
        .flatten()
        .for_each(|hit| cursors[bucket(hit)] += 1);
    let longest = cursors.into_iter().fold(0, u32::max);
    counts_to_starts(&mut cursors);
    parts.flatten().for_each(|hit| {
        let cursor = &mut cursors[bucket(hit)];
        sorted[*cursor as usize] = *hit;
        *cursor += 1;
    });

    if longest > LONG_RUN {
        let mut start = 0;
        for end in cursors {
            if end - start > LONG_RUN {
                sorted[start as usize..end as usize].sort_unstable_by_key(&pair_of);
            }
            start = end;
        }
    }
}

/// An insertion sort that moves a pair up to three places without a branch, which is as far as
/// most have to go.
fn finish_nearly_sorted(pairs: &mut [RankPair]) {
    let Some(first) = pairs.first_chunk_mut::<3>() else {
        return pairs.sort_unstable();
    };
    first.sort_unstable();
    let [mut a, mut b, mut c] = *first;
    for end in 3..pairs.len() {
        let pair = pairs[end];
        let least = a.min(pair);
        (a, b, c) = (b.min(a.max(pair)), c.min(b.max(pair)), c.max(pair));
        let mut place = end - 3;
        while place > 0 && pairs[place - 1] > least {
            pairs[place] = pairs[place - 1];
            place -= 1;
        }
        pairs[place] = least;
    }
    let len = pairs.len();
    pairs[len - 3..].copy_from_slice(&[a, b, c]);
}

/// Sorts `keys` whose lower halves are in order wherever their upper halves are equal.
pub(super) fn radix_sort(keys: &mut Vec<u64>, spare: &mut Vec<u64>) {
    if keys.len() < 4 * WORTH_COUNTING {
        keys.sort_unstable();
    }
    if keys.is_sorted() {
        return spare.fit(0);
    }
    spare.refit(keys.len(), 0);
    if sort_by_digits(keys, spare) {
        core::mem::swap(keys, spare);
    }
}

/// The same within a list, given `spare` room that is as long.
pub(super) fn radix_sort_in_place(keys: &mut [u64], spare: &mut [u64]) {
    if sort_by_digits(keys, spare) {
        keys.copy_from_slice(spare);
    }
}

/// Returns whether the sorted keys have ended up in `spare`.
fn sort_by_digits<'a>(mut keys: &'a mut [u64], mut spare: &'a mut [u64]) -> bool {
    let varying = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
    let mut is_swapped = false;
    for shift in (32..64).step_by(DIGIT_BITS) {
        let digit = |key: u64| (key >> shift) as usize % (1 << DIGIT_BITS);
        if digit(varying) == 0 {
            continue;
        }
        let mut cursors = [0; 1 << DIGIT_BITS];
        keys.iter().for_each(|&key| cursors[digit(key)] += 1);
        counts_to_starts(&mut cursors);
        for &key in &*keys {
            spare[cursors[digit(key)] as usize] = key;
            cursors[digit(key)] += 1;
        }
        (keys, spare, is_swapped) = (spare, keys, !is_swapped);
    }
    is_swapped
}

/// Replaces each count by the sum of those before it, and returns the sum of all.
#[inline(always)]
pub(super) fn counts_to_starts(counts: &mut [u32]) -> usize {
    let mut total = 0;
    for count in counts {
        (*count, total) = (total, total + *count);
    }
    total as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::history::table::Rank;

    #[test]
    fn counting_sorts_short_and_long_runs_as_the_standard_sort_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let width = SHARD_WIDTH as u32;
        for (len, entities) in [
            (0, 1),
            (2, 9),
            (3, 1),
            (19, 1),
            (500, 3),
            (500, 40),
            (5000, width),
        ] {
            let pair = |_| RankPair::new(Rank(width + rng.u32(..entities)), Rank(rng.u32(..1000)));
            let mut pairs: Vec<_> = (0..len).map(pair).collect();
            let mut sorted = vec![RankPair::LEAST; len];
            sort_pairs(pairs.chunks(100), &mut sorted);
            pairs.sort();
            assert_eq!(sorted, pairs);
        }
    }

    #[test]
    fn the_radix_sort_equals_the_standard_sort() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (len, mask) in [
            (9, u32::MAX),
            (3000, u32::MAX),
            (3000, 0xff),
            (3000, 0xf000_000f),
        ] {
            let mut keys: Vec<_> = (0..len)
                .map(|low| u64::from(rng.u32(..) & mask) << 32 | low)
                .collect();
            let mut expected = keys.clone();
            expected.sort();
            radix_sort(&mut keys, &mut Vec::new());
            assert_eq!(keys, expected);
        }
    }
}
