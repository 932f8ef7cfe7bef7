//! A vector's length without a square root.

use bevy::math::Vec2;

/// The length of `vector` without a square root, from 3.1% too short to 3.8% too long.
///
/// This is the classic octagon estimate. Today's processors take a square root in hardware, so
/// prefer [`Vec2::length_squared`] to compare distances and [`Vec2::length`] to measure them.
/// A NaN in `vector` gives NaN.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// assert!((approx_length(Vec2::new(3.0, -4.0)) - 5.0).abs() < 0.2);
/// ```
#[inline]
#[must_use]
pub fn approx_length(vector: Vec2) -> f32 {
    let Vec2 { x, y } = vector.abs();
    let (long, short) = if x > y { (x, y) } else { (y, x) };
    // Away from the axes the plain estimate runs long.
    let long_weight = if long < 16.0 * short {
        1007.0 / 1024.0 - 5.0 / 128.0
    } else {
        1007.0 / 1024.0
    };
    long_weight * long + 441.0 / 1024.0 * short
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_stays_in_its_stated_range_at_every_angle() {
        let (mut least, mut most) = (0.0_f32, 0.0_f32);
        for step in 0..36_000 {
            let direction = Vec2::from_angle((step as f32 / 100.0).to_radians());
            for length in [1e-20, 1.0, 640.0, 1e30] {
                let error = approx_length(direction * length) / length - 1.0;
                (least, most) = (least.min(error), most.max(error));
            }
        }
        assert!((-0.0315..-0.0305).contains(&least), "{least}");
        assert!((0.0375..0.0385).contains(&most), "{most}");
    }

    #[test]
    fn zero_infinity_and_nan_pass_through() {
        assert_eq!(approx_length(Vec2::ZERO), 0.0);
        assert_eq!(approx_length(Vec2::NEG_INFINITY), f32::INFINITY);
        assert!(approx_length(Vec2::new(f32::NAN, 1.0)).is_nan());
        assert!(approx_length(Vec2::new(1.0, f32::NAN)).is_nan());
    }
}
