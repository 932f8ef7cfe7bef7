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
    /// The positions of the spines, in the order of their slots. Empty if they came in that order.
    positions: Vec<u32>,
}

impl SpineTable {
    /// A spine beyond the number of `slots` does no harm.
    pub fn rebuild(&mut self, spines: &[Spine], slots: usize) {
        let slots = if spines.is_empty() { 0 } else { slots };
        self.entries.clear();
        self.entries.refit(slots.div_ceil(WORD), Entry::default());
        let long = usual_length(spines) * LONG_LENGTHS;
        let (mut are_in_order, mut next_slot) = (true, 0);
        for run in spines.chunk_by(|a, b| a.slot / WORD as u32 == b.slot / WORD as u32) {
            let Some(entry) = self.entries.get_mut(run[0].slot as usize / WORD) else {
                are_in_order = false;
                continue;
            };
            let mut updated = *entry;
            for spine in run {
                let bit = Word::of(spine.slot as usize).bits;
                updated.spined |= bit;
                updated.long |= bit * u32::from(spine.length() > long);
                are_in_order &= spine.slot >= next_slot;
                next_slot = spine.slot + 1;
            }
            *entry = updated;
        }
        let mut total = 0;
        for entry in &mut self.entries {
            (entry.before, total) = (total, total + entry.spined.count_ones());
        }
        if are_in_order {
            return self.positions.reuse();
        }
        self.positions.refit(total as usize, 0);
        for (spine, position) in spines.iter().zip(0..) {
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
        let rank = self.rank(slot)?;
        Some(
            self.positions
                .get(rank)
                .map_or(rank, |&position| position as usize),
        )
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
