//! Floors, walls and ceilings.

use bevy::math::{DVec2, Vec2};

use super::settings::{DEFAULT_MAX_SLOPE, SlideSettings};
use crate::geometry::convex::unit;

/// The sine and the cosine of [`DEFAULT_MAX_SLOPE`], which most moves would work out anew.
const DEFAULT_STEEPEST: (f64, f64) = (0.719_346_776_207, 0.694_651_146_663);

/// 89°. A steeper floor could be followed down without end.
const STEEPEST_FLOOR: f32 = 1.553_343;

/// Whether a move is aimed into a surface by more than rounding could make it.
pub(super) fn leads_into(motion: DVec2, normal: DVec2) -> bool {
    motion.dot(normal) < -1e-3 * motion.length()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Surface {
    Floor,
    Wall,
    Ceiling,
}

/// Tells surfaces apart by their slope, and says how a motion goes on along each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Slopes {
    /// A unit vector, or zero.
    pub up: DVec2,
    /// The sine and the cosine of the steepest floor.
    steepest: (f64, f64),
}

impl Slopes {
    #[inline(always)]
    pub fn of(settings: &SlideSettings) -> Self {
        let up = (settings.up != Vec2::ZERO).then(|| unit(settings.up.as_dvec2()));
        let Some(up) = up.flatten() else {
            return Self::default();
        };
        // A normal is off by the rounding of `f32`, and the platform's trigonometry differs from
        // machine to machine.
        let steepest = match settings.max_slope {
            DEFAULT_MAX_SLOPE => DEFAULT_STEEPEST,
            angle if angle > 0.0 => libm::sincos(f64::from(angle.min(STEEPEST_FLOOR)) + 1e-5),
            _ => libm::sincos(1e-5),
        };
        Self { up, steepest }
    }

    pub fn has_floors(&self) -> bool {
        self.up != DVec2::ZERO
    }

    /// How far the steepest floor drops for each unit across.
    pub fn gradient(&self) -> f64 {
        if self.has_floors() {
            self.steepest.0 / self.steepest.1
        } else {
            0.0
        }
    }

    pub fn surface(&self, normal: DVec2) -> Surface {
        match normal.dot(self.up) {
            rise if rise.abs() <= self.steepest.1 => Surface::Wall,
            0.0.. => Surface::Floor,
            _ => Surface::Ceiling,
        }
    }

    /// Whether a one-way surface with this `normal` faces the unit vector `side`.
    pub fn is_top(&self, normal: DVec2, side: DVec2) -> bool {
        let facing = normal.dot(side);
        facing >= DEFAULT_STEEPEST.1 || (self.has_floors() && facing >= self.steepest.1)
    }

    pub fn across(&self, motion: DVec2) -> DVec2 {
        motion - self.up * motion.dot(self.up)
    }

    pub fn without_fall(&self, motion: DVec2) -> DVec2 {
        motion - self.up * motion.dot(self.up).min(0.0)
    }

    /// A motion `across`, turned to follow a floor up or down at the same speed.
    pub fn along_floor(&self, across: DVec2, normal: DVec2) -> DVec2 {
        normal.perp() * across.length().copysign(normal.perp().dot(across))
    }

    /// How far aside most moves of some `length` get, or look for a floor.
    #[inline(always)]
    pub fn usual_detour(&self, length: f64, settings: &SlideSettings) -> f64 {
        if settings.stop_at_first {
            0.0
        } else if self.has_floors() {
            length * (0.25 + self.gradient())
                + f64::from(settings.snap.max(settings.step_height).max(0.0))
        } else {
            length * 0.25
        }
    }

    /// What is left of `motion` along a surface. It is never longer.
    pub fn deflect(&self, motion: DVec2, normal: DVec2) -> DVec2 {
        let along = |motion: DVec2| motion - normal * motion.dot(normal).min(0.0);
        let across = self.across(motion);
        if motion.dot(normal) >= 0.0 || normal.dot(self.up) <= 0.0 || across.dot(normal) >= 0.0 {
            along(motion)
        } else if self.surface(normal) == Surface::Floor {
            // It walks up at its own speed.
            let tangent = normal.perp() * normal.perp().dot(across).signum();
            tangent * across.length().max(motion.dot(tangent))
        } else {
            // Pushing at a steep slope neither climbs it nor holds on to it.
            along(motion - across)
        }
    }
}
