//! Whether two shapes overlap: whether one must move some distance to come clear.

use bevy::math::DVec2;

use super::convex::{Convex, Core, Margin};
use super::difference::Difference;
use super::gjk;
use super::parts::{Path, part_pairs};
use super::world_shape::WorldShape;

/// Whether a pass finds the two overlapping, which takes their boxes to overlap in `f32` too.
pub(crate) fn hits(a: &WorldShape, b: &WorldShape) -> bool {
    let (a_box, b_box) = (a.bounds(), b.bounds());
    (a_box.min.cmplt(b_box.max) & b_box.min.cmplt(a_box.max)).all() && overlaps(a, b)
}

/// Whether the two overlap. Touching is no overlap.
#[inline]
pub(crate) fn overlaps(a: &WorldShape, b: &WorldShape) -> bool {
    if let (Some(a), Some(b)) = (a.as_upright(), b.as_upright()) {
        a.overlaps(&b)
    } else if a.is_convex() && b.is_convex() {
        parts_overlap(&a.first_part(), &b.first_part())
    } else {
        any_parts_overlap(a, b, DVec2::ZERO) || cross_at_a_joint(a, b)
    }
}

fn any_parts_overlap(a: &WorldShape, b: &WorldShape, a_shift: DVec2) -> bool {
    part_pairs(a, b, Path::staying_at(a_shift)).any(|(a, b)| parts_overlap(&a, &b))
}

/// A line may pass through a thin chain just at a joint, where it only touches each link. It has
/// crossed the chain if no small nudge brings it clear.
fn cross_at_a_joint(a: &WorldShape, b: &WorldShape) -> bool {
    const NUDGE: f64 = 1e-9;
    // Slopes that level geometry is unlikely to have.
    const WAYS: [DVec2; 4] = [
        DVec2::new(1.0, 0.013),
        DVec2::new(1.0, 0.471),
        DVec2::new(1.0, 0.983),
        DVec2::new(0.471, 1.0),
    ];
    if !a.first_part().has_no_area() || !b.first_part().has_no_area() {
        return false;
    }
    let size = a.bounds().size().max(b.bounds().size()).max_element();
    (WAYS.into_iter())
        .flat_map(|way| [way, -way, way.perp(), -way.perp()])
        .all(|way| any_parts_overlap(a, b, way * (NUDGE * f64::from(size))))
}

#[inline]
pub(super) fn parts_overlap(a: &Convex, b: &Convex) -> bool {
    use Core::{Parallelogram, Point, Segment};
    let general = || {
        let difference = Difference::new(*a, *b);
        gjk::clearly_overlaps(&difference).unwrap_or_else(|| difference.surrounds_origin())
    };
    let (Margin::Round(a_radius), Margin::Round(b_radius)) = (a.margin, b.margin) else {
        return general();
    };
    let (point, radius) = (a.center - b.center, a_radius + b_radius);
    match (a.core, b.core) {
        (Point, Point) => is_within(point, [], radius),
        (Point, Segment(half)) | (Segment(half), Point) => is_within(point, [half], radius),
        (Segment(a), Segment(b)) => is_within(point, [a, b], radius),
        (Point, Parallelogram(axes)) | (Parallelogram(axes), Point) => {
            is_within(point, [axes.x_axis, axes.y_axis], radius)
        }
        (Segment(half), Parallelogram(axes)) | (Parallelogram(axes), Segment(half)) => {
            is_within(point, [half, axes.x_axis, axes.y_axis], radius)
        }
        (Parallelogram(a), Parallelogram(b)) => {
            is_within(point, [a.x_axis, a.y_axis, b.x_axis, b.y_axis], radius)
        }
        (Core::Polygon(..), _) | (_, Core::Polygon(..)) => general(),
    }
}

/// Whether `point` is strictly inside the sum of a disc and of the segments from `-half` to `half`.
///
/// The difference of any two points, circles, segments, capsules or rectangles is such a sum. Each
/// segment gives it two parallel edges, and a separating axis. There is no root and no division,
/// so whole numbers give exact answers.
#[inline]
fn is_within<const N: usize>(point: DVec2, halves: [DVec2; N], radius: f64) -> bool {
    let radius_squared = radius * radius;
    let (mut has_edges, mut is_in_core) = (false, true);
    for edge in halves.into_iter().filter(|&half| half != DVec2::ZERO) {
        has_edges = true;
        // These lengths are all multiplied by the edge's.
        let across = edge.perp_dot(point);
        let gap = across.abs()
            - halves
                .iter()
                .map(|&half| edge.perp_dot(half).abs())
                .sum::<f64>();
        if gap < 0.0 {
            continue;
        }
        if gap * gap >= radius_squared * edge.length_squared() {
            return false;
        }
        is_in_core = false;

        let (mut from_middle, mut half_edge) = (point, DVec2::ZERO);
        for half in halves {
            let outward = edge.perp_dot(half) * across.signum();
            if outward == 0.0 {
                half_edge += half * edge.dot(half).signum();
            } else {
                from_middle -= half * outward.signum();
            }
        }
        let along = from_middle.dot(edge);
        let from_corner = from_middle - half_edge * along.signum();
        if along.abs() <= half_edge.dot(edge) || from_corner.length_squared() < radius_squared {
            return true;
        }
    }
    if has_edges {
        is_in_core
    } else {
        point.length_squared() < radius_squared
    }
}
