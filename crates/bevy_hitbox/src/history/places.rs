//! Where [`HitOrder`] puts colliders in the order of events. Only what is sent or read follows it.

use hitbox_broadphase::Buffer;

use super::pair::Rank;
use super::radix_sort::{DIGIT_BITS, WORTH_COUNTING, radix_sort};
use crate::components::HitOrder;

/// So many bits of the keys are sorted by at a time.
const DIGEST_BITS: u32 = 2 * DIGIT_BITS as u32;

/// Each collider's *place* in the order of events. With no keys it is the rank, and this is empty.
#[derive(Default)]
pub(crate) struct Places {
    /// By rank, like `keys`.
    places: Vec<u32>,
    keys: Vec<u64>,
    /// So many places, the first, are of colliders with a key.
    keyed: u32,
}

/// The working memory of [`Places::refill`].
#[derive(Default)]
pub(crate) struct KeySort {
    /// By place: a digest of the key, above the rank.
    ranks: Vec<u64>,
    spare: Vec<u64>,
}

impl Places {
    /// Takes the `keys` by rank.
    pub fn refill(
        &mut self,
        keys: impl ExactSizeIterator<Item = Option<HitOrder>>,
        sort: &mut KeySort,
    ) {
        self.places.refit(keys.len(), 0);
        self.keys.refit(keys.len(), 0);
        sort.ranks.reuse();
        let mut keyless = 0;
        for (rank, key) in keys.enumerate() {
            (self.places[rank], self.keys[rank]) = (keyless, key.unwrap_or_default().0);
            sort.ranks.extend(key.map(|_| rank as u64));
            keyless += u32::from(key.is_none());
        }
        self.keyed = sort.ranks.len() as u32;
        self.places
            .iter_mut()
            .for_each(|place| *place += self.keyed);
        sort.spare.refit(sort.ranks.len(), 0);
        sort_by_key(&mut sort.ranks, &self.keys, &mut sort.spare);
        for (place, &rank) in (0..).zip(&sort.ranks) {
            self.places[rank as u32 as usize] = place;
        }
    }

    #[inline(always)]
    pub fn has_keys(&self) -> bool {
        self.keyed > 0
    }

    #[inline(always)]
    pub fn of(&self, rank: Rank) -> usize {
        *self.places.get(rank.index()).unwrap_or(&rank.0) as usize
    }

    /// By rank, and then `None` without end.
    pub fn keys(&self) -> impl Iterator<Item = Option<HitOrder>> {
        let keys = self.keys.iter().zip(&self.places);
        let keys = keys.map(|(&key, &place)| (place < self.keyed).then_some(HitOrder(key)));
        keys.chain(core::iter::repeat(None))
    }
}

/// A stable radix sort from the most significant end, of `ranks` in their lower halves.
///
/// Keys may be counters, hashes or several fields in one. So it sorts by the highest bits of the
/// range that they cover, and then likewise among those that tie.
fn sort_by_key(ranks: &mut [u64], keys: &[u64], spare: &mut [u64]) {
    let key = |rank: &u64| keys[*rank as u32 as usize];
    if ranks.len() < WORTH_COUNTING {
        return ranks.sort_unstable_by_key(|rank| (key(rank), *rank as u32));
    }
    if ranks.is_sorted_by_key(key) {
        return;
    }
    let widen = |(least, most): (u64, u64), key: u64| (least.min(key), most.max(key));
    let (least, most) = ranks.iter().map(key).fold((u64::MAX, 0), widen);
    let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(DIGEST_BITS);
    for rank in &mut *ranks {
        *rank = (key(rank) - least) >> shift << 32 | u64::from(*rank as u32);
    }
    radix_sort(ranks, spare);
    if shift > 0 {
        let runs = ranks.chunk_by_mut(|a, b| a >> 32 == b >> 32);
        (runs.filter(|run| run.len() > 1)).for_each(|run| sort_by_key(run, keys, spare));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_of_any_pattern_sort_as_in_the_standard_sort() {
        let patterns: [fn(&mut fastrand::Rng) -> u64; 5] = [
            |rng| rng.u64(..),
            |rng| rng.u64(..40),
            |rng| rng.u64(..3) << 62 | rng.u64(..2) << 30 | rng.u64(..900),
            |rng| rng.u64(..5000).wrapping_sub(3),
            |_| u64::MAX,
        ];
        let rng = &mut fastrand::Rng::with_seed(3);
        for (pattern, len) in patterns.iter().flat_map(|it| [(it, 50), (it, 9000)]) {
            let keys: Vec<_> = (0..len).map(|_| pattern(rng)).collect();
            let mut ranks: Vec<_> = (0..len).collect();
            let mut expected = ranks.clone();
            expected.sort_by_key(|&rank| keys[rank as usize]);
            sort_by_key(&mut ranks, &keys, &mut vec![0; len as usize]);
            assert!(ranks.iter().map(|it| it & 0xffff_ffff).eq(expected));
        }
    }
}
