//! What a figure or a ray meets as it moves in a straight line.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::contact::{meeting_point, part_pairs};
use super::convex::{Convex, unit};
use super::difference::{Border, Difference, Line};
use super::{Figure, overlaps};

/// When and where a [`Swept`](crate::Swept) collider met another.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Impact {
    /// How much of the way since the last pass they had come, from 0 to 1. It is 0 if they
    /// overlapped from the start.
    pub time: f32,
    /// Where they met, in world space.
    pub point: Vec2,
    /// The unit normal of the other collider's surface there, which faces this one.
    pub normal: Vec2,
}

impl Impact {
    /// An impact to put in an event of your own, as a test may.
    #[must_use]
    pub const fn new(time: f32, point: Vec2, normal: Vec2) -> Self {
        Self {
            time,
            point,
            normal,
        }
    }
}

/// Where a ray or a cast shape meets a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SurfaceHit {
    pub(crate) distance: f32,
    pub(crate) point: Vec2,
    pub(crate) normal: Vec2,
}

/// Two parts at the start of a move, and how far the mover gets.
struct Meeting<'a> {
    mover: Convex<'a>,
    obstacle: Convex<'a>,
    border: Border,
}

impl Meeting<'_> {
    fn point(&self, direction: DVec2) -> DVec2 {
        let mover = self.mover.moved(direction * self.border.distance);
        meeting_point(&mover, &self.obstacle, self.border.normal)
    }
}

/// The first impact of two figures that moved by these vectors to where they are now.
///
/// There is one if they overlap at any time on the way. A mover with no width counts a border as a
/// ray does, or it would slip through the seam between two tiles.
pub(crate) fn sweep(
    a: &Figure<&[Vec2]>,
    a_motion: Vec2,
    b: &Figure<&[Vec2]>,
    b_motion: Vec2,
) -> Option<Impact> {
    let (a_motion, b_motion) = (a_motion.as_dvec2(), b_motion.as_dvec2());
    let length = (a_motion - b_motion).length();
    let direction = unit(a_motion - b_motion);
    let at_start = || part_pairs(a, b).map(|(a, b)| (a.moved(-a_motion), b.moved(-b_motion)));

    let on_the_way = direction.and_then(|direction| {
        first_meeting(at_start(), direction, |difference, line| {
            let is_ray = |figure, motion| {
                motion != DVec2::ZERO && width(figure, direction) <= difference.tolerance
            };
            if line.depth() == 0.0 && !is_ray(a, a_motion) && !is_ray(b, b_motion) {
                return None;
            }
            let (entry, exit) = (line.entry(), line.exit().distance);
            let tolerance = difference.tolerance;
            // Arriving on a line with no thickness counts, because leaving it does not.
            let gets_in = entry.distance < length - tolerance || exit <= length + tolerance;
            (gets_in && exit > tolerance).then(|| stop_at(entry, difference))
        })
    });
    let meeting = on_the_way.or_else(|| {
        // They did not move against each other, or they overlap by less than the tolerance.
        let pairs = overlaps(a, b).then(at_start)?;
        let meetings = pairs.map(|(mover, obstacle)| {
            let at_end = Difference::new(mover.moved(a_motion - b_motion), obstacle);
            Meeting {
                mover,
                obstacle,
                border: at_end.nearest_border(f64::INFINITY),
            }
        });
        let mut deepest =
            meetings.max_by(|a, b| a.border.distance.total_cmp(&b.border.distance))?;
        deepest.border.distance = length;
        Some(deepest)
    })?;

    let time = direction.map_or(0.0, |_| (meeting.border.distance / length).min(1.0));
    Some(Impact {
        time: time as f32,
        point: (meeting.point(direction.unwrap_or_default()) + b_motion * time).as_vec2(),
        normal: meeting.border.normal.as_vec2(),
    })
}

