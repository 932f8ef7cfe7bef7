//! Gets a body clear: of what it starts in, and of what rounding puts it in at the end.

use bevy::math::{DVec2, Vec2};
use hitbox_broadphase::BoxId;

use super::body::Body;
use super::settings::Surface;
use super::slide::Mover;
use super::surroundings::Nearby;
use crate::geometry::composite::depenetration::{Entangled, Planes};
use crate::geometry::composite::overlap::{engulfed_point, parts_overlap};
use crate::geometry::composite::part_hit::deepest_pair;
use crate::geometry::composite::parts::{Part, Parts, any_pair, for_each_pair};
use crate::geometry::composite::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::axis_aligned::AxisAlignedDifference;
use crate::geometry::convex::difference::{Difference, Separation};
use crate::pose::Pose;
use crate::query::results::{BOXES, Scratch};
use crate::shape::collider::Collider;

/// How often a push may be tried again, having met another surface.
const MAX_PUSHES: usize = 6;

/// Two surfaces that squeeze a body out more than this many times as fast as they close crush it.
const MAX_LEVERAGE: f64 = 8.0;

impl<'a> Mover<'a> {
    /// Pushes the body out of what it is in, as far as there is room. Returns whether it is clear.
    pub fn get_clear(&mut self) -> bool {
        for _ in 0..MAX_PUSHES {
            self.cover(Path::staying_at(self.position));
            if !self.is_in_anything() {
                return true;
            } else if !self.push_out() {
                break;
            }
        }
        false
    }

    /// Whether the body is wholly inside a polygon, or has something wholly inside it.
    #[inline]
    pub fn is_engulfed(&self) -> bool {
        (self.body.has_polygon() || self.surroundings.has_polygon())
            && engulfed_point(&self.body, &self.surroundings, self.position).is_some()
    }

    /// Whether the body is deeper than its skin in something solid.
    #[inline]
    pub fn is_in_anything(&self) -> bool {
        let mut is_deep = false;
        self.for_each_overlap(&self.body, self.position, |nearby, way_out| {
            is_deep |= nearby.part.one_way.is_none() && way_out.distance > nearby.skin;
        });
        is_deep || self.is_engulfed()
    }

    /// Visits what `body` overlaps when it is moved by `shift`, and the way out of that.
    #[inline]
    pub fn for_each_overlap(
        &self,
        body: &Body<'a>,
        shift: DVec2,
        mut visit: impl FnMut(&Nearby, Separation),
    ) {
        let envelope = body.envelope.shape.moved(shift);
        for nearby in self.surroundings.parts() {
            let shape = &nearby.envelope.shape;
            if !envelope.overlaps(shape) {
                continue;
            } else if body.envelope.is_exact && nearby.envelope.is_exact {
                visit(
                    nearby,
                    AxisAlignedDifference::new(&envelope, shape).separation(),
                );
                continue;
            }
            for_each_pair(
                body,
                &nearby.part,
                Path::staying_at(shift),
                |part, obstacle| {
                    if let Some(way_out) = way_out_of(part, obstacle) {
                        visit(nearby, way_out);
                    }
                    GO_ON
                },
            );
        }
    }

    /// The same of some colliders, near or not.
    fn is_in(&self, obstacles: &impl Parts<'a>) -> bool {
        let is_deep = |part: &Part, obstacle: &Part| {
            obstacle.one_way.is_none()
                && way_out_of(part, obstacle)
                    .is_some_and(|it| it.distance > self.body.skin.against(&obstacle.convex))
        };
        any_pair(&self.body, obstacles, self.position, is_deep)
            || engulfed_point(&self.body, obstacles, self.position).is_some()
    }

    fn way_out(&self, ids: &[BoxId]) -> Separation {
        let (a, b, shift) = (&self.body, &self.surroundings.solids(ids), self.position);
        let (_, planes) = deepest_pair(a, b, shift, |a, b| parts_overlap(&a.convex, &b.convex));
        let entangled = Entangled {
            a,
            b,
            shift,
            is_thin: false,
        };
        entangled.way_out(&planes)
    }

