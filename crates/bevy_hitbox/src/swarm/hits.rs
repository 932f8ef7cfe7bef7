//! What the members of the swarms hit.

use core::{fmt, iter, ops::Range};

use bevy::ecs::{entity::Entity, resource::Resource};
use bevy::math::Vec2;
use bevy::reflect::Reflect;
use hitbox_broadphase::{Buffer, Lazy};

use super::entity_list::EntityList;
use crate::components::HitLayers;
use crate::geometry::cast::sweep::Impact;
use crate::history::colliders::ColliderSnapshot;
use crate::member_id::MemberId;

/// A member of a [`HitSwarm`](crate::HitSwarm) overlaps a collider, and one of the two detects the
/// other.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct SwarmHit {
    /// The entity that has the swarm.
    pub swarm: Entity,
    /// The member. [`index_of`](crate::HitSwarm::index_of) finds it, whatever has been removed since.
    pub member: MemberId,
    /// Its index, as it was at the pass.
    pub index: usize,
    /// The collider that it hits.
    pub other: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `swarm`, or else `swarm`.
    pub owner: Entity,
    /// The [`HitOwner`](crate::HitOwner) of `other`, or else `other`.
    pub other_owner: Entity,
    /// The layers of `other`, which tell what kind of thing it is.
    pub other_layers: HitLayers,
    /// When and where they met, as the member sees it, if either is [`Swept`](crate::Swept) and has moved.
    pub impact: Option<Impact>,
}

/// No impact holds a NaN.
impl Eq for SwarmHit {}

/// What the members of all swarms hit at the last pass. It is written anew in
/// [`CollisionSystems::Detect`](crate::CollisionSystems::Detect), so a rollback need not save it.
///
/// The hits are in order of swarm, and then of index. Those of one member come earliest first, and
/// then in order of `other`. Entities are ordered by [`HitOrder`](crate::HitOrder), and then by their
/// own index.
///
/// Removing a member gives its index to another, so [remove](crate::HitSwarm::remove) members by id.
#[derive(Resource, Default)]
pub struct SwarmHits {
    records: Vec<Record>,
    /// By record. It is empty if none has one.
    impacts: Vec<Impact>,
    /// Those that hit something, in order.
    swarms: EntityList<Swarm>,
    others: Vec<Other>,
    by_other: Lazy<ByOther>,
}

#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub index: u32,
    pub member: MemberId,
    /// Its number among the others.
    pub other: u32,
}

#[derive(Clone)]
struct Swarm {
    owner: Entity,
    records: Range<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Other {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
}

impl From<ColliderSnapshot> for Other {
    #[inline(always)]
    fn from(
        ColliderSnapshot {
            entity,
            owner,
            layers,
            ..
        }: ColliderSnapshot,
    ) -> Self {
        Self {
            entity,
            owner,
            layers,
        }
    }
}

/// A list of records for each collider. It is made when a game first asks for one.
#[derive(Default)]
struct ByOther {
    firsts: EntityList<u32>,
    /// By record.
    nexts: Vec<u32>,
}

/// Of a list.
const END: u32 = u32::MAX;

/// Stands for none. An `Option` would be larger, and slower to write.
const NO_IMPACT: Impact = Impact::new(f32::INFINITY, Vec2::ZERO, Vec2::ZERO);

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
        let Swarm { owner, records } = self.swarm(swarm);
        records.map(move |number| self.hit(swarm, owner, number))
    }

    /// The hits on one collider, by the members of any swarm.
    pub fn on(&self, collider: Entity) -> impl Iterator<Item = SwarmHit> {
        let ByOther { firsts, nexts } = self.by_other.get_or_build(|ByOther { firsts, nexts }| {
            firsts.refill(self.others.iter().map(|other| (other.entity, END)));
            nexts.refit(self.len(), END);
            for (number, record) in self.records.iter().enumerate().rev() {
                let (_, first) = &mut firsts.items[record.other as usize];
                nexts[number] = core::mem::replace(first, number as u32);
            }
        });
        let first = firsts.find(collider).copied().unwrap_or(END);
        let numbers = iter::successors(Some(first), |&number| nexts.get(number as usize).copied());
        (numbers.take_while(|&number| number != END)).map(|number| self.hit_at(number as usize))
    }

    /// The index of each member of `swarm` that hits something, once, and highest first. So each is
    /// still right after a [`swap_remove`](crate::HitSwarm::swap_remove) of those before it.
    pub fn members_hit(&self, swarm: Entity) -> impl Iterator<Item = usize> {
        let by_member = self.records[self.swarm(swarm).records].chunk_by(|a, b| a.index == b.index);
        by_member.rev().map(|records| records[0].index as usize)
    }

    #[inline]
    fn swarm(&self, swarm: Entity) -> Swarm {
        let (owner, records) = (swarm, 0..0);
        self.swarms
            .find(swarm)
            .cloned()
            .unwrap_or(Swarm { owner, records })
    }

    #[inline]
    fn impact(&self, number: usize) -> Option<Impact> {
        self.impacts
            .get(number)
            .filter(|it| it.time != NO_IMPACT.time)
            .copied()
    }

    #[inline]
    fn hit_at(&self, number: usize) -> SwarmHit {
        let swarms = &self.swarms.items;
        let (swarm, Swarm { owner, .. }) =
            swarms[swarms.partition_point(|(_, it)| it.records.end <= number)];
        self.hit(swarm, owner, number)
    }

    #[inline]
    fn hit(&self, swarm: Entity, owner: Entity, number: usize) -> SwarmHit {
        let (record, other) = (&self.records[number], self.other(&self.records[number]));
        SwarmHit {
            swarm,
            member: record.member,
            index: record.index as usize,
            other: other.entity,
            owner,
            other_owner: other.owner,
            other_layers: other.layers,
            impact: self.impact(number),
        }
    }
}

