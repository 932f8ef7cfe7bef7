//! Collide and slide: cast, go as far as is free, turn the rest along the surface, and cast again.

use bevy::math::DVec2;

use super::body::Body;
use super::cast::Stop;
use super::settings::{SlideResult, SlideSettings, Slopes, Surface, leads_into};
use super::surroundings::Surroundings;
use crate::geometry::composite::parts::Parts;
use crate::geometry::composite::swept_aabb::Path;
use crate::query::{CastHit, SpatialFilter, SpatialQuery};

/// A move that meets more surfaces than this ends at the last of them.
pub(super) const MAX_SLIDES: usize = 16;

/// One move, while it is worked out.
pub(super) struct Mover<'a> {
    pub body: Body<'a>,
    pub surroundings: Surroundings<'a>,
    pub slopes: Slopes,
    pub snap: f64,
    pub step_height: f64,
    /// Relative to where the body started.
    pub position: DVec2,
    /// The length of its path so far.
    pub traveled: f64,
    /// Where it began to walk on a floor, if it does.
    pub walks_from: Option<DVec2>,
    pub result: SlideResult,
}

impl<'a> Mover<'a> {
    #[inline(always)]
    pub fn new(
        space: &'a SpatialQuery,
        filter: SpatialFilter<'a>,
        body: Body<'a>,
        settings: &SlideSettings,
    ) -> Self {
        let slopes = Slopes::of(settings);
        let on_floors = |length: f32| {
            if slopes.has_floors() {
                length.max(0.0).into()
            } else {
                0.0
            }
        };
        Self {
            surroundings: Surroundings::new(space, filter, settings.drop_through, body.skin),
            body,
            slopes,
            snap: on_floors(settings.snap),
            step_height: on_floors(settings.step_height),
            position: DVec2::ZERO,
            traveled: 0.0,
            walks_from: None,
            result: SlideResult {
                slopes,
                ..SlideResult::default()
            },
        }
    }

    /// Gathers what most moves of this size come near.
    pub fn look_around(&mut self, motion: DVec2) {
        let path = Path::by(DVec2::ZERO, motion);
        let sideways =
            path.length * (0.25 + self.slopes.gradient()) + self.snap.max(self.step_height);
        let slack = sideways.min(self.body.size()) + 2.0 * self.body.leeway();
        self.surroundings.cover(self.body.window(path), slack);
    }

    /// Makes sure that all near `path` is gathered.
    #[inline]
    pub fn cover(&mut self, path: Path) {
        let near = self.body.leeway();
        let window = self.body.window(path).grown(near);
        self.surroundings.cover(window, near);
    }

    pub fn advance(&mut self, direction: DVec2, distance: f64) {
        self.position += direction * distance;
        self.traveled += distance;
    }

    /// A surface that the body has come to.
    pub fn hit(&self, stop: &Stop, normal: DVec2) -> Option<CastHit> {
        Some(CastHit {
            entity: self.surroundings.entity(stop.collider),
            distance: self.traveled as f32,
            point: stop.point.as_vec2(),
            normal: normal.as_vec2(),
            part: stop.part,
        })
    }

    /// Moves by as much of `wish` as the surfaces allow.
    ///
    /// Each surface deflects the wish itself, and not what an earlier one left of it. So the body
    /// never turns against the wish, and comes to rest in a corner.
    pub fn slide(&mut self, mut wish: DVec2, most_slides: usize) {
        let (mut velocity, mut time_left, mut last_normal) = (wish, 1.0, None);
        let mut stops_here = 0;
        for _ in 0..most_slides {
            let path = Path::by(self.position, velocity * time_left);
            if path.direction == DVec2::ZERO {
                return;
            }
            let Some(stop) = self.cast(path, |_, _| true) else {
                return self.advance(path.direction, path.length);
            };
            self.advance(path.direction, stop.distance);
            time_left *= 1.0 - stop.distance / path.length;

            let (normal, is_falling) = (stop.normal, wish.dot(self.slopes.up) < 0.0);
            let mut surface = self.slopes.surface(normal);
            let ledge = (is_falling && surface == Surface::Wall).then(|| self.floor_normal(&stop));
            let floor_normal = ledge.flatten().inspect(|_| surface = Surface::Floor);
            if surface == Surface::Wall
                && let Some(share) = self.step_up(wish * time_left)
            {
                (velocity, time_left, last_normal) = (wish, time_left * (1.0 - share), None);
                continue;
            }
            let hit = self.hit(&stop, floor_normal.unwrap_or(normal));
            match surface {
                Surface::Wall => self.result.wall = hit,
                Surface::Ceiling => self.result.ceiling = hit,
                Surface::Floor => self.result.floor = hit,
            }
            if surface == Surface::Floor && wish.dot(self.slopes.up) <= 1e-9 * wish.length() {
                self.walks_from.get_or_insert(self.position);
                wish = self.slopes.across(wish);
            }

            velocity = self.slopes.deflect(wish, floor_normal.unwrap_or(normal));
            stops_here = if stop.distance == 0.0 {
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
