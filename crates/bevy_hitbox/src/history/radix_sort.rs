//! Sorts numbers by their upper halves.

use hitbox_broadphase::counting_sort;

/// So many bits are sorted by at a time.
pub(super) const DIGIT_BITS: usize = 11;

/// Fewer keys than this are compared. The standard sort needs no heap for so few.
pub(super) const WORTH_COUNTING: usize = 512;

/// It is stable. `spare` must be at least as long as the `keys`.
pub(crate) fn radix_sort(keys: &mut [u64], spare: &mut [u64]) {
    if keys.len() < WORTH_COUNTING {
        return keys.sort_by_key(|key| key >> 32);
    } else if keys.is_sorted_by_key(|key| key >> 32) {
        return;
    }
    let varying = keys.iter().fold(0, |bits, key| bits | (key ^ keys[0]));
    let (mut to, mut is_swapped) = (&mut spare[..keys.len()], false);
    let mut from = keys;
    for shift in (32..64).step_by(DIGIT_BITS) {
        let digit = move |key: u64| (key >> shift) as usize % (1 << DIGIT_BITS);
        if digit(varying) != 0 {
            let keys = from.iter().map(|&key| (digit(key), key));
            counting_sort(keys, &mut [0; 1 << DIGIT_BITS], to);
            (from, to, is_swapped) = (to, from, !is_swapped);
        }
    }
    if is_swapped {
        to.copy_from_slice(from);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_the_standard_stable_sort() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (len, mask) in [(9, 3), (3000, u32::MAX), (3000, 0xff), (3000, 0xf000_000f)] {
            let any = |_| u64::from(rng.u32(..) & mask) << 32 | u64::from(rng.u32(..));
            let mut keys: Vec<_> = (0..len).map(any).collect();
            let mut expected = keys.clone();
            expected.sort_by_key(|key| key >> 32);
            radix_sort(&mut keys, &mut vec![0; len]);
            assert_eq!(keys, expected);
        }
    }
}
