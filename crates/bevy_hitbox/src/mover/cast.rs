//! What stops the body on a straight way.
//!
//! Envelopes come first. They turn most parts away, and between upright shapes they are the answer.

use bevy::math::DVec2;

use super::slide::Mover;
use super::surroundings::Nearby;
use crate::geometry::cast::Encounter;
use crate::geometry::composite::part_hit::{PartHit, first_meeting};
use crate::geometry::composite::parts::Part;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::axis_aligned::AxisAlignedDifference;
use crate::geometry::convex::difference::Separation;

/// A body may have sunk this many skins into something one-way, and still be on top of it.
const ONE_WAY_SKINS: f64 = 4.0;

/// Where a cast ends, and at what.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    pub path: Path,
    pub distance: f64,
    pub normal: DVec2,
    pub point: DVec2,
    pub collider: u32,
    pub part: u32,
    pub skin: f64,
}

/// Whether the surface of a part with this normal stops the body.
type Counts<'c> = &'c dyn Fn(&Part, DVec2) -> bool;

impl<'a> Mover<'a> {
    /// What first stops the body along `path`, of the surfaces that `counts` accepts.
    pub fn cast(&mut self, path: Path, counts: impl Fn(&Part, DVec2) -> bool) -> Option<Stop> {
        self.cover(path);
        let (body, direction) = (&self.body, path.direction);
        let envelope = body.envelope.shape.moved(path.start);
        let (mut first, mut reach) = (None::<(&Nearby, Separation)>, path.length.next_up());
        // It is left out for a pair of upright shapes.
        let mut first_by_support = None;
        for nearby in self.surroundings.parts() {
            let obstacle = &nearby.part;
            let difference = AxisAlignedDifference::new(&envelope, &nearby.envelope.shape);
            let encounter = Encounter::of_uprights(&difference, path, nearby.skin);
            if matches!(encounter, Encounter::Passes) || obstacle.faces_away_from(direction) {
                continue;
            }
            if body.envelope.is_exact && nearby.envelope.is_exact && obstacle.one_way.is_none() {
                if let Some(border) = stop_at_solid(encounter, direction)
                    && border.distance < reach
                    && counts(obstacle, border.normal)
                {
                    (first, reach) = (Some((nearby, border)), border.distance);
                    first_by_support = None;
                }
            } else if !matches!(encounter, Encounter::Stops(entry) if entry.distance >= reach)
                && let Some(meeting) = self.meeting_with(obstacle, path, &counts)
                && meeting.border.distance < reach
            {
                (first, reach) = (Some((nearby, meeting.border)), meeting.border.distance);
                first_by_support = Some(meeting);
            }
        }

        let (nearby, border) = first?;
        let shape = &nearby.envelope.shape;
        let difference = AxisAlignedDifference::new(&envelope, shape);
        let mut stop = if let Some(meeting) = first_by_support {
            self.stop_at_open_face(meeting, path, &counts)
        } else if difference.is_near_a_corner(direction, border, nearby.skin) {
            let meeting = PartHit {
                mover: body.only_part().moved(path.start),
                obstacle: nearby.part,
                border,
            };
            self.stop_at_open_face(meeting, path, &counts)
        } else {
            let there = envelope.moved(direction * border.distance);
            let point = shape.contact_point(&there, border.normal);
            Stop::new(path, border, point, &nearby.part, nearby.skin)
        };
        // Rounding would open such a gap again, each time somewhere else, and the body would creep.
        let least_gap = 4.0 * body.rounding_along(stop.normal, Default::default());
        if -stop.distance * stop.normal.dot(direction) <= least_gap && stop.distance <= body.size()
        {
            stop.distance = 0.0;
        }
        Some(stop)
    }

    fn blocks(&self, obstacle: &Part, border: Separation, counts: Counts) -> bool {
        let is_top = |side| self.slopes.is_top(border.normal, side);
        obstacle.top_side().is_none_or(is_top) && counts(obstacle, border.normal)
    }

