//! Collide and slide: cast, go as far as is free, turn the rest along the surface, and cast again.

use bevy::math::DVec2;

use super::body::Body;
use super::settings::{SlideResult, SlideSettings, Slopes, Surface, leads_into};
use super::surroundings::Surroundings;
use crate::geometry::cast::Encounter;
use crate::geometry::difference::Border;
use crate::geometry::meeting::{Meeting, first_meeting};
use crate::geometry::parts::{Part, Parts};
use crate::geometry::window::Path;
use crate::geometry::world_shape::WorldShape;
use crate::query::{CastHit, SpatialFilter, SpatialQuery};

/// A move that meets more surfaces than this ends at the last of them.
const MAX_SLIDES: usize = 16;

/// A body may have sunk this many skins into something one-way, and still be on top of it.
pub(super) const ONE_WAY_SKINS: f64 = 4.0;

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

/// What stops a cast, and the path of that cast.
#[derive(Clone, Copy)]
pub(super) struct Stop<'a> {
    pub meeting: Meeting<'a>,
    pub path: Path,
    /// How far the body goes. It is less than the meeting's if the gap is too small to close.
    pub distance: f64,
}

impl Stop<'_> {
    pub fn normal(&self) -> DVec2 {
        self.meeting.border.normal
    }

    pub fn point(&self) -> DVec2 {
        self.meeting.point(self.path.direction)
    }
}

impl<'a> Mover<'a> {
    pub fn new(
        space: &'a SpatialQuery,
        filter: SpatialFilter<'a>,
        shape: WorldShape<'a>,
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
            body: Body::new(shape),
            surroundings: Surroundings::new(space, filter, settings.drop_through),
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
        let slack = sideways.min(self.body.size()) + 2.0 * self.body.contact_distance();
        self.surroundings.cover(self.body.window(path), slack);
    }

    /// Makes sure that all near `path` is gathered.
    pub fn cover(&mut self, path: Path) {
        let near = self.body.contact_distance();
        let window = self.body.window(path).grown(near);
        self.surroundings.cover(window, near);
    }

    /// What first stops the body along `path`, of the surfaces that `counts` accepts.
    pub fn cast(&mut self, path: Path, counts: impl Fn(&Part, DVec2) -> bool) -> Option<Stop<'a>> {
        self.cover(path);
        let (body, surroundings, direction) = (&self.body, &self.surroundings, path.direction);
        let blocks = |obstacle: &Part, border: Border| {
            let is_top = |side| self.slopes.is_top(border.normal, side);
            obstacle.top_side().is_none_or(is_top) && counts(obstacle, border.normal)
        };
        let mut meeting = first_meeting(body, surroundings, path, |part, obstacle| {
            let border = self.meet(part, obstacle, path)?;
            (border.distance <= path.length && blocks(obstacle, border))
                .then_some((part.convex, border))
        })?;
        let skin = body.skin.against(&meeting.obstacle.convex);
        if meeting.is_at_a_corner(direction, skin) {
            let faces = meeting.open_faces((body, surroundings), path, skin, blocks);
            meeting = meeting.or_most_glancing(faces, direction);
        }
        // Rounding would open such a gap again, each time somewhere else, and the body would creep.
        let Border { distance, normal } = meeting.border;
        let least_gap = 4.0 * body.rounding_along(normal, Default::default());
        let is_there = -distance * normal.dot(direction) <= least_gap && distance <= body.size();
        Some(Stop {
            meeting,
            path,
            distance: if is_there { 0.0 } else { distance },
        })
    }

    #[inline]
    fn meet(&self, part: &Part, obstacle: &Part, path: Path) -> Option<Border> {
        let skin = &self.body.skin;
        let Some(side) = obstacle.top_side() else {
            return match skin.encounter(part, obstacle, path) {
                Encounter::Stops(entry) => Some(entry),
                // A body that is crushed may still move, but no deeper.
                Encounter::Overlaps(Border { normal, .. })
                    if normal.dot(path.direction) < -1e-9 =>
                {
                    Some(Border::at(DVec2::ZERO, normal))
                }
                _ => None,
            };
        };
        // Lifted a little, a body that is level with the foot of a ramp meets its top, not its tip.
        let lift = side * (ONE_WAY_SKINS * skin.against(&obstacle.convex));
        let lifted = Part {
            convex: part.convex.moved(lift),
            ..*part
        };
        let Encounter::Stops(Border { distance, normal }) = skin.encounter(&lifted, obstacle, path)
        else {
            return None;
        };
        let distance = (distance + lift.dot(normal) / path.direction.dot(normal)).max(0.0);
        Some(Border { distance, normal })
    }

    pub fn advance(&mut self, direction: DVec2, distance: f64) {
        self.position += direction * distance;
        self.traveled += distance;
    }

    /// A surface that the body has come to.
    pub fn hit(&self, stop: &Stop, normal: DVec2) -> Option<CastHit> {
        let obstacle = &stop.meeting.obstacle;
        Some(CastHit {
            entity: self.surroundings.entity(obstacle),
            distance: self.traveled as f32,
            point: stop.point().as_vec2(),
            normal: normal.as_vec2(),
            part: obstacle.index,
        })
    }

    /// Moves by as much of `wish` as the surfaces allow.
    ///
    /// Each surface deflects the wish itself, and not what an earlier one left of it. So the body
    /// never turns against the wish, and comes to rest in a corner.
    pub fn slide(&mut self, mut wish: DVec2) {
        let (mut velocity, mut time_left, mut last_normal) = (wish, 1.0, None);
        for _ in 0..MAX_SLIDES {
            let path = Path::by(self.position, velocity * time_left);
            if path.direction == DVec2::ZERO {
                return;
            }
            let Some(stop) = self.cast(path, |_, _| true) else {
                return self.advance(path.direction, path.length);
            };
            self.advance(path.direction, stop.distance);
            time_left *= 1.0 - stop.distance / path.length;

            let (normal, is_falling) = (stop.normal(), wish.dot(self.slopes.up) < 0.0);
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
            if let Some(last) = last_normal.replace(normal)
                && stop.distance == 0.0
                && leads_into(velocity, last)
            {
                self.result.corner = Some([last, normal]);
                return;
            }
        }
    }
}
