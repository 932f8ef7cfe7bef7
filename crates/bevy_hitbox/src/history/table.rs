//! How hits are stored: each collider that is in a hit once, and eight bytes for each hit.

use core::cmp::Ordering;

use bevy::ecs::entity::{Entity, EntityHashMap};
use bevy::math::Vec2;
use hitbox_broadphase::Set;

use crate::proxies::Proxy;
use crate::stamp::Stamp;
use crate::{Hit, HitLayers, Impact};

/// The order of entities in hits and events. Bevy's own puts the generation first.
#[inline]
pub(crate) fn entity_order(entity: Entity) -> u64 {
    u64::from(entity.index_u32()) << 32 | u64::from(entity.generation().to_bits())
}

/// A collider that is in a hit, with all that an event says of it once it is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Member {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
    pub restart: Stamp,
    pub set: Set,
}

impl Member {
    #[inline]
    pub fn new(proxy: &Proxy, set: Set) -> Self {
        let Proxy {
            entity,
            owner,
            layers,
            restart,
            ..
        } = *proxy;
        Self {
            entity,
            owner,
            layers,
            restart,
            set,
        }
    }

    /// Whether it is told of `other` if they overlap.
    pub fn can_hit(&self, other: &Self) -> bool {
        self.layers.is_told_of(other.layers)
            && self.owner != other.owner
            && (self.set == Set::Moving || other.set == Set::Moving)
    }
}

impl Default for Member {
    fn default() -> Self {
        Self::new(&Proxy::default(), Set::Moving)
    }
}

/// One direction of a hit, as two numbers: who is told, and of whom.
///
/// In a [`Table`] they number its members. Until a hit gets there, they are entity indices, which
/// sort the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RankPair(u64);

impl RankPair {
    /// Sorts before every hit, since nothing hits itself.
    pub const LEAST: Self = Self(0);

    #[inline]
    pub fn new(entity: u32, other: u32) -> Self {
        Self(u64::from(entity) << 32 | u64::from(other))
    }

    #[inline]
    pub fn entity(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub fn other(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub fn reversed(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// Looks up both ends in `numbers`.
    #[inline]
    pub fn renumbered(self, numbers: &[u32]) -> Self {
        Self::new(
            numbers[self.entity() as usize],
            numbers[self.other() as usize],
        )
    }
}

/// A hit that was found by a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timed {
    pub link: RankPair,
    pub impact: Impact,
}

impl Timed {
    /// The impact of `link`, among impacts that are sorted by link.
    pub fn find(impacts: &[Self], link: RankPair) -> Option<Impact> {
        let position = impacts
            .binary_search_by_key(&link, |timed| timed.link)
            .ok()?;
        Some(impacts[position].impact)
    }

    pub fn earliest_first(a: &Self, b: &Self) -> Ordering {
        a.impact
            .time
            .total_cmp(&b.impact.time)
            .then(a.link.cmp(&b.link))
    }

    /// Turns impacts that are sorted by link into a [timeline](Table::timeline).
    pub fn sort_into_timeline(impacts: &mut [Self]) {
        for own in impacts.chunk_by_mut(|a, b| a.link.entity() == b.link.entity()) {
            own.sort_unstable_by(Self::earliest_first);
        }
    }
}

/// Where a swept collider was at a pass, and which requests that pass had seen.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepStart {
    pub position: Vec2,
    pub restart: Stamp,
    pub teleport: Stamp,
}

/// What one pass found.
#[derive(Clone, Default)]
pub(crate) struct Table {
    /// In [`entity_order`].
    pub members: Vec<Member>,
    /// Sorted.
    pub links: Vec<RankPair>,
    /// Sorted by link.
    pub impacts: Vec<Timed>,
    /// The impacts again, with each entity's earliest first.
    pub timeline: Vec<Timed>,
    pub trails: EntityHashMap<SweepStart>,
}

impl Table {
    pub fn member_number(&self, entity: Entity) -> Option<u32> {
        let order = entity_order(entity);
        let found = self
            .members
            .binary_search_by_key(&order, |member| entity_order(member.entity));
        found.ok().map(|number| number as u32)
    }

