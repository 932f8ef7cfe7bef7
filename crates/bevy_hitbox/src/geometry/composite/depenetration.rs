//! The shortest move that brings one union of parts clear of another.
//!
//! Leaving one part may lead into the next, so ways are followed to their end. The search tries a
//! few directions, and from where each comes clear slides along the border toward the start. That
//! ends at a foot of a perpendicular, or in a corner.

use core::f64::consts::FRAC_1_SQRT_2;
use core::ops::ControlFlow;

use bevy::math::DVec2;

use super::overlap::{for_each_overlap, overlaps_by};
use super::pair::PartPair;
use super::part::{Shapes, for_each_pair};
use super::planes::Planes;
use super::skin::Skin;
use super::swept_aabb::{GO_ON, MAX_LENGTH, Path};
use crate::geometry::convex::Separation;
use crate::scratch::{Scratch, pool};

/// Enough to slide along two sides into a corner, or to come close on a curve.
const MAX_SLIDES: usize = 6;

/// Lengths are taken for equal within this share of them.
const PRECISION: f64 = 1e-6;

pool!(SPANS: Span);

/// Eight unit vectors all round.
pub(crate) fn compass() -> impl Iterator<Item = DVec2> + Clone {
    let firsts = [DVec2::Y, DVec2::splat(FRAC_1_SQRT_2)].into_iter();
    firsts.flat_map(|way| [way, way.perp(), -way.perp(), -way])
}

/// Two unions, of which the first is moved by `shift`. They are clear when they overlap by no more
/// than `skin`.
pub(crate) struct Depenetration<'s> {
    pub shapes: Shapes<'s>,
    pub shift: DVec2,
    pub skin: Skin,
}

/// A move that ends clear, and the normal of the border that it ends on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub push: DVec2,
    pub normal: DVec2,
}

/// The stretch of a way on which two parts meet.
struct Span {
    /// From where they overlap by more than the skin. It is infinite if they only graze.
    entry: f64,
    exit: Separation,
}

impl Depenetration<'_> {
    /// The shortest way out that it finds within `max_distance`, of those that `accepts` takes.
    /// The search begins within `first_distance`.
    pub fn shortest_exit(
        &self,
        [first_distance, max_distance]: [f64; 2],
        accepts: &dyn Fn(Exit) -> bool,
    ) -> Option<Exit> {
        // No way out is shorter than that of any one pair.
        let mut deepest = Separation::default();
        let _ = for_each_overlap(self.shapes, self.shift, self.skin, &mut |pair| {
            let own = pair.difference().separation();
            deepest = if own.distance > deepest.distance {
                own
            } else {
                deepest
            };
            ControlFlow::Continue(())
        });
        let max_distance = max_distance.min(MAX_LENGTH);
        let ways = compass().filter(|&way| way != deepest.normal);
        let mut limit = first_distance
            .max(4.0 * deepest.distance)
            .max(f64::MIN_POSITIVE);
        // One way may lead through a whole level, so all are followed a little farther at a time.
        loop {
            let mut best = None::<Exit>;
            limit = limit.min(max_distance);
            for way in core::iter::once(deepest.normal).chain(ways.clone()) {
                let Some(exit) = self.follow(DVec2::ZERO, way, limit) else {
                    continue;
                };
                if exit.push.length() <= deepest.distance * (1.0 + PRECISION) && accepts(exit) {
                    return Some(exit);
                }
                let exit = self.slide_nearer(exit);
                let length = exit.push.length();
                if best.is_none_or(|best| length < best.push.length() * (1.0 - PRECISION))
                    && accepts(exit)
                {
                    (best, limit) = (Some(exit), limit.min(1.5 * length));
                }
            }
            if best.is_some() || limit == max_distance {
                return best;
            }
            limit *= 4.0;
        }
    }

    fn slide_nearer(&self, mut exit: Exit) -> Exit {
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
                    return first.unwrap_or(Exit {
                        push: target,
                        ..exit
                    });
                }
                Some(nearer) if nearer.push.length() < exit.push.length() => exit = nearer,
                _ => break,
            }
        }
        exit
    }

    /// The first place that is clear, from `start` along a unit `direction`, if it is within
    /// `length`. It is the start, or a place where two parts cease to meet.
    pub fn follow(&self, start: DVec2, direction: DVec2, length: f64) -> Option<Exit> {
        let path = Path {
            start: self.shift + start,
            direction,
            length,
        };
        let mut spans = Scratch::from(&SPANS);
        let (distance, normal) = (0.0, direction);
        spans.push(Span {
            entry: f64::INFINITY,
            exit: Separation { distance, normal },
        });
        for_each_pair(self.shapes, path, 0.0, |a, b| {
            let difference = PartPair::new(a, path.start, b).difference();
            let skin = self.skin.against(&b.convex).max(difference.tolerance);
            if let Some(line) = difference.line(direction, skin)
                && let exit = line.exit()
                && exit.distance > 0.0
            {
                let Separation { distance, normal } = line.entry();
                let is_deep =
                    line.depth() > skin && exit.distance * exit.normal.dot(direction) > skin;
                let entry = distance + skin / normal.dot(direction).abs();
                let entry = if is_deep { entry } else { f64::INFINITY };
                spans.push(Span { entry, exit });
            }
            GO_ON
        });
        let key = |span: &Span| [span.exit.distance, span.exit.normal.x, span.exit.normal.y];
        spans.sort_unstable_by(|a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(core::cmp::Ordering::Equal)
        });

        // Each span's entry becomes the earliest of those that end after it.
        let mut earliest = f64::INFINITY;
        for span in spans.iter_mut().rev() {
            (span.entry, earliest) = (earliest, earliest.min(span.entry));
        }
        spans.retain(|span| span.entry >= span.exit.distance && span.exit.distance <= length);
        spans.dedup_by_key(|span| span.exit.distance);
        let is_clear =
            |span: &&Span| !overlaps_by(self.shapes, path.at(span.exit.distance), self.skin);
        spans.iter().find(is_clear).map(|span| Exit {
            push: start + direction * span.exit.distance,
            normal: span.exit.normal,
        })
    }
}
