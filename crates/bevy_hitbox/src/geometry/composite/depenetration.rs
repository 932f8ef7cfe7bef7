//! The shortest move that brings one union of parts clear of another.
//!
//! Leaving one part may lead into the next, so ways are followed to their end. The search tries a
//! few directions, and from where each comes clear slides along the border toward the start. That
//! ends at a foot of a perpendicular, or in a corner.

use core::f64::consts::FRAC_1_SQRT_2;

use bevy::math::DVec2;

use super::overlap::engulfed_point;
use super::parts::{Parts, for_each_pair};
use super::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::difference::{Difference, Separation};
use crate::geometry::convex::unit;

/// Enough to slide along two sides into a corner, or to come close on a curve.
const MAX_SLIDES: usize = 6;

const MAX_PLANES: usize = 8;

/// Lengths are taken for equal within this share of them.
const PRECISION: f64 = 1e-6;

/// Half-planes that a move must end in: `normal.dot(move) >= distance`. It keeps the most urgent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Planes {
    planes: [Separation; MAX_PLANES],
    len: usize,
}

impl Planes {
    pub fn push(&mut self, plane: Separation) {
        let planes = &mut self.planes[..self.len];
        let slot = match planes.iter_mut().find(|it| it.normal == plane.normal) {
            Some(parallel) => parallel,
            None if self.len < MAX_PLANES => {
                self.planes[self.len] = plane;
                self.len += 1;
                return;
            }
            None => (self.planes.iter_mut())
                .min_by(|a, b| a.distance.total_cmp(&b.distance))
                .expect("it is full"),
        };
        if plane.distance > slot.distance {
            *slot = plane;
        }
    }

    pub fn deepest(&self) -> Option<Separation> {
        (self.planes[..self.len].iter().copied()).max_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// The shortest move that ends in all, if there is one. It ends on one plane, or on two.
    pub fn least_move(&self) -> Option<DVec2> {
        let planes = &self.planes[..self.len];
        let onto_one = planes.iter().map(|plane| plane.normal * plane.distance);
        let onto_two = planes.iter().enumerate().flat_map(|(number, a)| {
            planes[..number].iter().map(move |b| {
                (a.normal * b.distance - b.normal * a.distance).perp() / a.normal.perp_dot(b.normal)
            })
        });
        let is_allowed = |push: &DVec2| {
            let slack = 1e-9 * push.abs().element_sum();
            push.is_finite()
                && (planes.iter()).all(|it| it.normal.dot(*push) >= it.distance - slack)
        };
        (core::iter::once(DVec2::ZERO)
            .chain(onto_one)
            .chain(onto_two))
        .filter(is_allowed)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}

/// Two unions that overlap when the first is moved by `shift`.
pub(crate) struct Entangled<'s, A, B> {
    pub a: &'s A,
    pub b: &'s B,
    pub shift: DVec2,
    /// Whether one has no area, so that it could run along a seam of the other.
    pub is_thin: bool,
}

/// A move that ends clear, and the normal of the border that it ends on.
#[derive(Clone, Copy)]
struct Exit {
    push: DVec2,
    normal: DVec2,
}

impl<'a, A: Parts<'a>, B: Parts<'a>> Entangled<'_, A, B> {
    /// `planes` are the ways out of the pairs of parts that overlap. The distance is zero if the two
    /// only touch.
    pub fn way_out(&self, planes: &Planes) -> Separation {
        let hint = planes.deepest().unwrap_or_default();
        let extent = self.extent();
        let turns = [DVec2::X, DVec2::splat(FRAC_1_SQRT_2)].map(|turn| turn.rotate(hint.normal));
        let compass = (turns.into_iter()).flat_map(|way| [way, way.perp(), -way.perp(), -way]);
        let ways = planes
            .least_move()
            .and_then(unit)
            .into_iter()
            .chain(compass);

        // One way may lead through a whole level, so all are followed a little farther at a time.
        let mut limit = (4.0 * hint.distance).max(PRECISION * extent);
        let mut best: Option<DVec2> = None;
        while best.is_none() && limit > 0.0 && limit < 16.0 * extent {
            for way in ways.clone() {
                let Some(exit) = self.follow(DVec2::ZERO, way, limit) else {
                    continue;
                };
                // A way that only runs along a thin link has not left it.
                if exit.push == DVec2::ZERO {
                    continue;
                }
                let (length, least) = (exit.push.length(), hint.distance * (1.0 + PRECISION));
                if length <= least {
                    return Separation::at(exit.push, way);
                }
                let push = self.slide_nearer(exit);
                if best.is_none_or(|best| push.length() < best.length() * (1.0 - PRECISION)) {
                    (best, limit) = (Some(push), limit.min(1.5 * push.length()));
                }
            }
            limit *= 4.0;
        }
        Separation::at(best.unwrap_or_default(), hint.normal)
    }

