//! What a platformer adds: standing on floors, following them down, and climbing steps.

use bevy::math::{DVec2, Vec2};

use super::slide::MAX_SLIDES;
use super::slopes::Surface;
use super::state::Mover;
use crate::geometry::cast::{Cast, Place};
use crate::geometry::composite::pair::PartHit;
use crate::geometry::composite::part::{Part, Shapes};
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::{MAX_LENGTH, Path};

impl Mover<'_, '_> {
    /// Moves by `wish`. A body that is on a floor, or lands on one, stays on it unless it moves up.
    pub fn walk(&mut self, wish: DVec2) {
        let (up, contact) = (self.slopes.up, self.body.contact_distance());
        // What is left of an upward motion may be rounding.
        let can_stand = self.slopes.has_floors()
            && wish.dot(up) <= 1e-9 * wish.length() + self.body.rounding_along(up, Vec2::ZERO);
        let (across, mut fall) = (self.slopes.across(wish), DVec2::ZERO);
        match can_stand
            .then(|| self.floor_below(self.position, contact))
            .flatten()
        {
            Some(floor) if across == DVec2::ZERO => return self.land(wish.length(), floor),
            Some(floor) => {
                (self.walks_from, fall) = (Some(self.position), wish - across);
                // A floor that rises turns the body when it meets it. At a crest, it does not.
                let is_downhill = floor.normal.dot(across) > 0.0;
                let along = self.slopes.along_floor(across, floor.normal);
                self.slide(across, if is_downhill { along } else { across }, MAX_SLIDES);
            }
            None => self.slide(wish, wish, MAX_SLIDES),
        }

        let is_wedged = can_stand && self.result.corner.is_some();
        let Some(start) = self
            .walks_from
            .take()
            .or(is_wedged.then_some(self.position))
        else {
            return;
        };
        // It may have left a slope at its crest, and so be above where it began.
        let walked = self.position - start;
        let drop =
            self.slopes.across(walked).length() * self.slopes.gradient() + walked.dot(up).max(0.0);
        match self.floor_below(self.position, drop + self.snap() + contact) {
            Some(floor) => self.land(wish.length(), floor),
            None => {
                self.result.floor = None;
                // Sliding on from there could add up to more than was asked.
                self.slide(fall, fall, 1);
            }
        }
    }

    fn snap(&self) -> f64 {
        self.settings.snap.max(0.0).into()
    }

    /// Goes down to a floor, unless the body was asked to go nowhere.
    fn land(&mut self, asked: f64, floor: PartHit) {
        let is_contact = floor.distance <= self.body.contact_distance() && self.traveled == 0.0;
        let distance = if is_contact {
            floor.distance.min(asked)
        } else {
            floor.distance
        };
        self.advance(-self.slopes.up, distance);
        self.result.floor = self.report(&floor);
    }

    /// The floor that the body comes down on from `start`, if it meets nothing else first, with the
    /// normal that it stands by.
    pub fn floor_below(&mut self, start: DVec2, length: f64) -> Option<PartHit> {
        let (slopes, direction) = (self.slopes, -self.slopes.up);
        let path = Path {
            start,
            direction,
            length,
        };
        let first = self.cast(path)?;
        if slopes.surface(first.normal) == Surface::Floor {
            return Some(first);
        }
        // A side that lies all but flat on a floor may be met before the foot is.
        let (place, near) = (path.at(first.distance), self.body.contact_distance());
        let foot = place + self.body.support(direction);
        if let Some(normal) = self.floor_under(foot - direction * near, 2.0 * near) {
            return Some(PartHit { normal, ..first });
        }
        // A round body meets the corner of a step at a slant.
        let may_step = self.settings.step_height > 0.0 || self.snap() > 0.0;
        if let Some(normal) = may_step.then(|| self.top_of_ledge(&first)).flatten()
            && (self.can_climb(place, &first) || self.can_snap(place, &first))
        {
            return Some(PartHit { normal, ..first });
        }
        // What is too steep is a floor where something else keeps the body from sliding down it.
        let downhill = slopes.deflect(direction, first.normal).normalize_or_zero();
        let support = self.cast(Path::by(place, downhill * self.body.contact_distance()))?;
        let is_floor = slopes.surface(support.normal) == Surface::Floor;
        Some(PartHit {
            distance: first.distance,
            normal: if is_floor { support.normal } else { slopes.up },
            ..support
        })
    }

