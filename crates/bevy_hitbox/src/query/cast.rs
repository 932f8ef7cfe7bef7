//! What a ray or a moving shape runs into.

use core::cmp::Ordering;

use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Rect, Vec2};
use bevy::reflect::Reflect;
use hitbox_broadphase::{BoxId, Cast};

use super::colliders::Colliders;
use super::results::{BOXES, CAST_HITS, Scratch};
use super::{SpatialFilter, SpatialQuery, SpatialResults};
use crate::geometry::cast::ray::cast_ray;
use crate::geometry::cast::{Skin, cast_shape};
use crate::geometry::composite::overlap::hits;
use crate::geometry::composite::part_hit::{PartHit, SurfaceHit};
use crate::geometry::composite::parts::Parts;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::unit;
use crate::geometry::world_shape::{WorldShape, is_in_range};
use crate::linear_quadtree::to_aabb;
use crate::pose::Pose;
use crate::proxies::Proxies;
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
    /// The unit normal of the collider's surface there. At a corner, a ray's points back along the
    /// ray, and a shape gets that of the most glancing face that is in the open.
    pub normal: Vec2,
    /// Which link of a polyline, part of a compound, or [cell](crate::HitTileMap::cell_of_part) of a
    /// tile map it is. Links and parts count as they were given. For other shapes it is 0.
    pub part: u32,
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
            part,
        } = hit;
        (distance <= self.cast.max_distance).then_some(CastHit {
            entity,
            distance,
            point,
            normal,
            part,
        })
    }

    /// Nearest first, and then the more glancing. A ray meets a corner head-on, so at a seam the
    /// wall's face comes before the corner of the next tile.
    fn order(&self, proxies: &Proxies, a: &CastHit, b: &CastHit) -> Ordering {
        let head_on = |hit: &CastHit| hit.normal.as_dvec2().dot(self.direction).abs();
        (a.distance.total_cmp(&b.distance))
            .then_with(|| head_on(a).total_cmp(&head_on(b)))
            .then_with(|| proxies.order_of(a.entity).cmp(&proxies.order_of(b.entity)))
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
        let meet = |other: &_, reach| Some((cast_ray(origin, way.direction, reach, other)?, ()));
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
        hits.sort_unstable_by(|a, b| way.order(&self.tree.proxies, a, b));
        SpatialResults::new(hits)
    }

    /// The first collider that `shape` runs into when it moves from `pose` along `direction`, no
    /// farther than `max_distance`.
    ///
    /// A surface that it only touches does not stop it unless it moves into that surface, so it
    /// slides along a wall of tiles. A collider that it overlaps from the start stops it at
    /// distance 0, and the normal is the shortest way out. Otherwise the distance allows for rounding,
    /// so that a shape which is moved by it does not hit.
    #[must_use]
    pub fn cast_shape(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        direction: impl Into<Vec2>,
        max_distance: f32,
        filter: SpatialFilter,
    ) -> Option<CastHit> {
        let pose = pose.into();
        let mover = shape.world_shape(pose)?;
        let way = Way::new(mover.bounds(), direction.into(), max_distance)?;
        let path = Path::along(way.direction, max_distance);
        let (mut first, (mut meeting, overlaps)) = self.first_on(way, filter, |other, reach| {
            let (meeting, overlaps) = cast_shape(&mover, path, reach, other)?;
            Some((meeting.surface_hit(way.direction), (meeting, overlaps)))
        })?;
        if overlaps {
            return Some(first);
        }
        let (proxies, met) = (&self.tree.proxies, self.tree.proxies.find(first.entity)?);
        let (border, skin) = (
            meeting.border,
            Skin::of(&mover).against(&meeting.obstacle.convex),
        );
        if meeting.is_at_a_corner(way.direction, skin) {
            meeting.obstacle.collider = met.to_bits();
            let face = self.open_face(meeting, &mover, path, filter);
            let entity = proxies.entity(BoxId::from_bits(face.obstacle.collider));
            first = way.reach(entity, face.surface_hit(way.direction))?;
        }

        // A place in whole numbers can be reached exactly. Any other is rounded, perhaps inward.
        let mut end = pose;
        end.0.translation += way.direction.as_vec2() * first.distance;
        let exact_end = pose.0.translation.as_dvec2() + path.at(border.distance);
        let is_exact = end
            .0
            .translation
            .as_dvec2()
            .abs_diff_eq(exact_end, 1e-12 * border.distance)
            && !hits(&shape.world_shape(end)?, &proxies.shape(met)?);
        if !is_exact {
            let magnitude =
                exact_end.abs().max(meeting.mover.center.abs()) + meeting.mover.rough_size();
            let error = f64::from(f32::EPSILON)
                * (border.normal.abs()).dot(magnitude + 2.0 * path.at(border.distance).abs());
            first.distance =
                (border.distance + error / border.normal.dot(way.direction)).max(0.0) as f32;
        }
        Some(first)
    }

    /// The most glancing face that is in the open at a corner, which other colliders may share.
    fn open_face<'a>(
        &'a self,
        corner: PartHit<'a>,
        mover: &WorldShape<'a>,
        path: Path,
        filter: SpatialFilter,
    ) -> PartHit<'a> {
        let (skin, mut ids) = (
            Skin::of(mover).against(&corner.obstacle.convex),
            Scratch::from(&BOXES),
        );
        let there = mover.window(Path::staying_at(path.at(corner.border.distance)));
        self.list_colliders(&there.grown(8.0 * skin), filter, &mut ids);
        let colliders = Colliders {
            proxies: &self.tree.proxies,
            ids: &ids,
            are_solid: false,
        };
        let faces = corner.open_faces((mover, &colliders), path, skin, |_, _| true);
        corner.or_most_glancing(faces, path.direction)
    }

    /// The first hit on the way, and what else `meet` says of it. `meet` is told how far is of use.
    fn first_on<'a, T>(
        &'a self,
        way: Way,
        filter: SpatialFilter,
        meet: impl Fn(&WorldShape<'a>, f32) -> Option<(SurfaceHit, T)>,
    ) -> Option<(CastHit, T)> {
        let (mut first, mut reach) = (None::<(CastHit, T)>, way.cast.max_distance);
        self.tree.index.cast(way.cast, filter.mask, |id| {
            if let Some((entity, other)) = self.collider(id)
                && self.admits(id, filter)
                && let Some((surface, more)) = meet(&other, reach.next_up())
                && let Some(hit) = way.reach(entity, surface)
                && (first.as_ref())
                    .is_none_or(|(first, _)| way.order(&self.tree.proxies, &hit, first).is_lt())
            {
                (first, reach) = (Some((hit, more)), hit.distance);
            }
            reach
        });
        first
    }

    /// Visits every box that `cast` may touch.
    pub(crate) fn visit_along(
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
