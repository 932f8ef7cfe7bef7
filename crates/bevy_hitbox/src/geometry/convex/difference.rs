//! The Minkowski difference of two convex parts, explored through its support points.

use bevy::math::DVec2;

use super::axis_aligned::AxisAligned;
use super::shape::{Convex, Margin, Separation, unit};

/// Lengths below this share of a pair's extent count as zero. It is far above the rounding of
/// `f64`, and far below what `f32` can tell apart.
pub(crate) const RESOLUTION: f64 = 1e-12;

/// Each step quarters the error on a curve, so this many are never needed.
const MAX_STEPS: u32 = 48;

/// Depths are found to this share of their size. On a near circle, all directions tie below that.
const DEPTH_PRECISION: f64 = 1e-9;

/// The moves of `mover` that leave it in touch with `obstacle`: a convex set.
///
/// The two overlap when the origin is strictly inside it. Its outward normals are the obstacle's.
#[derive(Clone, Copy)]
pub(crate) struct Difference<'a> {
    mover: &'a Convex<'a>,
    obstacle: &'a Convex<'a>,
    /// From the mover's center to the obstacle's.
    pub(crate) center: DVec2,
    /// The length that counts as zero.
    pub(crate) tolerance: f64,
    /// The set itself, if both shapes are axis-aligned.
    closed_form: Option<AxisAligned>,
}

/// A line through the origin that meets a [`Difference`].
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    difference: Difference<'a>,
    direction: DVec2,
    /// How far the set reaches to the left of the line, and to the right.
    extents: [f64; 2],
}

/// A unit direction, and a point that lies farthest in it.
#[derive(Clone, Copy)]
struct Support {
    direction: DVec2,
    point: DVec2,
}

impl<'a> Difference<'a> {
    /// The mover is moved by `shift`.
    #[inline(always)]
    pub(crate) fn new(mover: &'a Convex, shift: DVec2, obstacle: &'a Convex) -> Self {
        let center = obstacle.center - (mover.center + shift);
        let closed_form =
            (mover.as_axis_aligned().zip(obstacle.as_axis_aligned())).map(|(a, b)| AxisAligned {
                center,
                core: a.core + b.core,
                radius: a.radius + b.radius,
            });
        let size = match closed_form {
            Some(set) => set.core.element_sum() + set.radius,
            None => size_of_both(mover, obstacle),
        };
        Self {
            mover,
            obstacle,
            center,
            tolerance: RESOLUTION * (center.abs().element_sum() + size),
            closed_form,
        }
    }

    #[inline(never)]
    pub(super) fn support(&self, direction: DVec2) -> DVec2 {
        self.center + (self.obstacle.support(direction) - self.mover.support(-direction))
    }

    /// How far the mover must go along a unit `normal` to have a line between the two.
    #[inline(always)]
    pub(crate) fn extent(&self, normal: DVec2) -> f64 {
        match &self.closed_form {
            Some(set) => set.extent(normal),
            None => self.support(normal).dot(normal),
        }
    }

    /// Visits the unit normals of flat sides: at least of those beside the one at `near`.
    #[inline(always)]
    pub(crate) fn face_normals(&self, near: DVec2, mut visit: impl FnMut(DVec2)) {
        match self.closed_form {
            Some(AxisAligned { core, .. }) => {
                for (axis, length) in [(DVec2::X, core.y), (DVec2::Y, core.x)] {
                    if length > 0.0 {
                        visit(axis);
                        visit(DVec2::ZERO - axis);
                    }
                }
            }
            None => {
                self.obstacle.face_normals(near, &mut visit);
                self.mover.face_normals(-near, &mut |normal| visit(-normal));
            }
        }
    }

    /// Whether the two parts overlap, however nearly they only touch.
    pub(super) fn surrounds_origin(&self) -> bool {
        self.line(DVec2::X, 0.0).is_some_and(|line| {
            let is_settled = |least, most| least > self.tolerance || most <= self.tolerance;
            let has_room = |line: &Line| line.find_exit(is_settled).distance > self.tolerance;
            line.depth() > self.tolerance && has_room(&line) && has_room(&line.reversed())
        })
    }

