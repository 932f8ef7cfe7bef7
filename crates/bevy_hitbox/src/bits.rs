//! Walks sets of positions without a branch for each, since membership is mostly unpredictable.

/// How many things are worked on together, each with one bit of a word.
pub(crate) const BATCH: usize = u64::BITS as usize;

/// The set of the first `len` things of a batch.
#[inline(always)]
pub(crate) fn first_bits(len: usize) -> u64 {
    !u64::MAX.unbounded_shl(len as u32)
}

/// The set of those of up to a batch of `flags` that are true.
#[inline(always)]
pub(crate) fn bits_of(flags: impl Iterator<Item = bool>) -> u64 {
    (flags.enumerate()).fold(0, |bits, (number, flag)| bits | u64::from(flag) << number)
}

/// The positions of the bits that are set, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let position = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// The positions of the `flags` that are true, in batches that know their length.
#[inline(always)]
pub(crate) fn trues(flags: &[bool]) -> impl Iterator<Item = impl Iterator<Item = usize>> {
    // The product gathers the lowest bit of each byte in the highest byte.
    let pack = |eight: &[bool; 8]| {
        u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    flags.chunks(64).enumerate().map(move |(number, flags)| {
        let (whole, rest) = flags.as_chunks();
        let bits = rest
            .iter()
            .rev()
            .fold(0, |bits, &flag| bits << 1 | u64::from(flag));
        let bits = whole
            .iter()
            .rev()
            .fold(bits, |bits, eight| bits << 8 | pack(eight));
        ones(bits).map(move |position| 64 * number + position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positions_are_those_of_a_plain_filter() {
        let mut rng = fastrand::Rng::with_seed(1);
        for len in 0..200 {
            let flags: Vec<_> = (0..len).map(|_| len % 7 == 0 || rng.bool()).collect();
            assert!(trues(&flags).flatten().eq((0..len).filter(|&at| flags[at])));
        }
    }
}
