//! The statistics as Bevy diagnostics.

use core::time::Duration;

use bevy::app::{App, Last, Plugin};
use bevy::diagnostic::{Diagnostic, DiagnosticPath, Diagnostics, RegisterDiagnostic};
use bevy::ecs::prelude::*;

use crate::plugin::CollisionSystems;
use crate::stats::CollisionStats;

/// Records [`CollisionStats`] as Bevy diagnostics, for `LogDiagnosticsPlugin` and overlays.
///
/// A frame with several passes records its last, and a frame with none records nothing. Times are
/// in milliseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct CollisionDiagnosticsPlugin;

impl CollisionDiagnosticsPlugin {
    /// See [`CollisionStats::total_time`].
    pub const TOTAL_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/total_time");
    /// See [`CollisionStats::pose_time`].
    pub const POSE_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/pose_time");
    /// See [`CollisionStats::rebuild_time`].
    pub const REBUILD_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/rebuild_time");
    /// See [`CollisionStats::pair_time`].
    pub const PAIR_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/pair_time");
    /// See [`CollisionStats::swarm_time`].
    pub const SWARM_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/swarm_time");
    /// See [`CollisionStats::merge_time`].
    pub const MERGE_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/merge_time");
    /// See [`CollisionStats::notify_time`].
    pub const NOTIFY_TIME: DiagnosticPath = DiagnosticPath::const_new("hitbox/notify_time");
    /// See [`CollisionStats::query_build_time`].
    pub const QUERY_BUILD_TIME: DiagnosticPath =
        DiagnosticPath::const_new("hitbox/query_build_time");
    /// See [`CollisionStats::colliders`].
    pub const COLLIDERS: DiagnosticPath = DiagnosticPath::const_new("hitbox/colliders");
    /// See [`CollisionStats::skipped`].
    pub const SKIPPED: DiagnosticPath = DiagnosticPath::const_new("hitbox/skipped");
    /// See [`CollisionStats::candidate_pairs`].
    pub const CANDIDATE_PAIRS: DiagnosticPath = DiagnosticPath::const_new("hitbox/candidate_pairs");
    /// See [`CollisionStats::hits`].
    pub const HITS: DiagnosticPath = DiagnosticPath::const_new("hitbox/hits");
    /// See [`CollisionStats::swarm_members`].
    pub const SWARM_MEMBERS: DiagnosticPath = DiagnosticPath::const_new("hitbox/swarm_members");
    /// See [`CollisionStats::swarm_hits`].
    pub const SWARM_HITS: DiagnosticPath = DiagnosticPath::const_new("hitbox/swarm_hits");
}

impl Plugin for CollisionDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        for (path, suffix, _) in measurements(&CollisionStats::default()) {
            app.register_diagnostic(Diagnostic::new(path).with_suffix(suffix));
        }
        app.add_systems(Last, record.after(CollisionSystems::Notify));
    }
}

fn record(stats: Option<Res<CollisionStats>>, mut diagnostics: Diagnostics) {
    // Adding the resource counts as a change, but is no pass.
    let is_new =
        |stats: &Res<CollisionStats>| stats.is_changed() && stats.last_changed() != stats.added();
    if let Some(stats) = stats.filter(is_new) {
        for (path, _, value) in measurements(&stats) {
            diagnostics.add_measurement(&path, || value);
        }
    }
}

/// Each diagnostic's path, unit and value.
fn measurements(stats: &CollisionStats) -> [(DiagnosticPath, &'static str, f64); 14] {
    type Paths = CollisionDiagnosticsPlugin;
    let time = |path, time: Duration| (path, "ms", time.as_secs_f64() * 1e3);
    let count = |path, count: usize| (path, "", count as f64);
    [
        time(Paths::TOTAL_TIME, stats.total_time()),
        time(Paths::POSE_TIME, stats.pose_time),
        time(Paths::REBUILD_TIME, stats.rebuild_time),
        time(Paths::PAIR_TIME, stats.pair_time),
        time(Paths::SWARM_TIME, stats.swarm_time),
        time(Paths::MERGE_TIME, stats.merge_time),
        time(Paths::NOTIFY_TIME, stats.notify_time),
        time(Paths::QUERY_BUILD_TIME, stats.query_build_time),
        count(Paths::COLLIDERS, stats.colliders),
        count(Paths::SKIPPED, stats.skipped),
        count(Paths::CANDIDATE_PAIRS, stats.candidate_pairs),
        count(Paths::HITS, stats.hits),
        count(Paths::SWARM_MEMBERS, stats.swarm_members),
        count(Paths::SWARM_HITS, stats.swarm_hits),
    ]
}
