//! What a game tells the mover, and what it is told.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};

use crate::geometry::convex::unit;
use crate::query::CastHit;

/// 46°, so that rounding cannot make a wall of a diagonal tile.
const DEFAULT_MAX_SLOPE: f32 = 0.802_851_5;

/// The cosine of that.
const DEFAULT_FLOOR_COSINE: f64 = 0.694_658;

/// 89°. A steeper floor could be followed down without end.
const STEEPEST_FLOOR: f32 = 1.553_343;

/// How [`move_and_slide`](crate::SpatialQuery::move_and_slide) treats surfaces. Start from
/// [`top_down`](Self::top_down), which is the default, or [`platformer`](Self::platformer).
///
/// A slope or a length that is negative or NaN counts as zero.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct SlideSettings {
    /// The direction away from floors, of any length. If it is zero there are no floors, and every
    /// surface is a wall.
    pub up: Vec2,
    /// The steepest floor, in radians, up to 89°. A body stands on a floor and walks up it. It
    /// slides down what is steeper.
    pub max_slope: f32,
    /// A body that walks on a floor follows it down any slope up to `max_slope`, and down drops of
    /// this much more.
    pub snap: f32,
    /// A body that walks on a floor climbs steps up to this high.
    pub step_height: f32,
    /// Whether it passes through what is one-way, as when a player presses down.
    pub drop_through: bool,
}

impl SlideSettings {
    /// No floors: the body slides along everything.
    #[must_use]
    pub const fn top_down() -> Self {
        Self {
            up: Vec2::ZERO,
            ..Self::platformer()
        }
    }

    /// Up is +y, and floors are up to 46° steep. It neither snaps nor steps.
    #[must_use]
    pub const fn platformer() -> Self {
        Self {
            up: Vec2::Y,
            max_slope: DEFAULT_MAX_SLOPE,
            snap: 0.0,
            step_height: 0.0,
            drop_through: false,
        }
    }
}

impl Default for SlideSettings {
    fn default() -> Self {
        Self::top_down()
    }
}

/// What came of a [`move_and_slide`](crate::SpatialQuery::move_and_slide).
///
/// Each surface is the last of its kind that the body met. Its `distance` is how far the body had
/// come along its path by then.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SlideResult {
    /// What to add to the body's position.
    pub motion: Vec2,
    /// What the body stands on, or a floor that it ran into while it moved up.
    pub floor: Option<CastHit>,
    /// A surface that is neither floor nor ceiling.
    pub wall: Option<CastHit>,
    /// A surface that faces down as a floor faces up.
    pub ceiling: Option<CastHit>,
    /// Whether the body is still in something solid, since there was no room to push it out.
    pub crushed: bool,
    /// The normals of two surfaces that stopped it together.
    pub(super) corner: Option<[DVec2; 2]>,
    pub(super) slopes: Slopes,
}

impl SlideResult {
    /// A velocity less what the surfaces took: the fall onto a floor, and what leads into a wall or
    /// a ceiling. It is never faster than `velocity`.
    #[must_use]
    pub fn clip(&self, velocity: Vec2) -> Vec2 {
        let standing = |velocity| match self.floor {
            Some(_) => self.slopes.without_fall(velocity),
            None => velocity,
        };
        let mut velocity = standing(velocity.as_dvec2());
        for hit in [self.ceiling, self.wall].into_iter().flatten() {
            let normal = hit.normal.as_dvec2().normalize_or_zero();
            velocity = self.slopes.deflect(velocity, normal);
        }
        let leads_in = |normal| leads_into(velocity, normal);
        if (self.corner).is_some_and(|normals| normals.into_iter().any(leads_in)) {
            return Vec2::ZERO;
        }
        standing(velocity).as_vec2()
    }
}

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
    pub fn of(settings: &SlideSettings) -> Self {
        let Some(up) = unit(settings.up.as_dvec2()) else {
            return Self::default();
        };
        let angle = if settings.max_slope > 0.0 {
            settings.max_slope.min(STEEPEST_FLOOR)
        } else {
            0.0
        };
        // A normal is off by the rounding of `f32`, and the platform's trigonometry differs from
        // machine to machine.
        let steepest = libm::sincos(f64::from(angle) + 1e-5);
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
        facing >= DEFAULT_FLOOR_COSINE || (self.has_floors() && facing >= self.steepest.1)
    }

    pub fn across(&self, motion: DVec2) -> DVec2 {
        motion - self.up * motion.dot(self.up)
    }

    pub fn without_fall(&self, motion: DVec2) -> DVec2 {
        motion - self.up * motion.dot(self.up).min(0.0)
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