    /// The line along a unit `direction`, if the parts at least touch somewhere on it. One that
    /// would miss by no more than `slack` is moved aside, so that it grazes.
    #[inline(always)]
    pub(crate) fn line(mut self, direction: DVec2, slack: f64) -> Option<Line<'a>> {
        let [left, right] = [
            self.extent(direction.perp()),
            self.extent(-direction.perp()),
        ];
        let mut extents = [left, right];
        if left.min(right) < -(slack + self.tolerance) {
            return None;
        } else if left.min(right) < 0.0 {
            let aside = if left < right { -left } else { right };
            self.center += direction.perp() * aside;
            self.closed_form = (self.closed_form).map(|set| AxisAligned {
                center: self.center,
                ..set
            });
            extents = [left + aside, right - aside];
        }
        Some(Line {
            difference: self,
            direction,
            extents,
        })
    }

    /// The shortest move that leaves the parts just touching: `normal * distance`. The distance is
    /// the depth of an overlap, or minus the gap.
    #[inline(always)]
    pub(crate) fn separation(&self) -> Separation {
        self.separation_up_to(f64::INFINITY)
    }

    /// The same, where any depth beyond `limit` will do for one that is.
    #[inline(always)]
    pub(crate) fn separation_up_to(&self, limit: f64) -> Separation {
        match &self.closed_form {
            Some(set) => set.separation(),
            None => self.search_separation(limit),
        }
    }

    /// A disc that rolls in the margins adds the same in every direction. Without it, a round margin
    /// leaves straight edges, and an ellipse that is nearly round leaves nearly nothing.
    fn search_separation(&self, limit: f64) -> Separation {
        let radii = [self.mover, self.obstacle].map(|it| it.margin.inner_radius());
        let cores = Cores {
            difference: self,
            radii,
        };
        let mut best = Separation {
            distance: limit - (radii[0] + radii[1]),
            normal: DVec2::X,
        };
        let axes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let supports = axes.map(|direction| cores.try_direction(direction, &mut best));
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            cores.search_between(supports[from], supports[to], MAX_STEPS, &mut best);
        }
        best.distance += radii[0] + radii[1];
        best
    }
}

/// A difference less a disc in each shape's margin.
struct Cores<'a> {
    difference: &'a Difference<'a>,
    /// The mover's, and the obstacle's.
    radii: [f64; 2],
}

impl Cores<'_> {
    fn try_direction(&self, direction: DVec2, best: &mut Separation) -> Support {
        crate::work::step();
        let support = |shape: &Convex, way: DVec2, radius: f64| match shape.margin {
            Margin::Round(_) => shape.corner(way),
            Margin::Elliptic(_) => shape.support(way) - way * radius,
        };
        let Difference {
            mover,
            obstacle,
            center,
            ..
        } = *self.difference;
        let point = center
            + (support(obstacle, direction, self.radii[1])
                - support(mover, -direction, self.radii[0]));
        let distance = point.dot(direction);
        if distance < best.distance {
            *best = Separation {
                distance,
                normal: direction,
            };
        }
        Support { direction, point }
    }

    /// Expands one edge of a polygon inside the set, as EPA, the expanding polytope algorithm, does,
    /// but depth first: branch and bound over the directions from `from` counterclockwise to `to`.
    ///
    /// The set reaches at least as far as the chord between the two points does. The chord reaches
    /// least along its normal, or from one of its ends toward the origin.
    fn search_between(&self, from: Support, to: Support, steps: u32, best: &mut Separation) {
        let is_between =
            |way: &DVec2| from.direction.perp_dot(*way) > 0.0 && way.perp_dot(to.direction) > 0.0;
        let most_promising = [(from.point - to.point).perp(), -from.point, -to.point]
            .into_iter()
            .filter(is_between)
            .filter_map(unit)
            .map(|way| (way, from.point.dot(way).max(to.point.dot(way))))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        if let Some((direction, bound)) = most_promising
            && bound + bound.max(0.0) * DEPTH_PRECISION < best.distance - self.difference.tolerance
            && steps > 0
        {
            let middle = self.try_direction(direction, best);
            self.search_between(from, middle, steps - 1, best);
            self.search_between(middle, to, steps - 1, best);
        }
    }
}

