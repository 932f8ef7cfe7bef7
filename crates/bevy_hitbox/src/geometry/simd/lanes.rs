//! Between eight records in a row, and vectors that hold one field of each.

use fearless_simd::{f32x4, f32x8, f64x8, mask32x8, prelude::*};
use hitbox_broadphase::compile_once;

/// How many shapes a kernel takes at once.
pub(crate) const LANES: usize = 8;

/// Loads the four numbers that `fields` gives for each lane.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, fields: impl Fn(usize) -> [f32; 4]) -> [f32x8<S>; 4] {
    let mut rows = [f32x8::splat(simd, 0.0); 4];
    for (lane, row) in rows.iter_mut().enumerate() {
        *row =
            f32x4::simd_from(simd, fields(lane)).combine(f32x4::simd_from(simd, fields(lane + 4)));
    }
    transposed(rows)
}

/// The inverse of [`gather`].
#[inline(always)]
pub(crate) fn scatter<S: Simd>(fields: [f32x8<S>; 4], mut put: impl FnMut(usize, [f32; 4])) {
    for (lane, row) in transposed(fields).into_iter().enumerate() {
        let (low, high) = row.split();
        put(lane, low.into());
        put(lane + 4, high.into());
    }
}

/// The same for eight numbers a lane.
#[inline(always)]
pub(crate) fn scatter_eight<S: Simd>(
    front: [f32x8<S>; 4],
    back: [f32x8<S>; 4],
    mut put: impl FnMut(usize, [f32; 8]),
) {
    let (front, back) = (transposed(front), transposed(back));
    for lane in 0..4 {
        let (front, back) = (front[lane].split(), back[lane].split());
        put(lane, front.0.combine(back.0).into());
        put(lane + 4, front.1.combine(back.1).into());
    }
}

#[inline(always)]
pub(crate) fn widened<S: Simd>(values: f32x8<S>) -> f64x8<S> {
    let (low, high) = values.widen();
    low.combine(high)
}

#[inline(always)]
pub(crate) fn narrowed<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}

/// Transposes each half on its own, since moves within a half are the fastest.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    compile_once!(a.simd, {
        let ([ac_front, ac_back], [bd_front, bd_back]) = (swap_twos(a, c), swap_twos(b, d));
        let ([a, b], [c, d]) = (swap_ones(ac_front, bd_front), swap_ones(ac_back, bd_back));
        [a, b, c, d]
    })
}

#[inline(always)]
fn swap_twos<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    let (front, inner) = (
        mask32x8::from_bitmask(a.simd, 0x33),
        a.slide_within_blocks::<2>(b),
    );
    [front.select(a, inner), front.select(inner, b)]
}

#[inline(always)]
fn swap_ones<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [f32x8<S>; 2] {
    let even = mask32x8::from_bitmask(a.simd, 0x55);
    [
        even.select(a, b.slide_within_blocks::<3>(b)),
        even.select(a.slide_within_blocks::<1>(a), b),
    ]
}
