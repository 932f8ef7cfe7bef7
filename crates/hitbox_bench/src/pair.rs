//! The form in which contenders' answers are compared.

/// Two indices of boxes or actors.
pub type Pair = [u32; 2];

/// Sorts as `sort_unstable` would, but faster.
pub fn sort(pairs: &mut [Pair]) {
    pairs.sort_unstable_by_key(|&[a, b]| u64::from(a) << 32 | u64::from(b));
}
