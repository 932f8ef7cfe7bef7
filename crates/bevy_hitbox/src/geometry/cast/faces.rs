//! Which faces are in the open where a mover meets a corner.
//!
//! Tiles and the parts of a level meet at corners, and most faces there are buried. A line that
//! passes the corner a little to the left meets an open face first, and so does one to the right.

use bevy::math::DVec2;

use crate::geometry::composite::part_hit::PartHit;
use crate::geometry::composite::parts::{Part, Parts, for_each_pair_within};
use crate::geometry::composite::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::difference::{Difference, Separation};
use crate::geometry::convex::unit;

/// How far aside those lines run, as a multiple of what rounding may have moved a corner by.
const ASIDE: f64 = 4.0;

/// A face counts if the mover goes up to this many times faster along it than into it.
const SHALLOWEST_APPROACH: f64 = 256.0;

impl<'a> PartHit<'a> {
    /// The open faces to the left and to the right, if the meeting is within `rounding` of a corner.
    /// `is_obstacle` says which parts count.
    pub(crate) fn open_faces(
        &self,
        (mover, obstacles): (&impl Parts<'a>, &impl Parts<'a>),
        path: Path,
        rounding: f64,
        is_obstacle: impl Fn(&Part, Separation) -> bool,
    ) -> [Option<Self>; 2] {
        let (direction, distance) = (path.direction, self.border.distance);
        let (aside, place) = (ASIDE * rounding, Path::staying_at(path.at(distance)));
        let mut faces: [Option<(f64, Self)>; 2] = [None; 2];
        for_each_pair_within(mover, obstacles, place, aside, |part, obstacle| {
            let gap = || {
                -Difference::new(part.convex, obstacle.convex)
                    .separation(0.0)
                    .distance
            };
            if obstacle.faces_away_from(direction)
                || part.faces_away_from(-direction)
                || gap() > aside
            {
                return GO_ON;
            }
            for (face, side) in faces.iter_mut().zip([aside, -aside]) {
                let probe = part.convex.moved(direction.perp() * side);
                let difference = Difference::new(probe, obstacle.convex);
                let line = difference
                    .line(direction)
                    .filter(|it| it.depth() > rounding);
                let ahead = line.filter(|line| line.exit().distance > -aside);
                if let Some(entry) = ahead.map(|line| line.entry())
                    && face.is_none_or(|(first, _)| entry.distance < first)
                    && is_obstacle(obstacle, entry)
                {
                    let meeting = Self {
                        mover: part.convex.moved(-direction * distance),
                        obstacle: *obstacle,
                        border: Separation { distance, ..entry },
                    };
                    *face = Some((entry.distance, meeting));
                }
            }
            GO_ON
        });
        // A line that has long been under a floor, or in a wall behind, says nothing of the corner.
        let is_near = |side: f64, (entry, face): &(f64, Self)| {
            let place = direction * *entry + direction.perp() * side;
            entry.abs() <= SHALLOWEST_APPROACH * aside
                && place.dot(face.border.normal).abs() <= aside
        };
        let [left, right] = faces;
        [(aside, left), (-aside, right)]
            .map(|(side, face)| Some(face.filter(|it| is_near(side, it))?.1))
    }

    /// The more glancing of two [open faces](Self::open_faces), or else this meeting.
    pub(crate) fn or_most_glancing(self, faces: [Option<Self>; 2], direction: DVec2) -> Self {
        let key = |face: &Self| {
            let is_another = (face.obstacle.collider, face.obstacle.index)
                != (self.obstacle.collider, self.obstacle.index);
            (face.border.normal.dot(direction).abs() as f32, is_another)
        };
        let faces = faces.into_iter().flatten();
        (faces.reduce(|a, b| if key(&b) < key(&a) { b } else { a })).unwrap_or(self)
    }

    /// This meeting with the normal of a flat side that the mover is within `skin` of resting on.
    ///
    /// Rounding lifts the corner of a tile above the one before it. A round mover meets that at a
    /// slant, and any other head-on, yet either can slide over it as it does along the side.
    pub(crate) fn flush_face(&self, direction: DVec2, skin: f64) -> Option<Self> {
        let (normal, mover) = (
            self.border.normal,
            self.mover.moved(direction * self.border.distance),
        );
        let [mover_core, obstacle_core] =
            [mover, self.obstacle.convex].map(|it| it.without_round_margin().0);
        let (whole, cores) = (
            Difference::new(mover, self.obstacle.convex),
            Difference::new(mover_core, obstacle_core),
        );
        let ends = cores.ends_of_face(normal).into_iter().zip([-1.0, 1.0]);
        let faces = ends.filter_map(|(corner, side): (DVec2, f64)| {
            // The side leads on to the point that the mover's line has farthest to go around.
            let next_corner = cores.support(direction.perp() * -side);
            let normal = unit((corner - next_corner).perp() * side)?;
            let distance = whole.support(normal).dot(normal);
            (distance <= skin && normal.dot(direction) < 0.0)
                .then_some(Separation { distance, normal })
        });
        let normal = faces
            .min_by(|a, b| a.distance.total_cmp(&b.distance))?
            .normal;
        let border = Separation {
            normal,
            ..self.border
        };
        Some(Self { border, ..*self })
    }

    /// Whether the mover's line passes within `rounding` of a corner that the two parts make.
    pub(crate) fn is_at_a_corner(&self, direction: DVec2, rounding: f64) -> bool {
        let margins = self.mover.margin.half_size() + self.obstacle.convex.margin.half_size();
        let difference = Difference::new(self.mover, self.obstacle.convex);
        margins.min_element() <= rounding
            && (difference.ends_of_face(self.border.normal).iter())
                .any(|&end| direction.perp_dot(end).abs() <= 1.5 * rounding)
    }
}
