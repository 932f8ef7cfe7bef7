//! What a game tells the mover.

use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};

/// 46°, so that rounding cannot make a wall of a diagonal tile.
pub(super) const DEFAULT_MAX_SLOPE: f32 = 0.802_851_5;

/// How [`move_and_slide`](crate::SpatialQuery::move_and_slide) treats surfaces. Start from
/// [`top_down`](Self::top_down), which is the default, [`platformer`](Self::platformer) or
/// [`projectile`](Self::projectile).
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
    /// A body that walks on a floor climbs steps up to this high, if there is room above and a floor on
    /// top. It may be infinite.
    pub step_height: f32,
    /// Whether it passes through what is one-way, as when a player presses down.
    pub drop_through: bool,
    /// Whether it goes in one line and stops at the first surface. It then neither snaps nor steps.
    #[reflect(default)]
    pub stop_at_first: bool,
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
    ///
    /// | case | outcome |
    /// | --- | --- |
    /// | on a floor | The part of the motion against `up` causes no sliding. The body walks along the slope at its own speed, uphill and downhill. |
    /// | on a steeper slope | It slides down. Pushing at the slope neither climbs it nor holds on. |
    /// | in a V of steep slopes, or of one and a wall | It has a floor whose normal is `up`, so it can jump. |
    /// | over a crest, or off a drop | If it starts on a floor and does not move up, it follows any floor down, and drops of [`snap`](Self::snap) more. |
    /// | on several cells or colliders | [`floor`](crate::SlideResult::floor) names the one that bears most of it. |
    #[must_use]
    pub const fn platformer() -> Self {
        Self {
            up: Vec2::Y,
            max_slope: DEFAULT_MAX_SLOPE,
            snap: 0.0,
            step_height: 0.0,
            drop_through: false,
            stop_at_first: false,
        }
    }

    /// For a ball or a shot: it gets clear, then goes in one line and stops at the first surface, so
    /// the path that [`Swept`](crate::Swept) sees is exact. Follow it with
    /// [`bounce`](crate::SlideResult::bounce).
    #[must_use]
    pub const fn projectile() -> Self {
        Self {
            stop_at_first: true,
            ..Self::top_down()
        }
    }
}

impl Default for SlideSettings {
    fn default() -> Self {
        Self::top_down()
    }
}
