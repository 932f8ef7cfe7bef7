//! Sixteen spines at once, each against a box of its own. The plain twin is in `band`.

use fearless_simd::{f32x16, prelude::*};

use super::Spine;
use crate::{
    aabb::{Aabb, SLACK},
    simd::{LANES, LaneSet, from_boxes},
};

#[derive(Default)]
pub(crate) struct SpineTests {
    starts: [Aabb; LANES],
    travels: [[f32; LANES]; 2],
    others: [Aabb; LANES],
}

impl SpineTests {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, spine: &Spine, other: &Aabb) {
        (self.starts[lane], self.others[lane]) = (spine.start, *other);
        [self.travels[0][lane], self.travels[1][lane]] = spine.travel;
    }

    /// The lanes whose box [the band](super::band::Band::touches) does not touch.
    #[inline(always)]
    pub fn run<S: Simd>(&self, simd: S) -> LaneSet {
        let start = from_boxes(simd, |lane| self.starts[lane]);
        let other = from_boxes(simd, |lane| self.others[lane]);
        let travel = [
            f32x16::simd_from(simd, self.travels[0]),
            f32x16::simd_from(simd, self.travels[1]),
        ];
        let length = travel[0].abs().max_precise(travel[1].abs());
        let magnitude =
            start.min[0].abs() + start.min[1].abs() + start.max[0].abs() + start.max[1].abs();
        let margin = (magnitude + length) * SLACK + f32::MIN_POSITIVE;
        let normal = [-travel[1] / length, travel[0] / length];

        let zero = f32x16::splat(simd, 0.0);
        let ([mut low, mut high], [mut other_low, mut other_high]) = ([zero; 2], [zero; 2]);
        let mut apart = zero.simd_lt(zero);
        for axis in 0..2 {
            let (normal, travel) = (normal[axis], travel[axis]);
            let is_reversed = normal.simd_lt(0.0);
            low += is_reversed.select(start.max[axis], start.min[axis]) * normal;
            high += is_reversed.select(start.min[axis], start.max[axis]) * normal;
            other_low += is_reversed.select(other.max[axis], other.min[axis]) * normal;
            other_high += is_reversed.select(other.min[axis], other.max[axis]) * normal;
            apart |= other.max[axis].simd_lt(start.min[axis] + travel.min_precise(0.0) - margin)
                | other.min[axis].simd_gt(start.max[axis] + travel.max_precise(0.0) + margin);
        }
        apart |= other_high.simd_lt(low - margin) | other_low.simd_gt(high + margin);
        LaneSet::of(apart)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::{instruction_set::InstructionSet, spine::band::Band};

    fn square(min: [f32; 2], width: f32) -> Aabb {
        let max = min.map(|low| low + width);
        Aabb { min, max }
    }

    #[test]
    fn each_lane_is_its_band() {
        let (mut rng, mut touching) = (fastrand::Rng::with_seed(1), [0; 2]);
        for set in InstructionSet::available().flat_map(|set| [set; 2000]) {
            let (width, lane) = (rng.f32() * 9.0, rng.usize(..LANES));
            let travel = [0, 1].map(|_| rng.f32() * 400.0 - 200.0);
            let spine = Spine {
                slot: 0,
                start: square([0.0; 2], width),
                travel,
            };
            let other = square([0, 1].map(|_| rng.f32() * 100.0 - 80.0), rng.f32() * 100.0);
            let mut tests = SpineTests::default();
            tests.set(lane, &spine, &other);
            let apart = dispatch!(set.level(), simd => tests.run(simd));
            let touches = Band::of(&spine).touches(&other);
            assert_eq!(apart.0 >> lane & 1 == 0, touches, "{spine:?} {other:?}");
            touching[usize::from(touches)] += 1;
        }
        assert!(touching.iter().all(|&count| count > 200), "{touching:?}");
    }
}
