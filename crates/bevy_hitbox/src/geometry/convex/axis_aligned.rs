//! Circles, and rectangles and capsules that are not turned. Every question has a closed form.

use bevy::math::{DMat2, DVec2};

use super::shape::{Convex, Core, Margin, Separation, unit};

/// All within `radius` of an unturned rectangle. The Minkowski difference of two is a third.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AxisAligned {
    pub center: DVec2,
    /// Half the rectangle's size.
    pub core: DVec2,
    pub radius: f64,
}

impl Convex<'_> {
    #[inline(always)]
    pub(crate) fn as_axis_aligned(&self) -> Option<AxisAligned> {
        let is_on_an_axis = |half: DVec2| (half.x == 0.0) | (half.y == 0.0);
        let core = match self.core {
            Core::Point => DVec2::ZERO,
            Core::Segment(half) if is_on_an_axis(half) => half.abs(),
            Core::Parallelogram(axes)
                if is_on_an_axis(axes.x_axis) & is_on_an_axis(axes.y_axis) =>
            {
                axes.x_axis.abs() + axes.y_axis.abs()
            }
            _ => return None,
        };
        let Margin::Round(radius) = self.margin else {
            return None;
        };
        let center = self.center;
        Some(AxisAligned {
            center,
            core,
            radius,
        })
    }
}

impl AxisAligned {
    /// Takes a center and a half size.
    #[inline(always)]
    pub fn rectangle((center, core): (DVec2, DVec2)) -> Self {
        let radius = 0.0;
        Self {
            center,
            core,
            radius,
        }
    }

    /// The shape itself if it is one, and else its box.
    #[inline(always)]
    pub fn around(convex: &Convex) -> Self {
        (convex.as_axis_aligned()).unwrap_or_else(|| Self::rectangle(convex.bounds()))
    }

    #[inline(always)]
    pub fn convex(&self) -> Convex<'static> {
        Convex {
            center: self.center,
            core: Core::Parallelogram(DMat2::from_diagonal(self.core)),
            margin: Margin::Round(self.radius),
        }
    }

    #[inline(always)]
    pub fn boxes_touch(&self, other: &Self) -> bool {
        let room = self.core + other.core + (self.radius + other.radius);
        (self.center - other.center).abs().cmple(room).all()
    }

    /// Whether the two overlap. Branchless, since circles and rectangles come in any order.
    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        let gap = (self.center - other.center).abs() - (self.core + other.core);
        let radius = self.radius + other.radius;
        ((gap.x < 0.0) & (gap.y < 0.0)) | (gap.max(DVec2::ZERO).length_squared() < radius * radius)
    }

    /// The distance from `point` to the shape: zero on it and inside it.
    #[inline]
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let gap = (self.center - point).abs() - self.core;
        (gap.max(DVec2::ZERO).length() - self.radius).max(0.0)
    }

    /// The greatest dot product of a unit `direction` with a point of it.
    #[inline(always)]
    pub(super) fn extent(&self, direction: DVec2) -> f64 {
        self.center.dot(direction) + self.core.dot(direction.abs()) + self.radius
    }

    /// The shortest way from the origin to its border.
    #[inline]
    pub(super) fn separation(&self) -> Separation {
        let gap = self.center.abs() - self.core;
        let outward = DVec2::select(self.center.cmpgt(DVec2::ZERO), DVec2::NEG_ONE, DVec2::ONE);
        let (from_core, normal) = if (gap.x > 0.0) & (gap.y > 0.0) {
            (gap.length(), gap * outward / gap.length())
        } else if gap.x >= gap.y {
            (gap.x, outward.with_y(0.0))
        } else {
            (gap.y, outward.with_x(0.0))
        };
        let distance = self.radius - from_core;
        Separation { distance, normal }
    }

    /// Where a line through the origin enters it, which it must at least graze. That is where it
    /// enters the box around it, unless the box is rounded off there.
    #[inline(always)]
    pub(super) fn entry(&self, direction: DVec2) -> Separation {
        let Self {
            center,
            core,
            radius,
        } = *self;
        let forward = DVec2::ONE.copysign(direction);
        let to_sides = (center * forward - (core + radius)) / direction.abs();
        let is_by_x = (direction.x != 0.0) & ((direction.y == 0.0) | (to_sides.x >= to_sides.y));
        let (distance, normal) = if is_by_x {
            (to_sides.x, DVec2::new(-forward.x, 0.0))
        } else {
            (to_sides.y, DVec2::new(0.0, -forward.y))
        };
        let (place, tangent) = (direction * distance - center, normal.perp().abs());
        if radius == 0.0 || place.dot(tangent).abs() <= core.dot(tangent) {
            return Separation { distance, normal };
        }
        let corner = center + core.copysign(place);
        let side = direction.perp_dot(corner);
        let half_chord = ((radius - side) * (radius + side)).max(0.0).sqrt();
        Separation {
            distance: corner.dot(direction) - half_chord,
            normal: unit(-direction * half_chord - direction.perp() * side).unwrap_or(normal),
        }
    }
}
