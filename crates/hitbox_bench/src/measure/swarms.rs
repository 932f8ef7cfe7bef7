//! Whole frames of a game of shots, which are entities or the members of swarms.
//!
//! A frame fires again the shots that are spent or expired, moves all in a plain loop on one thread,
//! runs the pass and propagates transforms. The contenders take turns on the same frames, and must
//! find exactly the same hits.

use std::{fmt, time::Duration};

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy_hitbox::prelude::CollisionStats;
use hitbox_scenes::{Barrage, BarrageKind, grouped};

use super::{
    allocator::Meter,
    options::Options,
    timing::{Quota, Samples, median_ms, time},
};
pub use crate::scenes::swarms::SMALL_SWARM;
use crate::{
    contender::Contender::{self, *},
    report::swarms::{SwarmMemoryRun, SwarmRun},
    scenes::{swarms::Game, variants::game::Pass},
};

pub const CONTENDERS: [Contender; 4] = [Swarm, SwarmSerial, SmallSwarms, Hitbox];

/// More shots than this are only run in one swarm.
const MOST_ENTITIES: usize = 1_000_000;
const WARM_UP_FRAMES: usize = 4;
/// The first frames of a turn find the caches full of another's data.
const TURN: usize = 9;
const USUAL_TURNS: usize = 30;
const USUAL_TIME: Duration = Duration::from_secs(4);
const BUDGET: Duration = Duration::from_secs(12);
const STEADY_PASSES: usize = 30;

/// A barrage at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SwarmCase {
    pub scene: BarrageKind,
    pub count: usize,
}

impl SwarmCase {
    pub const fn new(scene: BarrageKind, count: usize) -> Self {
        Self { scene, count }
    }

    /// The counts of a default run.
    pub fn sizes(scene: BarrageKind) -> &'static [usize] {
        match scene {
            BarrageKind::Curtain => &[100_000, 1_000_000, 10_000_000],
            BarrageKind::Enemies | BarrageKind::Cave => &[200_000],
        }
    }
}

impl fmt::Display for SwarmCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.scene, grouped(self.count))
    }
}

/// A contender's game, and what has been measured of it.
struct Runner {
    contender: Contender,
    game: Game,
    samples: Samples,
    move_times: Vec<Duration>,
    passes: Vec<CollisionStats>,
}

impl Runner {
    fn warm_up(scene: &Barrage, contender: Contender) -> Self {
        let mut game = Game::with_shots(scene, contender);
        (0..WARM_UP_FRAMES).for_each(|_| game.app.update());
        Self {
            contender,
            game,
            samples: Samples::default(),
            move_times: Vec::new(),
            passes: Vec::new(),
        }
    }

    /// Returns the median frame in milliseconds.
    fn take_turn(&mut self, frames: usize) -> f64 {
        for _ in 0..frames {
            self.samples.add_frames(time(|| self.game.app.update()), 1);
            self.move_times.push(self.game.move_time());
            self.passes.push(self.game.stats().clone());
        }
        self.samples.latest_ms(frames)
    }

    fn summary(&self, case: SwarmCase) -> SwarmRun {
        let stats = self.game.stats();
        SwarmRun {
            case,
            contender: self.contender,
            timing: self.samples.timing(),
            frame_ms: self.samples.cost(),
            move_ms: median_ms(self.move_times.iter().copied()),
            pass_ms: median_ms(self.passes.iter().map(CollisionStats::total_time)),
            swarm_ms: median_ms(self.passes.iter().map(|pass| pass.swarm_time)),
            candidate_pairs: stats.candidate_pairs,
            hits: stats.hits + stats.swarm_hits,
        }
    }
}

pub fn run(case: SwarmCase, options: &Options) -> Result<Vec<SwarmRun>, String> {
    let scene = Barrage::new(case.scene, case.count, options.seed);
    let can_run =
        |it| matches!(it, Swarm | SwarmSerial) || case.count <= MOST_ENTITIES || options.slow;
    let mut runners: Vec<Runner> = (CONTENDERS.into_iter())
        .filter(|&contender| options.names(contender) && can_run(contender))
        .map(|contender| Runner::warm_up(&scene, contender))
        .collect();
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let turn = options.frames.unwrap_or(TURN).min(TURN);
    // All play every round, so that they stay on the same frame.
    while runners
        .iter()
        .any(|runner| quota.wants_more(&runner.samples))
    {
        let mut frames = Vec::new();
        let spent = time(|| frames.extend(runners.iter_mut().map(|it| it.take_turn(turn))));
        for (runner, frame_ms) in runners.iter_mut().zip(frames) {
            runner.samples.add_turn(frame_ms, spent);
        }
        check_pairs(&runners)?;
    }
    Ok(runners.iter().map(|runner| runner.summary(case)).collect())
}

fn check_pairs(runners: &[Runner]) -> Result<(), String> {
    let [first, others @ ..] = runners else {
        return Ok(());
    };
    let expected = (!others.is_empty()).then(|| first.game.pairs());
    match (others.iter()).find(|other| expected != Some(other.game.pairs())) {
        Some(other) => Err(format!(
            "{} disagrees with {}",
            other.contender, first.contender
        )),
        None => Ok(()),
    }
}

/// What one swarm adds to the heap of a game that has none, and what its serial passes allocate.
pub fn memory(case: SwarmCase, options: &Options) -> SwarmMemoryRun {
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
    growing.watch(|| game.spawn_swarms(&scene, case.count));
    play(&mut game, &mut growing);
    play(&mut game, &mut steady);
    SwarmMemoryRun {
        case,
        peak_bytes: growing.peak - Game::own_bytes(case.count),
        steady_passes: passes,
        steady_allocations: steady.allocations,
    }
}
