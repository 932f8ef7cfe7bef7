//! What a ray or a moving shape runs into.

use bevy::ecs::entity::Entity;
use bevy::math::{Rect, Vec2};
use bevy::reflect::Reflect;
use hitbox_broadphase::BoxId;

use super::colliders::Colliders;
use super::filter::SpatialFilter;
use super::param::SpatialQuery;
use super::results::SpatialResults;
use super::shape::QueryShape;
use crate::geometry::cast::ray::{RayHit, ray};
use crate::geometry::cast::shape::cast_of;
use crate::geometry::cast::{Cast, Place, Stop};
use crate::geometry::composite::overlap::hits;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::world_shape::WorldShape;
use crate::pose::Pose;
use crate::scratch::pool;
use crate::shape::collider::Collider;
use crate::space::to_aabb;

pool!(CAST_HITS: CastHit);

/// Where a ray or a cast shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// Whose collider it is.
    pub entity: Entity,
    /// How far the ray or the shape has come, in world units.
    pub distance: f32,
    /// Where they meet, in world space. Where flat sides meet, it is the middle of all that touches.
    pub point: Vec2,
    /// The unit normal of the collider's surface there. At a corner, a ray's points back along the
    /// ray, and a shape gets that of the exposed face most parallel to its motion. So a box gets onto a
    /// ramp, and never catches on a buried edge.
    pub normal: Vec2,
    /// Which link of a polyline, part of a compound, or [cell](crate::HitTileMap::cell_of_part) of a
    /// tile map it is. Links and parts count as they were given. For other shapes it is 0. Of several
    /// that a flat side meets, it is the one that bears most of it.
    pub part: u32,
}

impl CastHit {
    #[inline(always)]
    fn of_ray(entity: Entity, hit: RayHit) -> Self {
        Self {
            entity,
            distance: hit.distance,
            point: hit.point,
            normal: hit.normal,
            part: hit.part,
        }
    }
}

impl SpatialQuery<'_, '_> {
    /// The first collider on a ray, no farther than `max_distance`, which may be infinite.
    ///
    /// `direction` may have any length but zero. A border counts, so a ray cannot slip between two
    /// tiles. One that starts on a border and leads away does not hit it, so a ricochet can start at
    /// the last hit's `point`. One that starts inside a collider hits it at distance 0, with a normal
    /// that points back along the ray.
    #[must_use]
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> Option<CastHit> {
        let ray = ray(origin, direction.into(), max_distance)?;
        let start = Rect::from_corners(origin, origin);
        let stop = self.first_stop(&ray.cast, start, filter, |shape, max_distance| {
            ray.cast.first_stop((&ray.origin, shape), max_distance)
        })?;
        let hit = (ray.cast).resolve(
            stop,
            (
                &ray.origin,
                &Colliders {
                    space: self,
                    filter,
                },
            ),
        );
        Some(CastHit::of_ray(
            self.entity_of(hit.collider),
            ray.rounded(hit),
        ))
    }

