//! A structure that is built on first use, in the memory of its last build.

use core::mem;
use std::sync::{Mutex, OnceLock, PoisonError};

/// A value that is built when it is first asked for.
#[derive(Debug, Default)]
pub struct Lazy<T> {
    built: OnceLock<T>,
    outdated: Mutex<T>,
}

impl<T: Default> Lazy<T> {
    /// Other threads that ask meanwhile wait for the build, so `rebuild` must not wait for them.
    #[inline]
    pub fn get_or_build(&self, rebuild: impl FnOnce(&mut T)) -> &T {
        self.built.get_or_init(|| self.rebuilt(rebuild))
    }

    /// The same with no lock held, for a `rebuild` that waits for other threads. A thread pool runs
    /// other tasks while it waits, and one of those may ask too. Each then builds its own, and the
    /// first is kept.
    #[inline]
    pub fn get_or_race(&self, rebuild: impl FnOnce(&mut T)) -> &T {
        self.get().unwrap_or_else(|| {
            let value = self.rebuilt(rebuild);
            self.built.get_or_init(|| value)
        })
    }

    fn rebuilt(&self, rebuild: impl FnOnce(&mut T)) -> T {
        let mut value =
            mem::take(&mut *self.outdated.lock().unwrap_or_else(PoisonError::into_inner));
        rebuild(&mut value);
        value
    }

    /// The value, if it is built.
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.built.get()
    }

    /// The same, to change in place.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.built.get_mut()
    }

    /// Has it built again when it is next asked for.
    pub fn invalidate(&mut self) {
        if let Some(value) = self.built.take() {
            self.outdated = Mutex::new(value);
        }
    }
}
