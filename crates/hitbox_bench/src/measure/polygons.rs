//! The time from a concave outline to the end of its first pass, on one core.

use std::time::{Duration, Instant};

use bevy_hitbox::prelude::*;
use fastrand::Rng;
use hitbox_scenes::Island;
use serde::Serialize;

use super::{
    options::Options,
    timing::{Estimate, Quota, Samples},
};
use crate::{
    clock::milliseconds,
    scenes::variants::game::{Game, Side},
};

pub const POINTS: [usize; 3] = [1000, 10_000, 100_000];
const USUAL_TURNS: usize = 100;
const USUAL_TIME: Duration = Duration::from_millis(500);
const BUDGET: Duration = Duration::from_secs(2);

/// The making of a polygon, and its first pass.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PolygonRun {
    pub points: usize,
    pub time_ms: Estimate,
}

impl PolygonRun {
    /// It is the same at any size, if the time is n log n.
    pub fn ns_per_n_log_n(&self) -> f64 {
        let points = self.points as f64;
        self.time_ms.median * 1e6 / (points * points.log2())
    }
}

/// Fails if the plugin refuses the outline.
pub fn run(points: usize, options: &Options) -> Result<PolygonRun, String> {
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let (mut samples, mut rng) = (Samples::default(), Rng::with_seed(options.seed));
    let mut game = Game::new(Side::Variant, points, options.seed, |_| {});
    let mut made = 0;
    while quota.wants_more(&samples) {
        // This pass lets go of the last polygon.
        game.update();
        let outline = Island::new(points).outline(&mut rng);
        made = outline.len();

        let start = Instant::now();
        let polygon = Collider::polygon(outline).map_err(|error| error.to_string())?;
        let making = start.elapsed();
        let island = game.spawn((polygon, StaticCollider));
        let [pass, _] = game.update();
        samples.add_frames(making + pass, 1);
        samples.add_turn(milliseconds(making + pass), making + pass);

        if game.stats().skipped > 0 {
            return Err(String::from("the pass skips the polygon"));
        }
        game.world().despawn(island);
    }
    Ok(PolygonRun {
        points: made,
        time_ms: samples.cost(),
    })
}
