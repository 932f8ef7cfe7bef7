//! The Minkowski difference of two convex parts, explored through its support points.

use bevy::math::DVec2;

use super::{Convex, Core, Margin, unit};

/// Lengths below this share of a pair's extent count as zero. It is far above the rounding of
/// `f64`, and far below what `f32` can tell apart.
pub(crate) const RESOLUTION: f64 = 1e-12;

/// Each step quarters the error on a curve, so this many are never needed.
const MAX_STEPS: u32 = 48;

/// Depths are found to this share of their size. On a near circle, all directions tie below that.
const DEPTH_PRECISION: f64 = 1e-9;

/// Looking this far to either side of a normal finds both ends of a flat side.
pub(crate) const TILT: f64 = 2e-6;

/// The moves of `mover` that leave it in touch with `obstacle`: a convex set.
///
/// The two overlap when the origin is strictly inside it. Its outward normals are the obstacle's.
pub(crate) struct Difference<'a> {
    mover: Convex<'a>,
    obstacle: Convex<'a>,
    /// From the mover's center to the obstacle's.
    pub(crate) center: DVec2,
    /// The length that counts as zero.
    pub(crate) tolerance: f64,
}

/// A point of the border, as a distance along some direction, and the outward normal there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub(crate) distance: f64,
    pub(crate) normal: DVec2,
}

impl Separation {
    /// At the end of `push`, with the normal along it, or else `fallback`.
    pub(crate) fn at(push: DVec2, fallback: DVec2) -> Self {
        Self {
            distance: push.length(),
            normal: unit(push).unwrap_or(fallback),
        }
    }
}

impl Default for Separation {
    fn default() -> Self {
        Self::at(DVec2::ZERO, DVec2::X)
    }
}

/// A line through the origin that meets a [`Difference`].
pub(crate) struct Line<'a> {
    difference: &'a Difference<'a>,
    direction: DVec2,
    /// The points farthest to either side of the line.
    left: DVec2,
    right: DVec2,
}

/// A unit direction, and a point that lies farthest in it.
#[derive(Clone, Copy)]
struct Support {
    direction: DVec2,
    point: DVec2,
}

impl<'a> Difference<'a> {
    #[inline]
    pub(crate) fn new(mover: Convex<'a>, obstacle: Convex<'a>) -> Self {
        let center = obstacle.center - mover.center;
        let extent = center.abs().element_sum() + mover.rough_size() + obstacle.rough_size();
        Self {
            mover,
            obstacle,
            center,
            tolerance: RESOLUTION * extent,
        }
    }

    #[inline]
    pub(crate) fn support(&self, direction: DVec2) -> DVec2 {
        self.center + (self.obstacle.support(direction) - self.mover.support(-direction))
    }

    /// Where the flat side with this `normal` begins and ends. They are one point on a curve.
    pub(crate) fn ends_of_face(&self, normal: DVec2) -> [DVec2; 2] {
        [-TILT, TILT].map(|tilt| self.support(normal + normal.perp() * tilt))
    }

    /// The radius, if both parts are circles or points.
    fn as_circle(&self) -> Option<f64> {
        let radius = |part: &Convex| match (part.core, part.margin) {
            (Core::Point, Margin::Round(radius)) => Some(radius),
            _ => None,
        };
        Some(radius(&self.mover)? + radius(&self.obstacle)?)
    }

    /// Whether the two parts overlap, however nearly they only touch.
    pub(crate) fn surrounds_origin(&self) -> bool {
        self.line(DVec2::X).is_some_and(|line| {
            let is_settled = |least, most| least > self.tolerance || most <= self.tolerance;
            let has_room = |line: &Line| line.find_exit(is_settled).distance > self.tolerance;
            line.depth() > 0.0 && has_room(&line) && has_room(&line.reversed())
        })
    }

    /// The line along a unit `direction`, if the parts at least touch somewhere on it.
    #[inline]
    pub(crate) fn line(&self, direction: DVec2) -> Option<Line<'_>> {
        let (left, right) = (
            self.support(direction.perp()),
            self.support(-direction.perp()),
        );
        let line = Line {
            difference: self,
            direction,
            left,
            right,
        };
        (line.depth() >= 0.0).then_some(line)
    }

    /// The shortest move that leaves the parts just touching: `normal * distance`.
    ///
    /// The distance is the depth of an overlap, or minus the gap. Depths are followed only up to
    /// `limit`.
    pub(crate) fn separation(&self, limit: f64) -> Separation {
        if let Some(radius) = self.as_circle() {
            return Separation {
                distance: (radius - self.center.length()).min(limit),
                normal: unit(-self.center).unwrap_or(DVec2::X),
            };
        }
        // A round margin adds the same in every direction, and the search is exact without it.
        let (mover, mover_radius) = self.mover.without_round_margin();
        let (obstacle, obstacle_radius) = self.obstacle.without_round_margin();
        let radius = mover_radius + obstacle_radius;
        let cores = Self {
            mover,
            obstacle,
            ..*self
        };

        let mut best = Separation {
            distance: limit - radius,
            normal: DVec2::X,
        };
        let axes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let supports = axes.map(|direction| cores.try_direction(direction, &mut best));
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            cores.search_between(supports[from], supports[to], MAX_STEPS, &mut best);
        }
        Separation {
            distance: best.distance + radius,
            ..best
        }
    }

    fn try_direction(&self, direction: DVec2, best: &mut Separation) -> Support {
        let point = self.support(direction);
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
            && bound + bound.max(0.0) * DEPTH_PRECISION < best.distance - self.tolerance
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
    #[inline]
    pub(crate) fn depth(&self) -> f64 {
        self.side(self.left).min(-self.side(self.right))
    }

    /// How wide the set is across the line.
    pub(crate) fn width(&self) -> f64 {
        self.side(self.left) - self.side(self.right)
    }

    /// Where the line enters the set.
    pub(crate) fn entry(&self) -> Separation {
        let border = self.reversed().exit();
        Separation {
            distance: -border.distance,
            ..border
        }
    }

    /// Whether the line passes within `margin` of the set's foremost point.
    pub(crate) fn meets_a_corner(&self, margin: f64) -> bool {
        self.side(self.difference.support(-self.direction)).abs() <= margin
    }

    /// A corner has many normals. This gives `entry` the one that points back along the line.
    pub(crate) fn head_on_at_a_corner(&self, mut entry: Separation, margin: f64) -> Separation {
        if self.meets_a_corner(margin) {
            entry.normal = -self.direction;
        }
        entry
    }

    /// Where the line leaves the set.
    pub(crate) fn exit(&self) -> Separation {
        self.find_exit(|_, _| false)
    }

    fn reversed(&self) -> Self {
        Self {
            direction: -self.direction,
            left: self.right,
            right: self.left,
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
    fn find_exit(&self, is_settled: impl Fn(f64, f64) -> bool) -> Separation {
        let Self {
            difference,
            direction,
            mut left,
            mut right,
        } = *self;
        if let Some(radius) = difference.as_circle() {
            let side = direction.perp_dot(difference.center);
            let half_chord = ((radius - side) * (radius + side)).max(0.0).sqrt();
            return Separation {
                distance: difference.center.dot(direction) + half_chord,
                normal: unit(direction * half_chord - direction.perp() * side).unwrap_or(direction),
            };
        }
        if self.width() == 0.0 {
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
