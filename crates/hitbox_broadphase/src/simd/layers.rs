//! Compares the layers of many boxes with one value.

use fearless_simd::{prelude::*, u64x8};

use crate::layers::Layers;

/// Those of `all` that equal `value`, one bit each.
#[inline(always)]
pub(crate) fn equal_to<S: Simd>(simd: S, all: &[Layers; 32], value: Layers) -> u32 {
    let mut bits = 0;
    for (number, eight) in all.as_chunks::<8>().0.iter().enumerate() {
        let mut numbers = [0; 8];
        for (number, &layers) in numbers.iter_mut().zip(eight) {
            *number = as_number(layers);
        }
        let equal = u64x8::simd_from(simd, numbers).simd_eq(as_number(value));
        bits |= (equal.to_bitmask() as u32) << (8 * number);
    }
    bits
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
    }

    twin_test!(the_comparison_equals_its_plain_twin, check);
}
