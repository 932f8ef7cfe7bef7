//! The one form that every convex shape takes: a core with a margin around it.

use bevy::math::{DMat2, DVec2};

use crate::shape::outline::Outline;

/// The Minkowski sum of a core and a margin. Every affine map preserves this form.
#[derive(Clone, Copy, Debug)]
pub(super) struct Convex<'a> {
    pub(super) center: DVec2,
    pub(super) core: Core<'a>,
    pub(super) margin: Margin,
}

/// A convex set with straight edges, relative to a center.
#[derive(Clone, Copy, Debug)]
pub(super) enum Core<'a> {
    Point,
    /// From minus to plus this vector.
    Segment(DVec2),
    /// The image of the square from -1 to 1.
    Parallelogram(DMat2),
    /// The image of an outline's convex hull.
    Polygon(DMat2, &'a Outline<'a>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Margin {
    /// A disc of this radius, which may be zero.
    Round(f64),
    /// The image of the unit disc, which may be flat.
    Elliptic(DMat2),
}

impl Margin {
    pub(super) const NONE: Self = Self::Round(0.0);

    /// Half the size of its bounding box.
    pub(super) fn half_size(&self) -> DVec2 {
        match self {
            Self::Round(radius) => DVec2::splat(*radius),
            Self::Elliptic(axes) => DVec2::new(axes.row(0).length(), axes.row(1).length()),
        }
    }
}

impl Convex<'_> {
    #[inline]
    pub(super) fn link(start: DVec2, end: DVec2, margin: Margin) -> Self {
        Self {
            center: start.midpoint(end),
            core: Core::Segment((end - start) / 2.0),
            margin,
        }
    }

    pub(super) fn point(center: DVec2) -> Self {
        Self {
            center,
            core: Core::Point,
            margin: Margin::NONE,
        }
    }

    /// The center and the half size of its box.
    pub(super) fn bounds(&self) -> (DVec2, DVec2) {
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
    pub(super) fn moved(mut self, by: DVec2) -> Self {
        self.center += by;
        self
    }

    /// A point that lies farthest in a unit `direction`, relative to the center.
    #[inline]
    pub(super) fn support(&self, direction: DVec2) -> DVec2 {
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
        };
        corner
            + match self.margin {
                Margin::Round(radius) => direction * radius,
                Margin::Elliptic(axes) => {
                    axes * unit(axes.transpose() * direction).unwrap_or_default()
                }
            }
    }

    /// Splits a round margin off, which leaves straight edges, and gives its radius.
    pub(super) fn without_round_margin(self) -> (Self, f64) {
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
    pub(super) fn rounding(&self) -> f64 {
        (self.center.abs().max_element() + self.rough_size()) * f64::from(f32::EPSILON)
    }

    /// Whether it is a line or a point.
    pub(super) fn has_no_area(&self) -> bool {
        let is_flat = |axes: DMat2| axes.determinant() == 0.0;
        match (self.core, self.margin) {
            (Core::Parallelogram(axes) | Core::Polygon(axes, _), _)
            | (_, Margin::Elliptic(axes)) => is_flat(axes),
            (_, Margin::Round(radius)) => radius == 0.0,
        }
    }

    /// How far it reaches from its center, to within a small factor.
    #[inline]
    pub(super) fn rough_size(&self) -> f64 {
        let size = |vector: DVec2| vector.abs().element_sum();
        let core = match self.core {
            Core::Point => 0.0,
            Core::Segment(half) => size(half),
            Core::Parallelogram(axes) => size(axes.x_axis) + size(axes.y_axis),
            Core::Polygon(axes, outline) if outline.has_hull() => {
                let diagonals = [DVec2::ONE, DVec2::ONE.perp()];
                (diagonals.into_iter().flat_map(|way| [way, -way]))
                    .map(|way| size(axes * outline.farthest(axes.transpose() * way)))
                    .fold(0.0, f64::max)
            }
            Core::Polygon(axes, outline) => (outline.points.iter())
                .map(|corner| size(axes * corner.as_dvec2()))
                .fold(0.0, |most, size| if size > most { size } else { most }),
        };
        core + match self.margin {
            Margin::Round(radius) => radius,
            Margin::Elliptic(axes) => size(axes.x_axis) + size(axes.y_axis),
        }
    }
}

/// The direction of a vector. Dividing keeps it exact along the axes, as a reciprocal would not.
#[inline]
pub(crate) fn unit(vector: DVec2) -> Option<DVec2> {
    let length = vector.length();
    (length > 0.0 && length.is_finite()).then(|| vector / length)
}
