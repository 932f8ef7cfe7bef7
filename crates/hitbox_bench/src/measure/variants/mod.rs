//! What real games do, each beside a plain twin: the cost of a pass as a multiple of the twin's.
//!
//! Timed are all of the plugin's systems on one thread, and then the scene's spatial queries.
//! So is changing a cell of a tile map. Moving, spawning and despawning entities are not, and no
//! transforms are propagated. The twins take turns, and the multiple is the median of the ratios of
//! neighbouring turns.

#[cfg(test)]
mod tests;

use std::{
    array,
    time::{Duration, Instant},
};

use bevy_hitbox::prelude::CollisionStats;
use serde::Serialize;

use super::{
    allocator::Meter,
    options::Options,
    stages::{Stages, stages},
    timing::{Estimate, Quota, Samples, Timing, median_ms},
};
use crate::{
    clock::milliseconds,
    scenes::variants::{
        catalog::Variant,
        game::{Game, Side},
    },
};

/// They count toward no median. In them every first hit starts, sweeps begin, and buffers grow.
const WARM_UP_PASSES: usize = 3;
/// A pass that is quicker than this feels what the other twin has left in the caches, so it gets
/// turns of [`LONG_TURN`] passes.
const QUICK_PASS: Duration = Duration::from_millis(20);
const LONG_TURN: usize = 5;
const USUAL_TURNS: usize = 200;
const USUAL_TIME: Duration = Duration::from_millis(1500);
const BUDGET: Duration = Duration::from_secs(5);

/// A variant beside its twin.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct VariantRun {
    pub name: &'static str,
    pub count: usize,
    pub beside: &'static str,
    /// Of its cost to the twin's, over neighbouring turns.
    pub ratio: Option<Estimate>,
    /// The target for that ratio.
    pub at_most: Option<f64>,
    pub own: PassRun,
    pub twin: Option<PassRun>,
}

/// The serial passes of one twin.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct PassRun {
    /// Of a pass and the queries after it.
    #[serde(flatten)]
    pub timing: Timing,
    pub stages: Option<Stages>,
    pub query_ms: f64,
    /// In the last frame, as are the rest.
    pub hits: usize,
    pub query_results: usize,
    /// Whether the pass went past `max_hits`.
    pub overflowed: bool,
    /// The slowest pass of the warm-up, in which every first hit starts.
    pub warm_up_ms: f64,
    /// The most heap that the whole game held until the end of the warm-up.
    pub peak_bytes: isize,
}

/// One of the twins, and what has been measured of it.
struct Runner {
    game: Game,
    samples: Samples,
    passes: Vec<CollisionStats>,
    query_times: Vec<Duration>,
    warm_up: [Duration; WARM_UP_PASSES],
    peak_bytes: isize,
}

impl Runner {
    /// Builds the game and warms it up, which is also where its memory is measured.
    fn warm_up(build: impl FnOnce() -> Game) -> Self {
        let mut meter = Meter::default();
        let mut game = meter.watch(build);
        let warm_up = meter.watch(|| {
            (0..game.run_in).for_each(|_| _ = game.update());
            array::from_fn(|_| game.update().into_iter().sum())
        });
        Self {
            game,
            samples: Samples::default(),
            passes: Vec::new(),
            query_times: Vec::new(),
            warm_up,
            peak_bytes: meter.peak,
        }
    }

    fn is_quick(&self) -> bool {
        self.warm_up[WARM_UP_PASSES - 1] < QUICK_PASS
    }

    /// Returns the median in milliseconds.
    fn take_turn(&mut self, passes: usize) -> f64 {
        for _ in 0..passes {
            let [pass, queries] = self.game.update();
            self.samples.add_frames(pass + queries, 1);
            self.query_times.push(queries);
            self.passes.push(self.game.stats().clone());
        }
        self.samples.latest_ms(passes)
    }

    fn summary(&self) -> PassRun {
        PassRun {
            timing: self.samples.timing(),
            stages: stages(&self.passes),
            query_ms: median_ms(self.query_times.iter().copied()),
            hits: self.game.stats().hits,
            query_results: self.game.answers().count(),
            overflowed: self.game.stats().overflowed,
            warm_up_ms: self.warm_up.iter().max().copied().map_or(0.0, milliseconds),
            peak_bytes: self.peak_bytes,
        }
    }
}

/// Fails if the twins' results differ by more than the variant allows.
pub fn run(variant: &Variant, count: usize, options: &Options) -> Result<VariantRun, String> {
    let runner = |side| Runner::warm_up(|| variant.game(side, count, options.seed));
    let mut own = runner(Side::Variant);
    let mut twin = (!options.no_twin).then(|| runner(Side::Twin));
    let check = |own: &Runner, twin: &Option<Runner>| {
        (twin.iter()).try_for_each(|twin| variant.agreement.check(&own.game, &twin.game))
    };

    let is_quick = own.is_quick() && twin.iter().all(Runner::is_quick);
    let turn = (if is_quick { LONG_TURN } else { 1 }).min(options.frames.unwrap_or(usize::MAX));
    check(&own, &twin)?;
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    while quota.wants_more(&own.samples) {
        let start = Instant::now();
        let own_ms = own.take_turn(turn);
        let cost = (twin.as_mut()).map_or(own_ms, |twin| own_ms / twin.take_turn(turn));
        own.samples.add_turn(cost, start.elapsed());
    }
    check(&own, &twin)?;

    Ok(VariantRun {
        name: variant.name,
        count,
        beside: variant.beside,
        ratio: twin.is_some().then(|| own.samples.cost()),
        at_most: variant.at_most.filter(|_| count == variant.count),
        own: own.summary(),
        twin: twin.as_ref().map(Runner::summary),
    })
}
