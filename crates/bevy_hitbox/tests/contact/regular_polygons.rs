//! Bevy's own corners of a regular polygon come from the platform's `sin` and `cos`.

use core::f32::consts::{FRAC_PI_2, TAU};

use crate::contact::*;

#[test]
fn a_regular_polygon_has_the_same_corners_on_every_platform() {
    for (sides, radius) in each_with(3..40, [1.0, 16.0, 37.3]) {
        let polygon = RegularPolygon::new(radius, sides);
        let corner = |index| {
            let (sin, cos) = libm::sincosf(FRAC_PI_2 + index as f32 * (TAU / sides as f32));
            vec2(cos, sin) * radius
        };
        let points: Vec<_> = (0..sides).map(corner).collect();
        for (&portable, bevys) in points.iter().zip(polygon.vertices(0.0)) {
            assert_near(portable, bevys, 1e-5 * radius);
        }
        let expected = Collider::convex_polygon(points.clone()).unwrap();
        assert_eq!(Collider::from(polygon), expected, "{sides} sides");

        let ring = Ring::new(polygon, RegularPolygon::new(radius / 2.0, sides));
        let hole = points.iter().map(|point| point / 2.0);
        let expected = Collider::polygon_with_holes(points.clone(), [hole]).unwrap();
        assert_eq!(Collider::from(ring), expected, "a ring of {sides} sides");
    }
}
