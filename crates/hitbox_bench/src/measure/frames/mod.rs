//! Whole frames of a headless `App`.
//!
//! Each contender has an `App` of its own. They take turns of a few frames, and after each round
//! their pairs are compared. A cost is the median, over the rounds, of a contender's frame less the
//! bare frame of the same round.

mod agreement;
#[cfg(test)]
mod tests;

use std::time::Duration;

use bevy_hitbox::prelude::CollisionStats;
use hitbox_scenes::{Scene, SceneKind};

use super::{
    allocator::Meter,
    options::Options,
    run::Run,
    stages::stages,
    timing::{Quota, Samples},
};
use crate::{
    clock::time,
    contender::Contender,
    pair::Pair,
    scenes::{
        case::Case,
        frames::{
            detector::{Bare, Detector},
            game::Game,
            hand_written::HandWritten,
            ours::Hitbox,
        },
    },
};

/// Untimed. In them the plugins take in the colliders, and every first hit starts.
const WARM_UP_FRAMES: usize = 4;
/// The first frame of a turn finds the caches full of another's data, so small scenes, which
/// would fit in them, get longer turns.
const ACTORS_PER_TURN: usize = 300_000;
const LONGEST_TURN: usize = 5;
const USUAL_TURNS: usize = 40;
const USUAL_TIME: Duration = Duration::from_secs(1);
const BUDGET: Duration = Duration::from_secs(6);

/// A contender's game, and what has been measured of it.
struct Runner {
    game: Game,
    samples: Samples,
    passes: Vec<CollisionStats>,
    run: Run,
}

impl Runner {
    /// Builds the game and plays the untimed frames, which is also where its memory is measured.
    fn warm_up(run: Run, detector: impl Detector, scene: &Scene) -> Self {
        let mut meter = Meter::default();
        let mut game = meter.watch(|| Game::new(detector, scene));
        meter.watch(|| (0..WARM_UP_FRAMES).for_each(|_| game.update()));
        Self {
            game,
            samples: Samples::default(),
            passes: Vec::new(),
            run: Run {
                peak_bytes: meter.peak,
                ..run
            },
        }
    }

    /// Returns the median frame in milliseconds, and the time of the whole turn.
    fn take_turn(&mut self, frames: usize) -> (f64, Duration) {
        let spent = time(|| {
            for _ in 0..frames {
                self.samples.add_frames(time(|| self.game.update()), 1);
                self.run.event_hashes.push(self.game.tally().hash);
                self.passes
                    .extend(self.game.app.world().get_resource().cloned());
            }
        });
        (self.samples.latest_ms(frames), spent)
    }
}

/// The runners of one case, the bare frame first.
struct Lineup<'a> {
    case: Case,
    scene: Scene,
    options: &'a Options,
    runners: Vec<Runner>,
}

impl<'a> Lineup<'a> {
    fn new(case: Case, options: &'a Options) -> Self {
        let scene = case.first_frame(options.seed);
        let bare = Runner::warm_up(Run::new(case, Contender::Bare, ""), Bare, &scene);
        let runners = vec![bare];
        Self {
            case,
            scene,
            options,
            runners,
        }
    }

    fn enter(&mut self, contender: Contender, setting: &str, detector: impl Detector) {
        if self.options.enters(contender, self.case) {
            let run = Run::new(self.case, contender, setting);
            self.runners
                .push(Runner::warm_up(run, detector, &self.scene));
        }
    }

    fn play(mut self) -> Result<Vec<Run>, String> {
        (0..WARM_UP_FRAMES).for_each(|_| self.scene.step());
        let longest = self.options.frames.unwrap_or(usize::MAX).min(LONGEST_TURN);
        let turn = (ACTORS_PER_TURN / self.case.count).clamp(1, longest);
        let quota = Quota {
            frames: self.options.frames,
            usual_turns: USUAL_TURNS,
            usual_time: USUAL_TIME,
            budget: BUDGET,
        };
        let mut rng = fastrand::Rng::with_seed(self.options.seed);
        loop {
            let (bare, others) = self.runners.split_at_mut(1);
            let mut round: Vec<&mut Runner> = (others.iter_mut())
                .filter(|runner| quota.wants_more(&runner.samples))
                .collect();
            if round.is_empty() {
                return Ok(self.into_runs());
            }
            rng.shuffle(&mut round);
            play_round(&mut bare[0], &mut round, turn);
            (1..turn).for_each(|_| self.scene.step());
            let before = self.scene.clone();
            self.scene.step();
            // Ours is the reference, if it plays.
            round.sort_by_key(|runner| runner.run.contender.rounds_differently());
            check_pairs(&mut round, &self.scene)?;
            check_events(&round, [&before, &self.scene])?;
        }
    }

