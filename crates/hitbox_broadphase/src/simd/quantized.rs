//! Boxes rounded to eight bits a coordinate, so that one comparison covers four times as many.

use fearless_simd::{f32x16, i8x64, i32x16, mask8x64, prelude::*};

use super::{lanes::LANES, transpose::four_boxes};
use crate::{aabb::Aabb, work};

/// How many boxes a [`Quantized`] holds.
pub(crate) const QUANTIZED_LANES: usize = 64;

/// Rounds coordinates to 255 steps across a region. Those beyond it get the first or last step.
///
/// Rounding never reverses an order, so boxes that overlap still touch once they are rounded.
#[derive(Clone, Copy)]
pub(crate) struct Quantizer {
    middle: [f32; 2],
    steps_per_unit: [f32; 2],
}

impl Quantizer {
    /// Any `region` gives a valid quantizer, even an empty or infinite one.
    #[inline(always)]
    pub fn across(region: Aabb) -> Self {
        let within = |value: f32, least: f32| {
            if value > least {
                value.min(f32::MAX)
            } else {
                least
            }
        };
        let steps = |axis: usize| 255.0 / (region.max[axis] - region.min[axis]);
        Self {
            middle: region.center().map(|middle| within(middle, f32::MIN)),
            steps_per_unit: [0, 1].map(|axis| within(steps(axis), f32::MIN_POSITIVE)),
        }
    }

    #[inline(always)]
    pub fn quantize<S: Simd>(&self, simd: S, boxes: &[Aabb; QUANTIZED_LANES]) -> Quantized {
        let mut steps = [i8x64::splat(simd, 0); 4];
        for (steps, boxes) in steps.iter_mut().zip(boxes.as_chunks().0) {
            *steps = self.steps(simd, boxes);
        }
        let [a, b, c, d] = steps;
        let ((low_x, low_y), (high_x, high_y)) = (a.deinterleave(b), c.deinterleave(d));
        let ((min_x, max_x), (min_y, max_y)) =
            (low_x.deinterleave(high_x), low_y.deinterleave(high_y));
        Quantized {
            min: [min_x.into(), min_y.into()],
            max: [max_x.into(), max_y.into()],
        }
    }

    /// The four coordinates of one box after another.
    #[inline(always)]
    fn steps<S: Simd>(&self, simd: S, boxes: &[Aabb; LANES]) -> i8x64<S> {
        let middle = f32x16::from_fn(simd, |lane| self.middle[lane % 2]);
        let scale = f32x16::from_fn(simd, |lane| self.steps_per_unit[lane % 2]);
        let mut steps = [i32x16::splat(simd, 0); 4];
        for (quarter, steps) in steps.iter_mut().enumerate() {
            let corners = four_boxes(simd, |lane| boxes[lane], 4 * quarter, 1);
            *steps = ((corners - middle) * scale).max(-128.0).min(127.0).to_int();
        }
        let [a, b, c, d] = steps;
        a.saturating_narrow(b)
            .saturating_narrow(c.saturating_narrow(d))
    }
}

/// One rounded box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct QuantizedBox {
    pub min: [i8; 2],
    pub max: [i8; 2],
}

/// Boxes that one [`Quantizer`] has rounded.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Quantized {
    min: [[i8; QUANTIZED_LANES]; 2],
    max: [[i8; QUANTIZED_LANES]; 2],
}

impl Quantized {
    pub const ZERO: Self = Self {
        min: [[0; QUANTIZED_LANES]; 2],
        max: [[0; QUANTIZED_LANES]; 2],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> QuantizedBox {
        QuantizedBox {
            min: [self.min[0][lane], self.min[1][lane]],
            max: [self.max[0][lane], self.max[1][lane]],
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> WideQuantized<S> {
        WideQuantized {
            min: [self.min[0].simd_into(simd), self.min[1].simd_into(simd)],
            max: [self.max[0].simd_into(simd), self.max[1].simd_into(simd)],
        }
    }
}

/// A [`Quantized`] in vector registers.
pub(crate) struct WideQuantized<S: Simd> {
    min: [i8x64<S>; 2],
    max: [i8x64<S>; 2],
}

impl<S: Simd> WideQuantized<S> {
    /// The lanes that touch `other`.
    #[inline(always)]
    pub fn touching(&self, other: QuantizedBox) -> u64 {
        work::add(1);
        let apart = self.min[0].simd_gt(other.max[0])
            | self.max[0].simd_lt(other.min[0])
            | self.min[1].simd_gt(other.max[1])
            | self.max[1].simd_lt(other.min[1]);
        !apart.to_bitmask()
    }

    /// The smallest box around some `lanes`.
    #[inline(always)]
    pub fn union_of(&self, lanes: u64) -> QuantizedBox {
        let simd = self.min[0].simd;
        let lanes = mask8x64::from_bitmask(simd, lanes);
        let (first, last) = (i8x64::splat(simd, i8::MIN), i8x64::splat(simd, i8::MAX));
        QuantizedBox {
            min: [
                lanes.select(self.min[0], last).reduce_min(),
                lanes.select(self.min[1], last).reduce_min(),
            ],
            max: [
                lanes.select(self.max[0], first).reduce_max(),
                lanes.select(self.max[1], first).reduce_max(),
            ],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::{random_box, twin_test};

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        const ODD: [f32; 6] = [0.0, 1e-42, 3e38, -3e38, f32::INFINITY, f32::NAN];
        let mut boxes = [0; QUANTIZED_LANES].map(|_| random_box(rng));
        (boxes[0].min[0], boxes[1].max[1]) = (-3e38, f32::INFINITY);
        let (mut region, is_sound) = (
            Aabb {
                min: [-6.0; 2],
                max: [11.0; 2],
            },
            rng.bool(),
        );
        if !is_sound {
            (region.min[0], region.max[0]) = (ODD[rng.usize(..6)], ODD[rng.usize(..6)]);
        }
        let rounded = Quantizer::across(region).quantize(simd, &boxes);
        let wide = rounded.load(simd);

        let own = rng.usize(..QUANTIZED_LANES);
        let touching = wide.touching(rounded.get(own));
        for (lane, other) in boxes.iter().enumerate() {
            let own = &boxes[own];
            let touches = (0..2).all(|i| own.min[i] <= other.max[i] && other.min[i] <= own.max[i]);
            let is_found = touching >> lane & 1 == 1;
            assert!(is_found == touches || is_found && !is_sound, "{region:?}");
        }

        let lanes = rng.u64(..) & rng.u64(..) | 1 << own;
        let chosen = (0..QUANTIZED_LANES).filter(|lane| lanes >> lane & 1 == 1);
        let chosen: Vec<_> = chosen.map(|lane| rounded.get(lane)).collect();
        let bounds = wide.union_of(lanes);
        for axis in 0..2 {
            assert_eq!(
                chosen.iter().map(|b| b.min[axis]).min(),
                Some(bounds.min[axis])
            );
            assert_eq!(
                chosen.iter().map(|b| b.max[axis]).max(),
                Some(bounds.max[axis])
            );
        }
    }

    twin_test!(quantized_boxes_touch_wherever_the_exact_ones_do, check);
}
