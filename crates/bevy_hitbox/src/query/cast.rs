//! What a ray or a moving shape runs into.

use core::cmp::Ordering;

use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Rect, Vec2};
use bevy::reflect::Reflect;
use hitbox_broadphase::{BoxId, Cast};

use super::results::CAST_HITS;
use super::{SpatialFilter, SpatialQuery, SpatialResults};
use crate::geometry::cast::{SurfaceHit, cast_ray, cast_shape};
use crate::geometry::convex::unit;
use crate::geometry::world_shape::{WorldShape, is_in_range};
use crate::linear_quadtree::to_aabb;
use crate::pose::Pose;
use crate::shape::collider::Collider;

/// Where a ray or a cast shape meets a collider.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CastHit {
    /// Whose collider it is.
    pub entity: Entity,
    /// How far the ray or the shape has come, in world units.
    pub distance: f32,
    /// Where they meet, in world space.
    pub point: Vec2,
    /// The unit normal of the collider's surface there. At a corner, it points back along the way.
    pub normal: Vec2,
}

/// A straight way that has a direction and a length.
#[derive(Clone, Copy)]
struct Way {
    direction: DVec2,
    cast: Cast,
}

impl Way {
    fn new(start: Rect, direction: Vec2, max_distance: f32) -> Option<Self> {
        let direction = unit(direction.as_dvec2())?;
        let cast = Cast {
            start: to_aabb(start),
            direction: direction.as_vec2().into(),
            max_distance,
        };
        (max_distance > 0.0).then_some(Self { direction, cast })
    }

    fn of_ray(origin: Vec2, direction: Vec2, max_distance: f32) -> Option<Self> {
        let start = Rect {
            min: origin,
            max: origin,
        };
        Self::new(start, direction, max_distance).filter(|_| is_in_range(origin))
    }

    fn reach(&self, entity: Entity, hit: SurfaceHit) -> Option<CastHit> {
        let SurfaceHit {
            distance,
            point,
            normal,
            ..
        } = hit;
        (distance <= self.cast.max_distance).then_some(CastHit {
            entity,
            distance,
            point,
            normal,
        })
    }

    /// Nearest first, and then the more glancing. A corner is always met head-on, so at a seam the
    /// wall's face comes before the corner of the next tile.
    fn order(&self, a: &CastHit, b: &CastHit) -> Ordering {
        let head_on = |hit: &CastHit| hit.normal.as_dvec2().dot(self.direction).abs();
        (a.distance.total_cmp(&b.distance))
            .then_with(|| head_on(a).total_cmp(&head_on(b)))
            .then_with(|| a.entity.index_u32().cmp(&b.entity.index_u32()))
    }
}

impl SpatialQuery<'_, '_> {
    /// The first collider on a ray, no farther than `max_distance`, which may be infinite.
    ///
    /// `direction` may have any length but zero. A border counts, so a ray cannot slip between two
    /// tiles. A ray that starts inside a collider hits it at distance 0, with a normal that points
    /// back along the ray.
    #[must_use]
    pub fn cast_ray(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> Option<CastHit> {
        let way = Way::of_ray(origin, direction.into(), max_distance)?;
        let meet = |other: &WorldShape, reach| cast_ray(origin, way.direction, reach, other);
        self.first_on(way, filter, meet).map(|(hit, _)| hit)
    }

    /// Every collider on a ray once, nearest first. The rules are those of
    /// [`cast_ray`](Self::cast_ray).
    pub fn ray_hits(
        &self,
        origin: Vec2,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> SpatialResults<CastHit> {
        let Some(way) = Way::of_ray(origin, direction.into(), max_distance) else {
            return SpatialResults::none(&CAST_HITS);
        };
        let mut hits = self.test_each(
            &CAST_HITS,
            filter,
            |visit| self.visit_along(way.cast, filter, visit),
            |entity, other| {
                way.reach(
                    entity,
                    cast_ray(origin, way.direction, max_distance, other)?,
                )
            },
        );
        hits.sort_unstable_by(|a, b| way.order(a, b));
        SpatialResults::new(hits)
    }

    /// The first collider that `shape` runs into when it moves from `pose` along `direction`, no
    /// farther than `max_distance`.
    ///
    /// A surface that it only touches does not stop it unless it moves into that surface, so it
    /// slides along a wall of tiles. A collider that it overlaps from the start stops it at
    /// distance 0, and the normal is the shortest way out.
    #[must_use]
    pub fn cast_shape(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> Option<CastHit> {
        let mover = shape.world_shape(pose.into())?;
        let mut way = Way::new(mover.bounds(), direction.into(), max_distance)?;
        let meet = |other: &WorldShape, reach| cast_shape(&mover, way.direction, reach, other);
        let (first, seam_doubt) = self.first_on(way, filter, meet)?;
        if seam_doubt == 0.0 {
            return Some(first);
        }
        // A corner's normal would hold a player fast at a seam, so a face just behind it wins.
        way.cast.max_distance = first.distance + seam_doubt;
        let face = self.first_on(way, filter, |other, reach| {
            meet(other, reach).filter(|hit| hit.seam_doubt == 0.0)
        });
        let distance = first.distance;
        Some(face.map_or(first, |(face, _)| CastHit { distance, ..face }))
    }

    /// The first hit on the way, and its [`SurfaceHit::seam_doubt`]. `meet` is told how far is of use.
    fn first_on(
        &self,
        way: Way,
        filter: SpatialFilter,
        meet: impl Fn(&WorldShape, f32) -> Option<SurfaceHit>,
    ) -> Option<(CastHit, f32)> {
        let mut first: Option<(CastHit, f32)> = None;
        self.tree.index.cast(way.cast, filter.mask, |id| {
            if let Some((entity, other)) = self.collider(id)
                && self.admits(entity, filter)
                && let Some(surface) = meet(
                    &other,
                    first.map_or(way.cast.max_distance, |(first, _)| first.distance),
                )
                && let Some(hit) = way.reach(entity, surface)
                && first.is_none_or(|(first, _)| way.order(&hit, &first).is_lt())
            {
                first = Some((hit, surface.seam_doubt));
            }
            first.map_or(f32::INFINITY, |(first, _)| first.distance)
        });
        first
    }

    /// Visits every box that `cast` may touch.
    pub(super) fn visit_along(
        &self,
        cast: Cast,
        filter: SpatialFilter,
        visit: &mut dyn FnMut(BoxId),
    ) {
        self.tree.index.cast(cast, filter.mask, |id| {
            visit(id);
            f32::INFINITY
        });
    }
}
