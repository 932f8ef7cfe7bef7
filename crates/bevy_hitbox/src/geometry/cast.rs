//! What a shape or a ray meets as it moves in a straight line.

use bevy::math::{DVec2, Vec2};

use super::contact::meeting_point;
use super::convex::Convex;
use super::difference::{Border, Difference, Line};
use super::parts::{Path, part_pairs};
use super::world_shape::WorldShape;

/// A cast shape may have sunk into a surface by this share of its size, and still only touch it.
const SKIN: f64 = 1e-5;

/// Seams are smooth for a shape that moves up to this many times faster along a wall than into it.
const SHALLOWEST_APPROACH: f64 = 32.0;

/// Where a ray or a cast shape meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SurfaceHit {
    pub(crate) distance: f32,
    pub(crate) point: Vec2,
    pub(crate) normal: Vec2,
    /// If a cast shape met a corner, it may be a seam: rounding can put the face of the abutting
    /// tile this much later. Otherwise this is zero.
    pub(crate) seam_doubt: f32,
}

/// Two parts at the start of a move, and how far the mover gets.
pub(super) struct Meeting<'a> {
    pub(super) mover: Convex<'a>,
    pub(super) obstacle: Convex<'a>,
    pub(super) border: Border,
}

impl Meeting<'_> {
    pub(super) fn point(&self, direction: DVec2) -> DVec2 {
        let mover = self.mover.moved(direction * self.border.distance);
        meeting_point(&mover, &self.obstacle, self.border.normal)
    }
}

/// Where a ray along a unit `direction` first meets a shape, its border included.
///
/// A ray that starts in the shape meets it at once, with a normal that points back. What lies
/// beyond `reach` may be left out.
pub(crate) fn cast_ray(
    origin: Vec2,
    direction: DVec2,
    reach: f32,
    shape: &WorldShape,
) -> Option<SurfaceHit> {
    let start = Convex::point(origin.as_dvec2());
    let pairs = shape
        .parts_met_by(
            || (start.center, DVec2::ZERO),
            Path::along(direction, reach),
        )
        .map(|part| (sidestep(start, &part, direction), part));
    let Meeting { border, .. } = first_meeting(pairs, direction, |difference, line| {
        let entry = line.entry();
        if entry.distance >= -difference.tolerance {
            let entry = line.head_on_at_a_corner(entry, difference.obstacle_rounding());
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
        seam_doubt: 0.0,
    })
}

/// Where `mover` first runs into `obstacle` along a unit `direction`. What lies beyond `reach` may
/// be left out.
///
/// A surface that it only touches stops it only if it moves into that surface. A mover that was
/// put against a wall is off by the rounding of `f32`, so that much overlap counts as touching.
pub(crate) fn cast_shape(
    mover: &WorldShape,
    direction: DVec2,
    reach: f32,
    obstacle: &WorldShape,
) -> Option<SurfaceHit> {
    let sunk = SKIN * mover.first_part().rough_size();
    let skin = |difference: &Difference, line: &Line| {
        (sunk + 2.0 * difference.obstacle_rounding()).min(line.width() / 4.0)
    };
    let stop = |difference: &Difference, line: &Line| {
        let skin = skin(difference, line);
        if line.depth() <= skin || line.exit().distance <= difference.tolerance {
            return None;
        }
        let mut border = line.entry();
        if border.distance < -difference.tolerance {
            let way_out = difference.nearest_border(f64::INFINITY);
            border = Border {
                distance: 0.0,
                ..way_out
            };
            if way_out.distance > skin {
                return Some(border);
            } else if way_out.normal.dot(direction) >= 0.0 {
                return None;
            }
        }
        Some(stop_at(line.head_on_at_a_corner(border, skin), difference))
    };
    let pairs = part_pairs(mover, obstacle, Path::along(direction, reach));
    let meeting = first_meeting(pairs, direction, stop)?;
    let difference = Difference::new(meeting.mover, meeting.obstacle);
    let line = difference.line(direction)?;
    let skin = skin(&difference, &line);
    let is_corner = meeting.border.normal == -direction && line.meets_a_corner(skin);
    Some(SurfaceHit {
        distance: meeting.border.distance as f32,
        point: meeting.point(direction).as_vec2(),
        normal: meeting.border.normal.as_vec2(),
        seam_doubt: if is_corner {
            (SHALLOWEST_APPROACH * skin) as f32
        } else {
            0.0
        },
    })
}

/// Moves a ray that would miss `obstacle` by a rounding error sideways, so that it grazes it.
/// Tiles that were meant to abut may be that far apart.
pub(super) fn sidestep<'a>(ray: Convex<'a>, obstacle: &Convex, direction: DVec2) -> Convex<'a> {
    let toward = obstacle.center - ray.center;
    let near_misses = -obstacle.rounding()..0.0;
    for way in [direction.perp(), -direction.perp()] {
        let reach = (toward + obstacle.support(way) - ray.support(-way)).dot(way);
        if near_misses.contains(&reach) {
            return ray.moved(way * reach);
        }
    }
    ray
}

/// The pair whose mover `stop` halts soonest, among those that touch somewhere along `direction`.
pub(super) fn first_meeting<'a>(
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
pub(super) fn stop_at(entry: Border, difference: &Difference) -> Border {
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
