//! A few items that stand for many.

/// `N` of the `items`, of which there must be some. The choice depends only on their number.
#[inline]
pub(crate) fn sample<T: Copy, const N: usize>(items: &[T]) -> [T; N] {
    core::array::from_fn(|number| nth_sample(items, number))
}

#[inline]
pub(crate) fn nth_sample<T: Copy>(items: &[T], number: usize) -> T {
    items[sample_place(items.len(), number)]
}

/// Where a sample is among `len` items. Steps of the golden ratio fall in with no pattern in their
/// order.
#[inline]
pub(crate) fn sample_place(len: usize, number: usize) -> usize {
    let fraction = (number as u32).wrapping_mul(0x9E37_79B9);
    ((u64::from(fraction) * len as u64) >> 32) as usize
}
