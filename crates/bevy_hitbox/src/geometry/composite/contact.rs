//! How deep two shapes overlap.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::depenetration::Entangled;
use super::overlap::{engulfed_point, hits, may_lie_on_a_seam, pair_overlaps};
use super::part_hit::{PartHit, contact_point, deepest_pair};
use super::parts::Part;
use crate::geometry::convex::axis_aligned::AxisAligned;
use crate::geometry::convex::difference::{Difference, Separation};
use crate::geometry::convex::{Convex, unit};
use crate::geometry::world_shape::WorldShape;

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
    match (a.as_axis_aligned(), b.as_axis_aligned()) {
        (Some(a), Some(b)) => Some(upright_contact(&a, &b)),
        _ => any_contact(a, b),
    }
}

/// The two are rounded boxes, and so is their difference. A crowd asks this of every hit.
#[inline]
fn upright_contact(a: &AxisAligned, b: &AxisAligned) -> Contact {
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
    let (deepest, way_out) = deepest_and_way_out(a, b, DVec2::ZERO)?;
    let Separation { distance, normal } = deepest.border;
    let on_surface = contact_point(&deepest.mover, &deepest.obstacle.convex, normal);
    Some(Contact {
        depth: way_out.distance.max(0.0) as f32,
        normal: way_out.normal.as_vec2(),
        point: (on_surface - normal * (distance / 2.0)).as_vec2(),
    })
}

/// For two shapes that overlap when `a` is moved by `shift`: the pair of parts that overlaps
/// deepest, with its own way out, and the way out of the whole.
pub(crate) fn deepest_and_way_out<'a>(
    a: &WorldShape<'a>,
    b: &WorldShape<'a>,
    shift: DVec2,
) -> Option<(PartHit<'a>, Separation)> {
    if a.is_convex() && b.is_convex() {
        let (mover, obstacle) = (a.first_part().moved(shift), Part::new(b.first_part(), 0));
        let border = Difference::new(mover, obstacle.convex).separation(f64::INFINITY);
        let meeting = PartHit {
            mover,
            obstacle,
            border,
        };
        return Some((meeting, border));
    }
    let (deepest, planes) = deepest_pair(a, b, shift, pair_overlaps);
    let deepest = deepest.or_else(|| {
        let point = engulfed_point(a, b, shift)?;
        Some(PartHit {
            mover: Convex::point(point),
            obstacle: Part::new(Convex::point(point), b.polygon_around(point).unwrap_or(0)),
            border: Separation::default(),
        })
    });
    // What lies on a seam overlaps no single part.
    let deepest = deepest.or_else(|| deepest_pair(a, b, shift, |_, _| true).0)?;
    let entangled = Entangled {
        a,
        b,
        shift,
        is_thin: may_lie_on_a_seam(a, b),
    };
    Some((deepest, entangled.way_out(&planes)))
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
