//! Whole frames of a game of shots, which are entities or the members of swarms.
//!
//! A frame fires again the shots that are spent or expired, moves all in a plain loop on one thread,
//! runs the pass and propagates transforms. The contenders take turns on the same frames, and must
//! find the same hits, but for those whose `Swept`, `HitOnce` or scales change what a hit is.

use std::time::Duration;

use bevy_hitbox::prelude::CollisionStats;
use hitbox_scenes::{Barrage, LIFETIME};
use serde::Serialize;

use super::{
    options::Options,
    timing::{Estimate, Quota, Samples, Timing, median_ms},
};
use crate::{
    clock::time,
    contender::Contender::{self, *},
    pair::differences,
    scenes::{case::SwarmCase, swarms::game::Game},
};

pub const CONTENDERS: [Contender; 8] = [
    Swarm,
    SwarmSerial,
    SmallSwarms,
    Hitbox,
    HandWritten,
    SweptSwarm,
    HitOnceSwarm,
    ScaledSwarm,
];

/// More shots than this are only run in one swarm.
const MOST_ENTITIES: usize = 1_000_000;
const WARM_UP_FRAMES: usize = 4;
/// The first frames of a turn find the caches full of another's data.
const TURN: usize = 9;
const USUAL_TURNS: usize = 30;
const USUAL_TIME: Duration = Duration::from_secs(4);
const BUDGET: Duration = Duration::from_secs(30);

/// One contender on one barrage.
#[derive(Clone, Debug, Serialize)]
pub struct SwarmRun {
    #[serde(flatten)]
    pub case: SwarmCase,
    pub contender: Contender,
    #[serde(flatten)]
    pub timing: Timing,
    /// The whole frame, over its turns.
    pub frame_ms: Estimate,
    /// The median of the loop that moves the shots.
    pub move_ms: f64,
    /// That of all stages of the pass.
    pub pass_ms: f64,
    /// That of the stage for swarms, or of the hand-written grid's build and search.
    pub swarm_ms: f64,
    /// The same for each turn.
    pub swarm_turns_ms: Vec<f64>,
    /// In the last frame, as are the hits.
    pub candidate_pairs: usize,
    pub hits: usize,
}

impl SwarmRun {
    pub fn name(&self) -> String {
        match self.contender {
            Hitbox => String::from("entities"),
            contender => contender.to_string(),
        }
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
        // What `HitOnce` remembers grows until the first shots have all expired.
        let run_in = if contender == HitOnceSwarm {
            LIFETIME
        } else {
            0
        };
        (0..run_in + WARM_UP_FRAMES).for_each(|_| game.app.update());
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
        let swarm_ms = |passes: &[CollisionStats]| median_ms(passes.iter().map(|it| it.swarm_time));
        SwarmRun {
            case,
            contender: self.contender,
            timing: self.samples.timing(),
            frame_ms: self.samples.cost(),
            move_ms: median_ms(self.move_times.iter().copied()),
            pass_ms: median_ms(self.passes.iter().map(CollisionStats::total_time)),
            swarm_ms: swarm_ms(&self.passes),
            swarm_turns_ms: self.passes.chunks(TURN).map(swarm_ms).collect(),
            candidate_pairs: stats.candidate_pairs,
            hits: stats.hits + stats.swarm_hits,
        }
    }
}

pub fn run(case: SwarmCase, options: &Options) -> Result<Vec<SwarmRun>, String> {
    let scene = Barrage::new(case.scene, case.count, options.seed);
    let mut runners: Vec<Runner> = (CONTENDERS.into_iter())
        .filter(|&contender| options.names(contender) && can_run(contender, case, options))
        .map(|contender| Runner::warm_up(&scene, contender))
        .collect();
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let turn = options.frames.unwrap_or(TURN).min(TURN);
    let mut rng = fastrand::Rng::with_seed(options.seed);
    // All play every round, so that they stay on the same frame.
    while runners
        .iter()
        .any(|runner| quota.wants_more(&runner.samples))
    {
        // Whoever went before leaves its mark on the caches and the threads.
        let (mut round, mut frames) = (Vec::from_iter(&mut runners), Vec::new());
        rng.shuffle(&mut round);
        let spent = time(|| frames.extend(round.iter_mut().map(|it| it.take_turn(turn))));
        for (runner, frame_ms) in round.into_iter().zip(frames) {
            runner.samples.add_turn(frame_ms, spent);
        }
        check_pairs(&runners)?;
    }
    Ok(runners.iter().map(|runner| runner.summary(case)).collect())
}

fn can_run(contender: Contender, case: SwarmCase, options: &Options) -> bool {
    let is_horde = case.scene.is_horde();
    match contender {
        Swarm | SwarmSerial => true,
        HandWritten | SweptSwarm | HitOnceSwarm | ScaledSwarm => is_horde,
        _ => !is_horde && (case.count <= MOST_ENTITIES || options.slow),
    }
}

fn check_pairs(runners: &[Runner]) -> Result<(), String> {
    let is_plain =
        |runner: &&Runner| !matches!(runner.contender, SweptSwarm | HitOnceSwarm | ScaledSwarm);
    let plain: Vec<&Runner> = runners.iter().filter(is_plain).collect();
    // One that plays alone is spared the listing of its hits.
    let [first, _, ..] = plain[..] else {
        return Ok(());
    };
    let expected = first.game.pairs();
    for other in &plain[1..] {
        let found = other.game.pairs();
        let mut faults = differences(&expected, &found);
        if let Some((pair, fault)) = faults.find(|&(pair, _)| !other.game.only_touch(pair)) {
            let (name, reference) = (other.contender, first.contender);
            return Err(format!(
                "{name} disagrees with {reference}: it {fault} {pair:?}"
            ));
        }
        if !found.is_sorted_by(|a, b| a < b) {
            return Err(format!("{} reports a hit twice", other.contender));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use hitbox_scenes::BarrageKind::{Dense, Sparse};

    use super::*;

    #[test]
    fn the_grid_finds_the_hits_of_a_swarm_and_fails_the_run_on_another_frame() {
        for kind in [Sparse, Dense] {
            let scene = Barrage::new(kind, 2000, 1);
            let mut runners = [SwarmSerial, HandWritten].map(|it| Runner::warm_up(&scene, it));
            assert!(runners[1].game.pairs().len() > 100, "{kind}");
            assert_eq!(check_pairs(&runners), Ok(()));
            runners[1].take_turn(1);
            assert!(check_pairs(&runners).unwrap_err().contains("disagrees"));
        }
    }
}
