//! Circles, points and unturned rectangles, for which every question has a closed form.

use bevy::math::{DVec2, Vec2};

use super::world_shape::WorldShape;

/// An unturned rectangle, or else a circle: either the core or the radius is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Upright {
    pub(super) center: DVec2,
    /// Half the rectangle's size.
    pub(super) core: DVec2,
    pub(super) radius: f64,
}

impl WorldShape<'_> {
    #[inline(always)]
    pub(crate) fn as_upright(&self) -> Option<Upright> {
        let Self::RoundedBox(rounded_box) = self else {
            return None;
        };
        let (frame, radius) = (rounded_box.core, rounded_box.radius);
        let core = frame.axes[0].abs() + frame.axes[1].abs();
        (frame.is_upright() & ((radius == 0.0) | (core == Vec2::ZERO))).then(|| Upright {
            center: frame.origin.as_dvec2(),
            core: core.as_dvec2(),
            radius: radius.into(),
        })
    }
}

impl Upright {
    /// Whether the two overlap. It has no branch, since circles and rectangles come in any order.
    #[inline]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let gap = (self.center - other.center).abs() - (self.core + other.core);
        let radius = self.radius + other.radius;
        ((gap.x < 0.0) & (gap.y < 0.0)) | (gap.max(DVec2::ZERO).length_squared() < radius * radius)
    }

    /// The distance from `point` to the shape: zero on it and inside it.
    #[inline]
    pub(super) fn distance_to(&self, point: DVec2) -> f64 {
        let gap = (self.center - point).abs() - self.core;
        (gap.max(DVec2::ZERO).length() - self.radius).max(0.0)
    }
}
