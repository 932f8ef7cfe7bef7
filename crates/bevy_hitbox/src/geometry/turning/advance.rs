//! When two convex parts first touch as they move and turn: conservative advancement.
//!
//! Each step measures the gap along the line between the nearest points, and goes on for as long as
//! that gap cannot have closed. The bound on its closing is of the second order, as a sagitta is,
//! so a plain hit takes about four steps, and a graze a number that only the tolerance decides.

use core::ops::Range;

use bevy::math::DVec2;

use super::angle::rotation;
use super::motion::{ROUNDING, tolerance};
use super::solid::{Gap, Solid, Zonotope};
use crate::geometry::cast::sweep::Impact;
use crate::geometry::convex::{Convex, Core, Margin, Sides};

/// Parts that slide past each other within the tolerance for a half turn take a few hundred steps.
/// A pair that takes this many counts as touching.
const MAX_STEPS: u32 = 2048;

/// Steps aim to leave this share of the tolerance, so that thin parts keep their sides.
pub(super) const AIM: f64 = 1.0 / 8.0;

/// How often a step is shortened for another corner that would arrive sooner.
const MAX_CORNERS: u32 = 4;

/// How a shape moves over a pass, whose time runs from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Track {
    /// Where it is at the end.
    pub pivot: DVec2,
    pub velocity: DVec2,
    /// In radians.
    pub spin: f64,
}

impl Track {
    #[inline(always)]
    pub fn pivot_at(&self, time: f64) -> DVec2 {
        self.pivot + self.velocity * (time - 1.0)
    }

    /// The touch of `a`, which moves along this track, and `b` with its radius, along an `axis`. All
    /// are as `a` sees them at that `time`, and `back` turns the world into that view.
    #[inline(always)]
    pub fn touch<'a, B: Solid<'a>>(
        &self,
        (time, back): (f64, DVec2),
        a: &impl Solid<'a>,
        (b, radius): (&B, f64),
        axis: DVec2,
    ) -> Touch {
        let point = if B::IS_POINT {
            b.farthest(axis) - axis * radius
        } else {
            Sides::new(
                &a.convex(),
                DVec2::ZERO,
                &with_radius(b.convex(), radius),
                -axis,
            )
            .point()
        };
        let forth = DVec2::new(back.x, -back.y);
        Touch {
            time,
            point: self.pivot_at(time) + forth.rotate(point),
            normal: -forth.rotate(axis),
            parts: [0; 2],
        }
    }
}

/// The movement of two shapes, of which the first turns.
#[derive(Clone, Copy)]
pub(super) struct Encounter {
    pub tracks: [Track; 2],
    /// The parts are turned as they are at this time, about where the pivots are at the end.
    pub posed_at: f64,
}

/// An [`Impact`] as the first part sees it, before rounding.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub time: f64,
    pub point: DVec2,
    pub normal: DVec2,
    pub parts: [u32; 2],
}

impl Touch {
    #[inline(always)]
    pub fn rounded(self) -> Impact {
        Impact::new(
            self.time as f32,
            self.point.as_vec2(),
            self.normal.as_vec2(),
        )
        .with_parts(self.parts)
    }
}

impl Encounter {
    /// The first touch within `times`.
    #[inline]
    pub fn first_touch(&self, a: &Convex, b: &Convex, times: Range<f64>) -> Option<Touch> {
        let (a, a_radius) = a.moved(-self.tracks[0].pivot).without_round_margin();
        let (b, b_radius) = b.moved(-self.tracks[1].pivot).without_round_margin();
        let radii = [a_radius, b_radius];
        match (Zonotope::of(&a), Zonotope::of(&b), b.core) {
            (Some(a), Some(Zonotope { center, .. }), Core::Point) => {
                let b = Zonotope { center, halves: [] };
                self.advance((a, b), radii, times, |b, slack| {
                    Gap::of_zonotope(b.center - a.center, a.halves, slack)
                })
            }
            (Some(a), Some(b), _) => self.advance((a, b), radii, times, |b, slack| {
                let halves = [a.halves[0], a.halves[1], b.halves[0], b.halves[1]];
                Gap::of_zonotope(b.center - a.center, halves, slack)
            }),
            _ => self.advance((a, b), radii, times, |_, _| None),
        }
    }

