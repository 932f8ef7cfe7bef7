//! Bodies that move and slide through a cave, on one core.
//!
//! All contenders start with the same bodies in the same places, and are given the same wishes.
//! Only their movers' calls are timed. The bodies are no colliders, so they meet only the level.
//! After each frame, they are held to the cave's own cells.

#[cfg(feature = "peers")]
mod avian;
#[cfg(any(feature = "peers", test))]
mod merging;
mod ours;
#[cfg(test)]
mod tests;

use std::time::Duration;

use fastrand::Rng;
use hitbox_scenes::Cave;
use serde::Serialize;

use super::{
    options::Options,
    timing::{Estimate, Quota, Samples, Timing},
};
use crate::{
    clock::time,
    contender::Contender,
    scenes::{
        bodies::{Conduct, Crowd, Mover},
        caves::tunnels,
    },
};

pub const BODIES: usize = 10_000;
/// 10,000 bodies get a level of 264 × 264.
const CELLS_PER_BODY: usize = 7;
/// Untimed, before anyone starts. After them, as many bodies are at a wall as there will ever be.
const SETTLING_FRAMES: usize = 120;
/// The bodies are this much larger while they settle, so that no contender starts in touch.
const SETTLING_MARGIN: f32 = 0.25;
/// The first frame of a turn finds the caches full of another's data.
const FRAMES_PER_TURN: usize = 3;
const USUAL_TURNS: usize = 40;
const USUAL_TIME: Duration = Duration::from_millis(1500);
const BUDGET: Duration = Duration::from_secs(3);

/// One contender's mover, at one setting.
#[derive(Clone, Debug, Serialize)]
pub struct MoverRun {
    pub bodies: usize,
    pub contender: Contender,
    pub setting: String,
    /// Only these have the same wishes, and can be compared.
    pub top_down: bool,
    #[serde(flatten)]
    pub timing: Timing,
    /// Of a frame, over its turns.
    pub cost_ms: Estimate,
    #[serde(flatten)]
    pub conduct: Conduct,
}

impl MoverRun {
    pub fn new(contender: Contender, setting: &str) -> Self {
        Self {
            bodies: 0,
            contender,
            setting: setting.to_owned(),
            top_down: true,
            timing: Timing::default(),
            cost_ms: Estimate::default(),
            conduct: Conduct::default(),
        }
    }

    pub fn name(&self) -> String {
        self.contender.with_setting(&self.setting)
    }

    /// Whether the bodies get about, and at most one in a hundred has been in the rock. A mover
    /// that does less is not compared.
    pub fn moves_soundly(&self) -> bool {
        self.conduct.covered > 1.0 / 3.0 && self.conduct.buried <= self.bodies / 100
    }
}

/// A contender at one setting.
struct Runner {
    mover: Mover,
    crowd: Crowd,
    samples: Samples,
    run: MoverRun,
}

impl Runner {
    fn new(contender: Contender, setting: &str, mover: Mover, crowd: Crowd) -> Self {
        let run = MoverRun {
            bodies: crowd.bodies.len(),
            top_down: !crowd.has_gravity,
            ..MoverRun::new(contender, setting)
        };
        Self {
            mover,
            crowd,
            samples: Samples::default(),
            run,
        }
    }

    fn take_turn(&mut self, frames: usize, cave: &Cave) {
        let mut spent = Duration::ZERO;
        for _ in 0..frames {
            self.crowd.wish();
            let frame = time(|| (self.mover)(&mut self.crowd.bodies));
            self.samples.add_frames(frame, 1);
            spent += frame;
            self.crowd.record(cave);
        }
        (self.samples).add_turn(self.samples.latest_ms(frames), spent);
    }

    /// Fails if it is ours, and its bodies do not move as they should.
    fn finish(self) -> Result<MoverRun, String> {
        let run = MoverRun {
            timing: self.samples.timing(),
            cost_ms: self.samples.cost(),
            conduct: self.crowd.conduct(),
            ..self.run
        };
        if run.contender.is_peer() || run.conduct.buried == 0 && run.moves_soundly() {
            return Ok(run);
        }
        Err(format!(
            "{} leaves {} bodies in the rock, and covers {:.0}% of the way",
            run.name(),
            run.conduct.buried,
            100.0 * run.conduct.covered
        ))
    }
}

pub fn run(bodies: usize, options: &Options) -> Result<Vec<MoverRun>, String> {
    let mut rng = Rng::with_seed(options.seed);
    let cave = tunnels(CELLS_PER_BODY * bodies, &mut rng);
    let scattered = Crowd::new(bodies, &cave, SETTLING_MARGIN, &mut rng);
    let settled = |style: ours::Style| {
        let mut mover = ours::mover(&cave, style, SETTLING_MARGIN);
        let mut crowd = scattered.clone();
        crowd.has_gravity = style != ours::Style::TopDown;
        for _ in 0..SETTLING_FRAMES {
            crowd.wish();
            mover(&mut crowd.bodies);
        }
        crowd
    };

    let mut runners = Vec::new();
    if options.names(Contender::HitboxSerial) {
        runners.extend(ours::STYLES.map(|(name, style)| {
            let mover = ours::mover(&cave, style, 0.0);
            Runner::new(Contender::HitboxSerial, name, mover, settled(style))
        }));
    }
    #[cfg(feature = "peers")]
    if options.names(Contender::Avian) {
        let crowd = settled(ours::Style::TopDown);
        let enter = |(name, mover): (String, Mover)| {
            Runner::new(Contender::Avian, &name, mover, crowd.clone())
        };
        runners.extend(avian::movers(&cave).map(enter));
    }

    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let frames = FRAMES_PER_TURN.min(options.frames.unwrap_or(usize::MAX));
    loop {
        let mut round: Vec<&mut Runner> = (runners.iter_mut())
            .filter(|runner| quota.wants_more(&runner.samples))
            .collect();
        if round.is_empty() {
            return runners.into_iter().map(Runner::finish).collect();
        }
        rng.shuffle(&mut round);
        for runner in round {
            runner.take_turn(frames, &cave);
        }
    }
}
