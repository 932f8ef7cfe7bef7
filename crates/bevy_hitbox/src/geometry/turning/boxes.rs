//! Conservative advancement in vectors, for a rounded box that turns and one that does not.
//!
//! It takes the steps of its plain twin in [`advance`](super::advance), and leaves a pair to that if
//! it is slow to settle, or starts out touching. No lane affects another, and each operation is
//! rounded exactly, so a pair has one result in any company and on any processor.

use bevy::math::Vec2;
use fearless_simd::{f64x8, mask64x8, prelude::*};
use hitbox_broadphase::compile_once;

use super::advance::{AIM, Track};
use super::motion::{ROUNDING, TOLERANCE, Turn};
use super::solid::{Zonotope, halves_of};
use super::wide::{Points, greater, lesser};
use crate::bits::ones;
use crate::geometry::cast::sweep::Impact;
use crate::geometry::simd::lanes::LANES;
use crate::geometry::world_shape::RoundedBox;

/// Few pairs need more, and they would keep the other lanes waiting.
const MAX_STEPS: u32 = 12;

/// A box that has turned, and another that has not, each with its travel.
#[derive(Clone, Copy)]
pub(crate) struct Swing {
    pub turn: Turn,
    pub blade: (RoundedBox, Vec2),
    pub target: (RoundedBox, Vec2),
}

/// Up to eight swings, field by field.
#[derive(Default)]
pub(crate) struct Swings {
    len: usize,
    pivots: [[f64; LANES]; 2],
    spins: [f64; LANES],
    /// Of the blades, and of the targets: the center, the half axes, the travel and the radius.
    boxes: [[[f64; LANES]; 9]; 2],
}

impl Swings {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push(&mut self, swing: Swing) {
        let (lane, Turn { pivot, angle, .. }) = (self.len, swing.turn);
        (self.pivots[0][lane], self.pivots[1][lane]) = (pivot.x.into(), pivot.y.into());
        self.spins[lane] = angle.into();
        let boxes = [swing.blade, swing.target];
        for (fields, (RoundedBox { core, radius }, way)) in self.boxes.iter_mut().zip(boxes) {
            let (center, way) = (core.origin.as_dvec2(), way.as_dvec2());
            let ([u, v], radius) = (halves_of(core.matrix()), radius.into());
            let values = [center.x, center.y, u.x, u.y, v.x, v.y, way.x, way.y, radius];
            for (field, value) in fields.iter_mut().zip(values) {
                field[lane] = value;
            }
        }
        self.len += 1;
    }

    /// Empties it, and reports each swing that it can settle: its lane, and the blade's impact if
    /// there is one. `N` is 2 if no target has a core, and otherwise 4.
    #[inline(always)]
    pub fn sweep<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        mut report: impl FnMut(usize, Option<Impact>),
    ) {
        let pivot = Points::load(simd, &self.pivots[0], &self.pivots[1]);
        let a = Boxes::load(simd, &self.boxes[0], pivot);
        let b = Boxes::load(simd, &self.boxes[1], pivot);
        let lanes = mask64x8::from_bitmask(simd, (1 << core::mem::take(&mut self.len)) - 1);
        let end = advance::<S, N>(&a, &b, f64x8::from_slice(simd, &self.spins), lanes);

        for lane in ones(end.misses.to_bitmask()) {
            report(lane, None);
        }
        for lane in ones(end.touches.to_bitmask()) {
            let track = Track {
                pivot: pivot.lane(lane),
                velocity: a.travel.lane(lane),
                spin: self.spins[lane],
            };
            let (blade, target) = (a.lane(lane), end.target.lane(lane));
            let (axis, radius) = (end.axis.lane(lane), b.radius[lane]);
            let moment = (end.time[lane], end.back.lane(lane));
            let touch = if N == 2 {
                let center = target.center;
                let point = Zonotope { center, halves: [] };
                track.touch(moment, &blade, (&point, radius), axis)
            } else {
                track.touch(moment, &blade, (&target, radius), axis)
            };
            report(lane, Some(touch.rounded()));
        }
    }
}

/// Eight rounded boxes, as seen from the blades' pivots.
#[derive(Clone, Copy)]
struct Boxes<S: Simd> {
    center: Points<S>,
    halves: [Points<S>; 2],
    travel: Points<S>,
    radius: f64x8<S>,
}

impl<S: Simd> Boxes<S> {
    #[inline(always)]
    fn load(simd: S, fields: &[[f64; LANES]; 9], pivot: Points<S>) -> Self {
        let [x, y, ux, uy, vx, vy, travel_x, travel_y, radius] = fields;
        Self {
            center: Points::load(simd, x, y) - pivot,
            halves: [Points::load(simd, ux, uy), Points::load(simd, vx, vy)],
            travel: Points::load(simd, travel_x, travel_y),
            radius: f64x8::from_slice(simd, radius),
        }
    }

    #[inline(always)]
    fn lane(&self, lane: usize) -> Zonotope<2> {
        let halves = [self.halves[0].lane(lane), self.halves[1].lane(lane)];
        let center = self.center.lane(lane);
        Zonotope { center, halves }
    }

