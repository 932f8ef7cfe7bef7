//! A shape's own space, as it lies in the world.

use bevy::math::{Affine2, DAffine2, DMat2, DVec2, Rot2, Vec2, Vec4, Vec4Swizzles};

/// An affine map of the plane. Unlike [`Affine2`], it has no padding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame {
    pub(super) axes: [Vec2; 2],
    pub(super) origin: Vec2,
}

impl Frame {
    /// How far rounding may carry a product of rotations from keeping lengths, relatively.
    pub(super) const ROUNDING: f64 = 5e-7;

    /// A squared length this near to 1 has an [`even_scale`] of 1, by more than `f32` could misjudge.
    pub(super) const CLEARLY_UNIT: f32 = 1.5 * Self::ROUNDING as f32;

    #[inline(always)]
    pub(crate) fn clearly_only_turns(rotation: Rot2) -> bool {
        (rotation.length_squared() - 1.0).abs() <= Self::CLEARLY_UNIT
    }

    /// A number that is not finite, anywhere in the two, makes the origin so.
    #[inline(always)]
    pub(super) fn new(offset: Vec2, pose: &Affine2) -> Self {
        let axes = Vec4::from_array(pose.matrix2.to_cols_array());
        let terms = axes * Vec4::new(offset.x, offset.x, offset.y, offset.y);
        Self {
            axes: [axes.xy(), axes.zw()],
            origin: (terms + terms.zwzw()).xy() + pose.translation,
        }
    }

    /// Both axes in one vector.
    #[inline(always)]
    pub(super) fn packed_axes(&self) -> Vec4 {
        Vec4::from((self.axes[0], self.axes[1]))
    }

    #[inline(always)]
    pub(super) fn scaled(self, by: Vec2) -> Self {
        let axes = self.packed_axes() * Vec4::new(by.x, by.x, by.y, by.y);
        Self {
            axes: [axes.xy(), axes.zw()],
            ..self
        }
    }

    /// Whether its axes lie along the world's, in either order.
    #[inline]
    pub(super) fn is_axis_aligned(&self) -> bool {
        let [x_axis, y_axis] = self.axes;
        ((x_axis.y == 0.0) & (y_axis.x == 0.0)) | ((x_axis.x == 0.0) & (y_axis.y == 0.0))
    }

    #[inline(always)]
    pub(super) fn affine(&self) -> DAffine2 {
        DAffine2::from_mat2_translation(self.matrix(), self.origin.as_dvec2())
    }

    #[inline(always)]
    pub(super) fn matrix(&self) -> DMat2 {
        DMat2::from_cols(self.axes[0].as_dvec2(), self.axes[1].as_dvec2())
    }

    #[inline]
    pub(super) fn to_world(self, point: Vec2) -> DVec2 {
        self.origin.as_dvec2() + self.matrix() * point.as_dvec2()
    }

    #[inline(always)]
    pub(super) fn vector_to_world(&self, vector: Vec2) -> Vec2 {
        self.axes[0] * vector.x + self.axes[1] * vector.y
    }
}

/// The factor by which a matrix scales lengths, if circles stay circles.
#[inline(always)]
pub(super) fn even_scale(DMat2 { x_axis, y_axis }: DMat2) -> Option<f32> {
    let squared = x_axis.length_squared();
    let distortion = (squared - y_axis.length_squared()).abs() + 2.0 * x_axis.dot(y_axis).abs();
    (distortion <= 2.0 * Frame::ROUNDING * squared).then(|| {
        // Turning a circle must not change its radius.
        let only_turns = (squared - 1.0).abs() <= 2.0 * Frame::ROUNDING;
        if only_turns {
            1.0
        } else {
            squared.sqrt() as f32
        }
    })
}
