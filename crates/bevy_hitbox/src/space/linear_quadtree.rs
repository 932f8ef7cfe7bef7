//! The resource that holds the colliders of the last pass.

use core::fmt;

use bevy::ecs::{entity::Entity, resource::Resource};
use bevy::math::Rect;
use hitbox_broadphase::{Aabb, BoxId, Index, Layers, Partition};

use super::lifts::Lifts;
use super::proxies::{Proxies, ProxySet};
use crate::components::HitLayers;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::world_shape::WorldShape;
use crate::history::one_way_poses::PoseHistory;
use crate::history::table::ColliderSnapshot;

/// The colliders as of the last pass, in a linear quadtree. It is rebuilt in
/// [`CollisionSystems::Rebuild`](crate::CollisionSystems::Rebuild).
///
/// [`SpatialQuery`](crate::SpatialQuery) searches it. The methods here show its structure.
/// Scenery, and each group of layers that pairs with different others, has a tree of its own, so
/// cells may lie on top of each other. A tree that the pass did not need is built when it is asked for.
#[derive(Resource, Default)]
pub struct LinearQuadtree {
    pub(crate) index: Index,
    pub(crate) proxies: Proxies,
    pub(crate) lifts: Lifts,
    /// Whether a pass has posed the scenery into it.
    pub(crate) has_scenery: bool,
}

/// A cell of the [`LinearQuadtree`] that holds colliders and is not split.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QuadtreeCell {
    /// The square that holds its colliders' centers. A border cell may also hold a few outliers.
    pub bounds: Rect,
    /// How many splits lie between it and the root.
    pub level: u8,
    /// How many colliders it holds.
    pub colliders: usize,
}

impl LinearQuadtree {
    /// The area that is cut into cells, if there are colliders. It fits the bulk of them.
    #[must_use]
    pub fn bounds(&self) -> Option<Rect> {
        self.index.bounds().map(to_rect)
    }

    /// The level of the deepest cell.
    #[must_use]
    pub fn level(&self) -> u8 {
        self.index.cells().map(|cell| cell.level).max().unwrap_or(0)
    }

    /// The occupied cells, each tree's in Morton order. Cells of huge colliders and of outliers come
    /// after the others.
    pub fn cells(&self) -> impl Iterator<Item = QuadtreeCell> {
        self.index.cells().map(|cell| QuadtreeCell {
            bounds: to_rect(cell.bounds),
            level: cell.level,
            colliders: cell.boxes,
        })
    }

    /// The box of a collider's `shape` where it now is. That of a large one takes long to work out.
    #[inline]
    pub(crate) fn bounds_of(&self, id: BoxId, shape: &WorldShape) -> Rect {
        if self.proxies.motion(id).is_still() {
            to_rect(self.index.contents(id.partition()).boxes[id.slot()])
        } else {
            shape.bounds()
        }
    }

    /// A collider that is skipped is on no layer.
    #[inline]
    pub(crate) fn member(&self, id: BoxId) -> ColliderSnapshot {
        self.member_columns(id.partition()).get(id.slot())
    }

    #[inline(always)]
    pub(crate) fn member_columns(&self, partition: Partition) -> MemberColumns<'_> {
        let set = &self.proxies.sets[partition as usize];
        MemberColumns {
            set,
            layers: &self.index.contents(partition).layers,
            is_static: partition != Partition::Moving,
        }
    }

    /// Takes one piece of scenery out, and leaves its slot empty.
    pub(crate) fn remove_settled(&mut self, id: BoxId) {
        self.index.remove(id);
        let set = &mut self.proxies.sets[Partition::Settled as usize];
        let entity = core::mem::replace(&mut set.entities[id.slot()], Entity::PLACEHOLDER);
        if core::mem::replace(&mut set.shapes[id.slot()], PackedShape::NONE).is_none() {
            set.skipped.retain(|skipped| skipped.entity != entity);
        }
        set.one_way_poses.remove(entity);
        set.vacancies += 1;
    }

    /// Finds the one-way surfaces that have moved since the passes of this `history`.
    pub(crate) fn find_lifts(&mut self, history: &PoseHistory) {
        self.lifts
            .rebuild(&self.proxies.one_way_poses(), history, |entity| {
                let id = self.proxies.find(entity)?;
                let Rect { min, max } = self.proxies.shape(id)?.bounds();
                Some((id, [min.as_dvec2(), max.as_dvec2()]))
            });
    }
}

/// What events say of the colliders of one partition.
pub(crate) struct MemberColumns<'a> {
    set: &'a ProxySet,
    layers: &'a [Layers],
    is_static: bool,
}

impl MemberColumns<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, slot: usize) -> ColliderSnapshot {
        let (entity, layers) = (self.set.entities[slot], self.layers[slot]);
        ColliderSnapshot {
            entity,
            owner: self.set.owners.get(slot).copied().unwrap_or(entity),
            layers: HitLayers::new(layers.member_of, layers.detects),
            restart: self.set.restarts[slot],
            is_static: self.is_static,
        }
    }
}

impl fmt::Debug for LinearQuadtree {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("LinearQuadtree")
            .finish_non_exhaustive()
    }
}

#[inline]
pub(crate) fn to_rect(bounds: Aabb) -> Rect {
    Rect {
        min: bounds.min.into(),
        max: bounds.max.into(),
    }
}

#[inline]
pub(crate) fn to_aabb(bounds: Rect) -> Aabb {
    Aabb {
        min: bounds.min.into(),
        max: bounds.max.into(),
    }
}
