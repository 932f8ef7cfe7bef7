//! One thread's tests of members, and the hits that they find.

use core::ops::Range;

use hitbox_broadphase::{BoxId, Buffer};

use super::context::SwarmContext;
use super::loader::{Buffers, MemberLoader, Pair};
use crate::bits::{BATCH, bits_of, ones};
use crate::geometry::cast::sweep::Impact;
use crate::geometry::narrow_phase::{NarrowPhase, impact};
use crate::pass::narrow_phase::Tally;

/// Few members have more hits than this.
const FEW: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Found {
    pub member: u32,
    pub other: BoxId,
    /// Where its impact is, or beyond the last.
    impact: u32,
}

#[derive(Default)]
pub(super) struct Tester {
    pub hits: Vec<Found>,
    impacts: Vec<Impact>,
    buffers: Box<Buffers>,
    narrow_phase: Box<NarrowPhase>,
}

impl Tester {
    pub fn clear(&mut self) {
        self.hits.reuse();
        self.impacts.reuse();
    }

    pub fn has_impacts(&self) -> bool {
        !self.impacts.is_empty()
    }

    #[inline(always)]
    pub fn impact(&self, hit: &Found) -> Option<&Impact> {
        self.impacts.get(hit.impact as usize)
    }

    /// Adds the hits among some `pairs`, whose members either [are odd](crate::swarm::screen::Passed) or
    /// have passed as near.
    pub fn test(&mut self, context: &SwarmContext, pairs: &[Pair], are_odd: bool) -> Tally {
        let mut loader = MemberLoader::new(context, &mut self.buffers, are_odd);
        let (narrow_phase, before) = (&mut *self.narrow_phase, self.hits.len());
        for first in (0..pairs.len()).step_by(BATCH) {
            let (pairs, later) = pairs[first..].split_at(BATCH.min(pairs.len() - first));
            let outcome = narrow_phase.test(&mut loader, pairs, later);
            if self.hits.capacity() - self.hits.len() < outcome.hits.count_ones() as usize {
                // Doubling would waste much of what a member is allowed to take.
                self.hits.reserve_exact(self.hits.len() / 8 + 4 * BATCH);
            }
            let first = self.hits.len();
            self.hits.extend(ones(outcome.hits).map(|number| Found {
                member: pairs[number].member,
                other: pairs[number].other,
                impact: u32::MAX,
            }));
            if outcome.moved == 0 {
                continue;
            }
            for (number, hit) in ones(outcome.hits).zip(&mut self.hits[first..]) {
                // Each is copied straight from where it lies. By way of an `Option`, the copy stalls.
                let before = self.impacts.len();
                match [outcome.timed, outcome.moved].map(|it| it >> number & 1 == 1) {
                    [true, _] => self
                        .impacts
                        .extend_from_slice(&narrow_phase.impacts[number..=number]),
                    [false, true] => self.impacts.extend(impact(&loader, pairs[number])),
                    [false, false] => {}
                }
                if self.impacts.len() > before {
                    hit.impact = before as u32;
                }
            }
        }
        let (pairs, hits) = (loader.counted, self.hits.len() - before);
        Tally {
            pairs,
            hits,
            misses: pairs - hits,
            swept_misses: 0,
        }
    }

    /// Which of up to a batch of `pairs` hit. Their members must be valid.
    pub fn hits(&mut self, context: &SwarmContext, pairs: &[Pair]) -> u64 {
        let mut loader = MemberLoader::new(
            context,
            &mut self.buffers,
            context.has_odd(pairs.iter().map(|it| it.member)),
        );
        self.narrow_phase.hits(&mut loader, pairs)
    }

    /// Sorts some of the hits by member, as they mostly are already, then by time and by collider.
    pub fn sort(&mut self, hits: Range<usize>, context: &SwarmContext) {
        let has_impacts = self.has_impacts();
        let (hits, proxies) = (&mut self.hits[hits], &context.tree.proxies);
        let time = |hit: &Found| Impact::time_key(self.impacts.get(hit.impact as usize).copied());
        let entities = proxies.sets.each_ref().map(|set| &set.entities[..]);
        let index =
            |hit: &Found| entities[hit.other.partition() as usize][hit.other.slot()].index_u32();
        // The narrowest key that will do, since most of the time goes to comparing them.
        match [proxies.has_keys(), has_impacts] {
            [false, false] => sort_by_member(hits, |hit| {
                u64::from(hit.member) << 32 | u64::from(index(hit))
            }),
            [false, true] => sort_by_member(hits, |hit| {
                u128::from(hit.member) << 64 | u128::from(time(hit)) << 32 | u128::from(index(hit))
            }),
            [true, _] => sort_by_member(hits, |hit| {
                (hit.member, time(hit), proxies.order(hit.other))
            }),
        }
    }
}

/// The `key` must sort by member first.
#[inline(never)]
fn sort_by_member<K: Ord>(hits: &mut [Found], key: impl Fn(&Found) -> K + Copy) {
    hits.sort_unstable_by_key(|hit| hit.member);
    // Which members have several is unpredictable, so those are picked out without a branch.
    let mut sorted = 0;
    for first in (1..hits.len()).step_by(BATCH) {
        let neighbors = hits[first - 1..].windows(2).take(BATCH);
        let same = bits_of(neighbors.map(|it| it[0].member == it[1].member));
        for start in ones(same & !(same << 1)).map(|bit| first - 1 + bit) {
            if let Some([few @ .., next]) = hits[start..].first_chunk_mut::<{ FEW + 1 }>()
                && next.member != few[0].member
            {
                sort_few(few, key);
            } else if start >= sorted {
                let member = hits[start].member;
                sorted = start
                    + hits[start..]
                        .iter()
                        .take_while(|it| it.member == member)
                        .count();
                hits[start..sorted].sort_unstable_by_key(key);
            }
        }
    }
}

/// Sorts by counting what comes before each, which takes no branch.
#[inline(always)]
fn sort_few<K: Ord>(hits: &mut [Found; FEW], key: impl Fn(&Found) -> K) {
    let (unsorted, mut places) = (*hits, [0; FEW]);
    let keys = [key(&hits[0]), key(&hits[1]), key(&hits[2]), key(&hits[3])];
    for later in 1..FEW {
        for earlier in 0..later {
            let is_swapped = keys[later] < keys[earlier];
            places[earlier] += usize::from(is_swapped);
            places[later] += usize::from(!is_swapped);
        }
    }
    for (hit, place) in unsorted.into_iter().zip(places) {
        hits[place % FEW] = hit;
    }
}
