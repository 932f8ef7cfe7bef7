//! Marks a request to restart or teleport, which the pass notices without writing the component.

use core::sync::atomic::{AtomicU32, Ordering};

/// Tells one request from another. The default stands for "never asked".
///
/// Stamps come from one global counter, so replacing a component neither hides a request nor
/// fakes one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamp(u32);

impl Stamp {
    const NEVER: Self = Self(0);

    /// The stamp of a new request.
    pub(crate) fn fresh() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        loop {
            let stamp = Self(NEXT.fetch_add(1, Ordering::Relaxed));
            if stamp != Self::NEVER {
                return stamp;
            }
        }
    }

    /// Whether a request was made since `earlier` was read.
    #[inline]
    pub(crate) fn supersedes(self, earlier: Self) -> bool {
        self != Self::NEVER && self != earlier
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_new_request_supersedes() {
        let (first, second) = (Stamp::fresh(), Stamp::fresh());
        assert!(first.supersedes(Stamp::default()));
        assert!(second.supersedes(first));
        assert!(!first.supersedes(first));
        assert!(!Stamp::default().supersedes(first));
    }
}
