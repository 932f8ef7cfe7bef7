//! The second step of a cast: which face is exposed where it stops.
//!
//! Each pair of parts that touches there blocks an arc of directions. The arcs that overlap the
//! mover's direction, and each other, join into one. The faces at its two ends are exposed, and all
//! others are buried. So the answer depends on the area alone, and not on how it is cut up.

use bevy::math::DVec2;

use super::options::{Cast, Place, Stop, Touch};
use crate::geometry::composite::pair::{HALF_TURN, PartHit, PartPair, pseudo_angle};
use crate::geometry::composite::part::{Shapes, for_each_pair};
use crate::geometry::composite::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::Separation;
use crate::scratch::{Scratch, pool};

/// Arcs that overlap by less only abut.
const ANGLE_ROUNDING: f64 = 1e-6;

/// Normals that differ by less are those of one face.
const SAME_FACE: f64 = 1e-3;

/// A part touches from a little farther than a face is at a corner. So a face at a seam is never
/// found without the neighbor that buries it.
const TOUCHING: f64 = 1.25;

pool!(ARCS: Arc);

/// The directions that one pair of parts blocks.
struct Arc {
    /// Its clockwise and its counterclockwise end.
    ends: [End; 2],
    /// Whether it joins an arc that it only abuts. A thin part is inside the seam between the two,
    /// where a body with an area fits between them.
    is_closed: bool,
    /// The ends of what touches.
    shared: [DVec2; 2],
    hit: PartHit,
}

#[derive(Clone, Copy)]
struct End {
    /// From the mover's direction, as a [`pseudo_angle`].
    angle: f64,
    normal: DVec2,
}