/// What a pass writes it with.
impl SwarmHits {
    pub(crate) fn records(&self) -> &[Record] {
        &self.records
    }

    #[inline(always)]
    pub(crate) fn other(&self, record: &Record) -> &Other {
        &self.others[record.other as usize]
    }

    /// Each collider that a member hits, once.
    #[cfg(feature = "debug")]
    pub(crate) fn others(&self) -> impl Iterator<Item = Entity> {
        self.others.iter().map(|other| other.entity)
    }

    pub(crate) fn time_key(&self, number: usize) -> u32 {
        Impact::time_key(self.impact(number))
    }

    /// Where the records of each swarm that has any are.
    pub(crate) fn numbers_by_swarm(&self) -> impl Iterator<Item = Range<usize>> {
        self.swarms
            .items
            .iter()
            .map(|(_, swarm)| swarm.records.clone())
    }

    /// Empties it for about so many `hits`, on so many `others`.
    #[inline(always)]
    pub(crate) fn reset(
        &mut self,
        hits: usize,
        (others, len): (impl Iterator<Item = Other>, usize),
    ) {
        let room = self.records.capacity();
        self.records.clear();
        self.records.fit(hits);
        self.impacts.reuse();
        self.swarms.reuse();
        self.others.clear();
        self.others.fit(len);
        others.for_each(|other| self.others.push(other));
        self.by_other.invalidate();
        if self.records.capacity() < room {
            self.by_other = Lazy::default();
        }
    }

    /// Adds hits of a swarm. Either all of a pass come with `impacts`, or none.
    #[inline(always)]
    pub(crate) fn extend<'a>(
        &mut self,
        [swarm, owner]: [Entity; 2],
        records: impl Iterator<Item = Record>,
        impacts: impl Iterator<Item = Option<&'a Impact>>,
    ) {
        let start = self.len();
        self.records.extend(records);
        self.impacts
            .extend(impacts.map(|it| it.unwrap_or(&NO_IMPACT)));
        let records = start..self.len();
        match self.swarms.items.last_mut() {
            Some((last, details)) if *last == swarm => details.records.end = records.end,
            _ => self.swarms.push(swarm, Swarm { owner, records }),
        }
    }

    /// Takes a flag for each hit.
    pub(crate) fn retain(&mut self, are_kept: &[bool]) {
        fn retain<T: Copy>(items: &mut Vec<T>, are_kept: &[bool]) {
            let mut kept = 0;
            for (number, &is_kept) in (0..items.len()).zip(are_kept) {
                items[kept] = items[number];
                kept += usize::from(is_kept);
            }
            items.truncate(kept);
        }
        retain(&mut self.records, are_kept);
        retain(&mut self.impacts, are_kept);
        self.swarms
            .items
            .iter_mut()
            .fold(0, |start, (_, Swarm { records, .. })| {
                *records =
                    start..start + are_kept[records.clone()].iter().filter(|&&it| it).count();
                records.end
            });
    }
}

impl Clone for SwarmHits {
    fn clone(&self) -> Self {
        Self {
            records: self.records.clone(),
            impacts: self.impacts.clone(),
            swarms: self.swarms.clone(),
            others: self.others.clone(),
            by_other: Lazy::default(),
        }
    }
}

impl fmt::Debug for SwarmHits {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.iter()).finish()
    }
}