    /// The normal of the floor behind the corner at which the body is stopped.
    pub fn top_of_ledge(&self, corner: &PartHit) -> Option<DVec2> {
        let (slopes, inset) = (self.slopes, self.body.contact_distance() / 2.0);
        let (above, inward) = (
            inset * (1.0 + slopes.gradient()),
            -slopes.across(corner.normal).try_normalize()?,
        );
        let start = corner.point + inward * inset + slopes.up * above;
        let normal =
            (corner.normal.dot(slopes.up) > 0.0).then(|| self.floor_under(start, 2.0 * above));
        normal.flatten()
    }

    /// Whether there is a floor within `snap` below the ledge whose corner the body is on, at `place`.
    fn can_snap(&mut self, place: DVec2, corner: &PartHit) -> bool {
        let (up, length) = (self.slopes.up, self.snap() + self.body.contact_distance());
        let foot = place + self.body.support(-up);
        self.cover(Path::by(place, -up * length.min(MAX_LENGTH)));
        self.floor_under(foot + up * up.dot(corner.point - foot), length)
            .is_some()
    }

    /// The normal of a floor that is the first thing below a point.
    fn floor_under(&self, point: DVec2, length: f64) -> Option<DVec2> {
        let (start, direction) = (DVec2::ZERO, -self.slopes.up);
        let cast = Cast {
            path: Path {
                start,
                direction,
                length,
            },
            skin: Skin::NONE,
            is_ray: true,
            magnitude: point.abs().max_element(),
            blocks: None,
        };
        let shapes: Shapes = (&Part::point(point), &*self.surroundings);
        let stop = cast.first_stop(shapes, length)?;
        let normal = cast.resolve(stop, shapes).normal;
        let is_from_outside = stop.place != Place::Inside && stop.hit.distance > 0.0;
        (is_from_outside && self.slopes.surface(normal) == Surface::Floor).then_some(normal)
    }

    /// Whether what stops the body is no more than a step above its lowest point at `place`.
    pub fn can_climb(&self, place: DVec2, hit: &PartHit) -> bool {
        let up = self.slopes.up;
        let height = (hit.point - (place + self.body.support(-up))).dot(up);
        let rounding = 4.0 * self.body.rounding_along(up, Vec2::ZERO) + 1e-5 * self.body.size();
        self.settings.step_height > 0.0 && height <= f64::from(self.settings.step_height) + rounding
    }

    /// Goes up, across and down again, if that ends on a floor. It says what share of `motion` it made.
    ///
    /// It rises no higher than it must, so that any large step height gives the same result.
    pub fn step_up(&mut self, motion: DVec2) -> Option<f64> {
        self.walks_from?;
        let (start, up) = (self.position, self.slopes.up);
        let most = f64::from(self.settings.step_height).min(MAX_LENGTH);
        let mut wanted = self.body.size().min(most);
        loop {
            let mut free_length =
                |path: Path| self.cast(path).map_or(path.length, |hit| hit.distance);
            let height = free_length(Path::by(start, up * wanted));
            let across = Path::by(start + up * height, motion);
            let distance = free_length(across);
            let is_last_try =
                distance == across.length || height < wanted * (1.0 - 1e-9) || wanted == most;
            let over = across.at(distance);
            if let Some(drop) = (distance > 0.0)
                .then(|| self.drop_onto_step(over, height))
                .flatten()
            {
                self.position = over - up * drop;
                self.traveled += distance + (height - drop);
                return Some(distance / across.length);
            } else if is_last_try {
                return None;
            }
            wanted = (2.0 * wanted).min(most);
        }
    }

    /// How far the body comes down from `over`, if that is onto a floor that it can climb, or by the
    /// whole `height`: it may have cleared something thin.
    fn drop_onto_step(&mut self, over: DVec2, height: f64) -> Option<f64> {
        let down = Path::by(over, -self.slopes.up * height);
        if self
            .cast(down)
            .is_none_or(|hit| hit.distance >= down.length)
        {
            return Some(height);
        }
        let floor = self.floor_below(over, height)?;
        self.can_climb(self.position, &floor)
            .then_some(floor.distance)
    }
}