    #[inline(always)]
    fn corners(&self) -> [Points<S>; 4] {
        let (center, [u, v]) = (self.center, self.halves);
        [
            center + u + v,
            center + u - v,
            center - u + v,
            center - u - v,
        ]
    }

    /// How far the core reaches from the pivot.
    #[inline(always)]
    fn bounding_radius(&self) -> f64x8<S> {
        let mut most = self.center.dot(self.center);
        for corner in self.corners() {
            most = greater(most, corner.dot(corner));
        }
        most.sqrt()
    }
}

/// Where the lanes have come to. One that neither touches nor misses is not settled.
struct End<S: Simd> {
    touches: mask64x8<S>,
    misses: mask64x8<S>,
    time: f64x8<S>,
    /// The turn from the world into the blade's view, in which the rest is given.
    back: Points<S>,
    axis: Points<S>,
    target: Boxes<S>,
}

#[inline(always)]
fn advance<S: Simd, const N: usize>(
    a: &Boxes<S>,
    b: &Boxes<S>,
    spin: f64x8<S>,
    mut open: mask64x8<S>,
) -> End<S> {
    compile_once!(spin.simd, {
        let (zero, one) = (f64x8::splat(spin.simd, 0.0), f64x8::splat(spin.simd, 1.0));
        let (radius, velocity, rate) = (a.radius + b.radius, b.travel - a.travel, spin.abs());
        let (speed, a_bounding_radius, b_bounding_radius) = (
            velocity.dot(velocity).sqrt(),
            a.bounding_radius(),
            b.bounding_radius(),
        );
        let extent = a_bounding_radius + b_bounding_radius + radius + speed;
        let tolerance = (rate * TOLERANCE + ROUNDING) * a_bounding_radius + extent * 1e-10;
        let a_max_acceleration = rate * rate * a_bounding_radius;
        let b_max_acceleration = rate
            * (rate * (lesser(b_bounding_radius, a_bounding_radius + radius) + speed)
                + speed * 2.0);

        let none = mask64x8::splat(spin.simd, false);
        let (mut time, mut touches, mut misses, mut steps) = (zero, none, none, 0);
        loop {
            let left = one - time;
            let back = Points::rotation(spin * left);
            let target = Boxes {
                center: back.rotate(b.center - velocity * left),
                halves: [back.rotate(b.halves[0]), back.rotate(b.halves[1])],
                ..*b
            };
            let halves = [a.halves[0], a.halves[1], target.halves[0], target.halves[1]];
            let (gap, axis, doubt) = separation::<S, N>(target.center - a.center, halves);
            let gap = gap - radius;

            let is_near = gap.simd_le(tolerance);
            open &= doubt.simd_le(tolerance * AIM);
            if steps == 0 {
                open &= !is_near | gap.simd_lt(a_bounding_radius * -ROUNDING);
            }
            (touches, open) = (touches | open & is_near, open & !is_near);
            if open.any_true() {
                let closing = Closing {
                    room: gap - tolerance * AIM,
                    drift: axis.dot(back.rotate(velocity)),
                    tilt: axis.perp() * spin,
                };
                let step = if N == 2 {
                    closing.root(closing.room, target.center, b_max_acceleration, left)
                } else {
                    greater(
                        closing.safe_time(&target, -axis, b_max_acceleration, left),
                        closing.safe_time(a, axis, a_max_acceleration, left),
                    )
                };
                let is_over = step.simd_ge(left);
                (misses, open) = (misses | open & is_over, open & !is_over);
                steps += 1;
                if open.any_true() && steps < MAX_STEPS {
                    // A lane that has stopped comes to the same place again.
                    time = open.select(time + step, time);
                    continue;
                }
            }
            return End {
                touches,
                misses,
                time,
                back,
                axis,
                target,
            };
        }
    })
}

/// The gap and its axis, as [`Gap::of_zonotope`](super::solid::Gap::of_zonotope) has
/// them for the first `N` of the `halves`, and by how much the gap may fall short. That may be NaN.
#[inline(always)]
fn separation<S: Simd, const N: usize>(
    between: Points<S>,
    halves: [Points<S>; 4],
) -> (f64x8<S>, Points<S>, f64x8<S>) {
    let simd = between.x.simd;
    let (zero, one) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0));
    let (mut nearest, mut least) = (between, f64x8::splat(simd, f64::INFINITY));
    let mut is_in_each_slab = mask64x8::splat(simd, true);
    let mut has_area = !is_in_each_slab;
    for (own, &edge) in halves[..N].iter().enumerate() {
        let across = edge.perp_dot(between);
        let (mut from_middle, mut half_width) = (between, zero);
        for (other, &half) in halves[..N].iter().enumerate() {
            if other != own {
                let outward = if own < other {
                    edge.perp_dot(half)
                } else {
                    -half.perp_dot(edge)
                };
                from_middle = from_middle - half * one.copysign(outward * across);
                half_width += outward.abs();
            }
        }
        is_in_each_slab &= across.abs().simd_le(half_width);
        has_area |= half_width.simd_gt(zero);
        let along = from_middle.dot(edge) * (one / (edge.dot(edge) + f64::MIN_POSITIVE));
        let offset = from_middle - edge * lesser(greater(along, -one), one);
        let squared = offset.dot(offset);
        nearest = Points::select(squared.simd_lt(least), offset, nearest);
        least = lesser(squared, least);
    }
    let distance = least.sqrt() * (is_in_each_slab & has_area).select(-one, one);
    let axis = nearest * (one / distance);
    let mut gap = between.dot(axis);
    for half in &halves[..N] {
        gap -= half.dot(axis).abs();
    }
    (gap, axis, distance - gap)
}

