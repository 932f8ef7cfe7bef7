//! The layers of 32 boxes, compared with one value at once.

use fearless_simd::{prelude::*, u32x16};

use super::LANES;
use crate::layers::Layers;

/// The layers of twice [`LANES`] boxes in vector registers.
pub(crate) struct WideLayers<S: Simd> {
    member_of: [u32x16<S>; 2],
    detects: [u32x16<S>; 2],
}

impl<S: Simd> WideLayers<S> {
    #[inline(always)]
    pub fn load(simd: S, layers: &[Layers; 2 * LANES]) -> Self {
        let (a, b) = eight(simd, layers, 0).deinterleave(eight(simd, layers, 8));
        let (c, d) = eight(simd, layers, 16).deinterleave(eight(simd, layers, 24));
        Self {
            member_of: [a, c],
            detects: [b, d],
        }
    }

    /// The lanes that equal `layers`, one bit each.
    #[inline(always)]
    pub fn equal_to(&self, layers: Layers) -> u32 {
        let mut bits = 0;
        for half in 0..2 {
            let differences =
                (self.member_of[half] ^ layers.member_of) | (self.detects[half] ^ layers.detects);
            bits |= (differences.simd_eq(0).to_bitmask() as u32) << (half * LANES);
        }
        bits
    }
}

/// Both masks of eight boxes from the `first` on, as they lie in memory.
#[inline(always)]
fn eight<S: Simd>(simd: S, layers: &[Layers; 2 * LANES], first: usize) -> u32x16<S> {
    let mut masks = [0; LANES];
    for (masks, layers) in masks.as_chunks_mut().0.iter_mut().zip(&layers[first..]) {
        *masks = [layers.member_of, layers.detects];
    }
    masks.simd_into(simd)
}
