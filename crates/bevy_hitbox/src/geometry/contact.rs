//! How deep two figures overlap, and how far a point is from one.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::convex::{Convex, Core, Margin, unit};
use super::difference::{Border, Difference};
use super::overlap::parts_overlap;
use super::{Upright, WorldShape, hits};

/// How two shapes overlap. Moving the first by `normal * depth` brings it clear of the second.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How far the first shape must move. Between convex shapes, no shorter move will do.
    pub depth: f32,
    /// The unit direction in which the first shape must move.
    pub normal: Vec2,
    /// A world position midway between the two surfaces, where they reach deepest.
    pub point: Vec2,
}

impl Contact {
    /// The same contact as the second shape sees it.
    pub(crate) fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            ..self
        }
    }
}

/// How to push `a` out of `b`, if they overlap.
#[inline]
pub(crate) fn contact(a: &WorldShape<&[Vec2]>, b: &WorldShape<&[Vec2]>) -> Option<Contact> {
    if !hits(a, b) {
        return None;
    }
    match (a, b) {
        (WorldShape::Upright(a), WorldShape::Upright(b)) => Some(simple_contact(a, b)),
        _ => any_contact(a, b),
    }
}

/// The two are rounded boxes, and so is their difference. A crowd asks this of every hit.
#[inline]
fn simple_contact(a: &Upright, b: &Upright) -> Contact {
    let ((a_core, a_radius), (b_core, b_radius)) = (a.split(), b.split());
    let offset = a.center.as_dvec2() - b.center.as_dvec2();
    let side = DVec2::select(offset.cmplt(DVec2::ZERO), DVec2::NEG_ONE, DVec2::ONE);
    let gap = offset.abs() - (a_core + b_core);
    let (way, cores_apart) = match unit(gap.max(DVec2::ZERO)) {
        Some(way) => (way, way.dot(gap)),
        None if gap.x >= gap.y => (DVec2::X, gap.x),
        None => (DVec2::Y, gap.y),
    };
    let (normal, depth) = (way * side, (a_radius + b_radius - cores_apart).max(0.0));

    let deepest = b_core * side + normal * (b_radius - depth / 2.0);
    let shared_middle = ((offset - a_core).max(-b_core)).midpoint((offset + a_core).min(b_core));
    let point = DVec2::select(way.cmpeq(DVec2::ZERO), shared_middle, deepest);
    Contact {
        depth: depth as f32,
        normal: normal.as_vec2(),
        point: (b.center.as_dvec2() + point).as_vec2(),
    }
}

fn any_contact(a: &WorldShape<&[Vec2]>, b: &WorldShape<&[Vec2]>) -> Option<Contact> {
    let is_convex = a.is_convex() && b.is_convex();
    let measure = |(a, b)| (a, b, Difference::new(a, b).nearest_border(f64::INFINITY));
    let deepest = |only_overlapping: bool| {
        part_pairs(a, b)
            .filter(|(a, b)| !only_overlapping || parts_overlap(a, b))
            .map(measure)
            .max_by(|a, b| a.2.distance.total_cmp(&b.2.distance))
    };
    // Thin chains that cross at a joint have no overlapping links.
    let (a_part, b_part, border) = deepest(!is_convex).or_else(|| deepest(false))?;
    let on_surface = meeting_point(&a_part, &b_part, border.normal);
    let way_out = if is_convex {
        border
    } else {
        way_out_of_chain(a, b, border.normal)
    };
    Some(Contact {
        depth: way_out.distance.max(0.0) as f32,
        normal: way_out.normal.as_vec2(),
        point: (on_surface - border.normal * (border.distance / 2.0)).as_vec2(),
    })
}