/// How a gap closes: by up to `room`, and at a point with a rate of `drift + tilt.dot(point)`.
struct Closing<S: Simd> {
    room: f64x8<S>,
    drift: f64x8<S>,
    tilt: Points<S>,
}

impl<S: Simd> Closing<S> {
    /// For how long, up to `limit`, no corner of `boxes` that are `facing` the gap uses up the room.
    #[inline(always)]
    fn safe_time(
        &self,
        boxes: &Boxes<S>,
        facing: Points<S>,
        max_acceleration: f64x8<S>,
        mut limit: f64x8<S>,
    ) -> f64x8<S> {
        let [u, v] = boxes.halves;
        let front = facing.dot(boxes.center) + facing.dot(u).abs() + facing.dot(v).abs();
        for corner in boxes.corners() {
            let room = self.room + (front - facing.dot(corner)).abs();
            limit = self.root(room, corner, max_acceleration, limit);
        }
        limit
    }

    /// When `room + rate * t - max_acceleration * t² / 2` falls below zero for a `point`, or else `limit`.
    #[inline(always)]
    fn root(
        &self,
        room: f64x8<S>,
        point: Points<S>,
        max_acceleration: f64x8<S>,
        limit: f64x8<S>,
    ) -> f64x8<S> {
        let rate = self.drift + self.tilt.dot(point);
        let sum = (rate * rate + max_acceleration * room * 2.0).sqrt() + rate.abs();
        let is_closing = rate.simd_lt(0.0);
        let time = is_closing.select(room * 2.0, sum) / is_closing.select(sum, max_acceleration);
        lesser(time, limit)
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Mat2;
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::geometry::frame::Frame;
    use crate::geometry::turning::{Motion, sweep::sweep_turning};
    use crate::geometry::world_shape::WorldShape;

    fn any_swing(rng: &mut fastrand::Rng, target_size: f32) -> Swing {
        let mut vector = |size: f32| (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * size;
        let [blade, target] = [5.0, target_size].map(|size| {
            let (origin, axes) = (vector(9.0), [vector(size), vector(size)]);
            let (core, radius) = (Frame { axes, origin }, vector(3.0).x.max(0.0));
            (RoundedBox { core, radius }, vector(4.0))
        });
        let poses = [Mat2::from_angle(vector(3.0).x), Mat2::IDENTITY];
        let (turn, _) =
            Turn::between(poses, vector(2.0), &WorldShape::RoundedBox(blade.0)).unwrap();
        Swing {
            turn,
            blade,
            target,
        }
    }

    fn settle<const N: usize>(level: Level, all: &[Swing]) -> Vec<Option<Option<Impact>>> {
        let (mut swings, mut results) = (Swings::default(), vec![None; all.len()]);
        all.iter().for_each(|&swing| swings.push(swing));
        dispatch!(level, simd => swings.sweep::<_, N>(simd, |lane, it| results[lane] = Some(it)));
        results
    }

    fn check<const N: usize>(target_size: f32) {
        let (rng, mut settled, mut hits) = (&mut fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..250 {
            let all = [(); LANES].map(|()| any_swing(rng, target_size));
            for (swing, result) in all.into_iter().zip(settle::<N>(Level::new(), &all)) {
                assert_eq!(settle::<N>(Level::baseline(), &[swing]), [result]);
                let Some(found) = result else { continue };
                let sides = [(swing.blade, Some(swing.turn)), (swing.target, None)];
                let [a, b] = sides.map(|((shape, travel), turn)| {
                    (WorldShape::RoundedBox(shape), Motion { travel, turn })
                });
                let expected = sweep_turning((&a.0, a.1), (&b.0, b.1));
                assert_eq!(found.is_some(), expected.is_some());
                if let Some((found, expected)) = found.zip(expected) {
                    let is_same = (found.time - expected.time).abs() < 0.01
                        && found.point.abs_diff_eq(expected.point, 0.1)
                        && found.normal.abs_diff_eq(expected.normal, 0.1);
                    assert!(is_same, "{found:?} {expected:?}");
                    hits += 1;
                }
                settled += 1;
            }
        }
        assert!(settled > 1900 && hits > 300, "{settled} {hits}");
    }

    #[test]
    fn a_lane_agrees_with_the_plain_twin_in_any_company_and_on_any_processor() {
        check::<2>(0.0);
        check::<4>(4.0);
    }
}
