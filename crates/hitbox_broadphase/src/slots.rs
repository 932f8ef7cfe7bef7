//! Sets of slots, as sparse bitsets. They cost a quarter of a byte a box, whether the slots lie in
//! long runs or alternate with others.

use crate::simd::LaneSet;

/// How many slots a [`Word`] covers.
pub(crate) const WORD: usize = u32::BITS as usize;

/// Some of [`WORD`] consecutive slots, one bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word {
    /// It covers the slots from `number * WORD` on.
    pub number: u32,
    pub bits: u32,
}

impl Word {
    /// The word that holds only `slot`.
    #[inline(always)]
    pub fn of(slot: usize) -> Self {
        Self {
            number: (slot / WORD) as u32,
            bits: 1 << (slot % WORD),
        }
    }

    /// The word with this `number` among all slots before `end`, of which it must hold one.
    #[inline(always)]
    pub fn before(end: usize, number: usize) -> Self {
        Self {
            number: number as u32,
            bits: u32::MAX >> ((number + 1) * WORD).saturating_sub(end),
        }
    }

    /// Most words are full or hold one slot, and not every processor counts bits in one step.
    #[inline(always)]
    pub fn len(self) -> u32 {
        match self.bits {
            u32::MAX => u32::BITS,
            bits if bits & bits.wrapping_sub(1) == 0 => u32::from(bits != 0),
            bits => bits.count_ones(),
        }
    }

    #[inline(always)]
    pub fn first_slot(self) -> usize {
        self.number as usize * WORD
    }

    #[inline(always)]
    pub fn slots(self) -> impl Iterator<Item = usize> {
        LaneSet(self.bits).map(move |bit| self.first_slot() + bit)
    }
}
