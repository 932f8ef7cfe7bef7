//! Whether, when and where two shapes met on their way since the last pass.

use core::hint::select_unpredictable;

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::ray::sidestep;
use crate::geometry::composite::contact::deepest_and_way_out;
use crate::geometry::composite::overlap::{overlap_when_moved, overlaps};
use crate::geometry::composite::part_hit::{PartHit, first_meeting, stop_at};
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::axis_aligned::AxisAligned;
use crate::geometry::convex::difference::{Difference, RESOLUTION, Separation};
use crate::geometry::convex::unit;
use crate::geometry::world_shape::WorldShape;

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

    /// The same impact, perhaps as the other collider sees it.
    #[inline(always)]
    pub(crate) fn flipped_if(self, is_flipped: bool) -> Self {
        Self {
            normal: self.normal * f32::from(1 - 2 * i8::from(is_flipped)),
            ..self
        }
    }
}

/// The first impact of two shapes that moved by these vectors to where they are now.
///
/// There is one if they overlap at any time on the way. A mover with no width counts a border as a
/// ray does, or it would slip through the seam between two tiles.
pub(crate) fn sweep(
    a: &WorldShape,
    a_motion: Vec2,
    b: &WorldShape,
    b_motion: Vec2,
) -> Option<Impact> {
    let (a_motion, b_motion) = (a_motion.as_dvec2(), b_motion.as_dvec2());
    let length = (a_motion - b_motion).length();
    let direction = unit(a_motion - b_motion);
    let path = Path {
        start: b_motion - a_motion,
        direction: direction.unwrap_or_default(),
        length,
    };
    // As `b` sees it, which stays where it is now.
    let has_seams = a.is_composite() || b.is_composite();
    let from_the_start = || {
        let (deepest, way_out) = deepest_and_way_out(a, b, path.start)?;
        let border = Separation {
            distance: 0.0,
            ..way_out
        };
        Some(PartHit { border, ..deepest })
    };
    let meeting = if has_seams && overlap_when_moved(a, b, path.start) {
        from_the_start()
    } else {
        let movers = [(a, a_motion), (b, b_motion)];
        let is_ray = |direction| {
            (movers.iter())
                .any(|(it, motion)| *motion != DVec2::ZERO && has_no_width(it, direction))
        };
        let on_the_way = direction.and_then(|direction| meet(a, b, path, is_ray(direction)));
        // They did not move against each other, or they overlap by less than the tolerance.
        on_the_way.or_else(|| {
            let at_end = overlaps(a, b).then(|| deepest_and_way_out(a, b, DVec2::ZERO))?;
            let (mut deepest, _) = at_end?;
            (deepest.mover, deepest.border.distance) = (deepest.mover.moved(path.start), length);
            Some(deepest)
        })
    }?;

    let time = direction.map_or(0.0, |_| (meeting.border.distance / length).min(1.0));
    Some(Impact {
        time: time as f32,
        point: (meeting.point(direction.unwrap_or_default()) + b_motion * (time - 1.0)).as_vec2(),
        normal: meeting.border.normal.as_vec2(),
    })
}

/// Where `a` first gets into `b` along `path`.
fn meet<'a>(
    a: &WorldShape<'a>,
    b: &WorldShape<'a>,
    path: Path,
    is_ray: bool,
) -> Option<PartHit<'a>> {
    let Path {
        direction, length, ..
    } = path;
    let meeting = first_meeting(a, b, path, |part, obstacle| {
        if obstacle.faces_away_from(direction) || part.faces_away_from(-direction) {
            return None;
        }
        let mover = if is_ray {
            sidestep(part.convex, &obstacle.convex, direction)
        } else {
            part.convex
        };
        let difference = Difference::new(mover, obstacle.convex);
        let line = (difference.line(direction)).filter(|line| is_ray || line.depth() > 0.0)?;
        let (entry, exit, tolerance) = (line.entry(), line.exit().distance, difference.tolerance);
        // Arriving on a line with no thickness counts, because leaving it does not. An edge has an
        // inside behind it, so there it is the other way round.
        let counts = if part.is_edge() || obstacle.is_edge() {
            entry.distance < length - tolerance && exit >= -tolerance
        } else {
            (entry.distance < length - tolerance || exit <= length + tolerance) && exit > tolerance
        };
        counts.then(|| (mover, stop_at(entry, &difference)))
    })?;
    let rounding = meeting.obstacle.convex.rounding();
    if (a.is_composite() || b.is_composite()) && meeting.is_at_a_corner(direction, rounding) {
        let faces = meeting.open_faces((a, b), path, rounding, |_, _| true);
        return Some(meeting.or_most_glancing(faces, direction));
    }
    Some(meeting)
}

