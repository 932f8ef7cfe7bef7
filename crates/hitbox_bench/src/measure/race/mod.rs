//! Times contenders that turn a frame's boxes into pairs of indices, on one core.
//!
//! Each is first [tuned](settings) to its best settings. Then all take turns on the same
//! frames, in a new order each round, and every answer is checked outside the timed part.

pub mod settings;
pub mod turn;

use std::time::Duration;

use hitbox_broadphase::Aabb;

use super::{
    allocator::Meter,
    options::Options,
    run::Run,
    timing::{Quota, Samples},
};
use crate::{clock::milliseconds, contender::Contender, pair::Pair, scenes::case::Case};
use settings::{Entry, Setting};
use turn::{Finder, Turn};

/// Decides whether answers are the same. Errors say what is wrong with the answer.
pub trait Checker {
    /// Brings an answer into a form that can be compared.
    fn normalize(
        &self,
        boxes: &[Aabb],
        by: Contender,
        answer: &mut Vec<Pair>,
    ) -> Result<(), String>;

    fn compare(&self, boxes: &[Aabb], expected: &[Pair], found: &[Pair]) -> Result<(), String>;
}

const USUAL_TURNS: usize = 31;
const USUAL_TIME: Duration = Duration::from_millis(300);
const BUDGET: Duration = Duration::from_millis(1000);

/// A contender at one setting.
struct Runner<'a> {
    finder: Finder<'a>,
    samples: Samples,
    run: Run,
}

impl<'a> Runner<'a> {
    /// Builds it and runs an untimed turn, which is also where its memory is measured.
    fn warm_up(case: Case, contender: Contender, setting: &Setting<'a>, turn: &mut Turn) -> Self {
        let mut meter = Meter::default();
        let mut finder = meter.watch(|| setting.build());
        meter.watch(|| turn.run(&mut finder));
        let run = Run {
            peak_bytes: meter.peak,
            ..Run::new(case, contender, &setting.name)
        };
        let samples = Samples::default();
        Self {
            finder,
            samples,
            run,
        }
    }
}

/// Runs the entries that `options` let in. It fails if `checker` finds that two disagree.
pub fn race(
    case: Case,
    mut entries: Vec<Entry>,
    checker: &impl Checker,
    options: &Options,
) -> Result<Vec<Run>, String> {
    entries.retain(|entry| options.enters(entry.contender, case));
    let mut scene = case.first_frame(options.seed);
    let finalists = settings::tune(entries, scene.clone());
    let Some((_, first)) = finalists.first() else {
        return Ok(Vec::new());
    };

    // Growing the shared sink must count against nobody's time or memory.
    let mut turn = Turn::next(&mut scene);
    turn.run(&mut first.build());
    for answer in &mut turn.answers {
        answer.reserve(answer.len() + 1000);
    }

    let mut runners: Vec<Runner> = (finalists.iter())
        .map(|(contender, setting)| Runner::warm_up(case, *contender, setting, &mut turn))
        .collect();
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let mut rng = fastrand::Rng::with_seed(options.seed);
    loop {
        let mut round: Vec<&mut Runner> = (runners.iter_mut())
            .filter(|runner| quota.wants_more(&runner.samples))
            .collect();
        if round.is_empty() {
            break;
        }
        rng.shuffle(&mut round);
        turn.advance(&mut scene);
        run_round(round, &mut turn, checker)?;
    }
    let runs = runners.into_iter().map(|runner| Run {
        timing: runner.samples.timing(),
        cost_ms: runner.samples.cost().median,
        noise: runner.samples.cost().noise,
        ..runner.run
    });
    Ok(runs.collect())
}

fn run_round(
    round: Vec<&mut Runner>,
    turn: &mut Turn,
    checker: &impl Checker,
) -> Result<(), String> {
    let mut reference: Option<(String, Vec<Vec<Pair>>)> = None;
    for runner in round {
        let is_first_turn = runner.run.pairs == 0;
        let time = turn.run(&mut runner.finder);
        let frames = turn.frames.len();
        runner.samples.add_frames(time, frames);
        runner
            .samples
            .add_turn(milliseconds(time) / frames as f64, time);

        let name = runner.run.name();
        for (frame, (boxes, answer)) in turn.frames.iter().zip(&mut turn.answers).enumerate() {
            (checker.normalize(boxes, runner.run.contender, answer))
                .map_err(|cause| format!("{name} {cause}"))?;
            if let Some((other, expected)) = &reference {
                (checker.compare(boxes, &expected[frame], answer))
                    .map_err(|cause| format!("{name} disagrees with {other}: it {cause}"))?;
            }
        }
        if is_first_turn {
            runner.run.pairs = turn.answers[0].len();
        }
        reference.get_or_insert_with(|| (name, turn.answers.clone()));
    }
    Ok(())
}
