//! Keeps the build of a very large tree in the cache.
//!
//! Packing the leaves fetches boxes in Morton order, which is all over their array. So each task
//! first copies its own boxes roughly into that order. Neighboring leaves then fetch from the same
//! few places.

use super::morton::Key;
use crate::{
    aabb::Aabb,
    buffer::Buffer,
    counting_sort::counting_sort,
    id::{BoxId, Partition},
};

/// Fewer boxes than this stay in the cache as they are.
pub(crate) const BOXES_WORTH_PRESORTING: usize = 200_000;

/// The copies are in the order of this many digits.
const DIGITS: u8 = 4;

/// The copies of a group's boxes and ids, or nothing if the group is small.
#[derive(Default)]
pub(super) struct Presorted {
    boxes: Vec<Aabb>,
    ids: Vec<BoxId>,
}

impl Presorted {
    /// Makes room for a group of `len` boxes, and cuts it into parts of `part_len`.
    pub fn refit(&mut self, len: usize, part_len: usize) -> impl Iterator<Item = Part<'_>> {
        let len = if len < BOXES_WORTH_PRESORTING { 0 } else { len };
        self.boxes.refit(len, Aabb::default());
        self.ids.refit(len, BoxId::default());
        let parts = self
            .boxes
            .chunks_mut(part_len)
            .zip(self.ids.chunks_mut(part_len));
        parts.enumerate().map(move |(number, (boxes, ids))| Part {
            first: number * part_len,
            boxes,
            ids,
        })
    }

    /// The boxes that the keys name: the copies if there are any, and else the `originals`.
    pub fn boxes<'a>(&'a self, originals: &'a [Aabb]) -> &'a [Aabb] {
        if self.boxes.is_empty() {
            originals
        } else {
            &self.boxes
        }
    }

    /// Turns the ids of copies back into those of the originals.
    #[inline(always)]
    pub fn restore(&self, ids: &mut [BoxId]) {
        if !self.ids.is_empty() {
            ids.iter_mut().for_each(|id| *id = self.ids[id.slot()]);
        }
    }
}

/// One task's share of a [`Presorted`].
pub(super) struct Part<'a> {
    first: usize,
    boxes: &'a mut [Aabb],
    ids: &'a mut [BoxId],
}

impl Part<'_> {
    /// Copies the boxes that `encoded` keys name, and fills `keys` with those of the copies.
    pub fn fill(self, originals: &[Aabb], encoded: &[Key], keys: &mut [Key]) {
        let encoded = encoded.iter().map(|&key| (key.digits(0, DIGITS), key));
        counting_sort(encoded, &mut [0; 1 << (2 * DIGITS)], keys);
        let copies = self.boxes.iter_mut().zip(self.ids);
        for (slot, (key, (bounds, id))) in (self.first..).zip(keys.iter_mut().zip(copies)) {
            *id = BoxId::from(*key);
            (*bounds, *key) = (
                originals[id.slot()],
                key.renamed(BoxId::new(Partition::Moving, slot)),
            );
        }
    }
}