    /// The member who is told, and the one that it is told of.
    #[inline]
    pub fn ends(&self, link: RankPair) -> [&Member; 2] {
        [
            &self.members[link.entity() as usize],
            &self.members[link.other() as usize],
        ]
    }

    /// Whether the reverse of a hit is a hit too.
    #[inline]
    pub fn is_mutual(&self, link: RankPair) -> bool {
        let [member, other] = self.ends(link);
        other.layers.is_told_of(member.layers)
    }

    #[inline]
    pub fn hit(&self, link: RankPair, impact: Option<Impact>) -> Hit {
        let [member, other] = self.ends(link);
        Hit {
            entity: member.entity,
            other: other.entity,
            owner: member.owner,
            other_owner: other.owner,
            other_layers: other.layers,
            impact,
        }
    }

    pub fn hits(&self) -> impl ExactSizeIterator<Item = (RankPair, Hit)> {
        let mut impacts = self.impacts.iter().peekable();
        self.links.iter().map(move |&link| {
            let timed = impacts.next_if(|timed| timed.link == link);
            (link, self.hit(link, timed.map(|timed| timed.impact)))
        })
    }

    /// The hits of one member, earliest first.
    pub fn hits_of(&self, member: u32) -> impl Iterator<Item = Hit> {
        let timed = run_of(&self.timeline, member, |timed| timed.link);
        let impacts = run_of(&self.impacts, member, |timed| timed.link);
        let links = run_of(&self.links, member, |&link| link).iter();
        let untimed = links.filter(|&&link| Timed::find(impacts, link).is_none());
        (timed
            .iter()
            .map(|timed| self.hit(timed.link, Some(timed.impact))))
        .chain(untimed.map(|&link| self.hit(link, None)))
    }

    /// The same hits between other entities. Entities that are mapped to one become one.
    pub fn mapped(&self, mut map: impl FnMut(Entity) -> Entity) -> Self {
        let mut table = Self::default();
        table.trails.extend(
            self.trails
                .iter()
                .map(|(&entity, &trail)| (map(entity), trail)),
        );
        let map_member = |member: &Member| Member {
            entity: map(member.entity),
            owner: map(member.owner),
            ..*member
        };
        let members: Vec<_> = self.members.iter().map(map_member).collect();
        table.members.clone_from(&members);
        table
            .members
            .sort_by_key(|member| entity_order(member.entity));
        table.members.dedup_by_key(|member| member.entity);

        let numbers: Vec<_> = members
            .iter()
            .filter_map(|member| table.member_number(member.entity))
            .collect();
        let renumber = |link: RankPair| {
            Some(link.renumbered(&numbers)).filter(|link| link.entity() != link.other())
        };
        table
            .links
            .extend(self.links.iter().filter_map(|&link| renumber(link)));
        table.links.sort_unstable();
        table.links.dedup();

        let impacts = self.impacts.iter();
        table.impacts.extend(impacts.filter_map(|timed| {
            Some(Timed {
                link: renumber(timed.link)?,
                ..*timed
            })
        }));
        table.impacts.sort_by_key(|timed| timed.link);
        table.impacts.dedup_by_key(|timed| timed.link);
        table.timeline.clone_from(&table.impacts);
        Timed::sort_into_timeline(&mut table.timeline);
        table
    }
}

/// The `items` in which `member` is told, given that those of earlier members come first.
fn run_of<T>(items: &[T], member: u32, link: impl Fn(&T) -> RankPair) -> &[T] {
    let rest = &items[items.partition_point(|item| link(item).entity() < member)..];
    &rest[..rest
        .iter()
        .take_while(|item| link(item).entity() == member)
        .count()]
}
