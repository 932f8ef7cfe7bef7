//! The system parameter, and what all its questions share.

use bevy::ecs::entity::Entity;
use bevy::ecs::query::With;
use bevy::ecs::system::{Query, Res, SystemParam};
use bevy::math::Vec2;
use hitbox_broadphase::{Aabb, BoxId, Cast};

use super::filter::SpatialFilter;
use crate::geometry::composite::swept_aabb::SweptAabb;
use crate::geometry::world_shape::WorldShape;
use crate::scratch::{Pool, Scratch, pool};
use crate::shape::collider::Collider;
use crate::space::LinearQuadtree;

pool!(CANDIDATES: (u32, BoxId));

/// A system parameter that finds colliders by point, shape, ray or distance.
///
/// It sees shapes, places and layers as they were at the last pass or refresh, but leaves out every
/// entity that has since been despawned or disabled, or has lost its collider. It reads no component, so
/// it can stand beside `&mut Transform`, and it can be used inside `par_iter`.
///
/// It also works inside another query's predicate. Once its buffers have grown it allocates nothing, unless
/// it finds tens of thousands of colliders. The [manual](crate::manual::queries) has examples.
///
/// The first few queries after a pass scan the boxes. A tree is built only when enough queries come to pay
/// for it, and that time is spent in the system that asks.
///
/// These arguments give no result: a NaN anywhere; a point farther than 10¹² from the origin; a shape that a
/// pass would [skip](crate::manual::limits#skipped-colliders); a direction that is zero or infinite; a
/// `max_distance` of zero or less; a negative range. Distances and ranges may be infinite.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's> {
    pub(crate) tree: Res<'w, LinearQuadtree>,
    /// Like any query, this skips disabled entities.
    live: Query<'w, 's, (), With<Collider>>,
}

impl SpatialQuery<'_, '_> {
    /// Whether a query may return a collider. The index has already seen to the layers.
    #[inline]
    pub(crate) fn admits(&self, id: BoxId, filter: SpatialFilter) -> bool {
        let (proxies, entity) = (&self.tree.proxies, self.tree.proxies.entity(id));
        !filter.excluded.contains(&entity)
            && (filter.excluded_owner).is_none_or(|owner| proxies.owner(id) != owner)
            && self.live.contains(entity)
            && filter.predicate.is_none_or(|predicate| predicate(entity))
    }

    #[inline]
    fn collider(&self, id: BoxId) -> Option<(Entity, WorldShape<'_>)> {
        let proxies = &self.tree.proxies;
        Some((proxies.entity(id), proxies.shape(id)?))
    }

    /// Refills `ids` with the colliders whose boxes a region may touch, in the order of events.
    #[inline(always)]
    pub(super) fn list_colliders(
        &self,
        region: &SweptAabb,
        filter: SpatialFilter,
        ids: &mut Vec<BoxId>,
    ) {
        let corner = |sign: f64| (region.center + region.half_size * sign).as_vec2();
        let start = Aabb {
            min: corner(-1.0).map(f32::next_down).into(),
            max: corner(1.0).map(f32::next_up).into(),
        };
        let (proxies, direction) = (&self.tree.proxies, region.direction.as_vec2());
        ids.clear();
        if direction == Vec2::ZERO {
            self.tree
                .space(filter.space)
                .touching(start, filter.mask, |id| ids.push(id));
        } else {
            let cast = Cast {
                start,
                direction: direction.into(),
                max_distance: (region.length() as f32).next_up(),
            };
            self.visit_along(cast, filter, &mut |id| ids.push(id));
        }
        ids.retain(|&id| self.admits(id, filter));
        if proxies.has_keys() {
            ids.sort_unstable_by_key(|&id| proxies.order(id));
        } else {
            ids.sort_unstable_by_key(|&id| proxies.entity(id).index_u32());
        }
    }

    /// Visits every box that `cast` may touch.
    pub(super) fn visit_along(
        &self,
        cast: Cast,
        filter: SpatialFilter,
        visit: &mut dyn FnMut(BoxId),
    ) {
        self.tree.space(filter.space).cast(cast, filter.mask, |id| {
            visit(id);
            f32::INFINITY
        });
    }

    /// Whose [`Part::collider`](crate::geometry::composite::part::Part::collider) this is.
    #[inline(always)]
    pub(crate) fn entity_of(&self, collider: u32) -> Entity {
        self.tree.proxies.entity(BoxId::from_bits(collider))
    }

    /// The shape of an entity that is still there.
    pub(crate) fn shape_of(&self, entity: Entity) -> Option<WorldShape<'_>> {
        let shape = self.tree.proxies.shape(self.tree.proxies.find(entity)?);
        shape.filter(|_| self.live.contains(entity))
    }

    /// Puts each collider whose box `search` visits to `test` once, in the order of events.
    pub(super) fn test_each<T>(
        &self,
        pool: &'static Pool<T>,
        filter: SpatialFilter,
        search: impl FnOnce(&mut dyn FnMut(BoxId)),
        test: impl Fn(BoxId, Entity, &WorldShape) -> Option<T>,
    ) -> Scratch<T> {
        let mut candidates = Scratch::from(&CANDIDATES);
        search(&mut |id| candidates.push((self.tree.proxies.entity(id).index_u32(), id)));
        if self.tree.proxies.has_keys() {
            candidates.sort_unstable_by_key(|&(_, id)| self.tree.proxies.order(id));
        } else {
            candidates.sort_unstable_by_key(|&(index, _)| index);
        }

        let mut found = Scratch::from(pool);
        found.extend(candidates.iter().filter_map(|&(_, id)| {
            let (entity, shape) = self.collider(id)?;
            test(id, entity, &shape).filter(|_| self.admits(id, filter))
        }));
        found
    }
}

impl core::fmt::Debug for SpatialQuery<'_, '_> {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        formatter
            .debug_struct("SpatialQuery")
            .finish_non_exhaustive()
    }
}
