//! Sorts the slots of a partition by space.

use fearless_simd::{Simd, dispatch};

use super::table::SpaceTable;
use crate::{
    buffer::Buffer,
    contents::Contents,
    counting_sort::counting_sort,
    id::SpaceId,
    layers::Layers,
    simd::{LaneSet, in_space},
    slots::{WORD, Word},
    work,
};

/// The slots that each space has in one partition.
#[derive(Default)]
pub(crate) struct SlotsBySpace {
    /// In the order of their numbers, each with the position of its space.
    unsorted: Vec<(u32, Word)>,
    /// By space, and then by number.
    words: Vec<Word>,
    /// Where each space's words start, and last where all end.
    starts: Vec<u32>,
}

impl SlotsBySpace {
    /// Also adds to `spaces` each that has a box in the `contents`.
    pub fn rebuild(
        &mut self,
        simd: fearless_simd::Level,
        contents: &Contents,
        spaces: &mut SpaceTable,
    ) {
        self.starts.clear();
        let slots = contents.layers.len();
        if contents.spaces.is_empty() && spaces.len() == 1 && spaces.find(SpaceId(0)).is_ok() {
            // The usual world has one space, and nothing to sort.
            self.unsorted.reuse();
            self.words.clear();
            self.words.fit(slots.div_ceil(WORD));
            let whole = 0..(slots / WORD) as u32;
            self.words.extend(whole.map(|number| Word {
                number,
                bits: u32::MAX,
            }));
            if !slots.is_multiple_of(WORD) {
                self.words.push(Word::before(slots, slots / WORD));
            }
            self.starts.extend([0, self.words.len() as u32]);
            return;
        }

        loop {
            let unknown = dispatch!(simd, simd => self.split(simd, contents, spaces));
            if unknown.is_empty() {
                break;
            }
            // This moves the positions, so the words are split once more.
            spaces.add(unknown);
        }
        work::add(self.unsorted.len());
        self.starts.refit(spaces.len() + 1, 0);
        self.words.refit(self.unsorted.len(), Word::default());
        let words = (self.unsorted.iter()).map(|&(space, word)| (space as usize, word));
        counting_sort(words, &mut self.starts[1..], &mut self.words);
    }

    /// Cuts each word into one for each space in it. Returns the spaces that the table lacks.
    #[inline(always)]
    fn split<S: Simd>(
        &mut self,
        simd: S,
        contents: &Contents,
        spaces: &SpaceTable,
    ) -> Vec<SpaceId> {
        let (slots, mut unknown) = (contents.layers.len(), Vec::new());
        let (whole, _) = contents.spaces.as_chunks::<WORD>();
        self.unsorted.reuse();
        for number in 0..slots.div_ceil(WORD) {
            let all = Word::before(slots, number);
            let padded: [SpaceId; WORD];
            let ids = match whole.get(number) {
                Some(ids) => ids,
                None => {
                    padded = core::array::from_fn(|bit| contents.space(all.first_slot() + bit));
                    &padded
                }
            };
            for_each_space(
                simd,
                ids,
                all,
                #[inline(always)]
                |id, word| match spaces.find(id) {
                    Ok(position) => self.unsorted.push((position as u32, word)),
                    // Empty slots make no space, or each fill would add it and drop it again.
                    Err(_)
                        if word
                            .slots()
                            .all(|slot| contents.layers[slot] == Layers::NONE) => {}
                    Err(_) => unknown.push(id),
                },
            );
        }
        unknown
    }

    /// The slots of each space, in the order of the table.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Word]> {
        (self.starts.windows(2)).map(|ends| &self.words[ends[0] as usize..ends[1] as usize])
    }
}

/// Calls `visit` with each space among the `ids` of a word, and its slots there.
#[inline(always)]
fn for_each_space<S: Simd>(
    simd: S,
    ids: &[SpaceId; WORD],
    all: Word,
    mut visit: impl FnMut(SpaceId, Word),
) {
    let first = all.bits & in_space(simd, ids, ids[0]);
    visit(ids[0], Word { bits: first, ..all });
    let mut left = all.bits & !first;
    if first == 1 {
        // Probably a space for each slot. Here no comparison waits for the one before.
        for bit in LaneSet(left) {
            let bits = all.bits & in_space(simd, ids, ids[bit]);
            if bits.trailing_zeros() as usize == bit {
                visit(ids[bit], Word { bits, ..all });
            }
        }
        return;
    }
    while left != 0 {
        let id = ids[left.trailing_zeros() as usize];
        let bits = left & in_space(simd, ids, id);
        visit(id, Word { bits, ..all });
        left &= !bits;
    }
}
