//! What the members of the swarms hit.

use core::{fmt, iter, ops::Range};

use bevy::ecs::{entity::Entity, resource::Resource};
use bevy::reflect::Reflect;
use hitbox_broadphase::Buffer;

use super::entity_list::EntityList;
use crate::components::HitLayers;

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
    /// The start of its list of records.
    first: u32,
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
        (0..self.len()).map(|number| self.hit_at(number))
    }

    /// The hits of the members of one swarm.
    pub fn of(
        &self,
        swarm: Entity,
    ) -> impl DoubleEndedIterator<Item = SwarmHit> + ExactSizeIterator {
        let (owner, records) = self.records_of(swarm);
        records
            .iter()
            .map(move |record| self.hit(swarm, owner, record))
    }

    /// The hits on one collider, by the members of any swarm.
    pub fn on(&self, collider: Entity) -> impl Iterator<Item = SwarmHit> {
        let first = self.others.find(collider).map(|other| other.first);
        let next = |&number: &u32| Some(self.records[number as usize].next).filter(|&it| it != END);
        iter::successors(first, next).map(|number| self.hit_at(number as usize))
    }

    /// The index of each member of `swarm` that hits something, once, and highest first. So each is
    /// still right after a [`swap_remove`](crate::HitSwarm::swap_remove) of those before it.
    pub fn members_hit(&self, swarm: Entity) -> impl Iterator<Item = usize> {
        let by_member = self.records_of(swarm).1.chunk_by(|a, b| a.index == b.index);
        by_member.rev().map(|records| records[0].index as usize)
    }

    /// A swarm's owner, if it has any records, and those.
    #[inline]
    fn records_of(&self, swarm: Entity) -> (Entity, &[Record]) {
        (self.swarms.find(swarm)).map_or((swarm, &[]), |it| {
            (it.owner, &self.records[it.records.clone()])
        })
    }

    #[inline]
    fn hit_at(&self, number: usize) -> SwarmHit {
        let swarms = &self.swarms.items;
        let (swarm, Swarm { owner, .. }) =
            swarms[swarms.partition_point(|(_, it)| it.records.end <= number)];
        self.hit(swarm, owner, &self.records[number])
    }

    #[inline]
    fn hit(&self, swarm: Entity, owner: Entity, record: &Record) -> SwarmHit {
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
    #[cfg(feature = "debug")]
    pub(crate) fn others(&self) -> impl Iterator<Item = Entity> {
        self.others.items.iter().map(|&(entity, _)| entity)
    }

    /// Empties it for about so many `hits`.
    pub(crate) fn reset(&mut self, hits: usize) {
        self.records.clear();
        self.records.fit(hits);
        self.swarms.reuse();
    }

    /// Adds `hits` of a swarm, each an index and the number of a collider.
    #[inline]
    pub(crate) fn extend(
        &mut self,
        swarm: Entity,
        owner: Entity,
        hits: impl Iterator<Item = (u32, u32)>,
    ) {
        let (start, next) = (self.len(), END);
        (self.records).extend(hits.map(|(index, other)| Record { index, other, next }));
        let records = start..self.len();
        match self.swarms.items.last_mut() {
            Some((last, details)) if *last == swarm => details.records.end = records.end,
            _ => self.swarms.push(swarm, Swarm { owner, records }),
        }
    }

    /// Completes it with the entity, the owner and the layers of each collider, by number.
    #[inline]
    pub(crate) fn finish(
        &mut self,
        others: impl ExactSizeIterator<Item = (Entity, Entity, HitLayers)>,
    ) {
        let first = END;
        (self.others).refill(others.map(|(entity, owner, layers)| {
            (
                entity,
                Other {
                    owner,
                    layers,
                    first,
                },
            )
        }));
        for (number, record) in self.records.iter_mut().enumerate().rev() {
            let (_, other) = &mut self.others.items[record.other as usize];
            record.next = core::mem::replace(&mut other.first, number as u32);
        }
    }
}

impl fmt::Debug for SwarmHits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