/// The closed form of [`sweep`] for two circles: whether they met, and how. It has no branch, since
/// the cases come in any order.
#[inline(always)]
pub(crate) fn sweep_circles(
    a: &AxisAligned,
    a_motion: Vec2,
    b: &AxisAligned,
    b_motion: Vec2,
) -> (bool, Impact) {
    let (a_motion, b_motion) = (a_motion.as_dvec2(), b_motion.as_dvec2());
    let (motion, radius) = (a_motion - b_motion, a.radius + b.radius);
    let at_start = (a.center - b.center) - motion;
    // Their distance is `radius` when `speed * t² - 2 * approach * t + clearance` is zero.
    let (speed, approach) = (motion.length_squared(), -motion.dot(at_start));
    let clearance = at_start.length_squared() - radius * radius;
    let side = motion.perp_dot(at_start);
    let discriminant = speed * radius * radius - side * side;
    let tolerance = 4.0 * RESOLUTION * radius * radius;

    let starts_inside = (clearance < -tolerance) | ((speed == 0.0) & (clearance < 0.0));
    let closes_in = (approach > 0.0) & (discriminant > tolerance * speed);
    let entry = clearance / (approach + discriminant.abs().sqrt());
    // As bits, a choice needs no jump.
    let time = select_unpredictable(closes_in, entry.clamp(0.0, 1.0).to_bits(), 1_f64.to_bits());
    let time = f64::from_bits(select_unpredictable(starts_inside, 0, time));
    let normal = unit(at_start + motion * time).unwrap_or(DVec2::X);
    let impact = Impact {
        time: time as f32,
        point: (b.center + b_motion * (time - 1.0) + normal * b.radius).as_vec2(),
        normal: normal.as_vec2(),
    };
    let ends_inside = a.center.distance_squared(b.center) < radius * radius;
    ((time < 1.0 - RESOLUTION) | ends_inside, impact)
}

/// Whether a shape is a point, or a line along a unit `direction`.
fn has_no_width(shape: &WorldShape, direction: DVec2) -> bool {
    shape.hull().width_across(direction)
        <= shape.first_part().rough_size() * f64::from(f32::EPSILON)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::collider::Collider;

    #[test]
    fn the_closed_form_for_circles_agrees_with_the_general_sweep() {
        let (mut rng, mut counts) = (fastrand::Rng::with_seed(1), [0; 3]);
        for _ in 0..20_000 {
            // Whole numbers, so that many only touch, at the start, on the way or at the end.
            let [a, b] = [0, 1].map(|_| Collider::circle(rng.u8(1..4).into()));
            let [place, a_motion, b_motion] = [6, 6, 1]
                .map(|most| Vec2::new(rng.i8(-most..=most).into(), rng.i8(-most..=most).into()));
            let a = a.world_shape(place.into()).unwrap();
            let b = b.world_shape(Vec2::ZERO.into()).unwrap();
            let circles = [a, b].map(|shape| shape.as_axis_aligned().unwrap());
            let (is_hit, impact) = sweep_circles(&circles[0], a_motion, &circles[1], b_motion);
            let found = is_hit.then_some(impact);
            let expected = sweep(&a, a_motion, &b, b_motion);
            let is_same = found
                .zip(expected)
                .map_or(found == expected, |(found, expected)| {
                    (found.time - expected.time).abs() < 1e-6
                        && found.normal.abs_diff_eq(expected.normal, 1e-6)
                        && found.point.abs_diff_eq(expected.point, 1e-5)
                });
            assert!(
                is_same,
                "{a:?} {a_motion} {b:?} {b_motion}: {found:?} {expected:?}"
            );
            counts[found.map_or(0, |impact| 1 + usize::from(impact.time > 0.0))] += 1;
        }
        assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
    }
}
