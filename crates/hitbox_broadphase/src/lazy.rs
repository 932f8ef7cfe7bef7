//! A structure that is built on first use, in the memory of its last build.

use core::mem;
use std::sync::{Mutex, OnceLock, PoisonError};

#[derive(Default)]
pub(crate) struct Lazy<T> {
    built: OnceLock<T>,
    outdated: Mutex<T>,
}

impl<T: Default> Lazy<T> {
    /// Other threads that ask meanwhile wait for the build.
    #[inline]
    pub fn get_or_build(&self, rebuild: impl FnOnce(&mut T)) -> &T {
        self.built.get_or_init(|| {
            let mut outdated = self.outdated.lock().unwrap_or_else(PoisonError::into_inner);
            let mut value = mem::take(&mut *outdated);
            rebuild(&mut value);
            value
        })
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.built.get()
    }

    pub fn get_mut(&mut self) -> Option<&mut T> {
        self.built.get_mut()
    }

    pub fn invalidate(&mut self) {
        if let Some(value) = self.built.take() {
            self.outdated = Mutex::new(value);
        }
    }
}
