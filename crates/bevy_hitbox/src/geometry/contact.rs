//! How deep two shapes overlap.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::convex::{Convex, unit};
use super::difference::{Border, Difference};
use super::overlap::{hits, parts_overlap};
use super::parts::{Path, part_pairs};
use super::upright::Upright;
use super::world_shape::WorldShape;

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
pub(crate) fn contact(a: &WorldShape, b: &WorldShape) -> Option<Contact> {
    if !hits(a, b) {
        return None;
    }
    match (a.as_upright(), b.as_upright()) {
        (Some(a), Some(b)) => Some(upright_contact(&a, &b)),
        _ => any_contact(a, b),
    }
}

/// The two are rounded boxes, and so is their difference. A crowd asks this of every hit.
#[inline]
fn upright_contact(a: &Upright, b: &Upright) -> Contact {
    let ((a_core, a_radius), (b_core, b_radius)) = ((a.core, a.radius), (b.core, b.radius));
    let offset = a.center - b.center;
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
        point: (b.center + point).as_vec2(),
    }
}

fn any_contact(a: &WorldShape, b: &WorldShape) -> Option<Contact> {
    let is_convex = a.is_convex() && b.is_convex();
    let measure = |(a, b)| (a, b, Difference::new(a, b).nearest_border(f64::INFINITY));
    let deepest = |only_overlapping: bool| {
        part_pairs(a, b, Path::default())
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
fn way_out_of_chain(a: &WorldShape, b: &WorldShape, hint: DVec2) -> Border {
    let mut best = Border {
        distance: f64::INFINITY,
        normal: hint,
    };
    for normal in [hint, hint.perp(), -hint.perp(), -hint] {
        let (mut distance, mut has_moved) = (0.0, true);
        while has_moved && distance < best.distance {
            has_moved = false;
            let shift = normal * distance;
            for (a, b) in part_pairs(a, b, Path::staying_at(shift)) {
                let difference = Difference::new(a.moved(-shift), b);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::collider::Collider;

    #[test]
    fn the_closed_form_for_upright_shapes_agrees_with_the_general_search() {
        let (rng, mut compared) = (&mut fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let bodies = [0, 1].map(|_| {
                let [center, size] = [0, 1].map(|_| Vec2::new(rng.f32(), rng.f32()) * 9.0);
                let shapes = [
                    Collider::circle(size.x),
                    Collider::rectangle(2.0 * size.x, 2.0 * size.y),
                ];
                (rng.choice(shapes).unwrap(), center)
            });
            let [a, b] =
                (bodies.each_ref()).map(|(shape, at)| shape.world_shape((*at).into()).unwrap());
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
