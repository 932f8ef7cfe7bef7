//! The one form that every convex shape takes: a core with a margin around it.

use bevy::math::{DAffine2, DMat2, DVec2, Vec2};

use crate::geometry::frame::even_scale;
use crate::shape::outline::Outline;
use crate::shape::sector::Wedge;

/// Looking this far to either side of a normal finds both ends of a flat side.
const TILT: f64 = 2e-6;

/// A point of a border, as a distance along some direction, and the outward normal there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    pub(crate) distance: f64,
    pub(crate) normal: DVec2,
}

impl Default for Separation {
    fn default() -> Self {
        let (distance, normal) = (0.0, DVec2::X);
        Self { distance, normal }
    }
}

/// The Minkowski sum of a core and a margin. Every affine map preserves this form.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex<'a> {
    pub(crate) center: DVec2,
    pub(crate) core: Core<'a>,
    pub(crate) margin: Margin,
}

/// A convex set with corners, relative to a center.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Core<'a> {
    Point,
    /// From minus to plus this vector.
    Segment(DVec2),
    /// The image of the square from -1 to 1.
    Parallelogram(DMat2),
    /// The image of an outline's convex hull.
    Polygon(DMat2, Outline<'a>),
    /// The image of a slice of the unit disc.
    Wedge(DMat2, Wedge),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Margin {
    /// A disc of this radius, which may be zero.
    Round(f64),
    /// The image of the unit disc, which may be flat.
    Elliptic(DMat2),
}

impl Margin {
    pub(crate) const NONE: Self = Self::Round(0.0);

    /// What `matrix` makes of a circle.
    #[inline]
    pub(crate) fn of(matrix: DMat2, radius: f64) -> Self {
        if radius == 0.0 {
            return Self::NONE;
        }
        match even_scale(matrix) {
            Some(scale) => Self::Round(radius * f64::from(scale)),
            None => Self::Elliptic(matrix * radius),
        }
    }

    /// The radius of the largest disc that can roll all round inside it.
    #[inline(always)]
    pub(super) fn inner_radius(&self) -> f64 {
        match *self {
            Self::Round(radius) => radius,
            Self::Elliptic(axes) => {
                let (area, squares) = (
                    axes.determinant().abs(),
                    axes.x_axis.length_squared() + axes.y_axis.length_squared(),
                );
                let longest = (squares + 2.0 * area)
                    .sqrt()
                    .midpoint((squares - 2.0 * area).max(0.0).sqrt());
                if area > 0.0 {
                    (area / longest) * (area / longest) / longest
                } else {
                    0.0
                }
            }
        }
    }

    /// A point that lies farthest in a unit `direction`.
    #[inline(always)]
    pub(super) fn support(&self, direction: DVec2) -> DVec2 {
        match *self {
            Self::Round(radius) => direction * radius,
            Self::Elliptic(axes) => axes * unit(axes.transpose() * direction).unwrap_or_default(),
        }
    }

    /// Half the size of its bounding box.
    #[inline]
    pub(crate) fn half_size(&self) -> DVec2 {
        match self {
            Self::Round(radius) => DVec2::splat(*radius),
            Self::Elliptic(axes) => DVec2::new(axes.row(0).length(), axes.row(1).length()),
        }
    }
}

impl Convex<'_> {
    #[inline]
    pub(crate) fn link(start: DVec2, end: DVec2, margin: Margin) -> Self {
        Self {
            center: start.midpoint(end),
            core: Core::Segment((end - start) / 2.0),
            margin,
        }
    }

    #[inline]
    pub(crate) fn link_in(frame: &DAffine2, ends: [Vec2; 2], margin: Margin) -> Self {
        let [start, end] = ends.map(|end| frame.transform_point2(end.as_dvec2()));
        Self::link(start, end, margin)
    }

    #[inline(always)]
    pub(crate) fn point(center: DVec2) -> Self {
        Self {
            center,
            core: Core::Point,
            margin: Margin::NONE,
        }
    }

    /// The center and the half size of its box.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> (DVec2, DVec2) {
        let half_size = match self.core {
            Core::Point => DVec2::ZERO,
            Core::Segment(half) => half.abs(),
            Core::Parallelogram(axes) => axes.x_axis.abs() + axes.y_axis.abs(),
            Core::Polygon(..) | Core::Wedge(..) => return self.bounds_by_support(),
        };
        (self.center, half_size + self.margin.half_size())
    }

    #[inline(never)]
    fn bounds_by_support(self) -> (DVec2, DVec2) {
        let corner = |sign: f64| {
            DVec2::new(
                self.support(DVec2::X * sign).x,
                self.support(DVec2::Y * sign).y,
            )
        };
        let (min, max) = (corner(-1.0), corner(1.0));
        (self.center + min.midpoint(max), (max - min) / 2.0)
    }

    #[inline]
    pub(crate) fn moved(mut self, by: DVec2) -> Self {
        self.center += by;
        self
    }

    /// Its image under an affine map.
    #[inline]
    pub(crate) fn transformed(&self, frame: &DAffine2) -> Self {
        let matrix = frame.matrix2;
        let core = match self.core {
            Core::Point => Core::Point,
            Core::Segment(half) => Core::Segment(matrix * half),
            Core::Parallelogram(axes) => Core::Parallelogram(matrix * axes),
            Core::Polygon(axes, outline) => Core::Polygon(matrix * axes, outline),
            Core::Wedge(axes, wedge) => Core::Wedge(matrix * axes, wedge),
        };
        let margin = match self.margin {
            Margin::Round(radius) => Margin::of(matrix, radius),
            Margin::Elliptic(axes) => Margin::Elliptic(matrix * axes),
        };
        let center = frame.transform_point2(self.center);
        Self {
            center,
            core,
            margin,
        }
    }

    /// A point that lies farthest in a unit `direction`, relative to the center.
    #[inline]
    pub(crate) fn support(&self, direction: DVec2) -> DVec2 {
        self.corner(direction) + self.margin.support(direction)
    }

    /// The same of its core, for a direction of any length.
    #[inline(always)]
    pub(super) fn corner(&self, direction: DVec2) -> DVec2 {
        let toward = |half: DVec2| half * 1_f64.copysign(half.dot(direction));
        match self.core {
            Core::Point => DVec2::ZERO,
            Core::Segment(half) => toward(half),
            Core::Parallelogram(axes) => toward(axes.x_axis) + toward(axes.y_axis),
            Core::Polygon(axes, _) | Core::Wedge(axes, _) => {
                axes * self.own_corner(axes.transpose() * direction)
            }
        }
    }

    /// The same in the space of a polygon or a wedge.
    #[inline(never)]
    fn own_corner(&self, direction: DVec2) -> DVec2 {
        match self.core {
            Core::Polygon(_, outline) => outline.farthest(direction),
            Core::Wedge(_, wedge) => wedge.farthest(direction),
            _ => unreachable!("other cores have a closed form"),
        }
    }

    /// Where the side with this `normal` begins and ends, counterclockwise and relative to the center.
    /// They are one point at a corner.
    #[inline(always)]
    pub(super) fn side(&self, normal: DVec2) -> [DVec2; 2] {
        let ways = [normal - normal.perp() * TILT, normal + normal.perp() * TILT];
        match self.margin {
            Margin::Round(radius) => [
                self.corner(ways[0]) + normal * radius,
                self.corner(ways[1]) + normal * radius,
            ],
            // It may be flat.
            Margin::Elliptic(_) => [self.support(ways[0]), self.support(ways[1])],
        }
    }

    /// Visits the outward unit normals of flat sides: at least of those beside the one at `near`.
    pub(super) fn face_normals(&self, near: DVec2, visit: &mut dyn FnMut(DVec2)) {
        let mut across = |edge: DVec2| {
            if let Some(normal) = unit(edge.perp()) {
                visit(normal);
                visit(-normal);
            }
        };
        match self.core {
            _ if self.has_no_area() => across(self.ends()[1] - self.ends()[0]),
            Core::Point => {}
            Core::Segment(half) => across(half),
            Core::Parallelogram(axes) => [axes.x_axis, axes.y_axis].into_iter().for_each(across),
            Core::Wedge(axes, Wedge(end)) => [end, end.with_x(-end.x)]
                .into_iter()
                .for_each(|it| across(axes * it)),
            Core::Polygon(..) => {
                for turn in [-1.0, 1.0] {
                    // A chord from the end of that side is drawn in, until no corner lies beyond it.
                    let from = self.corner(near + near.perp() * (turn * TILT));
                    let mut to = [near.perp() * turn, -near]
                        .map(|way| self.corner(way))
                        .into_iter()
                        .find(|&it| it != from)
                        .unwrap_or(from);
                    loop {
                        let outward = (from - to).perp() * turn;
                        let next = self.corner(outward);
                        if (next - to).dot(outward) <= 1e-12 * outward.length_squared() {
                            break across(to - from);
                        }
                        to = next;
                    }
                }
            }
        }
    }

    /// The two ends of one that has no area, in world space.
    #[inline]
    pub(crate) fn ends(&self) -> [DVec2; 2] {
        if let (Core::Segment(half), Margin::Round(_)) = (self.core, self.margin) {
            return [self.center - half, self.center + half];
        }
        let along = DVec2::AXES[self.bounds().1.max_position()];
        [-along, along].map(|way| self.center + self.support(way))
    }

    /// Whether it has no sharp corner.
    #[inline(always)]
    pub(crate) fn is_rounded(&self) -> bool {
        match self.margin {
            Margin::Round(radius) => radius > 0.0,
            Margin::Elliptic(axes) => axes.determinant() != 0.0,
        }
    }

    /// How wide it is across a unit `direction`.
    pub(crate) fn width_across(&self, direction: DVec2) -> f64 {
        let across = direction.perp();
        (self.support(across) - self.support(-across)).dot(across)
    }

    /// A point that is not on its border, if it has any area.
    pub(crate) fn inner_point(&self) -> DVec2 {
        self.center
            + match self.core {
                Core::Point | Core::Segment(_) | Core::Parallelogram(_) => DVec2::ZERO,
                Core::Polygon(axes, outline) => axes * outline.centroid().as_dvec2(),
                Core::Wedge(axes, _) => axes.y_axis / 2.0,
            }
    }

    /// Splits a round margin off, which leaves straight edges, and gives its radius.
    pub(crate) fn without_round_margin(self) -> (Self, f64) {
        match self.margin {
            Margin::Round(radius) => (
                Self {
                    margin: Margin::NONE,
                    ..self
                },
                radius,
            ),
            Margin::Elliptic(_) => (self, 0.0),
        }
    }

    /// How far the rounding of `f32` may have moved its border.
    #[inline(always)]
    pub(crate) fn rounding(&self) -> f64 {
        (self.center.abs().max_element() + self.rough_size()) * f64::from(f32::EPSILON)
    }

    /// Whether it is a line or a point.
    #[inline(always)]
    pub(crate) fn has_no_area(&self) -> bool {
        let is_flat = |axes: DMat2| axes.determinant() == 0.0;
        match (self.core, self.margin) {
            (Core::Parallelogram(_), Margin::Round(radius)) if radius > 0.0 => false,
            (Core::Parallelogram(axes) | Core::Polygon(axes, _), _)
            | (_, Margin::Elliptic(axes)) => is_flat(axes),
            (Core::Wedge(axes, Wedge(end)), _) => is_flat(axes) || end.x == 0.0,
            (_, Margin::Round(radius)) => radius == 0.0,
        }
    }

    /// How far it reaches from its center, to within a small factor.
    #[inline(always)]
    pub(crate) fn rough_size(&self) -> f64 {
        let core = match self.core {
            Core::Point => 0.0,
            Core::Segment(half) => taxicab_length(half),
            Core::Parallelogram(axes) | Core::Wedge(axes, _) => {
                taxicab_length(axes.x_axis) + taxicab_length(axes.y_axis)
            }
            Core::Polygon(axes, outline) => rough_size_of_outline(axes, outline),
        };
        core + match self.margin {
            Margin::Round(radius) => radius,
            Margin::Elliptic(axes) => taxicab_length(axes.x_axis) + taxicab_length(axes.y_axis),
        }
    }
}

fn rough_size_of_outline(axes: DMat2, outline: Outline) -> f64 {
    if outline.has_hull() {
        let diagonals = [DVec2::ONE, DVec2::ONE.perp()];
        return (diagonals.into_iter().flat_map(|way| [way, -way]))
            .map(|way| taxicab_length(axes * outline.farthest(axes.transpose() * way)))
            .fold(0.0, f64::max);
    }
    (outline.points.iter())
        .map(|corner| taxicab_length(axes * corner.as_dvec2()))
        .fold(0.0, |most, size| if size > most { size } else { most })
}

#[inline(always)]
fn taxicab_length(vector: DVec2) -> f64 {
    vector.abs().element_sum()
}

/// The direction of a vector. Dividing keeps it exact along the axes, as a reciprocal would not.
#[inline]
pub(crate) fn unit(vector: DVec2) -> Option<DVec2> {
    let length = vector.length();
    (length > 0.0 && length.is_finite()).then(|| vector / length)
}