    /// The push is a cast at all other colliders, so it never leads through a wall.
    fn push_out(&mut self) -> bool {
        let mut holders = Scratch::from(&BOXES);
        let holds = |&id: &BoxId| self.is_in(&self.surroundings.solids(&[id]));
        holders.extend(self.surroundings.ids().iter().copied().filter(holds));
        let way_out = self.way_out(&holders);
        if way_out.distance == 0.0 || (holders.len() > 1 && self.is_detour(way_out, &holders)) {
            return false;
        }
        let (mut planes, mut free) = (Planes::default(), None);
        planes.push(way_out);
        let is_other = |part: &Part, _| !holders.contains(&BoxId::from_bits(part.collider));
        for _ in 0..MAX_PUSHES {
            let is_short = |push: &DVec2| push.length() <= MAX_LEVERAGE * way_out.distance;
            let Some(push) = planes.least_move().filter(is_short) else {
                break;
            };
            let path = Path::by(self.position, push);
            let stop = self.cast(path, is_other);
            let Some(stop) = stop.filter(|it| it.distance < path.length * (1.0 - 1e-9)) else {
                self.position += push;
                return true;
            };
            let (reached, normal) = (path.direction * stop.distance, stop.normal);
            free.get_or_insert(reached);
            planes.push(Separation {
                distance: reached.dot(normal),
                normal,
            });
        }
        self.position += free.unwrap_or_default();
        false
    }

    /// Whether the way out of several colliders is far longer than their own ways out explain. It
    /// then leads along a crusher or through it, and not merely off the seam between two tiles.
    fn is_detour(&self, way_out: Separation, holders: &[BoxId]) -> bool {
        let mut own_ways = Planes::default();
        (holders.iter()).for_each(|&id| own_ways.push(self.way_out(&[id])));
        let depth = own_ways.deepest().unwrap_or_default().distance;
        let out_of_wedge = own_ways.least_move().map_or(0.0, |it| 1.01 * it.length());
        way_out.distance > out_of_wedge.clamp(2.0 * depth, MAX_LEVERAGE * depth)
    }

    /// Rounds `motion`, so that adding it to the position leaves the body clear. A crack may have no
    /// such place.
    pub fn round(&mut self, collider: &'a Collider, pose: Pose, motion: DVec2) -> Option<Vec2> {
        self.cover(Path::staying_at(motion));
        let (mut planes, mut push, mut skin) = (None::<Planes>, DVec2::ZERO, 0.0);
        for attempt in 0..MAX_PUSHES {
            let (rounded, start, mut end) = ((motion + push).as_vec2(), pose.0.translation, pose);
            end.0.translation = start + rounded;
            let body = Body::new(collider, end)?;
            let pushed = end.0.translation.as_dvec2() - start.as_dvec2() - motion;

            let mut is_clear = true;
            self.for_each_overlap(&body, DVec2::ZERO, |nearby, way_out| {
                let rounding = body.rounding_along(way_out.normal, rounded);
                if !self.must_leave(nearby, way_out, rounding)
                    || !self.surroundings.is_in_box(&body, nearby)
                {
                    return;
                }
                let Separation { distance, normal } = match self.slopes.surface(way_out.normal) {
                    // Going straight up from a floor keeps the body where it is across it.
                    Surface::Floor if attempt == 0 => Separation {
                        distance: way_out.distance / way_out.normal.dot(self.slopes.up),
                        normal: self.slopes.up,
                    },
                    _ => way_out,
                };
                let room = rounding * (1.0 + attempt as f64) / 2.0;
                let distance = pushed.dot(normal) + distance + room;
                planes
                    .get_or_insert_default()
                    .push(Separation { distance, normal });
                (is_clear, skin) = (false, (nearby.skin + rounding).max(skin));
            });
            if is_clear {
                return Some(rounded);
            }
            // Between two sides that are all but parallel, room may be far away.
            push = planes.as_ref()?.least_move().filter(|push| {
                push.length() <= self.body.leeway()
                    && (motion + push).length() <= motion.length() + 2.0 * skin
            })?;
        }
        None
    }

    /// Whether the end of a move is no place to stay. A body may stay deep in what is one-way, or
    /// crushes it.
    fn must_leave(&self, nearby: &Nearby, way_out: Separation, rounding: f64) -> bool {
        let is_shallow = way_out.distance <= nearby.skin + 2.0 * rounding;
        match nearby.part.top_side() {
            Some(side) => is_shallow && self.slopes.is_top(way_out.normal, side),
            None => is_shallow || !self.result.crushed,
        }
    }
}

#[inline]
fn way_out_of(part: &Part, obstacle: &Part) -> Option<Separation> {
    let way_out = || Difference::new(part.convex, obstacle.convex).separation(f64::INFINITY);
    parts_overlap(&part.convex, &obstacle.convex).then(way_out)
}
