//! Whether two convex shapes overlap: whether one must move some distance to come clear.

use bevy::math::DVec2;

use super::axis_aligned::AxisAligned;
use super::difference::Difference;
use super::gjk;
use super::shape::{Convex, Core, Margin};

/// Whether the two overlap when `a` is moved by `shift`.
#[inline(always)]
pub(crate) fn convex_overlap(a: &Convex, shift: DVec2, b: &Convex) -> bool {
    match (a.as_axis_aligned(), b.as_axis_aligned()) {
        (Some(a), Some(b)) => AxisAligned {
            center: a.center + shift,
            ..a
        }
        .overlaps(&b),
        _ => any_overlap(a, shift, b),
    }
}

#[inline(never)]
fn any_overlap(a: &Convex, shift: DVec2, b: &Convex) -> bool {
    use Core::{Parallelogram, Point, Segment};
    let general = || {
        let difference = Difference::new(a, shift, b);
        gjk::clearly_overlaps(&difference).unwrap_or_else(|| difference.surrounds_origin())
    };
    let (Margin::Round(a_radius), Margin::Round(b_radius)) = (a.margin, b.margin) else {
        return general();
    };
    let (point, radius) = (a.center + shift - b.center, a_radius + b_radius);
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
        (Core::Polygon(..) | Core::Wedge(..), _) | (_, Core::Polygon(..) | Core::Wedge(..)) => {
            general()
        }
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
