//! Where two convex shapes touch.

use bevy::math::DVec2;

use super::shape::Convex;

/// The sides that two shapes turn to each other. Each is a span along the tangent, which has no
/// length at a corner or on a curve.
#[derive(Clone, Copy)]
pub(crate) struct Sides {
    mover: [f64; 2],
    obstacle: [f64; 2],
    /// The point of the obstacle's surface from which the spans count.
    origin: DVec2,
    tangent: DVec2,
}

impl Sides {
    /// `normal` is the obstacle's, and the mover is moved by `shift`.
    #[inline]
    pub fn new(mover: &Convex, shift: DVec2, obstacle: &Convex, normal: DVec2) -> Self {
        let (tangent, offset) = (normal.perp(), mover.center + shift - obstacle.center);
        let ([mover_end, mover_start], [start, end]) = (mover.side(-normal), obstacle.side(normal));
        let along = |point: DVec2| (point - start).dot(tangent);
        Self {
            mover: [along(mover_start + offset), along(mover_end + offset)],
            obstacle: [0.0, along(end)],
            origin: obstacle.center + start,
            tangent,
        }
    }

    /// The ends of what the two share, on the obstacle's surface.
    #[inline(always)]
    pub fn shared(&self) -> [DVec2; 2] {
        let start = self.mover[0].max(self.obstacle[0]);
        let end = self.mover[1].min(self.obstacle[1]);
        [start.min(end), end].map(|along| self.origin + self.tangent * along)
    }

    /// The middle of that.
    #[inline(always)]
    pub fn point(&self) -> DVec2 {
        let [start, end] = self.shared();
        start.midpoint(end)
    }

    /// Whether the obstacle touches with a corner or a curve, and not with a side.
    #[inline(always)]
    pub fn is_at_a_point(&self) -> bool {
        self.obstacle[1] == 0.0
    }

    /// How far one can slide along the other, the shorter way, until only their ends touch.
    #[inline(always)]
    pub fn room_to_slide(&self) -> f64 {
        (self.mover[1] - self.obstacle[0]).min(self.obstacle[1] - self.mover[0])
    }
}
