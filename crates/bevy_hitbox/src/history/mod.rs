//! The hits of the last pass.

mod table;

use core::fmt;
use std::sync::Arc;

use bevy::ecs::entity::{Entity, EntityMapper, MapEntities};
use bevy::ecs::resource::Resource;

use crate::Hit;
pub(crate) use table::{Member, RankPair, SweepStart, Table, Timed, entity_order};

/// Everything that hits as of the last pass. It is updated in
/// [`CollisionSystems::Detect`](crate::CollisionSystems::Detect).
///
/// A hit has a direction: if two colliders detect each other, they make two hits. An entity in here
/// may have been despawned since the pass.
///
/// This is all that the plugin remembers from one pass to the next, so putting back a clone
/// [rolls the events back](crate::manual::rollback). A clone shares its memory and takes no time.
#[derive(Resource, Clone, Default)]
pub struct Hits(pub(crate) Arc<Table>);

impl Hits {
    /// How many hits there are, counting each direction.
    #[must_use]
    pub fn len(&self) -> usize {
        self.0.links.len()
    }

    /// Whether nothing hits.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.0.links.is_empty()
    }

    /// Every hit in each direction, ordered by the index of `entity` and then of `other`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Hit> {
        self.0.hits().map(|(_, hit)| hit)
    }

    /// Every pair once. Of two colliders that detect each other, `entity` has the lower index.
    pub fn pairs(&self) -> impl Iterator<Item = Hit> {
        let is_first = |link: RankPair| link < link.reversed() || !self.0.is_mutual(link);
        self.0
            .hits()
            .filter_map(move |(link, hit)| is_first(link).then_some(hit))
    }

    /// The hits that `entity` is told of: those with an [`impact`](Hit::impact) earliest first,
    /// and then the rest by the index of `other`.
    pub fn of(&self, entity: Entity) -> impl Iterator<Item = Hit> {
        self.0
            .member_number(entity)
            .into_iter()
            .flat_map(|member| self.0.hits_of(member))
    }

    /// The hit in which `entity` is told of `other`, if there is one.
    #[must_use]
    pub fn get(&self, entity: Entity, other: Entity) -> Option<Hit> {
        let table = &*self.0;
        let link = RankPair::new(table.member_number(entity)?, table.member_number(other)?);
        table.links.binary_search(&link).ok()?;
        Some(table.hit(link, Timed::find(&table.impacts, link)))
    }

    /// Whether `entity` is told of `other`.
    #[must_use]
    pub fn contains(&self, entity: Entity, other: Entity) -> bool {
        self.get(entity, other).is_some()
    }
}

impl MapEntities for Hits {
    fn map_entities<M: EntityMapper>(&mut self, mapper: &mut M) {
        self.0 = Arc::new(self.0.mapped(|entity| mapper.get_mapped(entity)));
    }
}

impl fmt::Debug for Hits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