impl Line<'_> {
    /// How far the set reaches past the line, on the side where that is less. Zero is a graze.
    #[inline(always)]
    pub(crate) fn depth(&self) -> f64 {
        self.extents[0].min(self.extents[1])
    }

    /// How wide the set is across the line.
    #[inline(always)]
    pub(crate) fn width(&self) -> f64 {
        self.extents[0] + self.extents[1]
    }

    /// Where the line enters the set.
    #[inline(always)]
    pub(crate) fn entry(&self) -> Separation {
        match &self.difference.closed_form {
            Some(set) => set.entry(self.direction),
            None => from_the_other_end(self.reversed().find_exit(|_, _| false)),
        }
    }

    /// Where the line leaves the set.
    #[inline(always)]
    pub(crate) fn exit(&self) -> Separation {
        from_the_other_end(self.reversed().entry())
    }

    #[inline(always)]
    fn reversed(&self) -> Self {
        Self {
            direction: -self.direction,
            extents: [self.extents[1], self.extents[0]],
            ..*self
        }
    }

    /// How far a point lies to the left of the line.
    #[inline]
    fn side(&self, point: DVec2) -> f64 {
        let side = self.direction.perp_dot(point);
        if side.abs() <= self.difference.tolerance {
            0.0
        } else {
            side
        }
    }

    /// Minkowski portal refinement: pushes a chord that spans the line outward, until it lies on the
    /// border or `is_settled` accepts the least and the most that the distance can be.
    #[inline(never)]
    fn find_exit(&self, is_settled: impl Fn(f64, f64) -> bool) -> Separation {
        let (difference, direction) = (&self.difference, self.direction);
        let [mut left, mut right] =
            [direction.perp(), -direction.perp()].map(|way| difference.support(way));
        if self.side(left) == self.side(right) {
            let distance = difference.support(direction).dot(direction);
            return Separation {
                distance,
                normal: direction,
            };
        }
        let mut steps = 0;
        loop {
            let share = self.side(right) / (self.side(right) - self.side(left));
            let distance = (right + (left - right) * share).dot(direction);
            let normal = unit((right - left).perp()).unwrap_or(direction);
            let point = difference.support(normal);
            let bulge = (point - left).dot(normal);
            if bulge <= difference.tolerance
                || is_settled(distance, distance + bulge / normal.dot(direction))
                || steps == MAX_STEPS
            {
                return Separation { distance, normal };
            }
            // At most one end of the chord may lie on the line.
            let side = self.side(point);
            if side > 0.0 || (side == 0.0 && self.side(left) == 0.0) {
                left = point;
            } else {
                right = point;
            }
            steps += 1;
        }
    }
}

/// Apart, so that the closed forms stay small.
#[inline(never)]
fn size_of_both(a: &Convex, b: &Convex) -> f64 {
    a.rough_size() + b.rough_size()
}

#[inline(always)]
fn from_the_other_end(mut place: Separation) -> Separation {
    place.distance = -place.distance;
    place
}

#[cfg(test)]
mod tests {
    use bevy::math::DMat2;

    use super::*;
    use crate::geometry::convex::Core;

    fn any_axis_aligned(rng: &mut fastrand::Rng) -> Convex<'static> {
        let [center, half] = [9.0, 2.0].map(|most| DVec2::new(rng.f64(), rng.f64()) * most + 0.1);
        let (core, radius) = match rng.u8(..3) {
            0 => (Core::Point, half.x),
            1 => (Core::Segment(half.with_x(0.0)), half.x),
            _ => (Core::Parallelogram(DMat2::from_diagonal(half)), 0.0),
        };
        let margin = Margin::Round(radius);
        Convex {
            center,
            core,
            margin,
        }
    }

    #[test]
    fn the_closed_forms_agree_with_the_general_ones() {
        let (rng, mut lines) = (&mut fastrand::Rng::with_seed(1), 0);
        let is_same = |a: Separation, b: Separation| {
            (a.distance - b.distance).abs() < 1e-6 && a.normal.abs_diff_eq(b.normal, 1e-4)
        };
        for _ in 0..20_000 {
            let (mover, obstacle) = (any_axis_aligned(rng), any_axis_aligned(rng));
            let direction =
                [DVec2::from_angle(rng.f64() * 7.0), DVec2::X, DVec2::NEG_Y][rng.usize(..3)];
            let closed = Difference::new(&mover, DVec2::ZERO, &obstacle);
            let general = Difference {
                closed_form: None,
                ..closed
            };
            let case = (mover, obstacle, direction);
            assert!(closed.closed_form.is_some());
            assert!(
                is_same(closed.separation(), general.separation()),
                "{case:?}"
            );
            match [closed, general].map(|it| it.line(direction, 0.0)) {
                [Some(a), Some(b)] => {
                    assert!(
                        is_same(a.entry(), b.entry()) && is_same(a.exit(), b.exit()),
                        "{case:?}"
                    );
                    lines += 1;
                }
                [a, b] => assert!(a.is_none() && b.is_none(), "{case:?}"),
            }
        }
        assert!(lines > 5000, "{lines}");
    }
}
