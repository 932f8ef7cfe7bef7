//! Whether, when and where two figures met on their way since the last pass.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::cast::{Meeting, first_meeting, sidestep, stop_at};
use super::contact::part_pairs;
use super::convex::unit;
use super::difference::Difference;
use super::{WorldShape, overlaps};

/// When and where a [`Swept`](crate::Swept) collider met another.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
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

/// The first impact of two figures that moved by these vectors to where they are now.
///
/// There is one if they overlap at any time on the way. A mover with no width counts a border as a
/// ray does, or it would slip through the seam between two tiles.
pub(crate) fn sweep(
    a: &WorldShape<&[Vec2]>,
    a_motion: Vec2,
    b: &WorldShape<&[Vec2]>,
    b_motion: Vec2,
) -> Option<Impact> {
    let (a_motion, b_motion) = (a_motion.as_dvec2(), b_motion.as_dvec2());
    let length = (a_motion - b_motion).length();
    let direction = unit(a_motion - b_motion);
    let at_start = || part_pairs(a, b).map(|(a, b)| (a.moved(-a_motion), b.moved(-b_motion)));

    let on_the_way = direction.and_then(|direction| {
        let is_ray = [(a, a_motion), (b, b_motion)]
            .into_iter()
            .any(|(figure, motion)| motion != DVec2::ZERO && has_no_width(figure, direction));
        let pairs = at_start().map(|(a, b)| {
            if is_ray {
                (sidestep(a, &b, direction), b)
            } else {
                (a, b)
            }
        });
        first_meeting(pairs, direction, |difference, line| {
            if line.depth() == 0.0 && !is_ray {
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

/// Whether a figure is a point, or a line along a unit `direction`.
fn has_no_width(figure: &WorldShape<&[Vec2]>, direction: DVec2) -> bool {
    let first = figure.first_part();
    let reach = |way: DVec2| {
        let reaches =
            (figure.parts()).map(|part| (part.center - first.center + part.support(way)).dot(way));
        reaches.fold(f64::NEG_INFINITY, f64::max)
    };
    reach(direction.perp()) + reach(-direction.perp())
        <= first.rough_size() * f64::from(f32::EPSILON)
}
