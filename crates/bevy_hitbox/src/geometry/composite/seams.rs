//! Points and lines on the seams and joints of a shape. They only touch each of its parts there, and
//! may yet be in its interior, or cross it.

use core::ops::ControlFlow;

use bevy::math::DVec2;

use super::pair::{PartPair, pseudo_angle};
use super::part::{Part, Parts, Probe, break_if, try_each_pair};
use crate::geometry::convex::{Convex, Margin, convex_overlap, unit};

/// A face is probed this many tolerances along it, and two outside it. That finds a notch of 4°.
pub(crate) const PROBE_DISTANCE: f64 = 32.0;

/// More lines than this at one joint are passed over.
const MAX_LINES: usize = 8;

/// Whether a thin part, of the shape `own` moved by `shift`, reaches the interior of `other` or
/// crosses it, where it touches a `part` of that.
pub(super) fn overlaps_at_seam(
    (thin, own): (&Part, &dyn Parts),
    shift: DVec2,
    (part, other): (&Part, &dyn Parts),
    skin: f64,
) -> bool {
    let pair = PartPair::new(thin, shift, part);
    let tolerance = (1e3 * pair.difference().tolerance).max(skin.max(other.seam_width()));
    let [start, end] = thin.convex.ends().map(|end| end + shift);
    let touches = |[start, end]: [DVec2; 2]| {
        let thick = Convex::link(start, end, Margin::Round(tolerance));
        convex_overlap(&thick, DVec2::ZERO, &part.convex)
    };
    if !touches([start, end]) {
        return false;
    }
    let Some(along) = unit(end - start) else {
        return is_interior(start, other, tolerance);
    };
    let normal = pair.flat_normal(along, tolerance);
    let shared = (pair.sides(normal.unwrap_or_else(|| pair.separation().normal))).shared();
    if part.is_thin() {
        let lines = Lines::at(shared[0] - shift, own, tolerance);
        return lines.cross(&Lines::at(shared[0], other, tolerance));
    }
    // Where the line begins or ceases to touch a part, it may get inside.
    let step = along * (4.0 * PROBE_DISTANCE * tolerance);
    let on_the_line = shared.map(|end| start + along * along.dot(end - start));
    (on_the_line
        .into_iter()
        .flat_map(|end| [end + step, end - step]))
    .filter(|&point| (point - start).dot(end - point) > 0.0)
    .any(|point| (part.is_edge() || touches([point; 2])) && is_interior(point, other, tolerance))
}

/// Whether a point is deeper than `tolerance` in a shape. On a seam, no face that it touches is
/// exposed.
pub(crate) fn is_interior(point: DVec2, shape: &dyn Parts, tolerance: f64) -> bool {
    let is_in_a_part = |point: DVec2, depth: f64| {
        let holds = |a: &Part, b: &Part| break_if(PartPair::new(a, DVec2::ZERO, b).overlaps(depth));
        let in_polygon = || shape.polygons_around(Probe::at(point, depth), &mut |_| break_if(true));
        try_each_pair((&Part::point(point), shape), DVec2::ZERO, 0.0, holds).is_break()
            || in_polygon().is_break()
    };
    if is_in_a_part(point, tolerance) {
        return true;
    }
    let mut touches_a_face = false;
    let exposed = for_each_touch(point, shape, tolerance, &mut |pair, normal| {
        if pair.obstacle.is_thin() {
            return ControlFlow::Continue(());
        }
        touches_a_face = true;
        let [first, last] = match unit(pair.facing()) {
            Some(facing) => [facing; 2],
            None => pair.faces(normal, tolerance),
        };
        let is_buried = |(normal, tangent): (DVec2, DVec2)| {
            let beside = (tangent * PROBE_DISTANCE + normal * 2.0) * tolerance;
            is_in_a_part(point + beside, 0.0)
        };
        break_if(!(is_buried((first, -first.perp())) && is_buried((last, last.perp()))))
    });
    touches_a_face && exposed.is_continue()
}

/// Visits the parts within `tolerance` of a point, each with its normal there.
fn for_each_touch(
    point: DVec2,
    shape: &dyn Parts,
    tolerance: f64,
    visit: &mut dyn FnMut(PartPair, DVec2) -> ControlFlow<()>,
) -> ControlFlow<()> {
    try_each_pair(
        (&Part::point(point), shape),
        DVec2::ZERO,
        tolerance,
        |point, part| {
            let pair = PartPair::new(point, DVec2::ZERO, part);
            let nearest = pair.difference().separation();
            if nearest.distance < -tolerance {
                return ControlFlow::Continue(());
            }
            visit(pair, nearest.normal)
        },
    )
}

/// The directions in which the thin parts of a shape leave a point.
#[derive(Default)]
pub(crate) struct Lines {
    directions: [DVec2; MAX_LINES],
    len: usize,
}

impl Lines {
    pub fn at(point: DVec2, shape: &dyn Parts, tolerance: f64) -> Self {
        let mut lines = Self::default();
        let _ = for_each_touch(
            point,
            shape,
            tolerance,
            &mut |PartPair { obstacle, .. }, _| {
                for end in obstacle.convex.ends().map(|end| end - point) {
                    if obstacle.is_thin() && end.length() > 2.0 * tolerance {
                        lines.push(end);
                    }
                }
                ControlFlow::Continue(())
            },
        );
        lines
    }

    /// One straight line.
    pub fn along(direction: DVec2) -> Self {
        let mut lines = Self::default();
        lines.push(direction);
        lines.push(-direction);
        lines
    }

    fn push(&mut self, direction: DVec2) {
        if let Some(slot) = self.directions.get_mut(self.len) {
            (*slot, self.len) = (direction, self.len + 1);
        }
    }

    /// Whether two of these have some of the `others` on each side of them.
    pub fn cross(&self, others: &Self) -> bool {
        let (own, others) = (
            &self.directions[..self.len],
            &others.directions[..others.len],
        );
        let mut pairs = (own.iter()).flat_map(|&from| own.iter().map(move |&to| (from, to)));
        pairs.any(|(from, to)| {
            let angle = |to: DVec2| pseudo_angle(from, to).rem_euclid(4.0);
            let has_one_between = |least: f64, most: f64| {
                (others.iter()).any(|&it| (least + 1e-9..most - 1e-9).contains(&angle(it)))
            };
            has_one_between(0.0, angle(to)) && has_one_between(angle(to), 4.0)
        })
    }
}
