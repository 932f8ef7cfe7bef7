//! The colliders that are in one pass's hits, with all that an event says of them once they are gone.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{Buffer, prefetch};

use super::pair::Rank;
use super::places::Places;
use crate::components::{HitLayers, HitSpace};

/// Sorts entities by index. Bevy's own order puts the generation first.
#[inline]
pub(crate) fn entity_order(entity: Entity) -> u64 {
    u64::from(entity.index_u32()) << 32 | u64::from(entity.generation().to_bits())
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ColliderSnapshot {
    pub entity: Entity,
    pub owner: Entity,
    pub layers: HitLayers,
    pub space: HitSpace,
    pub is_static: bool,
}

impl ColliderSnapshot {
    /// Whether it detects `other`, which is in its space, if they overlap.
    pub fn can_hit(&self, other: &Self) -> bool {
        self.layers.detects(other.layers)
            && self.owner != other.owner
            && !(self.is_static && other.is_static)
    }
}

/// Snapshots by rank, which is their [`entity_order`]. Events read them at random, so each is split into
/// the half that every game has, and the half that some have.
#[derive(Default)]
pub(crate) struct Colliders {
    heads: Vec<(Entity, HitLayers)>,
    /// It is empty if each is its own owner, in the first space, and not static.
    tails: Vec<(Entity, HitSpace, bool)>,
    pub places: Places,
}

impl Colliders {
    /// Takes them by rank. Those that `are_plain` need no tails.
    #[inline(always)]
    pub fn refill(
        &mut self,
        all: impl ExactSizeIterator<Item = ColliderSnapshot> + Clone,
        are_plain: bool,
    ) {
        self.heads.clear();
        self.heads.fit(all.len());
        self.heads
            .extend(all.clone().map(|it| (it.entity, it.layers)));
        self.tails.clear();
        self.tails.fit(if are_plain { 0 } else { all.len() });
        if !are_plain {
            (self.tails).extend(all.map(|it| (it.owner, it.space, it.is_static)));
        }
    }

    /// How many from a rank on are the same as those of `other` from its own.
    #[inline(always)]
    pub fn common_run(&self, first: usize, (other, others_first): (&Self, usize)) -> usize {
        let heads = self.heads[first..].iter().zip(&other.heads[others_first..]);
        if self.tails.is_empty() && other.tails.is_empty() {
            return heads.take_while(|(a, b)| a == b).count();
        }
        let rank = |index: usize| Rank(index as u32);
        let is_same = |at: &usize| self.get(rank(first + at)) == other.get(rank(others_first + at));
        (0..heads.len()).take_while(is_same).count()
    }

    #[inline(always)]
    pub fn get(&self, rank: Rank) -> ColliderSnapshot {
        let (entity, layers) = self.heads[rank.index()];
        let tail = self.tails.get(rank.index()).copied();
        let (owner, space, is_static) = tail.unwrap_or((entity, HitSpace(0), false));
        ColliderSnapshot {
            entity,
            owner,
            layers,
            space,
            is_static,
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, rank: Rank) {
        prefetch(self.heads.as_ptr().wrapping_add(rank.index()));
        if let Some(tail) = self.tails.get(rank.index()) {
            prefetch(tail);
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = ColliderSnapshot> {
        (0..self.len()).map(|rank| self.get(Rank(rank as u32)))
    }

    pub fn rank_of(&self, entity: Entity) -> Option<Rank> {
        let found =
            (self.heads).binary_search_by_key(&entity_order(entity), |it| entity_order(it.0));
        found.ok().map(|rank| Rank(rank as u32))
    }
}
