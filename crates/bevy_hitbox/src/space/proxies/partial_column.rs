//! A column for what only some colliders have. Their slots lie together, and it covers only those.

use core::ops::Range;

use hitbox_broadphase::{Buffer, take_front};

pub(crate) struct PartialColumn<T> {
    first_slot: usize,
    values: Vec<T>,
}

/// What is left of a column while runs of slots are taken off its front.
pub(crate) struct PartialSlice<'a, T> {
    /// How many slots come before the first value.
    gap: usize,
    pub values: &'a mut [T],
}

impl<T: Copy> PartialColumn<T> {
    /// Makes it cover `slots`, for a caller who will overwrite them all.
    pub fn refit(&mut self, slots: Range<usize>, filler: T) -> PartialSlice<'_, T> {
        self.first_slot = slots.start;
        self.values.refit(slots.len(), filler);
        PartialSlice {
            gap: slots.start,
            values: &mut self.values,
        }
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.len()
    }

    /// Each value with its slot.
    pub fn iter(&self) -> impl Iterator<Item = (usize, &T)> {
        (self.first_slot..).zip(&self.values)
    }

    /// Where the value of a `slot` is, if it has one.
    #[inline(always)]
    pub fn address_of(&self, slot: usize) -> *const T {
        (self.values.as_ptr()).wrapping_add(slot.wrapping_sub(self.first_slot))
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> Option<&T> {
        self.values.get(slot.wrapping_sub(self.first_slot))
    }
}

impl<T: Copy> PartialColumn<Option<T>> {
    /// Makes it hold these values, which come with their slots, in any order.
    pub fn refill(&mut self, values: impl Iterator<Item = (usize, T)> + Clone) {
        let slots = values.clone().map(|(slot, _)| slot..slot + 1);
        let span = slots.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        self.values.clear();
        self.refit(span.unwrap_or_default(), None);
        values.for_each(|(slot, value)| self.values[slot - self.first_slot] = Some(value));
    }
}

impl<T> Default for PartialColumn<T> {
    fn default() -> Self {
        Self {
            first_slot: 0,
            values: Vec::new(),
        }
    }
}

impl<T> PartialSlice<'_, T> {
    /// Takes the values of the next `slots` slots.
    #[inline]
    pub fn split_off(&mut self, slots: usize) -> Self {
        let gap = self.gap.min(slots);
        self.gap -= gap;
        Self {
            gap,
            values: take_front(&mut self.values, slots - gap),
        }
    }
}
