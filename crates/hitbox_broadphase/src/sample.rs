//! A few items that stand for many.

/// `N` of the `items`, of which there must be some. The choice depends only on their number.
#[inline]
pub(crate) fn sample<T: Copy, const N: usize>(items: &[T]) -> [T; N] {
    core::array::from_fn(|number| nth_sample(items, number))
}

/// Steps of the golden ratio fall in with no pattern in the order of the items.
#[inline]
pub(crate) fn nth_sample<T: Copy>(items: &[T], number: usize) -> T {
    let fraction = (number as u32).wrapping_mul(0x9E37_79B9);
    items[((u64::from(fraction) * items.len() as u64) >> 32) as usize]
}