    fn into_runs(self) -> Vec<Run> {
        let bare_bytes = self.runners[0].run.peak_bytes;
        let runs = self.runners.into_iter().map(|runner| Run {
            timing: runner.samples.timing(),
            cost_ms: runner.samples.cost().median,
            noise: runner.samples.cost().noise,
            peak_bytes: runner.run.peak_bytes - bare_bytes,
            stages: stages(&runner.passes),
            ..runner.run
        });
        runs.filter(|run| run.timing.frames > 0).collect()
    }
}

pub fn run(case: Case, options: &Options) -> Result<Vec<Run>, String> {
    let mut lineup = Lineup::new(case, options);
    lineup.enter(Contender::Hitbox, "", Hitbox::new(true));
    lineup.enter(Contender::HitboxSerial, "", Hitbox::new(false));
    if case.scene == SceneKind::Bounce {
        lineup.enter(Contender::HandWritten, "", HandWritten);
    }
    #[cfg(feature = "peers")]
    enter_engines(&mut lineup);
    lineup.play()
}

#[cfg(feature = "peers")]
fn enter_engines(lineup: &mut Lineup) {
    use crate::scenes::frames::{
        avian::{Avian, is_passive},
        rapier::Rapier,
    };

    lineup.enter(Contender::Rapier, "stock", Rapier::Stock);
    lineup.enter(Contender::Rapier, "trimmed", Rapier::Trimmed);
    lineup.enter(Contender::Avian, "all sensors", Avian::AllSensors);
    if lineup.scene.actors().iter().any(is_passive) {
        lineup.enter(Contender::Avian, "static bodies", Avian::StaticBodies);
    }
}

/// The bare frame plays among our turns. Our costs are the small ones, so the machine's
/// speed must have the least time to drift between the frames that they are the difference of.
fn play_round(bare: &mut Runner, round: &mut [&mut Runner], frames: usize) {
    round.sort_by_key(|runner| runner.run.contender.is_peer());
    let mut turns = vec![round[0].take_turn(frames)];
    let (bare_ms, _) = bare.take_turn(frames);
    turns.extend(round[1..].iter_mut().map(|runner| runner.take_turn(frames)));
    for (runner, (frame_ms, spent)) in round.iter_mut().zip(turns) {
        runner.samples.add_turn(frame_ms - bare_ms, spent);
    }
}

fn check_pairs(round: &mut [&mut Runner], scene: &Scene) -> Result<(), String> {
    let mut reference: Option<(String, Vec<Pair>)> = None;
    for runner in round {
        let name = runner.run.name();
        let pairs = runner
            .game
            .pairs()
            .map_err(|cause| format!("{name} {cause}"))?;
        if runner.run.pairs == 0 {
            runner.run.pairs = pairs.len();
        }
        match &reference {
            Some((other, expected)) => {
                agreement::compare(scene.actors(), expected, &pairs, runner.run.contender)
                    .map_err(|cause| format!("{name} disagrees with {other}: it {cause}"))?;
            }
            None => reference = Some((name, pairs)),
        }
    }
    Ok(())
}

/// Holds the hand-written pass to the plugin's events, in the last frame of a round.
fn check_events(round: &[&mut Runner], frames: [&Scene; 2]) -> Result<(), String> {
    let ours = (round.first()).filter(|runner| !runner.run.contender.rounds_differently());
    let by_hand = (round.iter()).find(|runner| runner.run.contender == Contender::HandWritten);
    let (Some(ours), Some(by_hand)) = (ours, by_hand) else {
        return Ok(());
    };
    let [expected, found] = [ours, by_hand].map(|runner| runner.game.events());
    agreement::compare_events(frames.map(Scene::actors), &expected, &found).map_err(|cause| {
        let [name, other] = [by_hand, ours].map(|runner| runner.run.name());
        format!("{name} disagrees with {other}: it {cause}")
    })
}
