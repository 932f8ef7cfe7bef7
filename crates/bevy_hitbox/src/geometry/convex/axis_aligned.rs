//! Circles, and rectangles and capsules that are not turned. Every question has a closed form.

use bevy::math::{DVec2, Vec2};

use super::difference::Separation;
use super::{Convex, Core, Margin, unit};
use crate::geometry::world_shape::WorldShape;

/// All within `radius` of an unturned rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AxisAligned {
    pub(crate) center: DVec2,
    /// Half the rectangle's size.
    pub(crate) core: DVec2,
    pub(crate) radius: f64,
}

impl WorldShape<'_> {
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
    /// Whether the two overlap. It has no branch, since circles and rectangles come in any order.
    #[inline]
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let gap = (self.center - other.center).abs() - (self.core + other.core);
        let radius = self.radius + other.radius;
        ((gap.x < 0.0) & (gap.y < 0.0)) | (gap.max(DVec2::ZERO).length_squared() < radius * radius)
    }

    /// The distance from `point` to the shape: zero on it and inside it.
    #[inline]
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        let gap = (self.center - point).abs() - self.core;
        (gap.max(DVec2::ZERO).length() - self.radius).max(0.0)
    }

    #[inline(always)]
    pub(crate) fn moved(mut self, by: DVec2) -> Self {
        self.center += by;
        self
    }

    #[inline(always)]
    pub(crate) fn corners(&self) -> [DVec2; 2] {
        let half_size = self.core + self.radius;
        [self.center - half_size, self.center + half_size]
    }

    /// The twin of [`contact_point`](crate::geometry::composite::part_hit::contact_point), with this as the obstacle.
    #[inline]
    pub(crate) fn contact_point(&self, mover: &Self, normal: DVec2) -> DVec2 {
        let (low, high) = (self.center - self.core, self.center + self.core);
        let shared =
            (low.max(mover.center - mover.core)).midpoint(high.min(mover.center + mover.core));
        let on_core = DVec2::select(
            normal.cmpeq(DVec2::ZERO),
            shared,
            self.center + self.core.copysign(normal),
        );
        on_core + normal * self.radius
    }
}

/// The twin of a [`Difference`](super::difference::Difference), for two upright shapes. It is
/// upright too.
pub(crate) struct AxisAlignedDifference(AxisAligned);

impl AxisAlignedDifference {
    #[inline(always)]
    pub fn new(mover: &AxisAligned, obstacle: &AxisAligned) -> Self {
        Self(AxisAligned {
            center: obstacle.center - mover.center,
            core: obstacle.core + mover.core,
            radius: obstacle.radius + mover.radius,
        })
    }

    /// The depth of an overlap, or minus the gap, and the way out.
    #[inline]
    pub fn separation(&self) -> Separation {
        let Self(AxisAligned {
            center,
            core,
            radius,
        }) = *self;
        let gap = center.abs() - core;
        let outward = DVec2::select(center.cmpgt(DVec2::ZERO), DVec2::NEG_ONE, DVec2::ONE);
        let (from_core, normal) = if (gap.x > 0.0) & (gap.y > 0.0) {
            (gap.length(), gap * outward / gap.length())
        } else if gap.x >= gap.y {
            (gap.x, outward.with_y(0.0))
        } else {
            (gap.y, outward.with_x(0.0))
        };
        let distance = radius - from_core;
        Separation { distance, normal }
    }

    /// How far it reaches past the line along a unit `direction`, on the side where that is less.
    #[inline(always)]
    pub fn depth(&self, direction: DVec2) -> f64 {
        let across = direction.perp();
        self.0.core.dot(across.abs()) + self.0.radius - self.0.center.dot(across).abs()
    }

    /// Where a line of some [depth](Self::depth) enters it. That is where it enters the box around
    /// it, unless the box is rounded off there.
    #[inline]
    pub fn entry(&self, direction: DVec2) -> Separation {
        let Self(AxisAligned {
            center,
            core,
            radius,
        }) = *self;
        let forward = direction.signum();
        let to_sides = (center * forward - (core + radius)) / direction.abs();
        let (distance, normal) = if to_sides.x >= to_sides.y {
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

    /// Whether the line that enters at `entry` comes within about `margin` of a sharp corner there,
    /// or a round one that is all but flush with a side.
    #[inline]
    pub fn is_near_a_corner(&self, direction: DVec2, entry: Separation, margin: f64) -> bool {
        let Self(AxisAligned {
            center,
            core,
            radius,
        }) = *self;
        let is_flat = (entry.normal.x == 0.0) | (entry.normal.y == 0.0);
        if radius > margin {
            let place = direction * entry.distance - center;
            return !is_flat && (core + radius - place.abs()).min_element() <= margin;
        }
        let middle = direction.perp_dot(center + entry.normal * core);
        let half = direction.perp_dot(entry.normal.perp() * core);
        !is_flat || (middle.abs() - half.abs()).abs() <= 3.0 * margin
    }
}

/// An upright shape around a part. What does not meet it does not meet the part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    pub shape: AxisAligned,
    /// Whether it is the part itself, and not merely its box.
    pub is_exact: bool,
}

impl Envelope {
    #[inline(always)]
    pub fn of(part: &Convex) -> Self {
        part.as_axis_aligned().map_or_else(
            || Self::of_box(part.bounds()),
            |shape| Self {
                shape,
                is_exact: true,
            },
        )
    }

    /// Of whatever has a box with this center and half size.
    #[inline(always)]
    pub fn of_box((center, core): (DVec2, DVec2)) -> Self {
        let radius = 0.0;
        Self {
            shape: AxisAligned {
                center,
                core,
                radius,
            },
            is_exact: false,
        }
    }
}
