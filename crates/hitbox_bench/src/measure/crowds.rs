//! Ticks of a horde that chases a hero. Only the moving is timed: not the steering, and not Bevy's
//! propagation of transforms.
//!
//! All scenes and contenders take turns, since the targets compare them. The engines play the open
//! field, with the fewest substeps that hold the crowd.

use std::time::Duration;

use bevy_hitbox::prelude::CrowdAgent;
use hitbox_scenes::Shape;
use serde::Serialize;

use super::{
    allocator::Meter,
    options::Options,
    timing::{Estimate, Quota, Samples, Timing},
};
use crate::{
    clock::time,
    contender::Contender::{self, *},
    scenes::crowds::{
        chase::{Chase, CrowdCase, Overlaps, Terrain},
        game::Game,
        ours::Ours,
    },
};

pub const AGENTS: usize = 10_000;
pub const CONTENDERS: [Contender; 4] = [Hitbox, HitboxSerial, Rapier, Avian];

/// Untimed. By then the horde has closed up, and its pressure has reached the rim.
const SETTLING_TICKS: usize = 180;
const STEADY_TICKS: usize = 30;
/// The first ticks of a turn find the caches full of another's data.
const TURN: usize = 5;
const USUAL_TURNS: usize = 30;
const USUAL_TIME: Duration = Duration::from_secs(3);
const BUDGET: Duration = Duration::from_secs(5);

/// One contender on one chase.
#[derive(Clone, Debug, Serialize)]
pub struct CrowdRun {
    #[serde(flatten)]
    pub case: CrowdCase,
    pub contender: Contender,
    pub setting: String,
    #[serde(flatten)]
    pub timing: Timing,
    /// Of a tick, over its turns.
    pub cost_ms: Estimate,
    /// The same for each turn.
    pub turns_ms: Vec<f64>,
    /// After the last tick.
    pub overlaps: Overlaps,
    /// Only of our serial runs.
    pub memory: Option<CrowdMemory>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct CrowdMemory {
    /// The component, and the most that `move_crowds` held.
    pub bytes_per_agent: f64,
    pub steady_ticks: usize,
    /// In all of those ticks together.
    pub steady_allocations: usize,
}

struct Runner {
    game: Game,
    samples: Samples,
    run: CrowdRun,
}

impl Runner {
    fn new(case: CrowdCase, (contender, setting): (Contender, String), game: Game) -> Self {
        let run = CrowdRun {
            case,
            contender,
            setting,
            timing: Timing::default(),
            cost_ms: Estimate::default(),
            turns_ms: Vec::new(),
            overlaps: Overlaps::default(),
            memory: None,
        };
        let samples = Samples::default();
        Self { game, samples, run }
    }

    fn ours(case: CrowdCase, contender: Contender, chase: &Chase) -> Self {
        let (parallel, has_walls) = (contender == Hitbox, chase.cave.is_some());
        let mut game = Game::new(
            Ours {
                parallel,
                has_walls,
            },
            chase,
        );
        let [growing, steady] = [SETTLING_TICKS, STEADY_TICKS].map(|ticks| {
            let mut meter = Meter::default();
            (0..ticks).for_each(|_| game.tick(|tick| meter.watch(tick)));
            meter
        });
        let mut runner = Self::new(case, (contender, String::new()), game);
        runner.run.memory = (!parallel).then_some(CrowdMemory {
            bytes_per_agent: growing.peak as f64 / case.count as f64
                + size_of::<CrowdAgent>() as f64,
            steady_ticks: STEADY_TICKS,
            steady_allocations: steady.allocations,
        });
        runner
    }

    /// With the fewest substeps that hold the crowd, or else with the most that are tried.
    #[cfg(feature = "peers")]
    fn engine(case: CrowdCase, contender: Contender, chase: &Chase) -> Self {
        use crate::scenes::crowds::{avian, rapier};
        const MOST_SUBSTEPS: u32 = 8;
        const TICKS_PER_LOOK: usize = 20;

        let settle = |substeps: u32| {
            let mut game = match contender {
                Avian => Game::new(avian::Avian { substeps }, chase),
                _ => Game::new(rapier::Rapier { substeps }, chase),
            };
            // A crowd that has melted will not recover, and its ticks are slow.
            let has_melted = (0..SETTLING_TICKS / TICKS_PER_LOOK).any(|_| {
                (0..TICKS_PER_LOOK).for_each(|_| game.tick(|tick| tick()));
                f64::from(game.overlaps().mean) > Overlaps::LIMIT
            });
            let overlaps = game.overlaps();
            eprintln!("{contender}, substeps: {substeps}, {overlaps:?}");
            let setting = format!("substeps: {substeps}");
            (!has_melted && f64::from(overlaps.percentile_99) < Overlaps::LIMIT
                || substeps == MOST_SUBSTEPS)
                .then(|| Self::new(case, (contender, setting), game))
        };
        (1..).find_map(settle).expect("the last is taken")
    }

    fn take_turn(&mut self, ticks: usize) {
        let spent = time(|| {
            for _ in 0..ticks {
                self.samples
                    .add_frames(self.game.tick(|tick| time(tick)), 1);
            }
        });
        self.samples.add_turn(self.samples.latest_ms(ticks), spent);
    }

    /// Fails if it is ours, and an agent is in the rock.
    fn finish(mut self, chase: &Chase) -> Result<CrowdRun, String> {
        let is_buried = |cave: &hitbox_scenes::Cave| {
            (self.game.discs().iter()).any(|it| {
                cave.buries(
                    Shape::Circle {
                        width: 2.0 * it.radius,
                    },
                    it.center,
                    1e-3,
                )
            })
        };
        if chase.cave.as_ref().is_some_and(is_buried) {
            return Err(format!(
                "{} leaves an agent in the rock",
                self.run.contender
            ));
        }
        Ok(CrowdRun {
            timing: self.samples.timing(),
            cost_ms: self.samples.cost(),
            turns_ms: self.samples.turns().to_vec(),
            overlaps: self.game.overlaps(),
            ..self.run
        })
    }
}

/// The open field, then the scenes that are held against it.
pub fn cases(count: usize) -> [CrowdCase; 4] {
    use Terrain::*;
    [
        (Field, count),
        (Tiles, count),
        (Bosses, count),
        (Field, 10 * count),
    ]
    .map(|(scene, count)| CrowdCase { scene, count })
}

pub fn run(count: usize, options: &Options) -> Result<Vec<CrowdRun>, String> {
    let cases = cases(count);
    let chases = cases.map(|case| Chase::new(case, options.seed));
    let mut runners = Vec::new();
    for (&case, chase) in cases.iter().zip(&chases) {
        for contender in CONTENDERS.into_iter().filter(|&it| options.names(it)) {
            match contender {
                Hitbox | HitboxSerial => {
                    runners.push((Runner::ours(case, contender, chase), chase))
                }
                #[cfg(feature = "peers")]
                _ if case == cases[0] => {
                    runners.push((Runner::engine(case, contender, chase), chase))
                }
                _ => {}
            }
        }
    }

    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let ticks = options.frames.unwrap_or(TURN).min(TURN);
    while runners.iter().any(|(it, _)| quota.wants_more(&it.samples)) {
        for (runner, _) in &mut runners {
            if quota.wants_more(&runner.samples) {
                runner.take_turn(ticks);
            }
        }
    }
    (runners
        .into_iter()
        .map(|(runner, chase)| runner.finish(chase)))
    .collect()
}
