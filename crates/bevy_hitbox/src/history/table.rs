//! How hits are stored: each collider that is in a hit once, and eight bytes for each hit.

use core::ops::Range;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use super::strikes::Strike;
use crate::components::{HitLayers, HitOrder, Order};
use crate::events::Hit;
use crate::geometry::cast::sweep::Impact;
use crate::stamp::Stamp;

/// Sorts entities by index. Bevy's own order puts the generation first.
#[inline]
pub(crate) fn entity_order(entity: Entity) -> u64 {
    u64::from(entity.index_u32()) << 32 | u64::from(entity.generation().to_bits())
}

/// A collider's place in the order of events, among those that are in one pass's hits. Ranks are
/// dense, so what is sorted or looked up by them costs nothing for other entities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(pub u32);

impl Rank {
    /// Of a collider that is in no hit.
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One direction of a hit: who is told, and of whom. It sorts as events do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RankPair(u64);

impl RankPair {
    /// Sorts before every hit, since nothing hits itself.
    pub const LEAST: Self = Self(0);

    #[inline(always)]
    pub fn new(entity: Rank, other: Rank) -> Self {
        Self(u64::from(entity.0) << 32 | u64::from(other.0))
    }

    #[inline(always)]
    pub fn entity(self) -> Rank {
        Rank((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub fn other(self) -> Rank {
        Rank(self.0 as u32)
    }

    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self(self.0.rotate_left(32))
    }

    /// Looks both up in `ranks`.
    #[inline(always)]
    pub fn reranked(self, ranks: &[Rank]) -> Self {
        Self::new(ranks[self.entity().index()], ranks[self.other().index()])
    }
}

/// A collider that is in a hit, with all that an event says of it once it is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
// So that none lies across two cache lines.
#[repr(align(32))]
pub(crate) struct ColliderSnapshot {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
    pub restart: Stamp,
    pub is_static: bool,
}

const _: () = assert!(size_of::<ColliderSnapshot>() == 32);

impl ColliderSnapshot {
    /// Whether it is told of `other` if they overlap.
    pub fn can_hit(&self, other: &Self) -> bool {
        self.layers.detects(other.layers)
            && self.owner != other.owner
            && !(self.is_static && other.is_static)
    }
}

impl Default for ColliderSnapshot {
    fn default() -> Self {
        Self {
            entity: Entity::PLACEHOLDER,
            owner: Entity::PLACEHOLDER,
            layers: HitLayers::default(),
            restart: Stamp::default(),
            is_static: false,
        }
    }
}

/// A hit that was found by a sweep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweptHit {
    pub pair: RankPair,
    pub impact: Impact,
}

impl SweptHit {
    /// The same hit as the other collider sees it.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        Self {
            pair: self.pair.reversed(),
            impact: self.impact.flipped_if(true),
        }
    }

    /// The impact of `pair`, among hits that are sorted by pair.
    pub fn find(hits: &[Self], pair: RankPair) -> Option<Impact> {
        let position = hits.binary_search_by_key(&pair, |hit| hit.pair).ok()?;
        Some(hits[position].impact)
    }

    /// Fills in the [timeline](Table::timeline) of hits that are sorted by pair.
    pub fn order_by_time(hits: &[Self], mut timeline: &mut [u32]) {
        for own in hits.chunk_by(|a, b| a.pair.entity() == b.pair.entity()) {
            let order;
            (order, timeline) = timeline.split_at_mut(own.len());
            (0..)
                .zip(&mut *order)
                .for_each(|(offset, place)| *place = offset);
            order.sort_unstable_by_key(|&offset| own[offset as usize].time_key(offset));
        }
    }

    /// Sorts by time, and then by `position`. Floats that are not negative sort as their bits do.
    #[inline(always)]
    pub fn time_key(&self, position: u32) -> u64 {
        u64::from(self.impact.time.abs().to_bits()) << 32 | u64::from(position)
    }
}

impl Default for SweptHit {
    fn default() -> Self {
        Self {
            pair: RankPair::LEAST,
            impact: Impact::new(0.0, Default::default(), Default::default()),
        }
    }
}

