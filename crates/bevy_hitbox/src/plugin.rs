//! The plugin, and the system sets to order against.

use bevy::app::{App, Plugin, PostUpdate};
use bevy::ecs::message::signal_message_update_system;
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::transform::TransformSystems;

use crate::compat::after_animations::AfterAnimations;
use crate::components::{
    CrowdAgent, HitLayers, HitOnce, HitOrder, HitOwner, HitSpace, OneWayCollider, StaticCollider,
    Swept,
};
use crate::events::{HitEnded, HitStarted};
use crate::pass::{self, detect, new_level, notify, rebuild};
use crate::settings::CollisionSettings;
use crate::shape::collider::Collider;
use crate::stats::CollisionStats;
use crate::swarm::HitSwarm;

/// Finds the hits between [`Collider`]s, in one *pass* each time that its schedule runs.
///
/// It needs no other plugin. The default schedule is `PostUpdate`, before transforms are
/// propagated. There it runs after Bevy's animations, unless the game orders it before them.
#[derive(Clone, Copy, Debug)]
pub struct CollisionPlugin {
    schedule: InternedScheduleLabel,
}

impl CollisionPlugin {
    /// Runs the pass in `schedule`. Use `FixedPostUpdate` if things move in `FixedUpdate`.
    #[must_use]
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self {
            schedule: schedule.intern(),
        }
    }
}

impl Default for CollisionPlugin {
    fn default() -> Self {
        Self::new(PostUpdate)
    }
}

/// The stages of a pass, which run in this order in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CollisionSystems {
    /// Reads colliders and transforms, and rebuilds the [`LinearQuadtree`](crate::LinearQuadtree).
    /// Move things before it. Spatial queries after it see this pass.
    Rebuild,
    /// Finds the hits, and updates [`Hits`](crate::Hits) and [`SwarmHits`](crate::SwarmHits).
    Detect,
    /// Writes [`HitEnded`] and [`HitStarted`] messages, then runs the observers of those and of
    /// [`Hit`](crate::Hit). Read the messages after it to get them in the same frame.
    Notify,
}

impl Plugin for CollisionPlugin {
    fn build(&self, app: &mut App) {
        use CollisionSystems::{Detect, Notify, Rebuild};

        pass::init(app.world_mut());
        app.register_type::<Collider>()
            .register_type::<CrowdAgent>()
            .register_type::<HitLayers>()
            .register_type::<HitOnce>()
            .register_type::<HitOrder>()
            .register_type::<HitOwner>()
            .register_type::<HitSpace>()
            .register_type::<HitSwarm>()
            .register_type::<OneWayCollider>()
            .register_type::<StaticCollider>()
            .register_type::<Swept>()
            .register_type::<CollisionSettings>()
            .register_type::<CollisionStats>()
            .add_message::<HitStarted>()
            .add_message::<HitEnded>()
            // Whatever an observer spawns or moves is then drawn in the right place at once.
            .configure_sets(
                self.schedule,
                (Rebuild, Detect, Notify)
                    .chain()
                    .before(TransformSystems::Propagate)
                    // In `FixedPostUpdate`, it only sets a flag for the next frame.
                    .ambiguous_with(signal_message_update_system),
            )
            .add_systems(
                self.schedule,
                (
                    rebuild::rebuild.in_set(Rebuild),
                    detect::detect.in_set(Detect),
                    (
                        notify::write_messages,
                        notify::trigger_observers.run_if(notify::is_observed),
                    )
                        .chain()
                        .in_set(Notify),
                ),
            )
            .edit_schedule(self.schedule, |schedule| {
                schedule.add_build_pass(AfterAnimations(Rebuild.intern()));
            });
        new_level::plugin(app);
    }
}