    /// No way out is longer.
    fn extent(&self) -> f64 {
        let windows = [
            self.a.window(Path::default()),
            self.b.window(Path::default()),
        ];
        let sizes = windows
            .map(|window| window.corners())
            .map(|[min, max]| max - min);
        (sizes[0] + sizes[1]).element_sum()
    }

    fn slide_nearer(&self, mut exit: Exit) -> DVec2 {
        let mut last = None;
        for _ in 0..MAX_SLIDES {
            let plane = Separation {
                distance: exit.normal.dot(exit.push),
                normal: exit.normal,
            };
            let mut planes = Planes::default();
            (last.replace(plane).into_iter().chain([plane])).for_each(|it| planes.push(it));
            let Some(target) = planes.least_move().filter(|&it| it != DVec2::ZERO) else {
                break;
            };
            let (back, length) = (exit.push - target, exit.push.distance(target));
            if length <= PRECISION * exit.push.length() {
                break;
            }
            match self.follow(target, back / length, length * (1.0 - PRECISION)) {
                // The side may end before the foot, which then is more than clear.
                Some(nearer) if nearer.push == target => {
                    let first = self.follow(DVec2::ZERO, target.normalize(), target.length());
                    return first.map_or(target, |first| first.push);
                }
                Some(nearer) if nearer.push.length() < exit.push.length() => exit = nearer,
                _ => break,
            }
        }
        exit.push
    }

    /// The first place that is clear, from `start` along a unit `direction`, if it is within `limit`.
    fn follow(&self, start: DVec2, direction: DVec2, limit: f64) -> Option<Exit> {
        let nudge = 1e-9 * self.extent();
        let aside = direction.perp() * nudge * f64::from(self.is_thin);
        let mut exit = Separation {
            distance: 0.0,
            normal: direction,
        };
        while exit.distance <= limit {
            let place = self.shift + start + aside + direction * exit.distance;
            let step = self.through_parts(place, direction, 0.0).or_else(|| {
                engulfed_point(self.a, self.b, place + direction * nudge + aside)?;
                let rest = limit - exit.distance;
                let beyond = Separation {
                    distance: f64::INFINITY,
                    ..exit
                };
                Some(self.through_parts(place, direction, rest).unwrap_or(beyond))
            });
            let Some(step) = step.filter(|step| exit.distance + step.distance > exit.distance)
            else {
                return Some(Exit {
                    push: start + direction * exit.distance,
                    normal: exit.normal,
                });
            };
            (exit.distance, exit.normal) = (exit.distance + step.distance, step.normal);
        }
        None
    }

    /// The far side of the pair of parts that is entered first within `reach`. Of those that
    /// overlap already, it is the one that is left last.
    fn through_parts(&self, start: DVec2, direction: DVec2, reach: f64) -> Option<Separation> {
        let path = Path {
            start,
            direction,
            length: reach,
        };
        let mut best: Option<(f64, Separation)> = None;
        for_each_pair(self.a, self.b, path, |a, b| {
            let difference = Difference::new(a.convex, b.convex);
            // Rounding grows with the distance from the origin, and the last step has its own.
            let tolerance = difference.tolerance + 1e-15 * a.convex.center.abs().element_sum();
            if let Some(line) = difference
                .line(direction)
                .filter(|it| it.depth() > tolerance)
            {
                let (entry, exit) = ((line.entry().distance - tolerance).max(0.0), line.exit());
                let is_better = |&(first, last): &(f64, Separation)| {
                    (entry, -exit.distance) < (first, -last.distance)
                };
                if entry <= reach
                    && exit.distance > tolerance
                    && best.as_ref().is_none_or(is_better)
                {
                    best = Some((entry, exit));
                }
            }
            best.map_or(GO_ON, |(entry, _)| entry)
        });
        Some(best?.1)
    }
}
