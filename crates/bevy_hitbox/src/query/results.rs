//! What a query returns if it may find many things.

use core::iter::FusedIterator;

use crate::scratch::{Pool, Scratch};

/// An iterator over what a [`SpatialQuery`](crate::SpatialQuery) found.
///
/// It borrows nothing. Dropping it hands its memory to the thread's next query.
#[derive(Debug)]
#[must_use]
pub struct SpatialResults<T: 'static> {
    found: Scratch<T>,
    next: usize,
}

impl<T> SpatialResults<T> {
    pub(crate) fn new(found: Scratch<T>) -> Self {
        Self { found, next: 0 }
    }

    pub(crate) fn none(pool: &'static Pool<T>) -> Self {
        Self::new(pool.into())
    }
}

impl<T: Copy> Iterator for SpatialResults<T> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let item = *self.found.get(self.next)?;
        self.next += 1;
        Some(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.found.len() - self.next;
        (left, Some(left))
    }
}

impl<T: Copy> ExactSizeIterator for SpatialResults<T> {}

impl<T: Copy> FusedIterator for SpatialResults<T> {}
