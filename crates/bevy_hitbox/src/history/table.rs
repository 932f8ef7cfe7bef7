//! How hits are stored: each collider that is in a hit once, and eight bytes for each pair.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::{Buffer, Lazy, counting_sort, prefetch};

use super::colliders::{ColliderSnapshot, Colliders, entity_order};
use super::pair::{Directions, HitId, Pair, Rank};
use super::places::Places;
use crate::bits::{BATCH, bytes_with, ones};
use crate::events::Hit;
use crate::geometry::cast::sweep::Impact;
use crate::scratch::{Scratch, pool};

pool!(TIME_KEYS: (u32, u32));

/// What one pass found.
#[derive(Default)]
pub(crate) struct Table {
    pub colliders: Colliders,
    pub places: Places,
    /// Sorted. [`HitOnce`](crate::HitOnce) may have left one with no direction.
    pub pairs: Vec<Pair>,
    /// How many directions those have.
    pub len: usize,
    /// As the first of a pair sees them, in no order.
    pub impacts: Vec<Impact>,
    /// By pair: where its impact is, or beyond the last. It is empty if none has one.
    pub impact_numbers: Vec<u32>,
    pub view: Lazy<View>,
}

/// Hits in the order of events. That of all hits is made when a game first asks for it.
#[derive(Default)]
pub(crate) struct View {
    hits: Vec<HitId>,
    directions: Vec<Directions>,
    space: SortSpace<HitId>,
}

/// The working memory of [`Table::sort`].
#[derive(Default)]
pub(crate) struct SortSpace<T> {
    unsorted: Vec<T>,
    /// By place: where a collider's hits end.
    pub ends: Vec<u32>,
}

impl<T> SortSpace<T> {
    /// Gives back the memory of a spike, in a pass that does not use it.
    pub fn trim(&mut self) {
        self.unsorted.fit(0);
        self.ends.fit(0);
    }
}

impl Table {
    /// The hit in which `entity` detects `other`.
    pub fn find(&self, [entity, other]: [Entity; 2]) -> Option<HitId> {
        let [own, others] = [
            self.colliders.rank_of(entity)?,
            self.colliders.rank_of(other)?,
        ];
        let key = Pair::ordered([own, others], 0).key();
        let position = self.pairs.binary_search_by_key(&key, |it| it.key()).ok()?;
        let hit = HitId::new(position, others < own);
        (self.pairs[position].directions() & hit.direction() != 0).then_some(hit)
    }

    /// The collider that detects, and the other.
    #[inline(always)]
    pub fn ranks_of(&self, hit: HitId) -> [Rank; 2] {
        self.pairs[hit.position()].ranks_of(hit)
    }

    #[inline(always)]
    pub fn colliders_of(&self, [own, other]: [Rank; 2]) -> [ColliderSnapshot; 2] {
        [self.colliders.get(own), self.colliders.get(other)]
    }

    #[inline(always)]
    pub fn impact(&self, hit: HitId) -> Option<Impact> {
        Some(self.impact_of_pair(hit)?.flipped_if(hit.is_reversed()))
    }

    #[inline(always)]
    fn impact_of_pair(&self, hit: HitId) -> Option<Impact> {
        let &number = self.impact_numbers.get(hit.position())?;
        self.impacts.get(number as usize).copied()
    }

    #[inline(always)]
    pub fn time_key(&self, hit: HitId) -> u32 {
        Impact::time_key(self.impact_of_pair(hit))
    }

    #[inline(always)]
    pub fn prefetch(&self, hit: HitId) {
        for rank in self.pairs[hit.position()].ranks() {
            self.colliders.prefetch(rank);
        }
        self.prefetch_impact(hit);
    }

    #[inline(always)]
    pub fn prefetch_impact(&self, hit: HitId) {
        prefetch(
            self.impacts
                .as_ptr()
                .wrapping_add(self.impact_numbers[hit.position()] as usize),
        );
    }

    #[inline(always)]
    pub fn hit(&self, hit: HitId) -> Hit {
        self.hit_between(self.ranks_of(hit), self.impact(hit))
    }

    #[inline(always)]
    pub fn hit_between(&self, ranks: [Rank; 2], impact: Option<Impact>) -> Hit {
        let [own, other] = self.colliders_of(ranks);
        Hit {
            entity: own.entity,
            other: other.entity,
            owner: own.owner,
            other_owner: other.owner,
            other_layers: other.layers,
            impact,
        }
    }

