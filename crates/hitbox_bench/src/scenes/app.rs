//! What the games' `App`s have in common.

use bevy::{
    app::TaskPoolThreadAssignmentPolicy, ecs::schedule::ScheduleLabel, prelude::*,
    tasks::available_parallelism,
};

/// The plugin's systems, and any work of a scene that is timed with them.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pass;

/// A compute thread for each core. By default Bevy makes only one on two cores.
pub fn task_pools() -> TaskPoolPlugin {
    let defaults = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy {
        min_threads: available_parallelism(),
        ..defaults.compute.clone()
    };
    let task_pool_options = TaskPoolOptions {
        compute,
        ..defaults
    };
    TaskPoolPlugin { task_pool_options }
}
