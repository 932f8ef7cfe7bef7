//! Counts steps of work, so that tests of cost need no clock. Outside tests it compiles to nothing.

#[cfg(test)]
thread_local!(static STEPS: core::cell::Cell<usize> = const { core::cell::Cell::new(0) });

/// A step is one vector comparison, or the handling of one match or one entry of a list.
#[inline(always)]
pub(crate) fn add(_steps: usize) {
    #[cfg(test)]
    STEPS.set(STEPS.get() + _steps);
}

/// The steps that `task` takes on this thread.
#[cfg(test)]
pub(crate) fn of(task: impl FnOnce()) -> usize {
    let before = STEPS.get();
    task();
    STEPS.get() - before
}
