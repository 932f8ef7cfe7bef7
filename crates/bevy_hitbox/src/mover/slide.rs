//! Collide and slide: cast, go as far as is free, turn the rest along the surface, and cast again.

use bevy::math::DVec2;

use super::slopes::{Surface, leads_into};
use super::state::Mover;
use crate::geometry::composite::swept_aabb::Path;

/// A move that meets more surfaces than this ends at the last of them.
pub(super) const MAX_SLIDES: usize = 16;

impl Mover<'_, '_> {
    /// Moves by as much of `wish` as the surfaces allow. It sets out by `velocity`.
    ///
    /// Each surface deflects the wish itself, and not what an earlier one left of it. So the body
    /// never turns against the wish, and comes to rest in a corner.
    pub fn slide(&mut self, mut wish: DVec2, mut velocity: DVec2, most_slides: usize) {
        let (mut time_left, mut last_normal, mut stops_here) = (1.0, None, 0);
        for _ in 0..most_slides {
            let path = Path::by(self.position, velocity * time_left);
            if path.direction == DVec2::ZERO {
                return;
            }
            let Some(mut hit) = self.cast(path) else {
                return self.advance(path.direction, path.length);
            };
            self.advance(path.direction, hit.distance);
            time_left *= 1.0 - hit.distance / path.length;

            let (normal, rise) = (hit.normal, wish.dot(self.slopes.up));
            let mut surface = self.slopes.surface(normal);
            if surface == Surface::Wall
                && self.settings.step_height > 0.0
                && !self.settings.stop_at_first
            {
                if rise < 0.0
                    && self.can_climb(self.position, &hit)
                    && let Some(top) = self.top_of_ledge(&hit)
                {
                    (hit.normal, surface) = (top, Surface::Floor);
                } else if let Some(share) = self.step_up(wish * time_left) {
                    (velocity, time_left, last_normal) = (wish, time_left * (1.0 - share), None);
                    continue;
                }
            }
            let report = self.report(&hit);
            match surface {
                Surface::Wall => self.result.wall = report,
                Surface::Ceiling => self.result.ceiling = report,
                Surface::Floor => self.result.floor = report,
            }
            velocity = if surface == Surface::Floor && rise <= 1e-9 * wish.length() {
                self.walks_from.get_or_insert(self.position);
                wish = self.slopes.across(wish);
                self.slopes.along_floor(wish, hit.normal)
            } else {
                self.slopes.deflect(wish, hit.normal)
            };

            stops_here = if hit.distance == 0.0 {
                stops_here + 1
            } else {
                1
            };
            // The first surface may have been a face that ends here, so it gets a second cast.
            if let Some(last) = last_normal.replace(normal)
                && stops_here > 2
                && leads_into(velocity, last)
            {
                self.result.corner = Some([last, normal]);
                return;
            }
        }
    }
}
