//! GJK, the method of Gilbert, Johnson and Keerthi, as a test for overlap.
//!
//! It looks for a triangle of support points around the origin, or for a direction in which the
//! set stops short of the origin. Either mostly turns up within three or four points.

use bevy::math::DVec2;

use super::difference::Difference;
use super::shape::unit;

/// Curved shapes that nearly touch would take more. They are left to the exact test.
const MAX_STEPS: usize = 10;

/// A gap or an overlap is clear if it is this many times the length that counts as zero.
const CLEAR: f64 = 1000.0;

/// Whether the two parts overlap, if that is clear.
#[inline]
pub(crate) fn clearly_overlaps(difference: &Difference) -> Option<bool> {
    let slack = CLEAR * difference.tolerance;
    // The farthest point in a direction, or else the verdict.
    let support = |direction: DVec2| {
        let direction = unit(direction).ok_or(None)?;
        let point = difference.support(direction);
        if point.dot(direction) < -slack {
            Err(Some(false))
        } else {
            Ok(point)
        }
    };
    let search = || {
        let mut a = support(-difference.center)?;
        let mut b = support(-a)?;
        if a.perp_dot(b) < 0.0 {
            (a, b) = (b, a);
        }
        // The origin is always to the left of the edge from `a` to `b`.
        for _ in 0..MAX_STEPS {
            let c = support((b - a).perp())?;
            if b.perp_dot(c) < 0.0 {
                a = c;
            } else if c.perp_dot(a) < 0.0 {
                b = c;
            } else {
                let is_clear_of = |(from, to): (DVec2, DVec2)| {
                    from.perp_dot(to) > slack * (to - from).abs().element_sum()
                };
                return Ok([(a, b), (b, c), (c, a)]
                    .into_iter()
                    .all(is_clear_of)
                    .then_some(true));
            }
        }
        Ok(None)
    };
    search().unwrap_or_else(|verdict| verdict)
}
