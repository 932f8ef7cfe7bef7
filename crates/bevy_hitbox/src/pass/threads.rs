//! Runs the stages on Bevy's compute pool.

use bevy::tasks::ComputeTaskPool;
use hitbox_broadphase::{Executor, Serial};

use crate::settings::CollisionSettings;

/// The compute pool, if there is one and the settings allow it.
pub(crate) fn executor(settings: &CollisionSettings) -> &'static dyn Executor {
    if settings.parallel && ComputeTaskPool::try_get().is_some() {
        &ComputePool
    } else {
        &Serial
    }
}

struct ComputePool;

impl Executor for ComputePool {
    fn threads(&self) -> usize {
        ComputeTaskPool::get().thread_num().max(1)
    }

    fn broadcast(&self, times: usize, work: &(dyn Fn() + Sync)) {
        ComputeTaskPool::get().scope(|scope| {
            for _ in 1..times {
                scope.spawn(async move { work() });
            }
            // This thread is awake already, so it starts while the others wake.
            if times > 0 {
                work();
            }
        });
    }
}

/// Runs two tasks side by side, if the `executor` has the threads.
pub(crate) fn join(executor: &dyn Executor, tasks: [&mut (dyn FnMut() + Send); 2]) {
    executor.for_each(tasks.into_iter(), |task| task());
}
