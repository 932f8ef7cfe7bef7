//! The counting sort.

use crate::prefetch::prefetch;

/// How far past an item's place memory is prefetched: about where its bucket's next items go.
const BYTES_AHEAD: usize = 16;

/// Fills `sorted` with the `items`, in the order of their buckets. The sort is stable.
///
/// Each item comes with its bucket, and `items` is read twice. `ends` must hold a zero for each
/// bucket, and is left with where each ends.
///
/// ```
/// let words = ["three", "a", "of", "I", "to"];
/// let (mut sorted, mut ends) = ([""; 5], [0; 6]);
/// let by_length = words.iter().map(|&word| (word.len(), word));
/// hitbox_broadphase::counting_sort(by_length, &mut ends, &mut sorted);
///
/// assert_eq!(sorted, ["a", "I", "of", "to", "three"]);
/// assert_eq!(ends, [0, 2, 4, 4, 4, 5]);
/// ```
///
/// # Panics
///
/// If a bucket is beyond `ends`, or `sorted` is too short.
#[inline(always)]
pub fn counting_sort<T>(
    items: impl Iterator<Item = (usize, T)> + Clone,
    ends: &mut [u32],
    sorted: &mut [T],
) {
    debug_assert!(ends.iter().all(|&end| end == 0));
    // `for_each` turns a `flat_map` into nested loops, which `for` does not.
    items.clone().for_each(|(bucket, _)| ends[bucket] += 1);
    let mut total = 0;
    for start in &mut *ends {
        (*start, total) = (total, total + *start);
    }
    items.for_each(
        #[inline(always)]
        move |(bucket, item)| {
            let place = ends[bucket] as usize;
            ends[bucket] += 1;
            // Stores wait for their cache misses one after another, and prefetches do not.
            prefetch(
                sorted
                    .as_ptr()
                    .wrapping_add(place)
                    .wrapping_byte_add(BYTES_AHEAD),
            );
            sorted[place] = item;
        },
    );
}
