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
        let most_tasks = tasks.size_hint().1.unwrap_or(usize::MAX);
        let threads = self.threads().min(most_tasks);
        if threads <= 1 {
            return tasks.for_each(work);
        }
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        self.broadcast(threads, &|| {
            while let Some(task) = next() {
                work(task);
            }
        });
    }

    /// This executor if the work is `worth_it`, and else [`Serial`]: waking a thread takes tens
    /// of microseconds.
    pub fn only_if(&self, worth_it: bool) -> &dyn Executor {
        if worth_it { self } else { &Serial }
    }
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
