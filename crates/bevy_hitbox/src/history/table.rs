//! How hits are stored: each collider that is in a hit once, and eight bytes for each pair.

use std::sync::Arc;

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{Buffer, Lazy};

use super::colliders::{ColliderSnapshot, Colliders, entity_order};
use super::impacts::Impacts;
use super::order::HitSort;
use super::pair::{Directions, HitRef, Pair, Rank};
use crate::events::Hit;
use crate::scratch::{Scratch, pool};

pool!(TIME_KEYS: (u32, u32));

/// What one pass found.
#[derive(Default)]
pub(crate) struct Table {
    /// Passes share them for as long as they stay the same.
    pub colliders: Arc<Colliders>,
    /// Sorted. [`HitOnce`](crate::HitOnce) may have left one with no direction.
    pub pairs: Vec<Pair>,
    /// How many directions those have.
    pub len: usize,
    pub impacts: Impacts,
    pub view: Lazy<View>,
}

/// All hits in the order of events. It is made when a game first asks for it.
#[derive(Default)]
pub(crate) struct View {
    hits: Vec<HitRef>,
    directions: Vec<Directions>,
    sort: HitSort,
}

impl Table {
    /// The hit in which `entity` detects `other`.
    pub fn find(&self, [entity, other]: [Entity; 2]) -> Option<HitRef> {
        let ranks = [
            self.colliders.rank_of(entity)?,
            self.colliders.rank_of(other)?,
        ];
        let key = Pair::ordered(ranks, 0).key();
        let position = self.pairs.binary_search_by_key(&key, |it| it.key()).ok()?;
        let hit = HitRef::new(ranks, position);
        (self.pairs[position].directions() & hit.direction() != 0).then_some(hit)
    }

    /// The collider that detects, and the other.
    #[inline(always)]
    pub fn colliders_of(&self, hit: HitRef) -> [ColliderSnapshot; 2] {
        [self.colliders.get(hit.own), self.colliders.get(hit.other)]
    }

    /// For a hit in the order of starts. Only in the order of time is its own collider out of turn.
    #[inline(always)]
    pub fn prefetch(&self, hit: HitRef) {
        self.colliders.prefetch(hit.other);
        if !self.impacts.is_empty() {
            self.colliders.prefetch(hit.own);
            self.impacts.prefetch(hit);
        }
    }

    #[inline(always)]
    pub fn hit(&self, hit: HitRef) -> Hit {
        let [own, other] = self.colliders_of(hit);
        Hit {
            entity: own.entity,
            other: other.entity,
            owner: own.owner,
            other_owner: other.owner,
            other_layers: other.layers,
            impact: self.impacts.of(hit),
        }
    }

    /// Call it once the pairs are final, with the number of their directions.
    pub fn finish(&mut self, len: usize) {
        debug_assert!((self.colliders.iter()).is_sorted_by_key(|it| entity_order(it.entity)));
        debug_assert!(self.pairs.is_sorted_by(|a, b| a.key() < b.key()));
        debug_assert_eq!(
            len,
            self.pairs
                .iter()
                .map(|it| it.directions().count_ones() as usize)
                .sum()
        );
        self.len = len;
        self.view.invalidate();
    }

    /// Refills `hits` with those that have `marks`, by pair, in the order of `entity` and then of `other`.
    pub fn list(&self, marks: &[Directions], sort: &mut HitSort, hits: &mut Vec<HitRef>) {
        sort.by_place((&self.pairs, &self.colliders), marks, hits);
    }

    fn view(&self) -> &View {
        self.view.get_or_build(|view| {
            view.directions.reuse();
            (view.directions).extend(self.pairs.iter().map(|pair| pair.directions()));
            self.list(&view.directions, &mut view.sort, &mut view.hits);
        })
    }

    /// All hits, in the order of events.
    pub fn hits(&self) -> &[HitRef] {
        &self.view().hits
    }

    /// Those that one collider detects: earliest first, and then in the order of the others.
    pub fn hits_in_time(&self, rank: Rank) -> impl Iterator<Item = Hit> {
        let (View { hits, sort, .. }, place) = (self.view(), self.colliders.places.of(rank));
        let start = place.checked_sub(1).map_or(0, |before| sort.ends[before]);
        let hits = &hits[start as usize..sort.ends[place] as usize];
        let timeline = (!self.impacts.is_empty() && hits.len() > 1).then(|| {
            let mut keys = Scratch::from(&TIME_KEYS);
            keys.extend(hits.iter().map(|&hit| self.impacts.time_key(hit)).zip(0..));
            keys.sort_unstable();
            keys
        });
        (0..hits.len()).map(move |at| {
            let at = timeline.as_ref().map_or(at, |keys| keys[at].1 as usize);
            self.hit(hits[at])
        })
    }
}
