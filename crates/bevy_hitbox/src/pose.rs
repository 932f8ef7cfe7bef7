//! Where a collider stands in the plane.

use bevy::math::{Affine2, Affine3A, Isometry2d, Mat2, Quat, Vec2, Vec4, Vec4Swizzles};
use bevy::transform::components::{GlobalTransform, Transform};

/// How far rounding may carry the matrix of a quarter or half turn from its true value.
pub(crate) const TURN_ROUNDING: f32 = 1e-6;

/// Adding this leaves no bits for a fraction. Not all processors have an instruction to round.
pub(crate) const ROUNDING_SHIFT: f32 = (3 << 22) as f32;

/// A position, rotation and scale in the plane, for testing a [`Collider`](crate::Collider) that
/// is on no entity.
///
/// Methods take `impl Into<Pose>`, so pass a [`Vec2`], an [`Isometry2d`], a [`Transform`] or a
/// [`GlobalTransform`]. Z never matters. Quarter and half turns are made exact, so a turned tile
/// still only touches its neighbor.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose(pub(crate) Affine2);

impl Pose {
    #[inline(always)]
    fn new(axes: Vec4, translation: Vec2) -> Self {
        let matrix = Mat2::from_cols_array(&axes.to_array());
        Self(Affine2::from_mat2_translation(matrix, translation))
    }

    /// What a 3D transform does to the xy plane, seen along z.
    #[inline]
    pub(crate) fn from_affine(affine: &Affine3A) -> Self {
        let (x_axis, y_axis) = (affine.x_axis.truncate(), affine.y_axis.truncate());
        let unturned = x_axis.y == 0.0 && y_axis.x == 0.0;
        let (x_axis, y_axis) = match (snap_scaled_axis(x_axis), snap_scaled_axis(y_axis)) {
            (Some(x_axis), Some(y_axis)) if !unturned => (x_axis, y_axis),
            _ => (x_axis, y_axis),
        };
        let translation = affine.translation.truncate();
        Self(Affine2::from_cols(x_axis, y_axis, translation))
    }
}

/// The xy block of a rotation's matrix. Bevy's own conversion may assert on a bad quaternion.
#[inline(always)]
fn rotation_in_plane(rotation: Quat) -> Vec4 {
    let q = Vec4::from(rotation);
    let sums = q.yxxx() * q.yyyx() + q.zwwz() * q.zzzz() * Vec4::new(1.0, 1.0, -1.0, 1.0);
    sums * Vec4::new(-2.0, 2.0, 2.0, -2.0) + Vec4::new(1.0, 0.0, 0.0, 1.0)
}

/// Takes the rounding out of the matrix of a whole number of quarter turns.
#[inline(always)]
fn snap_rotation(entries: Vec4) -> Vec4 {
    let whole = (entries + ROUNDING_SHIFT) - ROUNDING_SHIFT;
    core::hint::select_unpredictable(entries.abs_diff_eq(whole, TURN_ROUNDING), whole, entries)
}

/// The same for an axis that has its scale multiplied in. `None` if the axis is slanted.
#[inline]
fn snap_scaled_axis(axis: Vec2) -> Option<Vec2> {
    let size = axis.abs();
    if size.y <= size.x * TURN_ROUNDING {
        Some(Vec2::new(snap_scale(axis.x), 0.0))
    } else if size.x <= size.y * TURN_ROUNDING {
        Some(Vec2::new(0.0, snap_scale(axis.y)))
    } else {
        None
    }
}

/// Recovers a round scale, such as 1, 3 or 0.25, from its product with a sine of nearly 1.
fn snap_scale(scale: f32) -> f32 {
    const LOW_BITS: u32 = 0xfff;
    let round = f32::from_bits(scale.to_bits().wrapping_add(LOW_BITS / 2) & !LOW_BITS);
    if (round - scale).abs() <= scale.abs() * TURN_ROUNDING {
        round
    } else {
        scale
    }
}

impl From<Vec2> for Pose {
    #[inline]
    fn from(translation: Vec2) -> Self {
        Self(Affine2::from_translation(translation))
    }
}

impl From<Isometry2d> for Pose {
    #[inline]
    fn from(isometry: Isometry2d) -> Self {
        let (cos, sin) = (isometry.rotation.cos, isometry.rotation.sin);
        Self::new(
            snap_rotation(Vec4::new(cos, sin, -sin, cos)),
            isometry.translation,
        )
    }
}

impl From<&Transform> for Pose {
    #[inline(always)]
    fn from(transform: &Transform) -> Self {
        let rotation = snap_rotation(rotation_in_plane(transform.rotation));
        let (x, y) = (transform.scale.x, transform.scale.y);
        Self::new(
            rotation * Vec4::new(x, x, y, y),
            transform.translation.truncate(),
        )
    }
}

impl From<Transform> for Pose {
    #[inline]
    fn from(transform: Transform) -> Self {
        Self::from(&transform)
    }
}

impl From<&GlobalTransform> for Pose {
    #[inline]
    fn from(transform: &GlobalTransform) -> Self {
        Self::from_affine(&transform.affine())
    }
}

impl From<GlobalTransform> for Pose {
    #[inline]
    fn from(transform: GlobalTransform) -> Self {
        Self::from(&transform)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bevy::math::{Rot2, Vec3};
    use core::f32::consts::FRAC_PI_2;

    #[test]
    fn quarter_turns_are_exact_from_every_source() {
        let axes = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
        for quarters in -4..=4_i32 {
            let angle = quarters as f32 * FRAC_PI_2;
            let x_axis = axes[quarters.rem_euclid(4) as usize];
            let turned = Affine2::from_cols(x_axis, x_axis.perp(), Vec2::ZERO);
            assert_eq!(Pose::from(Isometry2d::from(Rot2::radians(angle))).0, turned);

            let transform = Transform::from_rotation(Quat::from_rotation_z(angle))
                .with_scale(Vec3::new(3.0, -0.25, 7.0));
            let scaled = turned * Affine2::from_scale(Vec2::new(3.0, -0.25));
            assert_eq!(Pose::from(transform).0, scaled);
            assert_eq!(Pose::from(GlobalTransform::from(transform)).0, scaled);
        }
    }

    #[test]
    fn other_rotations_act_as_in_bevy() {
        let transform = Transform::from_xyz(1.0, 2.0, 3.0)
            .with_rotation(Quat::from_axis_angle(Vec3::new(0.36, 0.48, 0.8), 0.7))
            .with_scale(Vec3::new(2.0, -3.0, 4.0));
        let expected = transform.transform_point(Vec3::new(5.0, 6.0, 0.0));
        for pose in [
            transform.into(),
            Pose::from(GlobalTransform::from(transform)),
        ] {
            let found = pose.0.transform_point2(Vec2::new(5.0, 6.0));
            assert!(found.abs_diff_eq(expected.truncate(), 1e-5));
        }
    }

    #[test]
    fn an_unturned_scale_is_kept_and_z_is_ignored() {
        let scale = Vec2::splat(1.0 + f32::EPSILON);
        let transform = Transform::from_xyz(0.0, 0.0, f32::NAN).with_scale(scale.extend(f32::NAN));
        for pose in [
            transform.into(),
            Pose::from(GlobalTransform::from(transform)),
        ] {
            assert_eq!(pose.0, Affine2::from_scale(scale));
        }
    }
}
