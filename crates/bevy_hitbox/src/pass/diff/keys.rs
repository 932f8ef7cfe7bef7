//! Sorts the colliders that are in a hit by their [`HitOrder`]s.

use hitbox_broadphase::Buffer;

use super::sort::{DIGIT_BITS, radix_sort_in_place};
use crate::components::HitOrder;
use crate::history::table::{Rank, Table};

/// So many bits of the keys are sorted by at a time.
const DIGEST_BITS: u32 = 2 * DIGIT_BITS as u32;

/// Fewer keys than this are compared.
const WORTH_DIGESTS: usize = 512;

/// A *place* is a position in the order of entities.
#[derive(Default)]
pub(super) struct KeySort {
    /// By place.
    keys: Vec<u64>,
    /// By rank: a digest of the key, above the place.
    places: Vec<u64>,
    keyless: Vec<u64>,
    spare: Vec<u64>,
}

impl KeySort {
    /// Takes the `keys` by place, and fills in those of the `table` and its index by entity.
    pub fn run(
        &mut self,
        keys: impl ExactSizeIterator<Item = Option<HitOrder>>,
        table: &mut Table,
    ) {
        self.keys.refit(keys.len(), 0);
        self.places.reuse();
        self.keyless.reuse();
        for ((place, key), copy) in (0..).zip(keys).zip(&mut self.keys) {
            *copy = key.unwrap_or_default().0;
            match key {
                Some(_) => self.places.push(place),
                None => self.keyless.push(place),
            }
        }
        self.spare.refit(self.places.len(), 0);
        sort_by_key(&mut self.places, &self.keys, &mut self.spare);

        table.keys.refit(self.places.len(), HitOrder::default());
        for (key, &place) in table.keys.iter_mut().zip(&self.places) {
            *key = HitOrder(self.keys[place as u32 as usize]);
        }
        table.by_entity.refit(self.keys.len(), Rank::NONE);
        for (rank, &place) in (0..).zip(self.places.iter().chain(&self.keyless)) {
            table.by_entity[place as u32 as usize] = Rank(rank);
        }
    }
}

/// A stable radix sort from the most significant end, of `places` in their lower halves.
///
/// Keys may be counters, hashes or several fields in one. So it sorts by the highest bits of the
/// range that they cover, and then likewise among those that tie.
fn sort_by_key(places: &mut [u64], keys: &[u64], spare: &mut [u64]) {
    let key = |place: &u64| keys[*place as u32 as usize];
    if places.len() < WORTH_DIGESTS {
        return places.sort_unstable_by_key(|place| (key(place), *place as u32));
    }
    if places.is_sorted_by_key(key) {
        return;
    }
    let widen = |(least, most): (u64, u64), key: u64| (least.min(key), most.max(key));
    let (least, most) = places.iter().map(key).fold((u64::MAX, 0), widen);
    let shift = (u64::BITS - (most - least).leading_zeros()).saturating_sub(DIGEST_BITS);
    for place in &mut *places {
        *place = (key(place) - least) >> shift << 32 | u64::from(*place as u32);
    }
    radix_sort_in_place(places, &mut spare[..places.len()]);
    if shift > 0 {
        let runs = places.chunk_by_mut(|a, b| a >> 32 == b >> 32);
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
            let mut places: Vec<_> = (0..len).collect();
            let mut expected = places.clone();
            expected.sort_by_key(|&place| keys[place as usize]);
            sort_by_key(&mut places, &keys, &mut vec![0; len as usize]);
            assert!(places.iter().map(|it| it & 0xffff_ffff).eq(expected));
        }
    }
}
