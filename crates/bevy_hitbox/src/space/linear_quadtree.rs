//! The resource that holds the colliders of the last pass.

use core::fmt;

use bevy::ecs::{entity::Entity, resource::Resource};
use bevy::math::Rect;
use hitbox_broadphase::{Aabb, BoxId, Index, Layers, Partition, Space, SpaceId};

use super::lifts::Lifts;
use super::proxies::{Proxies, partial_column::PartialColumn, shape_cache::ShapeId};
use crate::components::{HitLayers, HitSpace};
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::world_shape::WorldShape;
use crate::history::colliders::ColliderSnapshot;
use crate::history::one_way_poses::PoseHistory;

/// The colliders as of the last pass, in a linear quadtree. It is rebuilt in
/// [`CollisionSystems::Rebuild`](crate::CollisionSystems::Rebuild).
///
/// [`SpatialQuery`](crate::SpatialQuery) searches it. The methods here show its structure.
/// Each [`HitSpace`], its scenery, and each group of layers that pairs with different others, has a tree of its own, so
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
    /// The space that they are in.
    pub space: HitSpace,
}

impl LinearQuadtree {
    /// The area that is cut into cells, if there are colliders. It fits the bulk of them.
    #[must_use]
    pub fn bounds(&self) -> Option<Rect> {
        let bounds = self.index.spaces().filter_map(|space| space.bounds());
        bounds.map(to_rect).reduce(|a, b| a.union(b))
    }

    /// The level of the deepest cell.
    #[must_use]
    pub fn level(&self) -> u8 {
        self.cells().map(|cell| cell.level).max().unwrap_or(0)
    }

    /// The occupied cells, each tree's in Morton order. Cells of huge colliders and of outliers come
    /// after the others.
    pub fn cells(&self) -> impl Iterator<Item = QuadtreeCell> {
        self.index.spaces().flat_map(cells_of)
    }

    #[inline(always)]
    pub(crate) fn space(&self, space: HitSpace) -> Space<'_> {
        self.index.space(space.for_index())
    }

    #[inline]
    pub(crate) fn space_of(&self, id: BoxId) -> SpaceId {
        self.index.contents(id.partition()).space(id.slot())
    }

    /// Whether the broad phase would pair two colliders.
    pub(crate) fn can_pair(&self, [a, b]: [BoxId; 2]) -> bool {
        let [own, other] = [a, b].map(|id| self.index.contents(id.partition()));
        own.layers[a.slot()].interacts_with(other.layers[b.slot()])
            && own.boxes[a.slot()].overlaps(&other.boxes[b.slot()])
            && self.space_of(a) == self.space_of(b)
            && !(a.partition().is_static() && b.partition().is_static())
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
    #[inline(always)]
    pub(crate) fn snapshot(&self, id: BoxId) -> ColliderSnapshot {
        self.columns_of(id.partition()).get(id.slot())
    }

    /// The same for many.
    #[inline(always)]
    pub(crate) fn snapshots(&self) -> Snapshots<'_> {
        Snapshots(Partition::ALL.map(|partition| self.columns_of(partition)))
    }

    #[inline(always)]
    fn columns_of(&self, partition: Partition) -> Columns<'_> {
        let (set, contents) = (
            &self.proxies.sets[partition as usize],
            self.index.contents(partition),
        );
        Columns {
            entities: &set.entities,
            owners: &set.owners,
            layers: &contents.layers,
            spaces: &contents.spaces,
            is_static: partition.is_static(),
        }
    }

    /// Takes one piece of scenery out, and leaves its slot empty.
    pub(crate) fn remove_settled(&mut self, id: BoxId) {
        self.index.remove(id);
        self.proxies.note_roster_change();
        let set = &mut self.proxies.sets[Partition::Settled as usize];
        if let Some(handle) = set.shapes[id.slot()].shared_handle() {
            let all = set.shapes.iter().filter_map(PackedShape::shared_handle);
            set.cache.release(ShapeId(handle), all.map(ShapeId));
        }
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
                let space = self.index.contents(id.partition()).space(id.slot());
                Some((space, id, [min.as_dvec2(), max.as_dvec2()]))
            });
    }
}

fn cells_of(space: Space<'_>) -> impl Iterator<Item = QuadtreeCell> {
    space.cells().map(move |cell| QuadtreeCell {
        bounds: to_rect(cell.bounds),
        level: cell.level,
        colliders: cell.boxes,
        space: HitSpace(space.id().0),
    })
}

/// What events say of the colliders, by partition.
pub(crate) struct Snapshots<'a>([Columns<'a>; 3]);

impl Snapshots<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, id: BoxId) -> ColliderSnapshot {
        self.0[id.partition() as usize].get(id.slot())
    }

    /// Whether each is its own owner, in the first space, and not static.
    pub(crate) fn are_plain(&self) -> bool {
        let is_plain = |it: &Columns| it.owners.len() == 0 && it.spaces.is_empty() && !it.is_static;
        (self.0.iter()).all(|it| it.entities.is_empty() || is_plain(it))
    }
}

struct Columns<'a> {
    entities: &'a [Entity],
    owners: &'a PartialColumn<Entity>,
    layers: &'a [Layers],
    spaces: &'a [SpaceId],
    is_static: bool,
}

impl Columns<'_> {
    #[inline(always)]
    fn get(&self, slot: usize) -> ColliderSnapshot {
        let (entity, layers) = (self.entities[slot], self.layers[slot]);
        ColliderSnapshot {
            entity,
            owner: self.owners.get(slot).copied().unwrap_or(entity),
            layers: HitLayers::new(layers.member_of, layers.detects),
            space: HitSpace(self.spaces.get(slot).map_or(0, |space| space.0)),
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
