//! A shape in world space as eight numbers, which is how a proxy keeps it and a kernel reads it.

use bevy::math::{Vec2, Vec4};

use super::circles::Circle;
use crate::geometry::frame::Frame;
use crate::geometry::world_shape::{RoundedBox, WorldShape};
use crate::shape::composite::Shared;

/// Two axes, an origin, a parameter and a kind. The parameter is a radius, a roundness or the bits
/// of a shared shape's handle. A segment has its ends in place of the axes.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct PackedShape(pub(crate) [f32; 8]);

/// The kinds are numbers too, so that they can lie in a vector.
pub(crate) mod kind {
    pub const ROUNDED_BOX: f32 = 0.0;
    pub const OVAL: f32 = 1.0;
    pub const SEGMENT: f32 = 2.0;
    pub const SHARED: f32 = 3.0;
    pub const NONE: f32 = 4.0;
}

impl PackedShape {
    /// That of a collider that is skipped or gone.
    pub(crate) const NONE: Self = Self([0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, kind::NONE]);

    /// They are zero, so one `or` of many kinds tells whether all are rounded boxes.
    pub(crate) const ROUNDED_BOX_BITS: u32 = kind::ROUNDED_BOX.to_bits();

    /// `origin` is the world position of the shape's own, and `handle` names it if it is shared.
    #[inline]
    pub(crate) fn new(shape: &WorldShape, origin: Vec2, handle: u32) -> Self {
        let ([u, v], parameter, kind) = match *shape {
            WorldShape::RoundedBox(RoundedBox { core, radius }) => {
                (core.axes, radius, kind::ROUNDED_BOX)
            }
            WorldShape::Oval { frame, roundness } => (frame.axes, roundness, kind::OVAL),
            WorldShape::Segment(ends) => (ends, 0.0, kind::SEGMENT),
            WorldShape::Outline { frame, .. } | WorldShape::Composite { frame, .. } => {
                (frame.axes, f32::from_bits(handle), kind::SHARED)
            }
        };
        Self([u.x, u.y, v.x, v.y, origin.x, origin.y, parameter, kind])
    }

    #[inline(always)]
    pub(crate) fn of_circle(center: Vec2, radius: f32) -> Self {
        Self([
            0.0,
            0.0,
            0.0,
            0.0,
            center.x,
            center.y,
            radius,
            kind::ROUNDED_BOX,
        ])
    }

    /// `shared` looks a handle up.
    #[inline(always)]
    pub(crate) fn unpack<'a>(
        &self,
        shared: impl FnOnce(u32) -> Shared<'a>,
    ) -> Option<WorldShape<'a>> {
        let (frame, [.., parameter, kind]) = (self.frame(), self.0);
        Some(match kind {
            kind::ROUNDED_BOX => WorldShape::RoundedBox(RoundedBox {
                core: frame,
                radius: parameter,
            }),
            kind::OVAL => WorldShape::Oval {
                frame,
                roundness: parameter,
            },
            kind::SEGMENT => WorldShape::Segment(frame.axes),
            kind::SHARED => WorldShape::shared(frame, shared(self.handle())),
            _ => return None,
        })
    }

    #[inline(always)]
    pub(crate) fn frame(&self) -> Frame {
        let [ux, uy, vx, vy, ..] = self.0;
        Frame {
            axes: [Vec2::new(ux, uy), Vec2::new(vx, vy)],
            origin: self.origin(),
        }
    }

    #[inline(always)]
    pub(crate) fn origin(&self) -> Vec2 {
        Vec2::new(self.0[4], self.0[5])
    }

    /// It is any number unless the shape is shared.
    #[inline(always)]
    pub(crate) fn handle(&self) -> u32 {
        self.0[6].to_bits()
    }

    #[inline]
    pub(crate) fn shared_handle(&self) -> Option<u32> {
        (self.kind_bits() == kind::SHARED.to_bits()).then(|| self.handle())
    }

    #[inline(always)]
    pub(crate) fn is_none(&self) -> bool {
        self.kind_bits() == kind::NONE.to_bits()
    }

    #[inline(always)]
    pub(crate) fn kind_bits(&self) -> u32 {
        self.0[7].to_bits()
    }

    /// It, if it is a circle and no point, with its `travel`.
    #[inline(always)]
    pub(crate) fn circle(&self, travel: Vec2) -> Option<Circle> {
        let (center, radius) = (self.origin(), self.circle_radius()?);
        Some(Circle {
            center,
            radius,
            travel,
        })
    }

    /// The radius, if it is a circle and no point.
    #[inline(always)]
    pub(crate) fn circle_radius(&self) -> Option<f32> {
        let [ux, uy, vx, vy, _, _, radius, kind] = self.0;
        let has_no_core = Vec4::new(ux, uy, vx, vy) == Vec4::ZERO;
        (has_no_core & (kind == kind::ROUNDED_BOX) & (radius > 0.0)).then_some(radius)
    }
}

impl PartialEq for PackedShape {
    /// By bits, since a handle may look like any float.
    fn eq(&self, other: &Self) -> bool {
        self.0.map(f32::to_bits) == other.0.map(f32::to_bits)
    }
}
