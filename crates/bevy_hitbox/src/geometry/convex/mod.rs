//! The one form that every convex shape takes: a core with a margin around it.

pub(crate) mod axis_aligned;
pub(crate) mod difference;
pub(crate) mod gjk;

use bevy::math::{DAffine2, DMat2, DVec2, Vec2};

use super::frame::even_scale;
use crate::shape::outline::Outline;
use crate::shape::sector::Wedge;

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
    pub(crate) fn of(matrix: DMat2, radius: f32) -> Self {
        if radius == 0.0 {
            return Self::NONE;
        }
        match even_scale(matrix) {
            Some(scale) => Self::Round(f64::from(radius) * f64::from(scale)),
            None => Self::Elliptic(matrix * f64::from(radius)),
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

    /// A point that lies farthest in a unit `direction`, relative to the center.
    #[inline]
    pub(crate) fn support(&self, direction: DVec2) -> DVec2 {
        let toward = |half: DVec2| {
            if half.dot(direction) < 0.0 {
                -half
            } else {
                half
            }
        };
        let corner = match self.core {
            Core::Point => DVec2::ZERO,
            Core::Segment(half) => toward(half),
            Core::Parallelogram(axes) => toward(axes.x_axis) + toward(axes.y_axis),
            Core::Polygon(axes, outline) => axes * outline.farthest(axes.transpose() * direction),
            Core::Wedge(axes, wedge) => axes * wedge.farthest(axes.transpose() * direction),
        };
        corner
            + match self.margin {
                Margin::Round(radius) => direction * radius,
                Margin::Elliptic(axes) => {
                    axes * unit(axes.transpose() * direction).unwrap_or_default()
                }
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

    /// It with a round margin made wider. An ellipse stays as it is.
    pub(crate) fn grown(mut self, by: f64) -> Self {
        if let Margin::Round(radius) = &mut self.margin {
            *radius += by;
        }
        self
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
