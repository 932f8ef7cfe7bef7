//! The lanes of a vector.

use fearless_simd::{mask32x16, prelude::*};

use crate::work;

/// How many boxes a block holds.
pub(crate) const LANES: usize = 16;

/// A set of lanes, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LaneSet(pub u32);

impl LaneSet {
    pub const ALL: Self = Self(u32::MAX);

    /// The lanes before `lane`.
    #[inline(always)]
    pub fn below(lane: usize) -> Self {
        Self((1 << lane) - 1)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn of<S: Simd>(mask: impl SimdMask<S>) -> Self {
        work::add(1);
        Self(mask.to_bitmask() as u32)
    }
}

impl core::ops::BitAnd for LaneSet {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lane
    }
}

/// The mask of the lanes whose `bits` are set.
#[inline(always)]
pub(crate) fn lanes<S: Simd>(simd: S, bits: u64) -> mask32x16<S> {
    mask32x16::from_bitmask(simd, bits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::twin_test;

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let lanes = LaneSet(rng.u32(..1 << LANES));
        assert_eq!(LaneSet::of(super::lanes(simd, lanes.0.into())), lanes);
        let expected: Vec<_> = (0..16).filter(|lane| lanes.0 >> lane & 1 == 1).collect();
        assert!(lanes.eq(expected.iter().map(|&lane| lane as usize)));
    }

    twin_test!(a_set_of_lanes_yields_its_bits, check);
}
