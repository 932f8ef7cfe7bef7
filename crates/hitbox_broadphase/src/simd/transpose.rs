//! Between boxes in a row, and vectors of one coordinate each.
//!
//! Each quarter of the vectors is transposed on its own. Moves within a quarter are several times
//! as fast as those across.

use fearless_simd::{f32x4, f32x16, prelude::*};

use super::{
    boxes::Wide,
    lanes::{LANES, lanes},
};
use crate::{aabb::Aabb, compile_once, work};

/// Loads the box that `box_in` gives for each lane.
#[inline(always)]
pub(crate) fn from_boxes<S: Simd>(
    simd: S,
    box_in: impl Fn(usize) -> Aabb + Copy,
) -> Wide<f32x16<S>> {
    let [min_02, max_02] = exchange_corners(
        four_boxes(simd, box_in, 0, 4),
        four_boxes(simd, box_in, 2, 4),
    );
    let [min_13, max_13] = exchange_corners(
        four_boxes(simd, box_in, 1, 4),
        four_boxes(simd, box_in, 3, 4),
    );
    Wide {
        min: exchange_axes(min_02, min_13),
        max: exchange_axes(max_02, max_13),
    }
}

/// The inverse of [`from_boxes`].
#[inline(always)]
pub(super) fn to_boxes<S: Simd>(wide: Wide<f32x16<S>>, boxes: &mut [Aabb; LANES]) {
    let min = exchange_axes(wide.min[0], wide.min[1]);
    let max = exchange_axes(wide.max[0], wide.max[1]);
    for odd in 0..2 {
        for (second, four) in exchange_corners(min[odd], max[odd]).into_iter().enumerate() {
            let (low, high) = four.split();
            let ((a, b), (c, d)) = (low.split(), high.split());
            for (quarter, corners) in [a, b, c, d].into_iter().enumerate() {
                let [left, bottom, right, top] = corners.into();
                boxes[4 * quarter + 2 * second + odd] = Aabb {
                    min: [left, bottom],
                    max: [right, top],
                };
            }
        }
    }
}

/// Whether any of the `boxes` overlaps or touches `region`. It needs no transposing.
#[inline(always)]
pub(crate) fn any_touches<S: Simd>(simd: S, boxes: &[Aabb; LANES], region: &Aabb) -> bool {
    work::add(1);
    // With the upper corner negated, all four comparisons go the same way.
    let signs = f32x16::block_splat(f32x4::simd_from(simd, [1.0, 1.0, -1.0, -1.0]));
    let limits = [region.max[0], region.max[1], -region.min[0], -region.min[1]];
    let limits = f32x16::block_splat(f32x4::simd_from(simd, limits));
    let mut passed = 0;
    for quarter in 0..4 {
        let corners = four_boxes(simd, |lane| boxes[lane], 4 * quarter, 1);
        passed |= (corners * signs).simd_le(limits).to_bitmask() << (LANES * quarter);
    }
    // A box touches if all four of its bits are set.
    passed &= passed >> 1;
    passed & passed >> 2 & 0x1111_1111_1111_1111 != 0
}

/// A box in each quarter: the `first`, and then every `step`th.
#[inline(always)]
pub(super) fn four_boxes<S: Simd>(
    simd: S,
    box_in: impl Fn(usize) -> Aabb,
    first: usize,
    step: usize,
) -> f32x16<S> {
    let low = corners(simd, box_in(first)).combine(corners(simd, box_in(first + step)));
    low.combine(
        corners(simd, box_in(first + 2 * step)).combine(corners(simd, box_in(first + 3 * step))),
    )
}

#[inline(always)]
fn corners<S: Simd>(simd: S, Aabb { min, max }: Aabb) -> f32x4<S> {
    f32x4::simd_from(simd, [min[0], min[1], max[0], max[1]])
}

/// From a box in each, to both lower corners in one and both upper corners in the other, or back.
#[inline(always)]
fn exchange_corners<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
    compile_once!(a.simd, {
        let (front, inner) = (lanes(a.simd, 0x3333), a.slide_within_blocks::<2>(b));
        [front.select(a, inner), front.select(inner, b)]
    })
}

/// From two corners in each, to all four x in one and all four y in the other, or back.
#[inline(always)]
fn exchange_axes<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> [f32x16<S>; 2] {
    compile_once!(a.simd, {
        let even = lanes(a.simd, 0x5555);
        [
            even.select(a, b.slide_within_blocks::<3>(b)),
            even.select(a.slide_within_blocks::<1>(a), b),
        ]
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::twin::{random_box, twin_test};

    fn check<S: Simd>(simd: S, rng: &mut fastrand::Rng) {
        let (mut boxes, region) = ([0; LANES].map(|_| random_box(rng)), random_box(rng));
        let wide = from_boxes(simd, |lane| boxes[lane]);
        assert_eq!(*wide.max[0], boxes.map(|b| b.max[0]));
        let mut back = [Aabb::default(); LANES];
        to_boxes(wide, &mut back);
        assert_eq!(back, boxes);

        // Of sixteen, one would nearly always touch.
        boxes[2..].fill(Aabb::NOWHERE);
        rng.shuffle(&mut boxes);
        let touches =
            |b: &Aabb| (0..2).all(|i| b.min[i] <= region.max[i] && region.min[i] <= b.max[i]);
        assert_eq!(
            any_touches(simd, &boxes, &region),
            boxes.iter().any(touches)
        );
    }

    twin_test!(each_kernel_equals_its_plain_twin, check);
}
