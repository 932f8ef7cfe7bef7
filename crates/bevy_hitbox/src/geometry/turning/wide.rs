//! Eight `DVec2`s in two vectors.

use core::ops::{Add, Mul, Neg, Sub};

use bevy::math::DVec2;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use hitbox_broadphase::compile_once;

use super::angle::SERIES;
use crate::geometry::simd::lanes::LANES;

/// It is `b` if either is NaN. The vectors' own `min` leaves that to the processor.
#[inline(always)]
pub(super) fn lesser<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(super) fn greater<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}

#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    fn new(x: f64x8<S>, y: f64x8<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn load(simd: S, x: &[f64; LANES], y: &[f64; LANES]) -> Self {
        Self::new(f64x8::from_slice(simd, x), f64x8::from_slice(simd, y))
    }

    /// The twin of [`rotation`](super::angle::rotation).
    #[inline(always)]
    pub fn rotation(angle: f64x8<S>) -> Self {
        let (half, simd) = (angle * 0.5, angle.simd);
        let mut terms = [Self::new(half, half); SERIES.len()];
        for (term, DVec2 { x, y }) in terms.iter_mut().zip(SERIES) {
            *term = Self::new(f64x8::splat(simd, x), f64x8::splat(simd, y));
        }
        let (square, [a, b, c, d, e, f, g, h]) = (half * half, terms);
        let fourth = square * square;
        let low = (a + b * square) + (c + d * square) * fourth;
        let high = (e + f * square) + (g + h * square) * fourth;
        let mut of_half = low + high * (fourth * fourth);
        of_half.y *= half;
        of_half.rotate(of_half)
    }

    #[inline(always)]
    pub fn select(mask: mask64x8<S>, a: Self, b: Self) -> Self {
        Self::new(mask.select(a.x, b.x), mask.select(a.y, b.y))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> DVec2 {
        DVec2::new(self.x[lane], self.y[lane])
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64x8<S> {
        compile_once!(self.x.simd, { self.x * other.x + self.y * other.y })
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> f64x8<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        self * other.x + self.perp() * other.y
    }
}

impl<S: Simd> Add for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Simd> Sub for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Simd> Mul<f64x8<S>> for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f64x8<S>) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<S: Simd> Neg for Points<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
