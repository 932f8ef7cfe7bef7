//! Keeps the build of a very large tree in the cache.
//!
//! Packing the leaves fetches boxes in Morton order, which is all over their array. So each task
//! first copies its own boxes roughly into that order. Neighboring leaves then fetch from the same
//! few places.

use super::morton::Key;
use crate::{Aabb, BoxId, Buffer, Set};

/// Fewer boxes than this stay in the cache as they are.
pub(super) const BOXES_WORTH_STAGING: usize = 200_000;

/// The copies are in the order of this many digits.
const DIGITS: u8 = 4;

/// The copies of a group's boxes and ids, or nothing if the group is small.
#[derive(Default)]
pub(super) struct Stage {
    boxes: Vec<Aabb>,
    ids: Vec<BoxId>,
}

impl Stage {
    /// Makes room for a group of `len` boxes, and cuts it into parts of `part_len`.
    pub fn refit(&mut self, len: usize, part_len: usize) -> impl Iterator<Item = Part<'_>> {
        let len = if len < BOXES_WORTH_STAGING { 0 } else { len };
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
            ids.iter_mut().for_each(|id| *id = self.ids[id.position()]);
        }
    }
}

/// One task's share of a [`Stage`].
pub(super) struct Part<'a> {
    first: usize,
    boxes: &'a mut [Aabb],
    ids: &'a mut [BoxId],
}

impl Part<'_> {
    /// Copies the boxes that `keys` name, and makes the keys name the copies.
    pub fn fill(self, originals: &[Aabb], keys: &mut [Key], spare_keys: &mut [Key]) {
        let mut next = [0; 1 << (2 * DIGITS)];
        spare_keys.copy_from_slice(keys);
        keys.iter().for_each(|key| next[key.digits(0, DIGITS)] += 1);
        let mut total = 0;
        for start in &mut next {
            (*start, total) = (total, total + *start);
        }
        for &key in &*spare_keys {
            let slot = &mut next[key.digits(0, DIGITS)];
            let id = BoxId::from(key);
            (self.boxes[*slot], self.ids[*slot]) = (originals[id.position()], id);
            keys[*slot] = key.renamed(BoxId::new(Set::Moving, self.first + *slot));
            *slot += 1;
        }
    }
}
