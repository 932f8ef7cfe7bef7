//! A slice of a disc.

use bevy::math::DVec2;

/// The convex slice of the unit disc about +y whose arc ends at this point, and at its mirror image.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wedge(pub DVec2);

impl Wedge {
    /// Of an angle up to half a turn. Beyond a quarter turn it is not convex, and stands for its hull.
    pub fn new(half_angle: f32) -> Self {
        use core::f32::consts::{FRAC_PI_2, PI};
        // The platform's trigonometry differs from machine to machine.
        Self(match half_angle {
            FRAC_PI_2 => DVec2::X,
            PI.. => DVec2::NEG_Y,
            _ => libm::sincos(half_angle.into()).into(),
        })
    }

    /// A point that lies farthest in `direction`.
    pub fn farthest(self, direction: DVec2) -> DVec2 {
        let length = direction.length();
        let end = DVec2::new(self.0.x.copysign(direction.x), self.0.y);
        if direction.y > self.0.y * length {
            direction / length
        } else if end.dot(direction) > 0.0 {
            end
        } else {
            DVec2::ZERO
        }
    }
}