    /// Every collider on a ray once, nearest first. The rules are those of
    /// [`cast_ray`](Self::cast_ray), for each collider as if it were alone. So a ray along a seam meets
    /// a corner of each. Hits at one distance come in [order](crate::manual::hits#order).
    pub fn ray_hits(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> SpatialResults<CastHit> {
        let Some(ray) = ray(origin, direction.into(), max_distance) else {
            return SpatialResults::none(&CAST_HITS);
        };
        let boxes = box_cast(Rect::from_corners(origin, origin), ray.cast.path);
        let mut hits = self.test_each(
            &CAST_HITS,
            filter,
            |visit| self.visit_along(boxes, filter, visit),
            |_, entity, shape| Some(CastHit::of_ray(entity, ray.hit_on(shape)?)),
        );
        let order = |hit: &CastHit| self.tree.proxies.order_of(hit.entity);
        hits.sort_unstable_by(|a, b| {
            a.distance
                .total_cmp(&b.distance)
                .then_with(|| order(a).cmp(&order(b)))
        });
        SpatialResults::new(hits)
    }

    /// The first collider that `shape` runs into when it moves from `pose` along `direction`, no
    /// farther than `max_distance`.
    ///
    /// A surface that it only touches does not stop it unless it moves into that surface, so it
    /// slides along a wall of tiles. A collider that it overlaps from the start stops it at
    /// distance 0, and the normal is the shortest way out. Otherwise the distance allows for rounding,
    /// so that a shape which is moved by it does not hit. A point, or a segment that moves along
    /// itself, counts borders as a [ray](Self::cast_ray) does.
    ///
    /// Sinking in by a rounding error, or by 0.00001 of the shape's size, still counts as touching. To
    /// get a shape clear before a cast, use [`contacts`](Self::contacts).
    ///
    /// Of several colliders that it meets at once, it names the one that bears most of the shape on that
    /// face, and then the first in [order](crate::manual::hits#order).
    #[must_use]
    pub fn cast_shape(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> Option<CastHit> {
        let (pose, path) = (pose.into(), Path::along(direction.into(), max_distance)?);
        let shape = QueryShape::new(shape);
        let (mover, bounds) = shape.with_bounds_at(pose)?;
        let cast = cast_of(&mover, path);
        let stop = self.first_stop(&cast, bounds, filter, |other, max_distance| {
            cast.first_stop_from_anywhere((&mover, other), max_distance)
        })?;
        let hit = cast.resolve(
            stop,
            (
                &mover,
                &Colliders {
                    space: self,
                    filter,
                },
            ),
        );

        // A place in whole numbers can be reached exactly. Any other is rounded, perhaps inward.
        let (mut distance, normal) = (hit.distance.min(path.length), stop.hit.normal);
        let is_exact = || {
            let (mut end, exact_end) = (pose, pose.0.translation.as_dvec2() + path.at(distance));
            end.0.translation += path.direction.as_vec2() * distance as f32;
            let other = self.tree.proxies.shape(BoxId::from_bits(stop.hit.collider));
            (end.0.translation.as_dvec2()).abs_diff_eq(exact_end, 1e-12 * distance)
                && (shape.at(end).zip(other)).is_some_and(|(a, b)| !hits(&a, &b))
        };
        if stop.place != Place::Inside && distance > 0.0 && !is_exact() {
            let place = (pose
                .0
                .translation
                .abs()
                .max(bounds.min.abs())
                .max(bounds.max.abs()))
            .as_dvec2();
            let error =
                normal.abs().dot(place + 3.0 * path.at(distance).abs()) * f64::from(f32::EPSILON);
            // A ray that only grazes is clear wherever it ends.
            let approach = -normal.dot(path.direction);
            distance -= if approach > 0.0 {
                (error / approach).min(distance)
            } else {
                0.0
            };
        }
        Some(CastHit {
            entity: self.entity_of(hit.collider),
            distance: distance as f32,
            point: hit.point.as_vec2(),
            normal: hit.normal.as_vec2(),
            part: hit.parts[1],
        })
    }

    /// The first of the stops that `stop_at` finds, for a mover whose box starts at `bounds`. It is
    /// given each collider on the way, and how far is still of use.
    #[inline(always)]
    fn first_stop<'a>(
        &'a self,
        cast: &Cast,
        bounds: Rect,
        filter: SpatialFilter,
        stop_at: impl Fn(&WorldShape<'a>, f64) -> Option<Stop>,
    ) -> Option<Stop> {
        let (proxies, mut first, mut max_distance) = (&self.tree.proxies, None, f64::INFINITY);
        let order = |stop: &Stop| proxies.order(BoxId::from_bits(stop.hit.collider));
        self.tree
            .space(filter.space)
            .cast(box_cast(bounds, cast.path), filter.mask, |id| {
                if let Some(shape) = proxies.shape(id)
                    && self.admits(id, filter)
                    && let Some(mut stop) = stop_at(&shape, max_distance)
                {
                    stop.hit.collider = id.to_bits();
                    max_distance = cast.keep_first(&mut first, stop, |a, b| order(a) < order(b));
                }
                max_distance as f32
            });
        first
    }
}

#[inline(always)]
fn box_cast(start: Rect, path: Path) -> hitbox_broadphase::Cast {
    hitbox_broadphase::Cast {
        start: to_aabb(start),
        direction: path.direction.as_vec2().into(),
        max_distance: path.length as f32,
    }
}