    fn meeting_with(&self, obstacle: &Part<'a>, path: Path, counts: Counts) -> Option<PartHit<'a>> {
        first_meeting(&self.body, obstacle, path, |part, obstacle| {
            let border = self.meet(part, obstacle, path)?;
            (border.distance <= path.length && self.blocks(obstacle, border, counts))
                .then_some((part.convex, border))
        })
    }

    fn meet(&self, part: &Part, obstacle: &Part, path: Path) -> Option<Separation> {
        let skin = &self.body.skin;
        let Some(side) = obstacle.top_side() else {
            return stop_at_solid(skin.encounter(part, obstacle, path), path.direction);
        };
        // Lifted a little, a body that is level with the foot of a ramp meets its top, not its tip.
        let lift = side * (ONE_WAY_SKINS * skin.against(&obstacle.convex));
        let lifted = Part {
            convex: part.convex.moved(lift),
            ..*part
        };
        let Encounter::Stops(Separation { distance, normal }) =
            skin.encounter(&lifted, obstacle, path)
        else {
            return None;
        };
        let distance = (distance + lift.dot(normal) / path.direction.dot(normal)).max(0.0);
        Some(Separation { distance, normal })
    }

    /// Where corners meet, the body takes the most glancing face along which it can go on.
    fn stop_at_open_face(&self, met: PartHit<'a>, path: Path, counts: Counts) -> Stop {
        let (skin, direction) = (self.body.skin.against(&met.obstacle.convex), path.direction);
        let blocks = |obstacle: &Part, border| self.blocks(obstacle, border, counts);
        let (mut meeting, mut others) = (met, [None; 4]);
        if met.is_at_a_corner(direction, skin) {
            let faces = met.open_faces((&self.body, &self.surroundings), path, skin, blocks);
            meeting = met.or_most_glancing(faces, direction);
            [others[0], others[1], others[2]] = [faces[0], faces[1], Some(met)];
        }
        others[3] = (met.flush_face(direction, skin)).filter(|it| blocks(&it.obstacle, it.border));

        let place = path.at(met.border.distance);
        let leads_on = |face: &PartHit| self.can_follow(face.border.normal, place, direction, skin);
        for other in others.iter().flatten() {
            let gain = (other.border.normal - meeting.border.normal).dot(direction);
            if gain.abs() > 1e-9 && leads_on(other) && (gain > 0.0 || !leads_on(&meeting)) {
                meeting = *other;
            }
        }
        let point = meeting.point(direction);
        Stop::new(path, meeting.border, point, &meeting.obstacle, skin)
    }

    /// Whether the body can go on a little from `place` along a face, which may be buried.
    fn can_follow(&self, normal: DVec2, place: DVec2, direction: DVec2, skin: f64) -> bool {
        let tangent = normal.perp() * normal.perp_dot(direction).signum();
        let ahead = place + tangent * (6.0 * skin);
        let mut is_open = true;
        self.for_each_overlap(&self.body, ahead, |nearby, way_out| {
            is_open &= nearby.part.one_way.is_some() || way_out.distance <= 2.0 * skin;
        });
        is_open
    }
}

impl Stop {
    #[inline]
    fn new(path: Path, border: Separation, point: DVec2, obstacle: &Part, skin: f64) -> Self {
        Self {
            path,
            distance: border.distance,
            normal: border.normal,
            point,
            collider: obstacle.collider,
            part: obstacle.index,
            skin,
        }
    }
}

#[inline]
fn stop_at_solid(encounter: Encounter, direction: DVec2) -> Option<Separation> {
    match encounter {
        Encounter::Stops(entry) => Some(entry),
        // A body that is crushed may still move, but no deeper.
        Encounter::Overlaps(Separation { normal, .. }) if normal.dot(direction) < -1e-9 => {
            let distance = 0.0;
            Some(Separation { distance, normal })
        }
        _ => None,
    }
}
