//! Moves crowds. Data flows one way through a tick:
//!
//! | stage | makes |
//! | --- | --- |
//! | [`roster`] | valid [agents](agent) in world space, from components |
//! | [`grid`] | their order by place |
//! | [`neighbors`] | a list for each agent, or the verdict that it is in a [`pile`] |
//! | [`walls`] | [`planes`] for each agent, from the parts [`nearby`] |
//! | [`kernels`] | braked steps, and then a few rounds of pushes over the lists |
//!
//! The [`solver`] runs all but the first, a [`chunk`] at a time, and the roster writes the result back.

mod agent;
mod chunk;
mod grid;
mod kernels;
mod nearby;
mod neighbors;
mod pile;
mod planes;
mod roster;
mod solver;
#[cfg(test)]
mod tests;
mod walls;

use bevy::ecs::{prelude::*, system::SystemParam};
use bevy::platform::time::Instant;

use crate::pass::threads;
use crate::pass::warnings::{self, Throttle};
use crate::query::SpatialQuery;
use crate::settings::CollisionSettings;
use crate::stats::CollisionStats;
use roster::{Components, Roster};
use solver::Solver;
use walls::Walls;

/// What [`move_crowds`] reads and writes.
#[derive(SystemParam)]
pub struct Crowds<'w, 's> {
    components: Components<'w, 's>,
    space: SpatialQuery<'w, 's>,
    settings: Res<'w, CollisionSettings>,
    stats: ResMut<'w, CollisionStats>,
    names: Query<'w, 's, &'static Name>,
    roster: Local<'s, Roster>,
    solver: Local<'s, Solver>,
    throttle: Local<'s, Throttle>,
}

/// A system that moves each [`CrowdAgent`](crate::CrowdAgent) by as much of its step as the others
/// and the walls allow. Run it once a tick, after setting the steps and before the pass.
///
/// It sees walls as [`SpatialQuery`] does, so it needs the [`CollisionPlugin`](crate::CollisionPlugin).
/// The [manual](crate::manual::crowds) has the rules.
///
/// It keeps nothing from one tick to the next, so a rollback saves only the transforms and the agents.
/// Its result has the same bits on any threads, instruction set and platform, but depends on the
/// [order](crate::manual::hits#order) of the agents.
///
/// Walls cost more for an agent whose step is longer than its radius, or that is near a one-way
/// surface: it takes a whole [`move_and_slide`](SpatialQuery::move_and_slide).
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// # fn set_steps() {}
/// App::new()
///     .add_plugins(CollisionPlugin::default())
///     .add_systems(Update, (set_steps, move_crowds).chain())
///     .update();
/// ```
pub fn move_crowds(mut crowds: Crowds) {
    let start = Instant::now();
    let (roster, solver) = (&mut *crowds.roster, &mut *crowds.solver);
    roster.read(&mut crowds.components);
    solver.solve(
        &roster.agents,
        |index| roster.order(index),
        Walls::of(&crowds.space, roster).as_ref(),
        (crowds.settings.simd(), threads::executor(&crowds.settings)),
    );
    roster.write(&mut crowds.components, |index| solver.position(index));

    warnings::invalid(
        &mut crowds.throttle,
        "crowd agents, which neither move nor push",
        roster.skipped.iter().copied(),
        &crowds.names,
    );
    // A change to the statistics means that a pass has run.
    let stats = crowds.stats.bypass_change_detection();
    stats.skipped = stats.skipped.saturating_sub(stats.skipped_agents) + roster.skipped.len();
    stats.skipped_agents = roster.skipped.len();
    stats.crowd_agents = roster.agents.len();
    stats.crowd_time = start.elapsed();
}
