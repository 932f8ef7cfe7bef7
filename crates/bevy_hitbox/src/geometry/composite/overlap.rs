//! Whether two shapes overlap: whether one must move some distance to come clear.

use core::ops::ControlFlow;

use bevy::math::{DVec2, Rect};

use super::parts::{Part, Parts, any_pair, for_each_pair};
use super::swept_aabb::{GO_ON, Path, STOP};
use crate::geometry::convex::difference::Difference;
use crate::geometry::convex::gjk;
use crate::geometry::convex::{Convex, Core, Margin};
use crate::geometry::world_shape::WorldShape;

/// Whether a pass finds the two overlapping, which takes their boxes to overlap in `f32` too.
pub(crate) fn hits(a: &WorldShape, b: &WorldShape) -> bool {
    boxes_overlap(a.bounds(), b.bounds()) && overlaps(a, b)
}

#[inline]
pub(crate) fn boxes_overlap(a: Rect, b: Rect) -> bool {
    (a.min.cmplt(b.max) & b.min.cmplt(a.max)).all()
}

/// Whether the two overlap. Touching is no overlap.
#[inline]
pub(crate) fn overlaps(a: &WorldShape, b: &WorldShape) -> bool {
    if let (Some(a), Some(b)) = (a.as_axis_aligned(), b.as_axis_aligned()) {
        a.overlaps(&b)
    } else if a.is_convex() && b.is_convex() {
        parts_overlap(&a.first_part(), &b.first_part())
    } else {
        overlap_when_moved(a, b, DVec2::ZERO)
    }
}

/// Whether the two overlap when `a` is moved by `shift`.
pub(crate) fn overlap_when_moved(a: &WorldShape, b: &WorldShape, shift: DVec2) -> bool {
    unions_overlap(a, b, shift) || overlap_on_a_seam(a, b, shift)
}

fn unions_overlap<'a>(a: &impl Parts<'a>, b: &impl Parts<'a>, shift: DVec2) -> bool {
    any_pair(a, b, shift, pair_overlaps) || engulfed_point(a, b, shift).is_some()
}

/// A point of one that is inside a polygon of the other. A part that crosses no edge is wholly
/// inside or outside, so one point of each part tells.
pub(crate) fn engulfed_point<'a>(
    a: &impl Parts<'a>,
    b: &impl Parts<'a>,
    shift: DVec2,
) -> Option<DVec2> {
    fn in_polygon<'a>(
        inner: &impl Parts<'a>,
        outer: &impl Parts<'a>,
        shift: DVec2,
    ) -> Option<DVec2> {
        let mut found = None;
        if outer.has_polygon() {
            inner.search(
                || outer.window(Path::staying_at(-shift)),
                |part| {
                    found = Some(part.inner_point() + shift).filter(|&it| outer.surrounds(it));
                    if found.is_some() { STOP } else { GO_ON }
                },
            );
        }
        found
    }
    in_polygon(a, b, shift).or_else(|| Some(in_polygon(b, a, -shift)? + shift))
}

/// Whether one of the two is thin enough to lie on a seam or a joint of the other.
pub(crate) fn may_lie_on_a_seam(a: &WorldShape, b: &WorldShape) -> bool {
    match [a.has_no_area(), b.has_no_area()] {
        [true, true] => true,
        [true, false] => b.is_composite(),
        [false, true] => a.is_composite(),
        [false, false] => false,
    }
}

/// A point may lie between two tiles, and a line may pass through a thin chain just at a joint. It
/// then only touches each part. It overlaps their union if no small nudge brings it clear.
fn overlap_on_a_seam(a: &WorldShape, b: &WorldShape, shift: DVec2) -> bool {
    const NUDGE: f64 = 1e-9;
    // Slopes that level geometry is unlikely to have.
    const WAYS: [DVec2; 4] = [
        DVec2::new(1.0, 0.013),
        DVec2::new(1.0, 0.471),
        DVec2::new(1.0, 0.983),
        DVec2::new(0.471, 1.0),
    ];
    if !may_lie_on_a_seam(a, b) {
        return false;
    }
    let size = a.hull().bounds().1.max(b.hull().bounds().1).max_element();
    (WAYS.into_iter())
        .flat_map(|way| [way, -way, way.perp(), -way.perp()])
        .all(|way| unions_overlap(a, b, shift + way * (2.0 * NUDGE * size)))
}

/// Visits the index of each part of `b` that `a` overlaps, perhaps more than once.
pub(crate) fn overlapped_parts(a: &WorldShape, b: &WorldShape, mut visit: impl FnMut(u32)) {
    // What lies on a seam overlaps the parts that it touches.
    let is_on_a_seam = !unions_overlap(a, b, DVec2::ZERO);
    for_each_pair(a, b, Path::default(), |a, b| {
        let touches = || {
            let difference = Difference::new(a.convex, b.convex);
            difference.separation(0.0).distance >= -difference.tolerance
        };
        if pair_overlaps(a, b) || (is_on_a_seam && touches()) {
            visit(b.index);
        }
        GO_ON
    });
    if let Some(composite) = b.as_composite().filter(|_| b.has_polygon()) {
        a.search(
            || b.window(Path::default()),
            |part| {
                let _ = composite.polygons_around(part.inner_point(), &mut |&index| {
                    visit(index);
                    ControlFlow::Continue(())
                });
                GO_ON
            },
        );
    }
    if a.has_polygon() {
        b.search(
            || a.window(Path::default()),
            |part| {
                if a.surrounds(part.inner_point()) {
                    visit(part.index);
                }
                GO_ON
            },
        );
    }
}

#[inline]
pub(crate) fn pair_overlaps(a: &Part, b: &Part) -> bool {
    if a.is_edge() && b.is_edge() {
        edges_overlap(a, b)
    } else {
        parts_overlap(&a.convex, &b.convex)
    }
}

/// Whether the insides of two polygons overlap along these edges, away from the corners of one.
fn edges_overlap(a: &Part, b: &Part) -> bool {
    // How far outside `edge` the ends of `other` lie: the lesser, and the greater.
    let heights = |edge: &Part, other: &Part| {
        let middle = edge.facing.dot(other.convex.center - edge.convex.center);
        let half = edge.facing.perp_dot(other.facing).abs() / 2.0;
        (middle - half, middle + half)
    };
    let ((b_low, b_high), (a_low, a_high)) = (heights(a, b), heights(b, a));
    if b_low == 0.0 && b_high == 0.0 {
        let apart = a.facing.perp_dot(b.convex.center - a.convex.center).abs();
        let alike = a.facing.dot(b.facing);
        return alike > 0.0 && 2.0 * apart < a.facing.length_squared() + alike;
    }
    // One may start on the other, and lead inward.
    a_low < 0.0 && b_low < 0.0 && a_high.min(b_high) >= 0.0 && a_high.max(b_high) > 0.0
}

#[inline]
pub(crate) fn parts_overlap(a: &Convex, b: &Convex) -> bool {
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
