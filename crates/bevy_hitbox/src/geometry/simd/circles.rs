//! The closed form of [`sweep`](crate::geometry::cast::sweep::sweep) for two circles, eight pairs at a time.
//!
//! Each operation is rounded exactly, so a pair has one result in any company and on any processor.

use bevy::math::{Affine2, Vec2};
use fearless_simd::{f32x8, f64x8, mask64x8, prelude::*};
use hitbox_broadphase::compile_once;

use super::lanes::{LANES, gather, narrowed, widened};
use crate::bits::BATCH;
use crate::geometry::cast::sweep::Impact;
use crate::geometry::convex::RESOLUTION;
use crate::geometry::frame::{Frame, even_scale};

/// One that came by `travel` to where it is.
#[derive(Clone, Copy)]
pub(crate) struct Circle {
    pub center: Vec2,
    pub radius: f32,
    pub travel: Vec2,
}

impl Circle {
    /// What a circle of this `radius` becomes at a pose, if that is a circle and no point.
    #[inline(always)]
    pub fn posed(radius: f32, offset: Vec2, pose: &Affine2, travel: Vec2) -> Option<Self> {
        let frame = Frame::new(offset, pose);
        let (center, radius) = (frame.origin, radius * even_scale(frame.matrix())?);
        (radius > 0.0).then_some(Self {
            center,
            radius,
            travel,
        })
    }
}

/// Up to a batch of pairs.
pub(crate) struct CirclePairs {
    /// By pair: the center and the radius of the first, those of the second, and both travels.
    inputs: [[[f32; 4]; 3]; BATCH],
    /// The time, the point and the normal.
    outputs: [[f32; BATCH]; 5],
}

impl Default for CirclePairs {
    fn default() -> Self {
        Self {
            inputs: [[[0.0; 4]; 3]; BATCH],
            outputs: [[0.0; BATCH]; 5],
        }
    }
}

impl CirclePairs {
    #[inline(always)]
    pub fn set(&mut self, at: usize, [a, b]: [Circle; 2]) {
        self.inputs[at % BATCH] = [
            [a.center.x, a.center.y, a.radius, 0.0],
            [b.center.x, b.center.y, b.radius, 0.0],
            [a.travel.x, a.travel.y, b.travel.x, b.travel.y],
        ];
    }

    /// What the first of a pair sees, if [they met](Self::sweep).
    #[inline(always)]
    pub fn impact(&self, at: usize) -> Impact {
        let field = |number: usize| self.outputs[number][at % BATCH];
        Impact::new(
            field(0),
            Vec2::new(field(1), field(2)),
            Vec2::new(field(3), field(4)),
        )
    }

    /// Returns which of the first `len` pairs met. Those that are `swapped` are worked out second first.
    #[inline(always)]
    pub fn sweep<S: Simd>(&mut self, simd: S, len: usize, swapped: u64) -> u64 {
        compile_once!(simd, {
            let mut hits = 0;
            for first in (0..len.min(BATCH)).step_by(LANES) {
                hits |= self.sweep_eight(simd, first, swapped >> first) << first;
            }
            hits
        })
    }

