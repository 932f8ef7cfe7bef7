//! The working memory of queries and tests, which each thread keeps and lends out.

use core::cell::RefCell;
use core::ops::{Deref, DerefMut};
use std::thread::LocalKey;

/// A thread keeps this many vectors of a kind: one for each query that is open at once.
const MAX_SPARES: usize = 8;

/// A vector with room for more than this is freed, since no later query may come to shrink it.
/// Allocating it again is nothing beside finding so many results.
const MAX_SPARE_CAPACITY: usize = 1 << 15;

/// Empty vectors. It is borrowed only to take one or give one back, so queries can nest.
pub(crate) type Pool<T> = LocalKey<RefCell<Vec<Vec<T>>>>;

/// Declares a [`Pool`].
macro_rules! pool {
    ($visibility:vis $name:ident: $item:ty) => {
        thread_local! {
            $visibility static $name: core::cell::RefCell<Vec<Vec<$item>>> = const { core::cell::RefCell::new(Vec::new()) };
        }
    };
}
pub(crate) use pool;

/// A vector that goes back to its pool when dropped.
#[derive(Debug)]
pub(crate) struct Scratch<T: 'static> {
    items: Vec<T>,
    pool: &'static Pool<T>,
}

impl<T> From<&'static Pool<T>> for Scratch<T> {
    #[inline]
    fn from(pool: &'static Pool<T>) -> Self {
        let items = pool.with_borrow_mut(Vec::pop).unwrap_or_default();
        Self { items, pool }
    }
}

impl<T> Drop for Scratch<T> {
    #[inline]
    fn drop(&mut self) {
        self.items.clear();
        // A thread that is exiting may have dropped its pool already.
        let _ = self.pool.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            if spares.len() < MAX_SPARES && self.items.capacity() <= MAX_SPARE_CAPACITY {
                spares.push(core::mem::take(&mut self.items));
            }
        });
    }
}

impl<T> Deref for Scratch<T> {
    type Target = Vec<T>;

    #[inline]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T> DerefMut for Scratch<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}
