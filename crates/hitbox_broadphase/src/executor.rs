//! How work is spread over threads that the caller owns.

use std::sync::{Mutex, PoisonError};

/// Runs a function on several threads at once.
pub trait Executor: Sync {
    /// How many threads can work at once, the caller's included.
    fn threads(&self) -> usize;

    /// Calls `work` `times` times, in parallel if it can, and returns when all calls have.
    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync));
}

impl dyn Executor + '_ {
    /// Calls `work` for each task. A thread takes the next task when it is free.
    pub fn for_each<T>(&self, tasks: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
        let threads = self.threads_for(&tasks);
        if threads <= 1 {
            return tasks.for_each(work);
        }
        let tasks = Mutex::new(tasks);
        self.broadcast(threads, &|| drain(&tasks).for_each(&work));
    }

    /// The same, where each thread works with one of the `states`.
    pub fn for_each_with<S: Send, T>(
        &self,
        states: &mut [S],
        tasks: impl Iterator<Item = T> + Send,
        work: impl Fn(&mut S, T) + Sync,
    ) {
        let states = states.iter_mut().take(self.threads_for(&tasks));
        let tasks = Mutex::new(tasks);
        self.for_each(states, |state| {
            drain(&tasks).for_each(|task| work(state, task))
        });
    }

    fn threads_for(&self, tasks: &impl Iterator) -> usize {
        self.threads()
            .min(tasks.size_hint().1.unwrap_or(usize::MAX))
    }

    /// This executor if the work is `worth_it`, and else [`Serial`]: waking a thread takes tens
    /// of microseconds.
    pub fn only_if(&self, worth_it: bool) -> &dyn Executor {
        if worth_it { self } else { &Serial }
    }
}

/// Takes tasks from a queue that other threads take from too.
fn drain<I: Iterator>(tasks: &Mutex<I>) -> impl Iterator<Item = I::Item> {
    core::iter::from_fn(|| tasks.lock().unwrap_or_else(PoisonError::into_inner).next())
}

/// Takes up to `len` elements off the front of `slice`: one task's share of a common output.
pub fn take_front<'a, T>(slice: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    slice
        .split_off_mut(..len.min(slice.len()))
        .unwrap_or_default()
}

/// Does all work on the caller's thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn threads(&self) -> usize {
        1
    }

    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync)) {
        (0..times).for_each(|_| work());
    }
}
