//! The heap use of a swarm, and its allocations once warm.

use bevy::ecs::schedule::SingleThreadedExecutor;
use hitbox_scenes::{Barrage, LIFETIME};
use serde::Serialize;

use super::{allocator::Meter, options::Options};
use crate::{
    contender::Contender::{self, HitOnceSwarm, ScaledSwarm, SwarmSerial, SweptSwarm},
    scenes::{app::Pass, case::SwarmCase, swarms::game::Game},
};

const STEADY_PASSES: usize = 30;

/// The heap use of one swarm.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SwarmMemoryRun {
    #[serde(flatten)]
    pub case: SwarmCase,
    /// The component, the pass's memory for it and its hits.
    pub peak_bytes: isize,
    /// What `Swept`, `HitOnce` and scales each add to that, against a horde.
    pub added_bytes: Option<[isize; 3]>,
    pub steady_passes: usize,
    /// In all of those passes together, on the serial path.
    pub steady_allocations: usize,
}

impl SwarmMemoryRun {
    pub fn bytes_per_member(&self) -> f64 {
        self.peak_bytes as f64 / self.case.count as f64
    }
}

/// What one swarm adds to the heap of a game that has none, and what its serial passes allocate.
pub fn run(case: SwarmCase, options: &Options) -> SwarmMemoryRun {
    let scene = Barrage::new(case.scene, case.count, options.seed);
    let passes = options.frames.unwrap_or(STEADY_PASSES);
    let mut game = Game::new(&scene, SwarmSerial, Pass);
    // Bevy's parallel executor allocates for each system that it runs.
    game.app.edit_schedule(Pass, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    let play = |game: &mut Game, meter: &mut Meter| {
        for _ in 0..passes {
            game.app.update();
            meter.watch(|| game.app.world_mut().run_schedule(Pass));
        }
    };
    play(&mut game, &mut Meter::default());

    let (mut growing, mut steady) = (Meter::default(), Meter::default());
    growing.watch(|| game.spawn_shots(&scene, SwarmSerial));
    play(&mut game, &mut growing);
    play(&mut game, &mut steady);
    // What `HitOnce` remembers grows until the first shots have all expired.
    let frames = options.frames.unwrap_or(2 * LIFETIME);
    let added_bytes = case.scene.is_horde().then(|| {
        let plain = peak_of_game(&scene, SwarmSerial, frames);
        [SweptSwarm, HitOnceSwarm, ScaledSwarm].map(|it| peak_of_game(&scene, it, frames) - plain)
    });
    SwarmMemoryRun {
        case,
        added_bytes,
        peak_bytes: growing.peak - Game::own_bytes(case.count),
        steady_passes: passes,
        steady_allocations: steady.allocations,
    }
}

fn peak_of_game(scene: &Barrage, contender: Contender, frames: usize) -> isize {
    let mut meter = Meter::default();
    let mut game = meter.watch(|| Game::with_shots(scene, contender));
    meter.watch(|| (0..frames).for_each(|_| game.app.update()));
    meter.peak
}
