//! All that one pass leaves for the next.

pub(crate) mod changes;
pub(crate) mod clock;
pub(crate) mod colliders;
pub(crate) mod impacts;
mod mapping;
pub(crate) mod one_way_poses;
pub(crate) mod order;
pub(crate) mod pair;
pub(crate) mod places;
pub(crate) mod radix_sort;
mod sorted;
pub(crate) mod strikes;
pub(crate) mod sweep_start;
pub(crate) mod table;
pub(crate) mod targets;

use core::fmt;
use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy::ecs::resource::Resource;

use crate::components::HitSpace;
use crate::events::{Hit, HitEnded, HitStarted};
use changes::Changes;
use one_way_poses::PoseHistory;
use pair::{BOTH_WAYS, HitRef};
use strikes::Strikes;
use sweep_start::SweepStarts;

/// Everything that hits as of the last pass. It is updated in
/// [`CollisionSystems::Detect`](crate::CollisionSystems::Detect).
///
/// A hit has a direction: if two colliders detect each other, they make two hits. An entity in here
/// may have been despawned since the pass.
///
/// This is all that the plugin remembers from one pass to the next, so putting back a clone
/// [rolls the events back](crate::manual::rollback). A clone shares its memory and takes no time.
#[derive(Resource, Clone, Default)]
pub struct Hits {
    pub(crate) changes: Changes,
    pub(crate) strikes: Strikes,
    pub(crate) sweep_starts: SweepStarts,
    /// The swarms that were swept, each with its space, by entity.
    pub(crate) swept_swarms: Arc<Vec<(Entity, HitSpace)>>,
    pub(crate) one_way_poses: PoseHistory,
}

impl Hits {
    /// How many hits there are, counting each direction.
    #[must_use]
    pub fn len(&self) -> usize {
        self.changes.current.len
    }

    /// Whether nothing hits.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every hit in each direction, in the [order](crate::manual::hits#order) of `entity` and then
    /// of `other`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Hit> {
        let table = &*self.changes.current;
        table.hits().iter().map(|&hit| table.hit(hit))
    }

    /// Every pair once. Of two colliders that detect each other, `entity` is the first in order.
    pub fn pairs(&self) -> impl Iterator<Item = Hit> {
        let table = &*self.changes.current;
        let places = &table.colliders.places;
        let is_first = |hit: &&HitRef| {
            places.of(hit.own) < places.of(hit.other)
                || table.pairs[hit.position()].directions() != BOTH_WAYS
        };
        (table.hits().iter().filter(is_first)).map(|&hit| table.hit(hit))
    }

    /// The hits that `entity` detects: those with an [`impact`](Hit::impact) earliest first,
    /// and then the rest in the order of `other`.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Hit> {
        let table = &*self.changes.current;
        (table.colliders.rank_of(entity).into_iter()).flat_map(|rank| table.hits_in_time(rank))
    }

    /// The hit in which `entity` detects `other`, if there is one.
    #[must_use]
    pub fn get(&self, entity: Entity, other: Entity) -> Option<Hit> {
        let table = &*self.changes.current;
        Some(table.hit(table.find([entity, other])?))
    }

    /// Whether `entity` detects `other`.
    #[must_use]
    pub fn contains(&self, entity: Entity, other: Entity) -> bool {
        self.get(entity, other).is_some()
    }

    /// The hits that started in the last pass, in the order of its messages: those with an
    /// [`impact`](HitStarted::impact) earliest first, and then the rest.
    ///
    /// Unlike a message, they are gone with the next pass, so read them in the pass's schedule.
    pub fn started(&self) -> impl Iterator<Item = HitStarted> {
        self.changes.starts()
    }

    /// The hits that ended in the last pass, in the order of its messages. Handle them before those
    /// that [`started`](Self::started): a restart ends a hit and starts it again.
    pub fn ended(&self) -> impl Iterator<Item = HitEnded> {
        self.changes.ends()
    }
}

impl MapEntities for Hits {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.changes = self.changes.mapped(mapper);
        self.strikes.map_entities(mapper);
        self.sweep_starts = Arc::new(self.sweep_starts.mapped(mapper));
        let swarms = Arc::make_mut(&mut self.swept_swarms);
        swarms
            .iter_mut()
            .for_each(|(entity, _)| *entity = mapper.get_mapped(*entity));
        swarms.sort_unstable();
        self.one_way_poses.map_entities(mapper);
    }
}

impl fmt::Debug for Hits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}

/// Memory to fill anew: that of `shared`, unless a game keeps a clone of it.
pub(crate) fn overwrite<T: Default>(shared: &mut Arc<T>) -> &mut T {
    if Arc::get_mut(shared).is_none() {
        *shared = Arc::default();
    }
    Arc::get_mut(shared).expect("nothing else holds it")
}
