//! What stands for a shape in the broad phase: its box, and its spine if that box is mostly empty.

use bevy::math::{DVec2, Rect, Vec2, Vec4, Vec4Swizzles};

use super::convex::Margin;
use super::frame::Frame;
use super::world_shape::{RoundedBox, WorldShape};
use crate::shape::outline::{OrientedBox, Outline};

/// A spine is worth having if the shape's box is this many times what the spine covers of it.
pub(super) const WORTHWHILE_RATIO: f32 = 4.0;

/// More than rounding can move a coordinate by, relative to its size.
const ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A long, slanted shape lies within the box `start` as that moves by `travel`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spine {
    pub(crate) start: Rect,
    pub(crate) travel: Vec2,
}

impl WorldShape<'_> {
    /// The tight box, to within rounding. Shapes whose boxes only touch do not hit.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> Rect {
        match *self {
            Self::RoundedBox(rounded_box) => rounded_box.bounds(),
            Self::Segment([a, b]) => around(a.min(b), a.max(b), (a + b) * 0.0),
            Self::Oval { frame, roundness } => {
                // In `f32`, the squares of a tiny shape's sizes would be zero.
                let [across, along] = frame.axes.map(|axis| axis.as_dvec2());
                let cap = along * f64::from(roundness);
                let half_size = (across * across + cap * cap).map(f64::sqrt) + (along - cap).abs();
                around(-half_size.as_vec2(), half_size.as_vec2(), frame.origin)
            }
            Self::Outline { frame, outline } => outline_bounds(frame, &outline),
            Self::Composite { frame, shape } => {
                bounds_by_support(frame, DVec2::ZERO, |way| shape.support(way))
            }
        }
    }

    /// The spine of the shape as it moved by `motion` to where it is now, if it is worth having.
    /// That depends on nothing but the two.
    pub(crate) fn spine(&self, motion: Vec2) -> Option<Spine> {
        let RoundedBox { core, radius } = self.enclosing_box();
        find_spine(core, radius, motion)
    }

    #[inline(always)]
    pub(super) fn enclosing_box(&self) -> RoundedBox {
        let (core, radius) = match *self {
            Self::RoundedBox(rounded_box) => return rounded_box,
            Self::Oval { frame, .. } => (frame, 0.0),
            Self::Segment([a, b]) => {
                let (origin, axes) = (a.midpoint(b), [Vec2::ZERO, (b - a) / 2.0]);
                (Frame { axes, origin }, 0.0)
            }
            Self::Outline { frame, outline } => {
                box_in_world(frame, outline.oriented_box(), outline.radius)
            }
            Self::Composite { frame, shape } => {
                let bounds = shape.rough_bounds();
                let local = OrientedBox {
                    center: bounds.center(),
                    half_axes: Vec2::AXES.map(|axis| axis * bounds.half_size()),
                };
                box_in_world(frame, local, 0.0)
            }
        };
        RoundedBox { core, radius }
    }
}

/// The core and the radius of a rounded box around one of a shape's own space.
fn box_in_world(frame: Frame, local: OrientedBox, radius: f32) -> (Frame, f32) {
    let core = Frame {
        axes: local.half_axes.map(|axis| frame.vector_to_world(axis)),
        origin: frame.origin + frame.vector_to_world(local.center),
    };
    // The second term is for the rounding of that origin.
    let stretch = (frame.axes[0].abs() + frame.axes[1].abs()).max_element();
    let radius = radius + local.center.abs().element_sum() * ROUNDING;
    (core, radius * stretch)
}

impl RoundedBox {
    #[inline(always)]
    fn bounds(&self) -> Rect {
        let sizes = self.core.packed_axes().abs();
        let half_size = sizes + sizes.zwxy() + self.radius;
        let origin = Vec4::from((self.core.origin, self.core.origin));
        let corners = origin + half_size * Vec4::new(-1.0, -1.0, 1.0, 1.0);
        Rect {
            min: corners.xy(),
            max: corners.zw(),
        }
    }
}

/// Whether a shape is thin enough beside its box that looking for its spine is worth it.
#[inline(always)]
pub(crate) fn may_have_spine(bounds: Rect, half_width: f32) -> bool {
    let least = 2.0 * WORTHWHILE_RATIO * half_width;
    (bounds.width() > least) & (bounds.height() > least)
}

/// The box of a shape that moved by `motion` to `bounds`. It has room to spare, since a sweep with
/// no width hits what it only touches.
#[inline(always)]
pub(crate) fn swept_bounds(bounds: Rect, motion: Vec2) -> Rect {
    let now = Vec4::from((-bounds.min, bounds.max));
    let supports = now.max(now + Vec4::from((motion, -motion)));
    let sizes = supports.abs();
    let padded = supports + (sizes.max(sizes.zwxy()) * f32::EPSILON + f32::MIN_POSITIVE);
    Rect {
        min: -padded.xy(),
        max: padded.zw(),
    }
}

#[inline(always)]
fn around(low: Vec2, high: Vec2, origin: Vec2) -> Rect {
    Rect {
        min: origin + low,
        max: origin + high,
    }
}

#[inline(always)]
pub(super) fn outline_bounds(frame: Frame, outline: &Outline) -> Rect {
    let margin = Margin::of(frame.matrix(), outline.radius.into()).half_size();
    if outline.has_hull() {
        return bounds_by_support(frame, margin, |way| outline.farthest(way).dot(way));
    }
    let [of_x, of_y] = frame.axes.map(|axis| Vec4::from((-axis, axis)));
    let (mut most, mut sum) = (Vec4::NEG_INFINITY, Vec4::ZERO);
    for point in outline.points {
        let supports = of_x * point.x + of_y * point.y;
        (most, sum) = (most.max(supports), sum + supports);
    }
    // `max` may drop the NaN of an overflow, and the sum keeps it.
    let most = most + sum * 0.0 + Vec4::from((margin.as_vec2(), margin.as_vec2()));
    around(-most.xy(), most.zw(), frame.origin)
}

#[inline(never)]
fn bounds_by_support(frame: Frame, margin: DVec2, support: impl Fn(DVec2) -> f64) -> Rect {
    let matrix = frame.matrix();
    let corner = |sign: f64| {
        let supports = DVec2::new(support(matrix.row(0) * sign), support(matrix.row(1) * sign));
        (frame.origin.as_dvec2() + (supports + margin) * sign).as_vec2()
    };
    Rect {
        min: corner(-1.0),
        max: corner(1.0),
    }
}

/// The swept box is a sum of three segments and a disc. The spine runs along the segment whose box
/// is largest, and the rest widen it.
#[inline]
pub(super) fn find_spine(core: Frame, radius: f32, motion: Vec2) -> Option<Spine> {
    let [mut main, mut second, mut third] = [core.axes[0], core.axes[1], motion / 2.0];
    let center = core.origin - third;
    for other in [&mut second, &mut third] {
        if other.element_product().abs() > main.element_product().abs() {
            core::mem::swap(&mut main, other);
        }
    }
    let (length, width) = (main.abs(), second.abs() + third.abs() + radius);
    let width = width + (center.abs() + length + width) * ROUNDING + f32::MIN_POSITIVE;
    let whole_area = (length + width).element_product();
    let covered_area = whole_area - length.element_product();
    (whole_area > WORTHWHILE_RATIO * covered_area).then(|| Spine {
        start: around(-width, width, center - main),
        travel: 2.0 * main,
    })
}
