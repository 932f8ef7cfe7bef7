//! Compares the layers of many boxes with one value.

use fearless_simd::{prelude::*, u64x8};

use crate::layers::Layers;

/// Those of `all` that equal `value`, one bit each.
#[inline(always)]
pub(crate) fn equal_to<S: Simd>(simd: S, all: &[Layers; 32], value: Layers) -> u32 {
    let value = as_number(value);
    // Layers mostly come in long runs, and this is far cheaper than a bit for each.
    if all
        .iter()
        .fold(0, |bits, &layers| bits | (as_number(layers) ^ value))
        == 0
    {
        return u32::MAX;
    }
    eight_equal_to(simd, all, 0, value)
        | eight_equal_to(simd, all, 8, value)
        | eight_equal_to(simd, all, 16, value)
        | eight_equal_to(simd, all, 24, value)
}

/// The same for eight of them, from the `first` on.
#[inline(always)]
fn eight_equal_to<S: Simd>(simd: S, all: &[Layers; 32], first: usize, value: u64) -> u32 {
    let eight = u64x8::from_fn(simd, |lane| as_number(all[first + lane]));
    (eight.simd_eq(value).to_bitmask() as u32) << first
}

/// Both masks, as they lie in memory.
#[inline(always)]
fn as_number(layers: Layers) -> u64 {
    u64::from(layers.member_of) | u64::from(layers.detects) << 32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::twin_test;

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let mut any = || Layers {
            member_of: rng.u32(..2) << 31,
            detects: rng.u32(..2),
        };
        let (all, value) = ([0; 32].map(|_| any()), any());
        let plain: u32 = (0..32)
            .map(|lane| u32::from(all[lane] == value) << lane)
            .sum();
        assert_eq!(equal_to(simd, &all, value), plain);
        assert_eq!(equal_to(simd, &[value; 32], value), u32::MAX);
    }

    twin_test!(the_comparison_equals_its_plain_twin, check);
}