impl Cast<'_> {
    /// The hit at a stop, given all obstacles that may touch there.
    ///
    /// A shape gets the exposed face that turns it least. A ray gets one only if there is no other,
    /// and else a normal that points back.
    #[inline(always)]
    pub fn resolve(&self, stop: Stop, shapes: Shapes) -> PartHit {
        match stop.place {
            Place::Corner => self.resolve_corner(stop, shapes),
            Place::Inside | Place::Face => stop.hit,
        }
    }

    #[inline(never)]
    fn resolve_corner(&self, stop: Stop, shapes: Shapes) -> PartHit {
        let (
            Stop {
                mut hit, tolerance, ..
            },
            mut arcs,
        ) = (stop, Scratch::from(&ARCS));
        let shift = self.path.at(hit.distance);
        for_each_pair(
            shapes,
            Path::staying_at(shift),
            2.0 * tolerance,
            |part, obstacle| {
                arcs.extend(self.arc_of(PartPair::new(part, shift, obstacle)));
                GO_ON
            },
        );
        if self.is_ray {
            hit.normal = -self.path.direction;
        }
        let Some([right, left]) = join(&arcs) else {
            return hit;
        };
        let is_left = left.angle <= ANGLE_ROUNDING - right.angle;
        let normal = if is_left { left.normal } else { right.normal };
        // A face that is only near does not turn a shape that already slides along it.
        if !self.is_ray && normal.dot(self.path.direction) > -ANGLE_ROUNDING {
            return hit;
        }
        if !self.is_ray || left.normal.abs_diff_eq(right.normal, SAME_FACE) {
            hit.normal = normal;
        }

        // Of the parts that bear on that face, the one that bears most is named.
        let is_on_it = |end: &End| end.normal.abs_diff_eq(normal, SAME_FACE);
        let bearing = arcs.iter().filter(|arc| arc.ends.iter().any(is_on_it));
        let along = |point: DVec2| normal.perp_dot(point - hit.point);
        let (mut span, mut most) = ([f64::INFINITY, f64::NEG_INFINITY], f64::NEG_INFINITY);
        for arc in bearing.clone() {
            let [start, end] = arc.shared.map(along);
            span = [span[0].min(start), span[1].max(end)];
            let is_entered = arc.ends[0].angle < 0.0 && arc.ends[1].angle > 0.0;
            let share = end - start + f64::from(is_entered) * 2.0 * tolerance;
            if share > most + tolerance {
                (most, hit.parts, hit.collider) = (share, arc.hit.parts, arc.hit.collider);
            }
        }
        // The point is the middle of all that touches, unless that lies over a gap.
        let middle = span[0].midpoint(span[1]);
        let nearest = bearing.map(|Arc { shared, .. }| {
            let [start, end] = shared.map(along);
            let place = middle.max(start).min(end);
            let rank = (place - middle).abs() + tolerance.copysign(place - middle);
            (rank, shared[0] + normal.perp() * (place - start))
        });
        hit.point = (nearest.min_by(|a, b| a.0.total_cmp(&b.0))).map_or(hit.point, |it| it.1);
        hit
    }

    /// `None` unless the two touch.
    fn arc_of(&self, pair: PartPair) -> Option<Arc> {
        let (direction, tolerance) = (self.path.direction, self.corner_size(&pair.obstacle.convex));
        let Separation { distance, normal } = pair.separation_beyond(tolerance);
        if distance < -TOUCHING * tolerance {
            return None;
        }
        let flat_normal = pair.flat_normal(direction, tolerance);
        let normal = flat_normal.unwrap_or(normal);
        let sides = pair.sides(normal);
        let mut faces = [normal; 2];
        if sides.room_to_slide() <= tolerance && flat_normal.is_some() {
            // At the end of a line, only what lies behind it, as the mover sees it, is blocked.
            let approach = -normal.dot(direction);
            let side = direction.perp() * -direction.perp_dot(pair.difference().center).signum();
            faces[usize::from(normal.perp_dot(side) > 0.0)] =
                (approach > ANGLE_ROUNDING).then_some(side)?;
        } else if flat_normal.is_none() && distance <= tolerance {
            // One that is farther away may bury a face, but must not show one of its own.
            faces = pair.faces(normal, tolerance - 2.0 * distance.min(0.0));
        }
        let blocks = |normal: DVec2| {
            let touch = Touch {
                shift: pair.shift,
                point: sides.point(),
                normal,
                is_deep: distance > tolerance,
            };
            (self
                .blocks
                .is_none_or(|blocks| blocks(pair.obstacle, touch)))
            .then_some(normal)
        };
        let [first, last] = faces.map(blocks);
        let (first, last) = (first.or(last)?, last.or(first)?);

        // Where a point touches a curve or a short side, a direction that leads a little into it goes
        // no deeper than the skin. So the corner of a tile does not stand out of the slope it lies on.
        let radius = (pair.mover.convex.margin.half_size()
            + pair.obstacle.convex.margin.half_size())
        .max_element();
        let (room, side) = (
            self.margins(&pair.obstacle.convex).1 - distance,
            sides.room_to_slide(),
        );
        let lenience = match side > tolerance {
            _ if room <= 0.0 => 0.0,
            false if radius > tolerance => (2.0 * room / radius).sqrt(),
            true if sides.is_at_a_point()
                && self.skin.allows_sinking()
                && !pair.mover.is_thin() =>
            {
                room / side
            }
            _ => 0.0,
        };
        let end = |face: DVec2, tangent: DVec2| End {
            angle: pseudo_angle(
                direction,
                tangent - face * lenience * f64::from(face == normal),
            ),
            normal: face,
        };
        let [mut right, mut left] = [end(last, last.perp()), end(first, -first.perp())];
        // One that lies behind the mover is counted on the side where it reaches farther forward.
        if left.angle < right.angle - ANGLE_ROUNDING {
            if right.angle < -left.angle {
                left.angle += 2.0 * HALF_TURN;
            } else {
                right.angle -= 2.0 * HALF_TURN;
            }
        }
        Some(Arc {
            ends: [right, left],
            is_closed: pair.mover.is_thin() || pair.obstacle.is_thin(),
            shared: sides.shared(),
            hit: pair.hit(Separation { distance, normal }, sides.point()),
        })
    }
}

/// The ends of the joined arc around the mover's direction, unless there is none or it is the whole
/// circle.
fn join(arcs: &[Arc]) -> Option<[End; 2]> {
    let (mut joined, mut has_grown) = (None::<[End; 2]>, true);
    while core::mem::take(&mut has_grown) {
        for arc in arcs {
            let slack = if arc.is_closed {
                ANGLE_ROUNDING
            } else {
                -ANGLE_ROUNDING
            };
            for turns in [0.0, -2.0 * HALF_TURN, 2.0 * HALF_TURN] {
                let ends = arc.ends.map(|end| End {
                    angle: end.angle + turns,
                    ..end
                });
                let [least, most] = joined.map_or([0.0; 2], |it| it.map(|end| end.angle));
                if ends[0].angle < most + slack && ends[1].angle > least - slack {
                    has_grown |= joined.is_none();
                    let [right, left] = joined.get_or_insert(ends);
                    if ends[0].angle < right.angle {
                        (*right, has_grown) = (ends[0], true);
                    }
                    if ends[1].angle > left.angle {
                        (*left, has_grown) = (ends[1], true);
                    }
                }
            }
        }
    }
    joined.filter(|[right, left]| left.angle - right.angle < 2.0 * HALF_TURN - ANGLE_ROUNDING)
}
