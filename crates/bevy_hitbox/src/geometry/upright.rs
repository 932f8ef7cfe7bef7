//! The shapes that take the shortest path: unrotated rectangles, circles and points.

use bevy::math::{Affine2, DVec2, Rect, Vec2};

use super::MAX_MAGNITUDE;
use super::world_shape::Frame;
use crate::shape::ColliderShape;

/// An unrotated rectangle, a circle or a point, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Upright {
    pub(crate) center: Vec2,
    /// A circle has its radius on both axes.
    pub(crate) half_size: Vec2,
    pub(crate) round: bool,
}

impl Upright {
    /// The posed shape, if it is valid and simple.
    #[inline]
    pub(crate) fn new(shape: &ColliderShape, offset: Vec2, pose: &Affine2) -> Option<Self> {
        let (size, round) = local_size(shape)?;
        let frame = Frame::new(offset, pose);
        let world_size = if round {
            size * frame.even_scale()?
        } else if frame.is_upright() || size == Vec2::ZERO {
            frame.x_axis.abs() * size.x + frame.y_axis.abs() * size.y
        } else {
            return None;
        };
        Self::checked(frame.origin, size, world_size, round)
    }

    /// What [`new`](Self::new) gives for a pose with no rotation and no scale.
    #[inline]
    pub(crate) fn translated(
        shape: &ColliderShape,
        offset: Vec2,
        translation: Vec2,
    ) -> Option<Self> {
        let (size, round) = local_size(shape)?;
        Self::checked(offset + translation, size, size, round)
    }

    pub(super) fn point(center: Vec2) -> Self {
        Self {
            center,
            ..Self::default()
        }
    }

    #[inline]
    fn checked(center: Vec2, local_size: Vec2, size: Vec2, round: bool) -> Option<Self> {
        let half_size = size * if round { 1.0 } else { 0.5 };
        let reach = center.abs() + half_size;
        // NaN fails these comparisons too.
        let valid = (local_size.x >= 0.0)
            & (local_size.y >= 0.0)
            & (reach.x <= MAX_MAGNITUDE)
            & (reach.y <= MAX_MAGNITUDE);
        valid.then_some(Self {
            center,
            half_size,
            round,
        })
    }

    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        Rect {
            min: self.center - self.half_size,
            max: self.center + self.half_size,
        }
    }

    /// Whether the two overlap. It has no branch, since circles and rectangles come in any order.
    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let ((core, radius), (other_core, other_radius)) = (self.split(), other.split());
        let gap = (self.center.as_dvec2() - other.center.as_dvec2()).abs() - (core + other_core);
        let radius = radius + other_radius;
        ((gap.x < 0.0) & (gap.y < 0.0)) | (gap.max(DVec2::ZERO).length_squared() < radius * radius)
    }

    /// The distance from `point` to the shape: zero on it and inside it.
    #[inline]
    pub(super) fn distance_to(&self, point: Vec2) -> f64 {
        let (core, radius) = self.split();
        let gap = (self.center.as_dvec2() - point.as_dvec2()).abs() - core;
        (gap.max(DVec2::ZERO).length() - radius).max(0.0)
    }

    /// The shape as a rounded box: half the size of its core, and the radius around that.
    #[inline]
    pub(super) fn split(&self) -> (DVec2, f64) {
        let half_size = self.half_size.as_dvec2();
        let radius = half_size.x * f64::from(u8::from(self.round));
        (half_size - radius, radius)
    }
}

/// A rectangle's size or a circle's radius, and whether it is a circle.
#[inline]
fn local_size(shape: &ColliderShape) -> Option<(Vec2, bool)> {
    use ColliderShape::{Circle, Point, Rectangle};
    // One arm for both shapes lets the compiler pick an address where it would branch.
    match shape {
        Circle { radius: x @ y }
        | Rectangle {
            width: x,
            height: y,
        } => Some((Vec2::new(*x, *y), matches!(shape, Circle { .. }))),
        Point => Some((Vec2::ZERO, false)),
        _ => None,
    }
}
