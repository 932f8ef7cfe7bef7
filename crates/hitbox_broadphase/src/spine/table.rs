//! Finds the spine of a slot, for less than half a byte a box and four bytes a spine.

use super::Spine;
use crate::{
    buffer::Buffer,
    sample::sample,
    slots::{WORD, Word},
};

/// A spine is long if it is this many times as long as the usual one.
const LONG_LENGTHS: f32 = 8.0;

/// What a box has beside its bounds. Each kind is grouped apart, since each is best searched in its
/// own way: a few huge walls along their spines, and the short segments among them leaf by leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Plain,
    Spined,
    LongSpine,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Plain, Self::Spined, Self::LongSpine];
}

/// For the slots of one [`Word`].
#[derive(Clone, Copy, Default)]
struct Entry {
    spined: u32,
    long: u32,
    /// How many earlier slots have a spine.
    before: u32,
}

#[derive(Default)]
pub(crate) struct SpineTable {
    /// Empty if there are no spines.
    entries: Vec<Entry>,
    /// The positions of the spines, in the order of their slots.
    positions: Vec<u32>,
}

impl SpineTable {
    /// Passes over spines beyond the number of `slots`.
    pub fn rebuild(&mut self, spines: &[Spine], slots: usize) {
        let slots = if spines.is_empty() { 0 } else { slots };
        self.entries.clear();
        self.entries.refit(slots.div_ceil(WORD), Entry::default());
        let spines_in_range = || {
            let numbered = spines.iter().zip(0..);
            numbered.filter(|(spine, _)| (spine.slot as usize) < slots)
        };
        let long = usual_length(spines) * LONG_LENGTHS;
        for (spine, _) in spines_in_range() {
            let Word { number, bits } = Word::of(spine.slot as usize);
            let entry = &mut self.entries[number as usize];
            entry.spined |= bits;
            entry.long |= bits * u32::from(spine.length() > long);
        }
        let mut total = 0;
        for entry in &mut self.entries {
            (entry.before, total) = (total, total + entry.spined.count_ones());
        }
        self.positions.refit(total as usize, 0);
        for (spine, position) in spines_in_range() {
            if let Some(rank) = self.rank(spine.slot as usize) {
                self.positions[rank] = position;
            }
        }
    }

    /// If `slot` has a spine, how many earlier ones do.
    #[inline(always)]
    fn rank(&self, slot: usize) -> Option<usize> {
        let Word { number, bits } = Word::of(slot);
        let entry = self.entries.get(number as usize)?;
        let rank = entry.before + (entry.spined & (bits - 1)).count_ones();
        (entry.spined & bits != 0).then_some(rank as usize)
    }

    /// Where the spine of `slot` is among those that the table was built from.
    #[inline(always)]
    pub fn position_of(&self, slot: usize) -> Option<usize> {
        Some(self.positions[self.rank(slot)?] as usize)
    }

    /// Calls `visit` with the slots of `word` that are of each kind, if there are any.
    #[inline(always)]
    pub fn split(&self, word: Word, mut visit: impl FnMut(Kind, Word)) {
        let Some(&Entry { spined, long, .. }) = self.entries.get(word.number as usize) else {
            return visit(Kind::Plain, word);
        };
        for (kind, of_kind) in Kind::ALL.into_iter().zip([!spined, spined & !long, long]) {
            let bits = word.bits & of_kind;
            if bits != 0 {
                visit(kind, Word { bits, ..word });
            }
        }
    }
}

/// About the geometric mean of the lengths of a few spines: a float's bits are close to its
/// logarithm.
fn usual_length(spines: &[Spine]) -> f32 {
    const SAMPLES: usize = 32;
    if spines.is_empty() {
        return 0.0;
    }
    let samples: [Spine; SAMPLES] = sample(spines);
    let shares = samples.map(|spine| spine.length().to_bits() / SAMPLES as u32);
    f32::from_bits(shares.iter().sum())
}
