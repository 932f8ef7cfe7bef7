//! What the games' `App`s have in common.

use bevy::{
    app::TaskPoolThreadAssignmentPolicy, ecs::schedule::ScheduleLabel, prelude::*,
    tasks::available_parallelism, time::TimeUpdateStrategy,
};

/// The plugin's systems, and any work of a scene that is timed with them.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pass;

/// It propagates transforms, and has one fixed step a frame, since Bevy only drops old messages
/// after one.
pub fn headless_app() -> App {
    let mut app = App::new();
    let step = Time::<Fixed>::default().timestep();
    app.add_plugins((MinimalPlugins.set(task_pools()), TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(step));
    app
}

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
