//! A request to restart or teleport. The pass that follows it takes it.

use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

const NONE: u8 = 0;
const PENDING: u8 = 1;
/// Posing has acted on it. It stays until the pass is over, since a refresh may pose again.
const NOTICED: u8 = 2;
/// The same for that of an ancestor.
const INHERITED: u8 = 3;

/// A flag in a component. It is atomic, so that the pass clears it unseen by change detection.
#[derive(Debug, Default)]
pub(crate) struct Request(AtomicU8);

impl Request {
    pub fn pending() -> Self {
        Self(PENDING.into())
    }

    #[inline(always)]
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed) != NONE
    }

    /// Whether it was made of this component, and not of an ancestor's.
    #[inline(always)]
    pub fn is_own(&self) -> bool {
        matches!(self.0.load(Relaxed), PENDING | NOTICED)
    }

    /// Returns whether it is raised, and leaves it for this pass to [take](Self::take).
    #[inline(always)]
    pub fn notice(&self) -> bool {
        let state = self.0.load(Relaxed);
        if state == PENDING {
            self.0.store(NOTICED, Relaxed);
        }
        state != NONE
    }

    /// Raises it on behalf of an ancestor.
    pub fn inherit(&self) {
        let _ = self.0.compare_exchange(NONE, INHERITED, Relaxed, Relaxed);
    }

    /// Clears it if posing has acted on it, and returns whether it did. A later one is the next pass's.
    pub fn take(&self) -> bool {
        let is_taken = matches!(self.0.load(Relaxed), NOTICED | INHERITED);
        if is_taken {
            self.0.store(NONE, Relaxed);
        }
        is_taken
    }
}

impl Clone for Request {
    #[inline]
    fn clone(&self) -> Self {
        if self.is_own() {
            Self::pending()
        } else {
            Self::default()
        }
    }
}
