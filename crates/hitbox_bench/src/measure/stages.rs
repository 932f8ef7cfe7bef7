//! The stages of a pass.

use bevy_hitbox::prelude::CollisionStats;
use serde::Serialize;
use std::time::Duration;

use super::timing::median_ms;

/// The medians of the plugin's `CollisionStats`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stages {
    pub pose_ms: f64,
    pub rebuild_ms: f64,
    pub pair_ms: f64,
    pub merge_ms: f64,
    pub notify_ms: f64,
    pub total_ms: f64,
    pub candidate_pairs: usize,
    pub events: usize,
}

/// The medians over `passes`, if there are any.
pub fn stages(passes: &[CollisionStats]) -> Option<Stages> {
    let time = |stage: fn(&CollisionStats) -> Duration| median_ms(passes.iter().map(stage));
    let count = |counter: fn(&CollisionStats) -> usize| {
        let mut counts: Vec<usize> = passes.iter().map(counter).collect();
        counts.sort_unstable();
        counts.get(counts.len() / 2).copied()
    };
    Some(Stages {
        pose_ms: time(|pass| pass.pose_time),
        rebuild_ms: time(|pass| pass.rebuild_time),
        pair_ms: time(|pass| pass.pair_time),
        merge_ms: time(|pass| pass.merge_time),
        notify_ms: time(|pass| pass.notify_time),
        total_ms: time(|pass| pass.total_time()),
        candidate_pairs: count(|pass| pass.candidate_pairs)?,
        events: count(|pass| pass.started + pass.ended)?,
    })
}