/// Where a ray along a unit `direction` first meets a figure, its border included.
///
/// A ray that starts in the figure meets it at once, with a normal that points back.
pub(crate) fn cast_ray(
    origin: Vec2,
    direction: DVec2,
    figure: &Figure<&[Vec2]>,
) -> Option<SurfaceHit> {
    let start = Convex::point(origin.as_dvec2());
    let pairs = figure.parts().map(|part| (start, part));
    let Meeting { border, .. } = first_meeting(pairs, direction, |difference, line| {
        let entry = line.entry();
        if entry.distance >= -difference.tolerance {
            return Some(stop_at(entry, difference));
        }
        let is_inside = difference.nearest_border(0.0).distance >= -difference.tolerance;
        is_inside.then_some(Border {
            distance: 0.0,
            normal: -direction,
        })
    })?;
    Some(SurfaceHit {
        distance: border.distance as f32,
        point: (start.center + direction * border.distance).as_vec2(),
        normal: border.normal.as_vec2(),
    })
}

/// Where `mover` first runs into `obstacle` along a unit `direction`.
///
/// A surface that it only touches stops it only if it moves into that surface. A mover that was
/// put against a wall is off by the rounding of `f32`, so that much overlap counts as touching.
pub(crate) fn cast_shape(
    mover: &Figure<&[Vec2]>,
    direction: DVec2,
    obstacle: &Figure<&[Vec2]>,
) -> Option<SurfaceHit> {
    let both = mover.bounds().union(obstacle.bounds());
    let magnitude = both.min.abs().max(both.max.abs()).max_element();
    let rounding = f64::from(2.0 * f32::EPSILON * magnitude);

    let meeting = first_meeting(
        part_pairs(mover, obstacle),
        direction,
        |difference, line| {
            let skin = rounding.min(line.width() / 4.0);
            if line.depth() <= skin || line.exit().distance <= difference.tolerance {
                return None;
            }
            let entry = line.entry();
            if entry.distance > difference.tolerance {
                return Some(entry);
            }
            let way_out = difference.nearest_border(f64::INFINITY);
            let is_blocked = way_out.distance > skin || way_out.normal.dot(direction) < 0.0;
            is_blocked.then_some(Border {
                distance: 0.0,
                ..way_out
            })
        },
    )?;
    Some(SurfaceHit {
        distance: meeting.border.distance as f32,
        point: meeting.point(direction).as_vec2(),
        normal: meeting.border.normal.as_vec2(),
    })
}

/// The pair whose mover `stop` halts soonest, among those that touch somewhere along `direction`.
fn first_meeting<'a>(
    pairs: impl Iterator<Item = (Convex<'a>, Convex<'a>)>,
    direction: DVec2,
    stop: impl Fn(&Difference, &Line) -> Option<Border>,
) -> Option<Meeting<'a>> {
    let meetings = pairs.filter_map(|(mover, obstacle)| {
        let difference = Difference::new(mover, obstacle);
        let border = stop(&difference, &difference.line(direction)?)?;
        Some(Meeting {
            mover,
            obstacle,
            border,
        })
    });
    meetings.min_by(|a, b| a.border.distance.total_cmp(&b.border.distance))
}

/// Stops at `entry`. Parts that are past it stop at once, facing the shortest way out.
fn stop_at(entry: Border, difference: &Difference) -> Border {
    if entry.distance > difference.tolerance {
        entry
    } else if entry.distance >= -difference.tolerance {
        Border {
            distance: 0.0,
            ..entry
        }
    } else {
        Border {
            distance: 0.0,
            ..difference.nearest_border(f64::INFINITY)
        }
    }
}

/// How wide a figure is across a unit `direction`.
fn width(figure: &Figure<&[Vec2]>, direction: DVec2) -> f64 {
    let center = figure.center().as_dvec2();
    let reach = |way: DVec2| {
        let reaches = figure
            .parts()
            .map(|part| (part.center - center + part.support(way)).dot(way));
        reaches.fold(f64::NEG_INFINITY, f64::max)
    };
    reach(direction.perp()) + reach(-direction.perp())
}