/// Leaving one link may lead into the next, so this follows four directions to their end and takes
/// the shortest.
fn way_out_of_chain(a: &WorldShape<&[Vec2]>, b: &WorldShape<&[Vec2]>, hint: DVec2) -> Border {
    let mut best = Border {
        distance: f64::INFINITY,
        normal: hint,
    };
    for normal in [hint, hint.perp(), -hint.perp(), -hint] {
        let (mut distance, mut has_moved) = (0.0, true);
        while has_moved && distance < best.distance {
            has_moved = false;
            for (a, b) in part_pairs(a, b) {
                let difference = Difference::new(a, b);
                let Some(line) = difference.line(normal).filter(|line| line.depth() > 0.0) else {
                    continue;
                };
                let exit = line.exit().distance;
                if exit > distance && line.entry().distance <= distance + difference.tolerance {
                    (distance, has_moved) = (exit, true);
                }
            }
        }
        // A way that only runs along a thin link has not left it.
        if distance > 0.0 && distance < best.distance {
            best = Border { distance, normal };
        }
    }
    if best.distance.is_finite() {
        best
    } else {
        Border {
            distance: 0.0,
            ..best
        }
    }
}

/// Each part of `a` with each part of `b`.
pub(super) fn part_pairs<'a>(
    a: &WorldShape<&'a [Vec2]>,
    b: &WorldShape<&'a [Vec2]>,
) -> impl Iterator<Item = (Convex<'a>, Convex<'a>)> {
    a.parts().flat_map(move |a| b.parts().map(move |b| (a, b)))
}

/// The point of `obstacle`'s surface with this `normal` that faces `mover`. Where two flat sides
/// meet, it is the middle of what they share.
pub(super) fn meeting_point(mover: &Convex, obstacle: &Convex, normal: DVec2) -> DVec2 {
    /// Looking this far to either side of the normal finds both ends of a flat side.
    const TILT: f64 = 2e-6;
    let tangent = normal.perp();
    let side_of = |part: &Convex, facing: DVec2| {
        let center = part.center - obstacle.center;
        [-TILT, TILT].map(|tilt| (center + part.support(facing + tangent * tilt)).dot(tangent))
    };
    let ([a_start, a_end], [b_start, b_end]) = (side_of(mover, -normal), side_of(obstacle, normal));
    let along = a_start.max(b_start).midpoint(a_end.min(b_end));
    obstacle.center + normal * obstacle.support(normal).dot(normal) + tangent * along
}

impl WorldShape<&[Vec2]> {
    /// The distance from a finite `point` to the figure: zero on its border and inside it.
    #[inline]
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        if let Self::Upright(simple) = self {
            return simple.distance_to(point) as f32;
        }
        let gaps = self.parts().map(|part| {
            if let (Core::Segment(half), Margin::Round(radius)) = (part.core, part.margin) {
                let point = point.as_dvec2() - part.center;
                return (distance_to_segment(point, half) - radius).max(0.0);
            }
            let difference = Difference::new(Convex::point(point.as_dvec2()), part);
            let gap = -difference.nearest_border(0.0).distance;
            if gap <= difference.tolerance {
                0.0
            } else {
                gap
            }
        });
        gaps.fold(f64::INFINITY, f64::min) as f32
    }

    /// Whether a finite `point` lies inside the figure or on its border. The border is as thick as
    /// rounding can make a gap between tiles that were meant to abut.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        f64::from(self.distance_to(point)) <= self.first_part().rounding()
    }
}

/// The distance from `point` to the segment from `-half` to `half`.
fn distance_to_segment(point: DVec2, half: DVec2) -> f64 {
    let along = point.dot(half);
    if along.abs() < half.length_squared() {
        half.perp_dot(point).abs() / half.length()
    } else {
        point.distance(half * along.signum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_for_simple_shapes_agrees_with_the_general_search() {
        let (rng, mut compared) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let [a, b] = [0, 1].map(|_| {
                let [center, size] = [0, 1].map(|_| Vec2::new(rng.f32(), rng.f32()) * 9.0);
                let round = rng.bool();
                let half_size = if round { Vec2::splat(size.x) } else { size };
                WorldShape::Upright(Upright {
                    center,
                    half_size,
                    round,
                })
            });
            let Some(found) = contact(&a, &b) else {
                continue;
            };
            let expected = any_contact(&a, &b).unwrap();
            let is_same = (found.depth - expected.depth).abs() < 1e-4
                && found.normal.abs_diff_eq(expected.normal, 1e-3)
                && found.point.abs_diff_eq(expected.point, 1e-2);
            assert!(is_same, "{a:?} {b:?}: {found:?} {expected:?}");
            compared += 1;
        }
        assert!(compared > 2000);
    }
}
