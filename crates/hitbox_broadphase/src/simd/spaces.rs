//! Compares the spaces of many boxes with one.

use fearless_simd::{prelude::*, u32x16};

use crate::id::SpaceId;

/// Those of `all` that equal `space`, one bit each.
#[inline(always)]
pub(crate) fn in_space<S: Simd>(simd: S, all: &[SpaceId; 32], space: SpaceId) -> u32 {
    let low = u32x16::from_fn(simd, |lane| all[lane].0).simd_eq(space.0);
    let high = u32x16::from_fn(simd, |lane| all[16 + lane].0).simd_eq(space.0);
    (low.to_bitmask() | high.to_bitmask() << 16) as u32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::twin_test;

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let mut any = || SpaceId(rng.u32(..3) << 30);
        let (all, space) = ([0; 32].map(|_| any()), any());
        let plain: u32 = (0..32)
            .map(|lane| u32::from(all[lane] == space) << lane)
            .sum();
        assert_eq!(in_space(simd, &all, space), plain);
    }

    twin_test!(the_comparison_equals_its_plain_twin, check);
}
