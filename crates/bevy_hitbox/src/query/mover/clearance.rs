//! Gets a body clear: of what it starts in, and of what rounding puts it in at the end.

use bevy::math::{DVec2, Vec2};
use hitbox_broadphase::BoxId;

use super::body::Body;
use super::settings::SlideResult;
use super::slide::{Mover, ONE_WAY_SKINS};
use crate::geometry::difference::{Border, Difference};
use crate::geometry::meeting::deepest_pair;
use crate::geometry::overlap::{engulfed_point, parts_overlap};
use crate::geometry::parts::{Part, Parts, any_pair, for_each_pair};
use crate::geometry::way_out::{Entangled, Planes};
use crate::geometry::window::{GO_ON, Path};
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
            if !self.is_in(&self.surroundings) {
                return true;
            } else if !self.push_out() {
                break;
            }
        }
        false
    }

    /// Whether the body is deeper than its skin in something solid.
    fn is_in(&self, obstacles: &impl Parts<'a>) -> bool {
        let is_deep = |part: &Part, obstacle: &Part| {
            obstacle.one_way.is_none()
                && way_out_of(part, obstacle)
                    .is_some_and(|it| it.distance > self.body.skin.against(&obstacle.convex))
        };
        any_pair(&self.body, obstacles, self.position, is_deep)
            || engulfed_point(&self.body, obstacles, self.position).is_some()
    }

    fn way_out(&self, ids: &[BoxId]) -> Border {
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
            let (reached, normal) = (path.direction * stop.distance, stop.normal());
            free.get_or_insert(reached);
            planes.push(Border {
                distance: reached.dot(normal),
                normal,
            });
        }
        self.position += free.unwrap_or_default();
        false
    }

    /// Whether the way out of several colliders is far longer than their own ways out explain. It
    /// then leads along a crusher or through it, and not merely off the seam between two tiles.
    fn is_detour(&self, way_out: Border, holders: &[BoxId]) -> bool {
        let mut own_ways = Planes::default();
        (holders.iter()).for_each(|&id| own_ways.push(self.way_out(&[id])));
        let depth = own_ways.deepest().unwrap_or_default().distance;
        let out_of_wedge = own_ways.least_move().map_or(0.0, |it| 1.01 * it.length());
        way_out.distance > out_of_wedge.clamp(2.0 * depth, MAX_LEVERAGE * depth)
    }

    /// Rounds the motion, so that adding it to the position leaves the body clear.
    pub fn finish(mut self, collider: &'a Collider, pose: Pose, was_clear: bool) -> SlideResult {
        self.cover(Path::staying_at(self.position));
        self.result.crushed = !was_clear && self.is_in(&self.surroundings);
        let rounded = self.round(collider, pose, self.position).or_else(|| {
            // No `f32` fits into this crack.
            let stays = self
                .round(collider, pose, DVec2::ZERO)
                .filter(|_| was_clear);
            self.result.crushed |= stays.is_none();
            stays
        });
        self.result.motion = rounded.unwrap_or_default();
        self.result
    }

    fn round(&mut self, collider: &'a Collider, pose: Pose, motion: DVec2) -> Option<Vec2> {
        self.cover(Path::staying_at(motion));
        let (mut planes, start) = (Planes::default(), pose.0.translation);
        for attempt in 0..MAX_PUSHES {
            let rounded = (motion + planes.least_move()?).as_vec2();
            let mut end = pose;
            end.0.translation = start + rounded;
            let body = Body::new(collider.world_shape(end)?);
            let push = end.0.translation.as_dvec2() - start.as_dvec2() - motion;

            let mut is_clear = true;
            for_each_pair(
                &body,
                &self.surroundings,
                Path::default(),
                |part, obstacle| {
                    if let Some(Border { distance, normal }) = way_out_of(part, obstacle) {
                        let rounding = body.rounding_along(normal, rounded);
                        let skins = ONE_WAY_SKINS * self.body.skin.against(&obstacle.convex);
                        let is_shallow = distance <= skins + 4.0 * rounding;
                        let counts = match obstacle.top_side() {
                            Some(side) => is_shallow && self.slopes.is_top(normal, side),
                            None => is_shallow || !self.result.crushed,
                        };
                        if counts {
                            let room = rounding * (1.0 + attempt as f64) / 2.0;
                            let distance = push.dot(normal) + distance + room;
                            planes.push(Border { distance, normal });
                            is_clear = false;
                        }
                    }
                    GO_ON
                },
            );
            if is_clear {
                return Some(rounded);
            }
        }
        None
    }
}

#[inline]
fn way_out_of(part: &Part, obstacle: &Part) -> Option<Border> {
    let way_out = || Difference::new(part.convex, obstacle.convex).nearest_border(f64::INFINITY);
    parts_overlap(&part.convex, &obstacle.convex).then(way_out)
}
