//! What the members of the swarms hit.

use core::{fmt, iter, ops::Range};

use bevy::ecs::{entity::Entity, resource::Resource};
use bevy::reflect::Reflect;
use hitbox_broadphase::Buffer;

use super::entity_list::EntityList;
use crate::layers::HitLayers;

/// A member of a [`HitSwarm`](crate::HitSwarm) overlaps a collider, and one of the two detects the
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct SwarmHit {
    /// The entity that has the swarm.
    pub swarm: Entity,
    /// The member's index, as it was at the pass.
    pub index: usize,
    /// The collider that it hits.
    pub other: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `swarm`, or else `swarm`.
    pub owner: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `other`, or else `other`.
    pub other_owner: Entity,
    /// The layers of `other`, which tell what kind of thing it is.
    pub other_layers: HitLayers,
}

/// What the members of all swarms hit at the last pass. It is written anew in
/// [`CollisionSystems::Detect`](crate::CollisionSystems::Detect), so a rollback need not save it.
///
/// The hits are in order of swarm, then of index, then of `other`. Entities are ordered by
/// [`HitOrder`](crate::HitOrder), and then by their own index.
///
/// Removing a member gives its index to another, so use a swarm's hits before you remove any but
/// those that [`members_hit`](Self::members_hit) gives.
#[derive(Resource, Clone, Default)]
pub struct SwarmHits {
    records: Vec<Record>,
    /// Those that hit something, in order.
    swarms: EntityList<Swarm>,
    others: EntityList<Other>,
}

#[derive(Clone, Copy)]
struct Record {
    swarm: u32,
    index: u32,
    other: u32,
    /// The next record of the same `other`, or [`END`].
    next: u32,
}

const END: u32 = u32::MAX;

#[derive(Clone)]
struct Swarm {
    owner: Entity,
    records: Range<usize>,
}

#[derive(Clone, Copy)]
struct Other {
    owner: Entity,
    layers: HitLayers,
    /// The two ends of its list of records.
    first: u32,
    last: u32,
}

impl SwarmHits {
    /// How many hits there are.
    #[must_use]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether no member hits anything.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Every hit.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = SwarmHit> + ExactSizeIterator {
        self.records.iter().map(|record| self.hit(record))
    }

    /// The hits of the members of one swarm.
    pub fn of(
        &self,
        swarm: Entity,
    ) -> impl DoubleEndedIterator<Item = SwarmHit> + ExactSizeIterator {
        self.records_of(swarm).iter().map(|record| self.hit(record))
    }

    /// The hits on one collider, by the members of any swarm.
    pub fn on(&self, collider: Entity) -> impl Iterator<Item = SwarmHit> {
        let other = self.others.find(collider);
        let first = other.and_then(|other| self.records.get(other.first as usize));
        iter::successors(first, |record| self.records.get(record.next as usize))
            .map(|record| self.hit(record))
    }

    /// The index of each member of `swarm` that hits something, once, and highest first. So each is
    /// still right after a [`swap_remove`](crate::HitSwarm::swap_remove) of those before it.
    pub fn members_hit(&self, swarm: Entity) -> impl Iterator<Item = usize> {
        let by_member = self.records_of(swarm).chunk_by(|a, b| a.index == b.index);
        by_member.rev().map(|records| records[0].index as usize)
    }

    fn records_of(&self, swarm: Entity) -> &[Record] {
        (self.swarms.find(swarm)).map_or(&[], |swarm| &self.records[swarm.records.clone()])
    }

    #[inline]
    fn hit(&self, record: &Record) -> SwarmHit {
        let (swarm, Swarm { owner, .. }) = self.swarms.items[record.swarm as usize];
        let (other, details) = self.others.items[record.other as usize];
        SwarmHit {
            swarm,
            index: record.index as usize,
            other,
            owner,
            other_owner: details.owner,
            other_layers: details.layers,
        }
    }

    /// Each collider that is hit, once.
    pub(crate) fn others(&self) -> impl Iterator<Item = Entity> {
        self.others.items.iter().map(|&(entity, _)| entity)
    }

    /// Empties it for about so many `hits`.
    pub(crate) fn reset(&mut self, hits: usize) {
        self.records.clear();
        self.records.fit(hits);
        self.swarms.reuse();
        self.others.reuse();
    }

    /// Lists a collider, and returns its number. That is for a [`push`](Self::push) to come.
    #[inline]
    pub(crate) fn add_other(&mut self, entity: Entity, owner: Entity, layers: HitLayers) -> u32 {
        let other = Other {
            owner,
            layers,
            first: self.records.len() as u32,
            last: END,
        };
        self.others.push(entity, other)
    }

    /// Makes `entity` the swarm whose hits are pushed from now on.
    #[inline]
    pub(crate) fn continue_with(&mut self, entity: Entity, owner: Entity) {
        if self.swarms.items.last().is_none_or(|last| last.0 != entity) {
            let records = self.len()..self.len();
            self.swarms.push(entity, Swarm { owner, records });
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, index: u32, other: u32) {
        let (number, swarm) = (self.records.len() as u32, self.swarms.items.len() - 1);
        let last = core::mem::replace(&mut self.others.items[other as usize].1.last, number);
        if let Some(last) = self.records.get_mut(last as usize) {
            last.next = number;
        }
        self.records.push(Record {
            swarm: swarm as u32,
            index,
            other,
            next: END,
        });
        self.swarms.items[swarm].1.records.end = self.records.len();
    }
}

impl fmt::Debug for SwarmHits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
