//! A shape in world space as one convex set.

use bevy::math::{DMat2, DVec2, Vec2};

use super::convex::{AxisAligned, Convex, Core, Margin};
use super::world_shape::{RoundedBox, WorldShape};
use crate::shape::outline::OutlineKind;

impl<'a> WorldShape<'a> {
    /// The convex hull, which is the shape itself if that is convex. A composite gives a box.
    #[inline(always)]
    pub(crate) fn hull(&self) -> Convex<'a> {
        let (frame, core, margin) = match *self {
            Self::RoundedBox(rounded_box) => return rounded_box.convex(),
            Self::Segment([a, b]) => return Convex::link(a.as_dvec2(), b.as_dvec2(), Margin::NONE),
            Self::Oval { frame, roundness } => {
                let mut margin = frame.matrix();
                let half_length = margin.y_axis * (1.0 - f64::from(roundness));
                margin.y_axis *= f64::from(roundness);
                (frame, Core::Segment(half_length), Margin::Elliptic(margin))
            }
            Self::Outline { frame, outline } => (
                frame,
                Core::Polygon(frame.matrix(), outline),
                Margin::of(frame.matrix(), outline.radius.into()),
            ),
            Self::Composite { frame, shape } => {
                let bounds = shape.rough_bounds();
                let (min, max) = (bounds.min.as_dvec2(), bounds.max.as_dvec2());
                let half_size = DMat2::from_diagonal((max - min) / 2.0);
                return Convex {
                    center: frame.affine().transform_point2(min.midpoint(max)),
                    core: Core::Parallelogram(frame.matrix() * half_size),
                    margin: Margin::NONE,
                };
            }
        };
        Convex {
            center: frame.origin.as_dvec2(),
            core,
            margin,
        }
    }

    #[inline(always)]
    pub(crate) fn is_composite(&self) -> bool {
        matches!(self, Self::Composite { .. })
    }

    /// Whether it is its own hull.
    #[inline(always)]
    pub(crate) fn is_convex(&self) -> bool {
        match self {
            Self::Outline { outline, .. } => outline.kind == OutlineKind::ConvexPolygon,
            _ => !self.is_composite(),
        }
    }

    #[inline(always)]
    pub(crate) fn as_convex(&self) -> Option<Convex<'a>> {
        self.is_convex().then(|| self.hull())
    }

    /// A circle or an unturned rectangle: either the core or the radius is zero.
    #[inline(always)]
    pub(crate) fn as_axis_aligned(&self) -> Option<AxisAligned> {
        let Self::RoundedBox(rounded_box) = self else {
            return None;
        };
        let (frame, radius) = (rounded_box.core, rounded_box.radius);
        let core = frame.axes[0].abs() + frame.axes[1].abs();
        (frame.is_axis_aligned() & ((radius == 0.0) | (core == Vec2::ZERO))).then(|| AxisAligned {
            center: frame.origin.as_dvec2(),
            core: core.as_dvec2(),
            radius: radius.into(),
        })
    }

    /// Whether it is more than lines and points.
    #[inline(always)]
    pub(crate) fn has_area(&self) -> bool {
        match *self {
            Self::Composite { shape, .. } if !shape.traits().has_area => false,
            Self::Outline { outline, .. } if !self.is_convex() && outline.radius == 0.0 => false,
            _ => !self.hull().has_no_area(),
        }
    }

    /// Whether it is a point, or lies on a line along a unit `direction`. It then moves as a ray.
    #[inline]
    pub(crate) fn has_no_width(&self, direction: DVec2) -> bool {
        let width = || match self {
            Self::Composite { frame, shape } => {
                let across = frame.matrix().transpose() * direction.perp();
                shape.support(across) + shape.support(-across)
            }
            _ => self.hull().width_across(direction),
        };
        !self.has_area() && width() <= self.hull().rough_size() * f64::from(f32::EPSILON)
    }
}

impl RoundedBox {
    #[inline(always)]
    fn convex(&self) -> Convex<'static> {
        let axes = self.core.matrix();
        let core = match self.core.axes.map(|axis| axis == Vec2::ZERO) {
            [true, true] => Core::Point,
            [true, false] => Core::Segment(axes.y_axis),
            [false, _] => Core::Parallelogram(axes),
        };
        Convex {
            center: self.core.origin.as_dvec2(),
            core,
            margin: Margin::Round(self.radius.into()),
        }
    }
}
