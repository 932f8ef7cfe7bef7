//! The figures that both the panel and the headless table show.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::simulation::TickSystems;

/// The time that the game's own systems took in the last tick.
#[derive(Resource, Clone, Copy, Default)]
pub struct GameTimes {
    pub total: Duration,
    /// The part of the total in which units looked for their nearest enemy.
    pub search: Duration,
    /// The part in which `move_crowds` moved them.
    pub crowd: Duration,
}

/// What one frame measured.
#[derive(Clone)]
pub struct Sample {
    pub stats: CollisionStats,
    pub game: GameTimes,
    pub frame: Duration,
}

/// One line of a table.
pub struct Row<T> {
    pub name: &'static str,
    pub read: fn(&Sample) -> T,
}

const fn row<T>(name: &'static str, read: fn(&Sample) -> T) -> Row<T> {
    Row { name, read }
}

pub const STAGES: [Row<Duration>; 6] = [
    row("pose shapes", |sample| sample.stats.pose_time),
    row("rebuild", |sample| sample.stats.rebuild_time),
    row("pair search", |sample| sample.stats.pair_time),
    row("test swarms", |sample| sample.stats.swarm_time),
    row("merge hits", |sample| sample.stats.merge_time),
    row("send events", |sample| sample.stats.notify_time),
];
pub const PASS: Row<Duration> = row("collision pass", |sample| sample.stats.total_time());
/// A part of the game's own time, in the tick before.
pub const QUERY_TREES: Row<Duration> = row("query trees", |sample| sample.stats.query_build_time);
pub const SEARCH: Row<Duration> = row("nearest enemy", |sample| sample.game.search);
pub const CROWD: Row<Duration> = row("move crowds", |sample| sample.game.crowd);
pub const GAME: Row<Duration> = row("game logic", |sample| {
    (sample.game.total).saturating_sub(sample.game.search + sample.game.crowd)
});
pub const FRAME: Row<Duration> = row("whole frame", |sample| sample.frame);

pub const COUNTS: [Row<usize>; 3] = [
    row("colliders", |sample| sample.stats.colliders),
    row("candidate pairs", |sample| sample.stats.candidate_pairs),
    row("hits", |sample| sample.stats.hits),
];
pub const SWARM_COUNTS: [Row<usize>; 2] = [
    row("members", |sample| sample.stats.swarm_members),
    row("swarm hits", |sample| sample.stats.swarm_hits),
];

#[derive(Resource)]
struct TickStart(Instant);

pub fn plugin(app: &mut App) {
    app.init_resource::<GameTimes>()
        .insert_resource(TickStart(Instant::now()))
        .add_systems(
            FixedUpdate,
            (
                start_tick.before(TickSystems::Populate),
                end_tick.after(TickSystems::Play),
            ),
        );
}

fn start_tick(mut start: ResMut<TickStart>, mut times: ResMut<GameTimes>) {
    *times = GameTimes::default();
    start.0 = Instant::now();
}

fn end_tick(start: Res<TickStart>, mut times: ResMut<GameTimes>) {
    times.total = start.0.elapsed();
}

/// The middle value, or zero if there is none.
pub fn median<T: Ord + Default>(values: impl IntoIterator<Item = T>) -> T {
    let mut values: Vec<T> = values.into_iter().collect();
    values.sort_unstable();
    let middle = values.len() / 2;
    values.into_iter().nth(middle).unwrap_or_default()
}

pub fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