/// What one pass found.
#[derive(Clone, Default)]
pub(crate) struct Table {
    /// By rank, which is their [`Order`].
    pub members: Vec<ColliderSnapshot>,
    /// By rank. The members that have a key come first, and it covers only those.
    pub keys: Vec<HitOrder>,
    /// The ranks in [`entity_order`]. With no keys they are in that order, and it may be empty.
    pub by_entity: Vec<Rank>,
    /// Sorted.
    pub pairs: Vec<RankPair>,
    /// Those of the pairs that have an impact, in the same order.
    pub swept: Vec<SweptHit>,
    /// Beside each member's run of `swept`: the offsets within that run, earliest first.
    pub timeline: Vec<u32>,
    /// Sorted. They outlast the hits, so they may name entities that are no members.
    pub strikes: Vec<Strike>,
    /// Whether the strikes have kept a hit out of `pairs`.
    pub hides_hits: bool,
}

impl Table {
    /// Makes room for so many hits, and so many of them with an impact, which are to be overwritten.
    pub fn refit_hits(&mut self, hits: usize, swept_hits: usize) {
        self.pairs.refit(hits, RankPair::LEAST);
        self.swept.refit(swept_hits, SweptHit::default());
        self.timeline.refit(swept_hits, 0);
    }

    pub fn rank_of(&self, entity: Entity) -> Option<Rank> {
        let order = entity_order(entity);
        let order_of = |member: &ColliderSnapshot| entity_order(member.entity);
        if self.keys.is_empty() {
            let found = self.members.binary_search_by_key(&order, order_of);
            return found.ok().map(|rank| Rank(rank as u32));
        }
        let found =
            (self.by_entity).binary_search_by_key(&order, |it| order_of(&self.members[it.index()]));
        found.ok().map(|place| self.by_entity[place])
    }

    /// That of the member at a position.
    #[inline(always)]
    pub fn order(&self, position: usize) -> Order {
        let key = self.keys.get(position).copied();
        Order::new(key, self.members[position].entity)
    }

    /// The member who is told, and the one that it is told of.
    #[inline(always)]
    pub fn members_of(&self, pair: RankPair) -> [&ColliderSnapshot; 2] {
        [
            &self.members[pair.entity().index()],
            &self.members[pair.other().index()],
        ]
    }

    /// Whether the reverse of a hit is a hit too.
    #[inline]
    pub fn is_mutual(&self, pair: RankPair) -> bool {
        let [member, other] = self.members_of(pair);
        other.layers.detects(member.layers)
            && (!self.hides_hits || self.pairs.binary_search(&pair.reversed()).is_ok())
    }

    #[inline(always)]
    pub fn hit(&self, pair: RankPair, impact: Option<Impact>) -> Hit {
        let [member, other] = self.members_of(pair);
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
        let mut swept = self.swept.iter().peekable();
        self.pairs.iter().map(move |&pair| {
            let impact = swept.next_if(|hit| hit.pair == pair).map(|hit| hit.impact);
            (pair, self.hit(pair, impact))
        })
    }

    /// Where the hits of one member are, in `pairs` and in `swept`.
    pub fn runs_of(&self, rank: Rank) -> (Range<usize>, Range<usize>) {
        (
            run_of(&self.pairs, rank, |&pair| pair),
            run_of(&self.swept, rank, |hit| hit.pair),
        )
    }

    /// The hits of one member, earliest first.
    pub fn hits_of(&self, rank: Rank) -> impl Iterator<Item = Hit> {
        let (pairs, run) = self.runs_of(rank);
        let (swept, timeline) = (&self.swept[run.clone()], &self.timeline[run]);
        let timed = timeline.iter().map(move |&offset| swept[offset as usize]);
        let pairs = self.pairs[pairs].iter();
        let untimed = pairs.filter(|&&pair| SweptHit::find(swept, pair).is_none());
        (timed.map(|hit| self.hit(hit.pair, Some(hit.impact))))
            .chain(untimed.map(|&pair| self.hit(pair, None)))
    }
}

/// Where the `items` are in which `rank` is told, given that they are sorted by their `pair`.
fn run_of<T>(items: &[T], rank: Rank, pair: impl Fn(&T) -> RankPair) -> Range<usize> {
    let start = items.partition_point(|item| pair(item).entity() < rank);
    let own = items[start..]
        .iter()
        .take_while(|item| pair(item).entity() == rank);
    start..start + own.count()
}
