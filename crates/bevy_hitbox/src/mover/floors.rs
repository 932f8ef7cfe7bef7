//! What a platformer adds: standing on floors, following them down, and climbing steps.

use bevy::math::DVec2;

use super::cast::Stop;
use super::settings::Surface;
use super::slide::{MAX_SLIDES, Mover};
use crate::geometry::cast::Encounter;
use crate::geometry::composite::part_hit::first_meeting;
use crate::geometry::composite::parts::Part;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::Convex;

/// A floor below the body, and the normal that it stands by.
type Floor = (Stop, DVec2);

impl Mover<'_> {
    /// Moves by `wish`. A body that is on a floor, or lands on one, stays on it unless it moves up.
    pub fn walk(&mut self, wish: DVec2) {
        let (up, contact) = (self.slopes.up, self.body.contact_distance());
        // What is left of an upward motion may be rounding.
        let can_stand = self.slopes.has_floors()
            && wish.dot(up)
                <= 1e-9 * wish.length() + self.body.rounding_along(up, Default::default());
        let first_floor = can_stand.then(|| self.floor_below(self.position, contact));
        let mut fall = DVec2::ZERO;
        if let Some((stop, normal)) = first_floor.flatten() {
            if self.slopes.across(wish) == DVec2::ZERO {
                return self.land(wish.length(), (stop, normal));
            }
            self.walks_from = Some(self.position);
            fall = wish - self.slopes.across(wish);
        }
        self.slide(wish - fall, MAX_SLIDES);

        let Some(start) = self.walks_from.take() else {
            return;
        };
        // It may have left a slope at its crest, and so be above where it began.
        let walked = self.position - start;
        let drop =
            self.slopes.across(walked).length() * self.slopes.gradient() + walked.dot(up).max(0.0);
        match self.floor_below(self.position, drop + self.snap + contact) {
            Some(floor) => self.land(wish.length(), floor),
            None => {
                self.result.floor = None;
                // Sliding on from there could add up to more than was asked.
                self.slide(fall, 1);
            }
        }
    }

    /// Goes down to a floor, unless the body was asked to go nowhere.
    fn land(&mut self, asked: f64, (stop, normal): Floor) {
        let is_contact = stop.distance <= self.body.contact_distance() && self.traveled == 0.0;
        let distance = if is_contact {
            stop.distance.min(asked)
        } else {
            stop.distance
        };
        self.advance(stop.path.direction, distance);
        self.result.floor = self.hit(&stop, normal);
    }

    /// The floor that the body comes down on from `start`, if it meets nothing else first.
    fn floor_below(&mut self, start: DVec2, length: f64) -> Option<Floor> {
        let (slopes, direction) = (self.slopes, -self.slopes.up);
        let path = Path {
            start,
            direction,
            length,
        };
        let first = self.cast(path, |_, _| true)?;
        if let Some(normal) = self.floor_normal(&first) {
            return Some((first, normal));
        }
        // At the foot of a steep slope it touches both.
        let length = first.distance + self.body.contact_distance();
        let is_floor = |_: &Part, normal| slopes.surface(normal) == Surface::Floor;
        let floor = self.cast(Path { length, ..path }, is_floor)?;
        let distance = first.distance;
        Some((Stop { distance, ..floor }, floor.normal))
    }

    /// The normal by which the body can stand where it is stopped.
    ///
    /// A round body meets the corner of a step at a slant. If it can climb that high, it stands by
    /// the face behind the corner.
    pub fn floor_normal(&self, stop: &Stop) -> Option<DVec2> {
        let (slopes, normal) = (self.slopes, stop.normal);
        if slopes.surface(normal) == Surface::Floor {
            return Some(normal);
        }
        let place = stop.path.at(stop.distance);
        if self.step_height == 0.0 || normal.dot(slopes.up) <= 0.0 || !self.can_climb(place, stop) {
            return None;
        }
        let inset = self.body.contact_distance() / 2.0;
        let above = inset * (1.0 + slopes.gradient());
        let inward = -slopes.across(normal).normalize_or_zero();
        let probe = Convex::point(stop.point + inward * inset + slopes.up * above);
        let path = Path::by(DVec2::ZERO, -slopes.up * (2.0 * above));
        let mut skin = self.body.skin;
        skin.most = inset / 4.0;
        let face = first_meeting(&probe, &self.surroundings, path, |part, obstacle| {
            match skin.encounter(part, obstacle, path) {
                Encounter::Stops(border) if border.distance <= path.length => Some((probe, border)),
                // The point is in a wall.
                Encounter::Overlaps(_) => Some((probe, Default::default())),
                _ => None,
            }
        });
        let normal = face
            .filter(|face| face.border.distance > 0.0)?
            .border
            .normal;
        (slopes.surface(normal) == Surface::Floor).then_some(normal)
    }

    /// Whether what stops the body is no more than a step above its lowest point at `place`.
    fn can_climb(&self, place: DVec2, stop: &Stop) -> bool {
        let up = self.slopes.up;
        let foot = place.dot(up) - self.body.reach(-up);
        stop.point.dot(up) - foot <= self.step_height + stop.skin
    }

    /// Goes up, across and down again, if that ends on a floor. It says what share of `motion` it made.
    pub fn step_up(&mut self, motion: DVec2) -> Option<f64> {
        if self.walks_from.is_none() || self.step_height == 0.0 {
            return None;
        }
        let (start, up, step_height) = (self.position, self.slopes.up, self.step_height);
        let mut free_length =
            |path: Path| (self.cast(path, |_, _| true)).map_or(path.length, |stop| stop.distance);
        let rise = Path {
            start,
            direction: up,
            length: step_height,
        };
        let height = free_length(rise);
        let across = Path::by(rise.at(height), motion);
        let distance = Some(free_length(across)).filter(|&distance| distance > 0.0)?;
        let over = across.at(distance);
        let down = Path::by(over, -up * height);
        // It may have cleared something thin altogether.
        let mut drop = free_length(down);
        if drop < down.length {
            let (stop, _) = self.floor_below(over, height)?;
            drop = self.can_climb(start, &stop).then_some(stop.distance)?;
        }
        self.position = over - up * drop;
        self.traveled += distance + (height - drop);
        Some(distance / across.length)
    }
}
