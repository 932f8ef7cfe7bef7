//! Finds a place in `f32` for the end of a move, at which a pass sees no hit.

use core::ops::ControlFlow;

use bevy::math::{DVec2, Rect, Vec2};
use hitbox_broadphase::BoxId;

use super::slopes::Surface;
use super::state::Mover;
use crate::geometry::composite::overlap::boxes_overlap;
use crate::geometry::composite::pair::PartPair;
use crate::geometry::composite::part::{Shapes, try_each_pair};
use crate::geometry::composite::planes::Planes;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::{AxisAligned, Separation};
use crate::pose::Pose;
use crate::query::shape::QueryShape;

/// How often a place may be moved, having met another surface.
const MAX_PUSHES: usize = 6;

impl Mover<'_, '_> {
    /// The motion, rounded so that adding it to the position leaves the body clear. A gap that the body
    /// only just fits may have no such place, and it then stays in it by a rounding error.
    pub fn round(&mut self, shape: &QueryShape, pose: Pose) -> Vec2 {
        let (motion, start) = (self.position, pose.0.translation);
        self.cover(Path::staying_at(motion));
        let (mut planes, mut push) = (None::<Planes>, DVec2::ZERO);
        for attempt in 0..MAX_PUSHES {
            let rounded = (motion + push).as_vec2();
            let pushed = (start + rounded).as_dvec2() - start.as_dvec2() - motion;
            let is_clear = self.is_clear_after(shape, pose, rounded, &mut |way_out, rounding| {
                let Separation { distance, normal } = way_out;
                let room = rounding * (1.0 + attempt as f64) / 2.0;
                let distance = pushed.dot(normal) + distance + room;
                (planes.get_or_insert_default()).push(Separation { distance, normal });
            });
            if is_clear {
                return rounded;
            }
            // Between two sides that are all but parallel, room may be far away.
            let is_near = |push: &DVec2| push.length() <= self.body.max_rounding_push();
            match planes.as_ref().and_then(Planes::least_move).filter(is_near) {
                Some(next) => push = next,
                None => break,
            }
            // Going straight up from a floor keeps the body where it is across it.
            if attempt == 0 && self.slopes.surface(push.normalize_or_zero()) == Surface::Floor {
                push = self.slopes.up * (push.length_squared() / push.dot(self.slopes.up));
            }
        }
        // With no room to spare, one of the nearest places may still do.
        let motion = motion.as_vec2();
        let mut end = pose;
        end.0.translation += motion;
        let Vec2 { x, y } = end.0.translation;
        let around = |it: f32| [it, it.next_down(), it.next_up()];
        let places = around(y).map(|y| around(x).map(|x| Vec2::new(x, y)));
        (places.as_flattened()[1..].iter().map(|place| place - start))
            .find(|&it| self.is_clear_after(shape, pose, it, &mut |_, _| {}))
            .or(shape.at(end).map(|_| motion))
            .unwrap_or_default()
    }

    /// Visits each way out that the body must take after a `motion`, with the rounding along it.
    fn is_clear_after(
        &self,
        shape: &QueryShape,
        mut pose: Pose,
        motion: Vec2,
        visit: &mut dyn FnMut(Separation, f64),
    ) -> bool {
        pose.0.translation += motion;
        let Some((posed, bounds)) = shape.with_bounds_at(pose) else {
            return false;
        };
        let gap = if self.body.may_be_thin() {
            self.body.thin_radius()
        } else {
            0.0
        };
        let mut place = AxisAligned::around(&posed.hull());
        place.radius += gap;
        if self.surroundings.is_clear_of(&place) {
            return true;
        }
        let farthest =
            (bounds.max.max(-bounds.min)).max(motion.abs().max(pose.0.translation.abs()));
        let (shapes, mut is_clear): (Shapes, _) = ((&posed, &*self.surroundings), true);
        let _ = try_each_pair(shapes, DVec2::ZERO, gap, |own, other| {
            let thickened = own.is_thin().then(|| self.body.thickened(*own));
            let pair = PartPair::new(thickened.as_ref().unwrap_or(own), DVec2::ZERO, other);
            if let Some(way_out) = self.must_leave(pair, bounds, farthest) {
                visit(way_out, self.body.rounding_along(way_out.normal, farthest));
                is_clear = false;
            }
            ControlFlow::Continue(())
        });
        is_clear
    }

    /// The way out of a pair, if the end of a move is no place to stay. A body may stay deep in what
    /// is one-way, or crushes it.
    #[inline(always)]
    fn must_leave(&self, pair: PartPair, bounds: Rect, farthest: Vec2) -> Option<Separation> {
        let way_out = pair.overlaps(0.0).then(|| pair.separation())?;
        let skin = self.body.skin.against(&pair.obstacle.convex);
        let is_shallow =
            way_out.distance <= skin + 2.0 * self.body.rounding_along(way_out.normal, farthest);
        let counts = match pair.obstacle.top_side() {
            Some(side) => {
                is_shallow
                    && !self.settings.drop_through
                    && self.slopes.is_top(way_out.normal, side)
            }
            None => is_shallow || !self.result.crushed,
        };
        // Shapes whose boxes do not overlap in `f32` do not hit, even if `f64` finds them a hair into
        // each other.
        let (tree, id) = (
            &self.surroundings.level.space.tree,
            BoxId::from_bits(pair.obstacle.collider),
        );
        let others = tree.bounds_of(id, &tree.proxies.shape(id)?);
        (counts && boxes_overlap(others, bounds)).then_some(way_out)
    }
}
