//! Keeps a list sorted as a few items join it.

/// Merges the sorted `new` items in, from the back. Each goes before the old ones that it equals.
pub(crate) fn merge<T: Copy, K: Ord>(items: &mut Vec<T>, new: &[T], key: impl Fn(&T) -> K) {
    let mut old_len = items.len();
    items.extend(new);
    for (before, item) in new.iter().enumerate().rev() {
        let place = items[..old_len].partition_point(|old| key(old) < key(item));
        items.copy_within(place..old_len, place + before + 1);
        (items[place + before], old_len) = (*item, place);
    }
}
