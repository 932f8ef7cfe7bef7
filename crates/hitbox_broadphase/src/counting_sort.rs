//! The counting sort.

/// Calls `put` with each item and its place in the order of the buckets. The sort is stable.
///
/// Each item comes with its bucket, and `items` is read twice. `ends` must hold a zero for each
/// bucket, and is left with where each ends.
///
/// ```
/// let words = ["three", "a", "of", "I", "to"];
/// let (mut sorted, mut ends) = ([""; 5], [0; 6]);
/// let by_length = words.iter().map(|&word| (word.len(), word));
/// hitbox_broadphase::counting_sort(by_length, &mut ends, |place, word| sorted[place] = word);
///
/// assert_eq!(sorted, ["a", "I", "of", "to", "three"]);
/// assert_eq!(ends, [0, 2, 4, 4, 4, 5]);
/// ```
///
/// # Panics
///
/// If a bucket is beyond `ends`.
#[inline(always)]
pub fn counting_sort<T>(
    items: impl Iterator<Item = (usize, T)> + Clone,
    ends: &mut [u32],
    mut put: impl FnMut(usize, T),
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
            let place = ends[bucket];
            ends[bucket] = place + 1;
            put(place as usize, item);
        },
    );
}
