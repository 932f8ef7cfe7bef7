//! How deep two figures overlap, and how far a point is from one.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::convex::{Convex, Core, Pen};
use super::difference::{Border, Difference};
use super::overlap::parts_overlap;
use super::{Figure, hits};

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
pub(crate) fn contact(a: &Figure<&[Vec2]>, b: &Figure<&[Vec2]>) -> Option<Contact> {
    if !hits(a, b) {
        return None;
    }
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
fn way_out_of_chain(a: &Figure<&[Vec2]>, b: &Figure<&[Vec2]>, hint: DVec2) -> Border {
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
    a: &Figure<&'a [Vec2]>,
    b: &Figure<&'a [Vec2]>,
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

impl Figure<&[Vec2]> {
    /// The distance from a finite `point` to the figure: zero on its border and inside it.
    #[inline]
    pub(crate) fn distance_to(&self, point: Vec2) -> f32 {
        if let Self::Simple(simple) = self {
            return simple.distance_to(point) as f32;
        }
        let gaps = self.parts().map(|part| {
            if let (Core::Segment(half), Pen::Round(radius)) = (part.core, part.pen) {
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
