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

/// The set of those of up to a batch of `bytes` that are not zero. Each is less than four.
#[inline(always)]
pub(crate) fn nonzero_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let last = bits_of(rest.iter().map(|&byte| byte != 0));
    words.iter().rev().fold(last, |bits, &word| {
        let word = u64::from_le_bytes(word);
        // The product has the lowest bit of each byte in its highest byte.
        let lowest = (word | word >> 1) & 0x0101_0101_0101_0101;
        bits << 8 | lowest.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

/// The positions of the bits that are set in a row of `words`, lowest first.
#[inline(always)]
pub(crate) fn all_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    let words = (0..).step_by(BATCH).zip(words);
    words.flat_map(|(first, &word)| ones(word).map(move |bit| first + bit))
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
