//! Counts the steps of a search in tests, which hold costs to that and not to a clock.

#[cfg(test)]
thread_local!(static STEPS: core::cell::Cell<u64> = const { core::cell::Cell::new(0) });

/// A node of a tree, a part or a support point has been looked at.
#[inline(always)]
pub(crate) fn step() {
    steps(1);
}

#[inline(always)]
pub(crate) fn steps(_count: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _count as u64);
}

#[cfg(test)]
pub(crate) fn steps_of<T>(task: impl FnOnce() -> T) -> (u64, T) {
    let before = STEPS.get();
    let result = task();
    (STEPS.get() - before, result)
}