    /// Counts the hits. Call it once the pairs are final.
    pub fn finish(&mut self) {
        debug_assert!(
            self.colliders
                .iter()
                .is_sorted_by_key(|it| entity_order(it.entity))
        );
        debug_assert!(self.pairs.is_sorted_by(|a, b| a.key() < b.key()));
        let count = |pair: &Pair| usize::from((pair.directions() + 1) >> 1);
        self.len = self.pairs.iter().map(count).sum();
        self.view.invalidate();
    }

    /// Refills `sorted` with a `hit` for each of the `directions` of each pair, in the order of events.
    /// The order of the pairs leaves each collider's in the order of entities, so one counting sort will do.
    #[inline(always)]
    pub fn sort<T: Copy + Default>(
        &self,
        directions: &[Directions],
        (hit, ranks_of): (impl Fn(HitId, Pair) -> T, impl Fn(T) -> [Rank; 2] + Copy),
        sorted: &mut Vec<T>,
        SortSpace { unsorted, ends }: &mut SortSpace<T>,
    ) {
        let len = directions
            .iter()
            .map(|&it| u32::from((it + 1) >> 1))
            .sum::<u32>() as usize;
        sorted.refit(len, T::default());
        unsorted.clear();
        unsorted.fit(len);
        ends.clear();
        ends.refit(self.colliders.len(), 0);
        let batches = self.pairs.chunks(BATCH).zip(directions.chunks(BATCH));
        for (first, (pairs, directions)) in (0..).step_by(BATCH).zip(batches) {
            let hit = |at: usize, is_reversed| hit(HitId::new(first + at, is_reversed), pairs[at]);
            // A collider's reversed hits are those on earlier ones.
            unsorted.extend(ones(bytes_with(1, directions)).map(|at| hit(at, true)));
            unsorted.extend(ones(bytes_with(0, directions)).map(|at| hit(at, false)));
        }
        let hits = unsorted.iter();
        if self.places.has_keys() {
            let place = move |hit: T, side: usize| self.places.of(ranks_of(hit)[side]);
            counting_sort(hits.map(move |&it| (place(it, 0), it)), ends, sorted);
            let runs = sorted.chunk_by_mut(|&a, &b| ranks_of(a)[0] == ranks_of(b)[0]);
            runs.for_each(|run| run.sort_unstable_by_key(|&hit| place(hit, 1)));
        } else {
            counting_sort(
                hits.map(move |&it| (ranks_of(it)[0].index(), it)),
                ends,
                sorted,
            );
        }
    }

    /// The same with their ids.
    #[inline(always)]
    pub fn sort_ids(
        &self,
        directions: &[Directions],
        sorted: &mut Vec<HitId>,
        space: &mut SortSpace<HitId>,
    ) {
        self.sort(
            directions,
            (|hit, _| hit, |hit| self.ranks_of(hit)),
            sorted,
            space,
        );
    }

    fn view(&self) -> &View {
        self.view.get_or_build(
            |View {
                 hits,
                 directions,
                 space,
             }| {
                directions.reuse();
                directions.extend(self.pairs.iter().map(|pair| pair.directions()));
                self.sort_ids(directions, hits, space);
            },
        )
    }

    /// All hits, in the order of events.
    pub fn hits(&self) -> &[HitId] {
        &self.view().hits
    }

    /// Those that one collider detects, in the order of the others.
    pub fn hits_of(&self, rank: Rank) -> &[HitId] {
        let (View { hits, space, .. }, place) = (self.view(), self.places.of(rank));
        let start = place.checked_sub(1).map_or(0, |before| space.ends[before]);
        &hits[start as usize..space.ends[place] as usize]
    }

    /// The same, earliest first.
    pub fn hits_in_time(&self, rank: Rank) -> impl Iterator<Item = Hit> {
        let hits = self.hits_of(rank);
        let timeline = (!self.impacts.is_empty() && hits.len() > 1).then(|| {
            let mut keys = Scratch::from(&TIME_KEYS);
            keys.extend((hits.iter().zip(0..)).map(|(&hit, at)| (self.time_key(hit), at)));
            keys.sort_unstable();
            keys
        });
        (0..hits.len()).map(move |at| {
            let at = timeline.as_ref().map_or(at, |keys| keys[at].1 as usize);
            self.hit(hits[at])
        })
    }
}