    /// Each solid has its pivot at the origin. All is worked out as the first one sees it.
    #[inline(always)]
    fn advance<'a, A: Solid<'a>, B: Solid<'a>>(
        &self,
        (a, b): (A, B),
        [a_radius, b_radius]: [f64; 2],
        times: Range<f64>,
        closed_form: impl Fn(&B, f64) -> Option<Gap>,
    ) -> Option<Touch> {
        let [a_track, b_track] = self.tracks;
        let (radius, velocity) = (a_radius + b_radius, b_track.velocity - a_track.velocity);
        let (speed, between) = (velocity.length(), b_track.pivot - a_track.pivot);
        let [a_arm, b_arm] = [
            (a.bounding_radius(), a_track),
            (b.bounding_radius(), b_track),
        ]
        .map(|(bounding_radius, track)| Arm {
            bounding_radius,
            spin: track.spin.abs(),
        });
        let b_range = between.length() + b_arm.bounding_radius;
        let extent = a_arm.bounding_radius + b_range + radius + speed;
        let tolerance = a_arm.tolerance() + b_arm.tolerance() + 1e-10 * extent;
        let b_max_acceleration =
            a_arm.max_acceleration_of(b_arm, b_range.min(a_arm.bounding_radius + radius), speed);
        let a_max_acceleration =
            b_arm.max_acceleration_of(a_arm, b_arm.bounding_radius + radius, speed);
        let needs_both_views = !B::IS_POINT || b_max_acceleration > 4.0 * a_max_acceleration;

        let (mut time, mut steps) = (times.start, 0);
        loop {
            let back = rotation(a_track.spin * (self.posed_at - time));
            let mut turn = back;
            if b_track.spin != 0.0 {
                turn = back.rotate(rotation(b_track.spin * (time - self.posed_at)));
            }
            let b_pivot = back.rotate(between + velocity * (time - 1.0));
            let b = b.placed(turn, b_pivot);
            let Gap { gap, axis } = closed_form(&b, AIM * tolerance)
                .unwrap_or_else(|| Gap::search(&a.convex(), &b.convex()));
            let gap = gap - radius;

            // Parts that only touch at the very start get one step in which to part.
            let may_part = time == 0.0 && steps == 0 && gap >= -ROUNDING * a_arm.bounding_radius;
            if (gap <= tolerance && !may_part) || steps == MAX_STEPS {
                return Some(a_track.touch((time, back), &a, (&b, b_radius), axis));
            }

            let closing = Closing {
                room: (gap - AIM * tolerance).max(0.0),
                axis,
                drift: axis.dot(back.rotate(velocity)) + b_track.spin * axis.perp_dot(b_pivot),
                spin: a_track.spin - b_track.spin,
            };
            let mut step = closing.safe_time(&b, -1.0, b_max_acceleration, times.end - time);
            if needs_both_views && step < times.end - time {
                step = step.max(closing.safe_time(&a, 1.0, a_max_acceleration, times.end - time));
            }
            if gap <= tolerance {
                step = step.min((times.end - time) / 2.0);
            } else if step >= times.end - time {
                return None;
            }
            (time, steps) = (time + step, steps + 1);
        }
    }
}

fn with_radius(core: Convex, radius: f64) -> Convex {
    match core.margin {
        Margin::Round(_) => Convex {
            margin: Margin::Round(radius),
            ..core
        },
        Margin::Elliptic(_) => core,
    }
}

/// How far a solid reaches from its pivot, and how fast it turns either way.
#[derive(Clone, Copy)]
struct Arm {
    bounding_radius: f64,
    spin: f64,
}

impl Arm {
    #[inline(always)]
    fn tolerance(self) -> f64 {
        if self.spin == 0.0 {
            0.0
        } else {
            tolerance(self.spin, self.bounding_radius)
        }
    }

    /// The greatest acceleration, as this one sees it, of those points of the `other` that ever come
    /// within `range` of its pivot: centrifugal, Coriolis, and that of their own turn.
    #[inline(always)]
    fn max_acceleration_of(self, other: Self, range: f64, speed: f64) -> f64 {
        let speed = speed + other.spin * other.bounding_radius;
        self.spin * (self.spin * (range + speed) + 2.0 * speed)
            + other.spin * other.spin * other.bounding_radius
    }
}

/// How a gap closes along an axis that turns with one of the two solids.
struct Closing {
    /// By how much it may.
    room: f64,
    axis: DVec2,
    /// How fast it opens at the origin.
    drift: f64,
    /// How fast the first solid turns against the second.
    spin: f64,
}

impl Closing {
    /// For how long, up to `limit`, no point of the other `solid` uses up the room. It faces along
    /// the axis times `sign`, and no point's acceleration is above `max_acceleration`.
    ///
    /// Each point keeps at least `room + rate * t - max_acceleration * t² / 2`. The least of these is concave,
    /// so the time can be cut back from above, to the root of whichever point is then in front.
    #[inline(always)]
    fn safe_time<'a, S: Solid<'a>>(
        &self,
        solid: &S,
        sign: f64,
        max_acceleration: f64,
        limit: f64,
    ) -> f64 {
        let (facing, tilt) = (self.axis * sign, self.axis.perp() * self.spin);
        let rate_of = |point: DVec2| self.drift + tilt.dot(point);
        let nearest = solid.farthest(facing);
        let mut front = nearest;
        let mut time = root(self.room, rate_of(front), max_acceleration, limit);
        if S::IS_POINT {
            return time;
        }
        let mut corners = 1;
        loop {
            let next = solid.farthest(facing - tilt * time);
            if next == front {
                return time;
            }
            let (room, rate) = (self.room + facing.dot(nearest - next), rate_of(next));
            let left = room + (rate - max_acceleration * time / 2.0) * time;
            if left >= 0.0 {
                return time;
            } else if corners == MAX_CORNERS {
                // A concave function lies above its chord.
                return time * self.room / (self.room - left);
            }
            (front, time, corners) = (
                next,
                root(room.max(0.0), rate, max_acceleration, time),
                corners + 1,
            );
        }
    }
}

/// When `room + rate * t - max_acceleration * t² / 2` falls below zero, or else `limit`.
#[inline(always)]
fn root(room: f64, rate: f64, max_acceleration: f64, limit: f64) -> f64 {
    // Each form is free of cancellation on its own side. With no root, they are infinite or NaN.
    let sum = (rate * rate + 2.0 * max_acceleration * room).sqrt() + rate.abs();
    let time = if rate < 0.0 {
        2.0 * room / sum
    } else {
        sum / max_acceleration
    };
    if time < limit { time } else { limit }
}
