//! Angles from series and square roots. The platform's trigonometry differs between machines.

use core::f64::consts::PI;

use bevy::math::DVec2;

/// The Taylor series of the cosine, and of the sine over its argument, in that one's square.
pub(super) const SERIES: [DVec2; 8] = {
    let (mut terms, mut number) = ([DVec2::ONE; 8], 1);
    while number < terms.len() {
        let (last, power) = (terms[number - 1], 2.0 * number as f64);
        terms[number] = DVec2::new(
            -last.x / (power * (power - 1.0)),
            -last.y / (power * (power + 1.0)),
        );
        number += 1;
    }
    terms
};

/// The cosine and the sine of an `angle` of at most a half turn, to within 1e-8.
#[inline(always)]
pub(super) fn rotation(angle: f64) -> DVec2 {
    let half = angle / 2.0;
    // Estrin's scheme, whose products do not wait for each other.
    let (square, [a, b, c, d, e, f, g, h]) = (half * half, SERIES);
    let fourth = square * square;
    let low = (a + b * square) + (c + d * square) * fourth;
    let high = (e + f * square) + (g + h * square) * fourth;
    let of_half = (low + high * (fourth * fourth)) * DVec2::new(1.0, half);
    of_half.rotate(of_half)
}

/// The angle from +x to a `direction` of any length but zero. A half turn is counterclockwise.
pub(super) fn angle_of(direction: DVec2) -> f64 {
    const HALVINGS: u8 = 3;
    let (mut rest, whole) = match direction {
        DVec2 { x: 0.0.., .. } => (direction, 0.0),
        DVec2 { y: 0.0.., .. } => (-direction, PI),
        _ => (-direction, -PI),
    };
    // The diagonal of a rhombus halves its angle.
    (0..HALVINGS).for_each(|_| rest.x += rest.length());
    let slope = rest.y / rest.x;
    let terms = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].map(f64::recip);
    let series = (terms.into_iter()).fold(0.0, |sum, term| term - sum * slope * slope);
    whole + f64::from(1 << HALVINGS) * slope * series
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_the_platform_all_round() {
        for angle in (-999..=1000).map(|step| f64::from(step) * PI / 1000.0) {
            let expected = DVec2::from_angle(angle);
            assert!(rotation(angle).abs_diff_eq(expected, 1e-8), "{angle}");
            assert!((angle_of(expected * 7.0) - angle).abs() < 1e-8, "{angle}");
        }
        assert_eq!(rotation(0.0), DVec2::X);
        assert_eq!(angle_of(-DVec2::X), PI);
    }
}
