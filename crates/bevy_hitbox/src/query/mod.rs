//! Questions about the colliders of the last pass.

mod cast;
mod filter;
mod nearest;
mod overlap;
mod results;

use bevy::ecs::entity::Entity;
use bevy::ecs::query::With;
use bevy::ecs::system::{Query, Res, SystemParam};
use bevy::math::Vec2;
use hitbox_broadphase::BoxId;

use crate::geometry::{MAX_MAGNITUDE, WorldShape};
use crate::{Collider, LinearQuadtree};
pub use cast::CastHit;
pub use filter::SpatialFilter;
pub use nearest::{DistanceTo, Neighbor};
pub use results::SpatialResults;
use results::{Pool, Scratch};

/// A system parameter that finds colliders by point, shape, ray or distance.
///
/// It sees shapes, places and layers as they were at the last pass, but leaves out every entity
/// that has since been despawned or disabled, or has lost its collider. It reads no component, so
/// it can stand beside `&mut Transform`, and it can be used inside `par_iter`.
///
/// An argument that is NaN or out of range gives no result. The
/// [manual](crate::manual::queries) has examples.
#[derive(SystemParam)]
pub struct SpatialQuery<'w, 's> {
    tree: Res<'w, LinearQuadtree>,
    /// Like any query, this skips disabled entities.
    live: Query<'w, 's, (), With<Collider>>,
}

impl SpatialQuery<'_, '_> {
    /// Whether a query may return `entity`. The index has already seen to the layers.
    #[inline]
    fn admits(&self, entity: Entity, filter: SpatialFilter) -> bool {
        !filter.excluded.contains(&entity)
            && self.live.contains(entity)
            && filter.predicate.is_none_or(|predicate| predicate(entity))
    }

    #[inline]
    fn collider(&self, id: BoxId) -> Option<(Entity, WorldShape<&[Vec2]>)> {
        let proxies = &self.tree.proxies;
        Some((proxies.get(id).entity, proxies.posed(id)?.figure))
    }

    /// Puts each collider whose box `search` visits to `test` once, in order of entity index.
    fn test_each<T>(
        &self,
        pool: &'static Pool<T>,
        filter: SpatialFilter,
        search: impl FnOnce(&mut dyn FnMut(BoxId)),
        test: impl Fn(Entity, &WorldShape<&[Vec2]>) -> Option<T>,
    ) -> Scratch<T> {
        let mut candidates = Scratch::from(&results::CANDIDATES);
        search(&mut |id| candidates.push((self.tree.proxies.get(id).entity.index_u32(), id)));
        candidates.sort_unstable_by_key(|&(index, _)| index);
        // A long or swept collider has several boxes.
        candidates.dedup_by_key(|&mut (index, _)| index);

        let mut found = Scratch::from(pool);
        found.extend(candidates.iter().filter_map(|&(_, id)| {
            let (entity, figure) = self.collider(id)?;
            test(entity, &figure).filter(|_| self.admits(entity, filter))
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

/// Whether a point is one where a collider could be. NaN is not.
#[inline]
fn is_in_range(point: Vec2) -> bool {
    point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()
}
