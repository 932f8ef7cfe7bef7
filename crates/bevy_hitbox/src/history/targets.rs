//! What one collider or member with [`HitOnce`] has hit.
//!
//! These lists lie all over memory, so most hits read only the end of one, or none of it: a hit that
//! goes on is among the latest, and a Bloom filter tells that a new one is new.

use core::cmp::Reverse;

use bevy::ecs::entity::{Entity, EntityMapper, MapEntities};
use hitbox_broadphase::prefetch;

use super::clock::{Clock, LEAST_TIDIED, PassNumber};
use super::sorted::merge;
use crate::components::HitOnce;
use crate::member_id::MemberId;

/// An owner or a collider, or else one member of the swarm on an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, MapEntities)]
pub(crate) struct Target {
    #[entities]
    pub entity: Entity,
    pub member: Option<MemberId>,
}

impl From<Entity> for Target {
    #[inline(always)]
    fn from(entity: Entity) -> Self {
        let member = None;
        Self { entity, member }
    }
}

impl Target {
    /// Two of a filter's 128.
    #[inline(always)]
    fn bits(self) -> [u64; 2] {
        let number = u64::from(self.entity.index_u32()) ^ self.member.map_or(0, u64::from) << 16;
        let hash = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        [1 << (hash >> 58), 1 << (hash >> 52 & 63)]
    }
}

/// A target has been hit. That of a member is always an `Entity`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike<T = Target> {
    pub target: T,
    pub pass: PassNumber,
}

impl<T: Into<Target>> Strike<T> {
    #[inline]
    pub fn still_counts(self, clock: &Clock, once: HitOnce) -> bool {
        clock.remembers(self.target.into().entity, self.pass, once)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Struck {
    First,
    /// The last strike no longer counted.
    Again,
    Already,
}

#[derive(Clone)]
pub(crate) struct Targets<T = Target> {
    /// No event depends on their order.
    strikes: Vec<Strike<T>>,
    /// So many are sorted by target. The others follow as they were added.
    sorted: u32,
    len_when_pruned: u32,
    /// It has at least the bits of every target.
    filter: [u64; 2],
}

impl<T> Default for Targets<T> {
    fn default() -> Self {
        Self {
            strikes: Vec::new(),
            sorted: 0,
            len_when_pruned: 0,
            filter: [0; 2],
        }
    }
}

impl<T: Copy + Ord + Into<Target> + MapEntities> Targets<T> {
    pub fn strikes(&self) -> &[Strike<T>] {
        &self.strikes
    }

    /// Strikes `target`, unless an earlier strike still counts, and returns whether it did. One that
    /// was never struck is left in `new`, to be [added](Self::add).
    #[inline(always)]
    pub fn strike(
        &mut self,
        target: T,
        (clock, once): (&Clock, HitOnce),
        new: &mut Vec<Strike<T>>,
    ) -> Struck {
        let pass = clock.now;
        match self.find(target) {
            Some(strike) if strike.still_counts(clock, once) => Struck::Already,
            Some(strike) => {
                strike.pass = pass;
                Struck::Again
            }
            None => {
                new.push(Strike { target, pass });
                Struck::First
            }
        }
    }

    #[inline(always)]
    fn find(&mut self, target: T) -> Option<&mut Strike<T>> {
        let [a, b] = target.into().bits();
        if a & !self.filter[0] | b & !self.filter[1] != 0 {
            return None;
        }
        let (sorted, latest) = self.strikes.split_at_mut(self.sorted as usize);
        latest
            .iter_mut()
            .rfind(|it| it.target == target)
            .or_else(|| {
                let at = sorted.binary_search_by_key(&target, |it| it.target).ok()?;
                Some(&mut sorted[at])
            })
    }

    /// Fetches the latest strikes, and the place of the next.
    #[inline(always)]
    pub fn prefetch(&self) {
        let end = self.strikes.as_ptr_range().end;
        prefetch(end);
        prefetch(end.wrapping_byte_sub(64));
    }

    /// Takes the `new` strikes. Once the list has doubled, it keeps only those that are needed.
    #[inline(always)]
    pub fn add(&mut self, new: &mut Vec<Strike<T>>, is_needed: impl FnMut(Strike<T>) -> bool) {
        for strike in new.drain(..) {
            self.push(strike);
        }
        if self.strikes.len() - self.sorted as usize >= LEAST_TIDIED {
            self.tidy(new, is_needed);
        }
    }

    #[inline(always)]
    pub fn push(&mut self, strike: Strike<T>) {
        let [a, b] = strike.target.into().bits();
        self.filter = [self.filter[0] | a, self.filter[1] | b];
        // To move a short list costs more than to leave room in it.
        if self.strikes.len() == self.strikes.capacity() && self.strikes.len() < LEAST_TIDIED {
            self.strikes.reserve(3 * self.strikes.len());
        }
        self.strikes.push(strike);
    }

    #[inline(never)]
    fn tidy(&mut self, spare: &mut Vec<Strike<T>>, is_needed: impl FnMut(Strike<T>) -> bool) {
        if self.strikes.len() >= 2 * self.len_when_pruned as usize {
            self.retain(is_needed);
        }
        spare.extend(self.strikes.drain(self.sorted as usize..));
        spare.sort_unstable_by_key(|it| it.target);
        merge(&mut self.strikes, spare, |it| it.target);
        spare.clear();
        self.sorted = self.strikes.len() as u32;
    }

    pub fn retain(&mut self, mut is_needed: impl FnMut(Strike<T>) -> bool) {
        let (sorted, mut seen) = (self.sorted, 0);
        self.strikes.retain(|&strike| {
            let stays = is_needed(strike);
            self.sorted -= u32::from(!stays && seen < sorted);
            seen += 1;
            stays
        });
        self.len_when_pruned = self.strikes.len() as u32;
        self.refill_filter();
    }

    /// Gives back the memory of a spike.
    pub fn shrink(&mut self) {
        self.strikes.shrink_to(4 * self.strikes.len() + 4);
    }

    /// Of strikes that come to have one target, the latest stays.
    pub fn map_entities(&mut self, mapper: &mut impl EntityMapper) {
        (self.strikes.iter_mut()).for_each(|it| it.target.map_entities(mapper));
        (self.strikes).sort_unstable_by_key(|it| (it.target, Reverse(it.pass)));
        self.strikes.dedup_by_key(|it| it.target);
        self.sorted = self.strikes.len() as u32;
        self.refill_filter();
    }

    fn refill_filter(&mut self) {
        let bits = self.strikes.iter().map(|it| it.target.into().bits());
        self.filter = bits.fold([0; 2], |[a, b], bits| [a | bits[0], b | bits[1]]);
    }
}
