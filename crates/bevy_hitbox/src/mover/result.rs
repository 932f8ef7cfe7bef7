//! What the mover tells a game.

use bevy::math::{DVec2, Vec2};

use super::slopes::{Slopes, leads_into};
use crate::query::CastHit;

/// What came of a [`move_and_slide`](crate::SpatialQuery::move_and_slide).
///
/// Each surface is the last of its kind that the body met. Its `distance` is how far the body had
/// come along its path by then.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SlideResult {
    /// What to add to the body's position.
    pub motion: Vec2,
    /// What the body stands on, or a floor that it ran into while it moved up. Between two slopes that
    /// are too steep to stand on, its normal is `up`.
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

    /// A velocity, mirrored in each surface that the body met and that it leads into. It keeps its
    /// speed.
    #[inline]
    #[must_use]
    pub fn bounce(&self, mut velocity: Vec2) -> Vec2 {
        for hit in [&self.floor, &self.ceiling, &self.wall]
            .into_iter()
            .flatten()
        {
            let (before, normal) = (velocity.as_dvec2(), hit.normal.as_dvec2());
            let into = before.dot(normal).min(0.0) / normal.length_squared();
            velocity = (before - normal * (2.0 * into)).as_vec2();
        }
        velocity
    }
}