    #[inline(always)]
    fn sweep_eight<S: Simd>(&mut self, simd: S, first: usize, swapped: u64) -> u64 {
        let is_swapped = mask64x8::from_bitmask(simd, swapped & 0xff);
        let pairs = &self.inputs[first..first + LANES];
        let [ax, ay, a_radius, _] = gather(simd, |lane| pairs[lane][0]);
        let [bx, by, b_radius, _] = gather(simd, |lane| pairs[lane][1]);
        let [aux, auy, bux, buy] = gather(simd, |lane| pairs[lane][2]);
        let mut a = all_widened([ax, ay, a_radius, aux, auy]);
        let mut b = all_widened([bx, by, b_radius, bux, buy]);
        for (a, b) in a.iter_mut().zip(&mut b) {
            (*a, *b) = (is_swapped.select(*b, *a), is_swapped.select(*a, *b));
        }
        let [[ax, ay, a_radius, aux, auy], [bx, by, b_radius, bux, buy]] = [a, b];
        let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
        let ([dx, dy], [ux, uy], radius) = (
            [ax - bx, ay - by],
            [aux - bux, auy - buy],
            a_radius + b_radius,
        );
        let ([x, y], squared) = ([dx - ux, dy - uy], radius * radius);
        // Their distance is `radius` when `speed * t² - 2 * approach * t + clearance` is zero.
        let (speed, approach) = (ux * ux + uy * uy, -(ux * x + uy * y));
        let (clearance, side) = (x * x + y * y - squared, ux * y - uy * x);
        let (discriminant, tolerance) =
            (speed * squared - side * side, squared * (4.0 * RESOLUTION));

        let starts_inside =
            clearance.simd_lt(-tolerance) | (speed.simd_eq(0.0) & clearance.simd_lt(0.0));
        let closes_in = approach.simd_gt(0.0) & discriminant.simd_gt(tolerance * speed);
        let entry = clearance / (approach + discriminant.abs().sqrt());
        let time = (closes_in & entry.simd_lt(1.0)).select(entry, one);
        let time = (starts_inside | time.simd_le(0.0)).select(zero, time);

        let [x, y] = [x + ux * time, y + uy * time];
        let length = (x * x + y * y).sqrt();
        let is_apart = length.simd_gt(0.0);
        let [nx, ny] = [
            is_apart.select(x / length, one),
            is_apart.select(y / length, zero),
        ];
        let point = [
            bx + bux * (time - one) + nx * b_radius,
            by + buy * (time - one) + ny * b_radius,
        ];
        let [nx, ny] = [is_swapped.select(-nx, nx), is_swapped.select(-ny, ny)];
        for (field, values) in self
            .outputs
            .iter_mut()
            .zip([time, point[0], point[1], nx, ny])
        {
            narrowed(values).store_slice(&mut field[first..first + LANES]);
        }
        (time.simd_lt(1.0 - RESOLUTION) | (dx * dx + dy * dy).simd_lt(squared)).to_bitmask()
    }
}

#[inline(always)]
fn all_widened<S: Simd>([a, b, c, d, e]: [f32x8<S>; 5]) -> [f64x8<S>; 5] {
    [widened(a), widened(b), widened(c), widened(d), widened(e)]
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use hitbox_broadphase::InstructionSet;

    use super::*;
    use crate::geometry::cast::sweep::sweep;
    use crate::shape::collider::Collider;

    #[test]
    fn it_agrees_with_the_general_sweep() {
        let (mut rng, mut counts, mut pairs) =
            (fastrand::Rng::with_seed(1), [0; 3], CirclePairs::default());
        for set in InstructionSet::available().flat_map(|set| [set; 8000]) {
            // Whole numbers, so that many only touch, at the start, on the way or at the end.
            let circles = [(6, 6), (0, 1)].map(|(place, travel)| {
                let [center, travel] = [place, travel].map(|most: i8| {
                    Vec2::new(rng.i8(-most..=most).into(), rng.i8(-most..=most).into())
                });
                let radius = rng.u8(1..4).into();
                Circle {
                    center,
                    radius,
                    travel,
                }
            });
            let at = rng.usize(..12);
            pairs.set(at, circles);
            let hits = dispatch!(set.level(), simd => pairs.sweep(simd, at + 1, 0));
            let found = (hits >> at & 1 == 1).then(|| pairs.impact(at));

            let colliders = circles.map(|it| Collider::circle(it.radius));
            let [a, b] = [0, 1].map(|it| {
                colliders[it]
                    .world_shape(circles[it].center.into())
                    .unwrap()
            });
            let expected = sweep(&a, circles[0].travel, &b, circles[1].travel);
            let is_same = found
                .zip(expected)
                .map_or(found == expected, |(found, expected)| {
                    (found.time - expected.time).abs() < 1e-6
                        && found.normal.abs_diff_eq(expected.normal, 1e-6)
                        && found.point.abs_diff_eq(expected.point, 1e-5)
                });
            assert!(is_same, "{a:?} {b:?}: {found:?} {expected:?}");
            counts[found.map_or(0, |impact| 1 + usize::from(impact.time > 0.0))] += 1;
        }
        assert!(counts.iter().all(|&count| count > 800), "{counts:?}");
    }
}
