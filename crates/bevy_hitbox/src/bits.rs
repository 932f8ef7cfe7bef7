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
