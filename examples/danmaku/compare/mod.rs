//! Times every broad phase and level on the current scene, which stands still meanwhile.
//!
//! Each takes its turn in the ordinary collision pass, one pass a frame, so the window stays alive.
//! The turns go round several times. A slow moment of the machine then shows as a wider spread,
//! and not as a slow method. In Danmaku, the trials of [`storage`] come first.

pub mod storage;
mod verdict;

use std::{fmt, time::Duration};

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::flags::MAX_LEVEL;
use crate::guard::{self, Refusal};
use crate::scenes::{Scene, SceneSettings};
use crate::timings::GameTimes;
use storage::StorageTrials;
pub use verdict::{Spread, Verdict};

const ROUNDS: usize = 5;

/// The passes that are timed in a turn. One more comes first, and pays for the change of method.
const TIMED_PASSES: usize = 2;

/// A method that has taken this long is too slow for more turns to matter.
const PATIENCE: Duration = Duration::from_millis(200);

/// A way to find pairs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    BruteForce,
    Quadtree(QuadtreeLevel),
    Grid,
}

impl Method {
    fn all() -> impl Iterator<Item = Self> {
        let levels = (0..=MAX_LEVEL)
            .map(QuadtreeLevel::Fixed)
            .chain([QuadtreeLevel::Auto]);
        [Self::BruteForce]
            .into_iter()
            .chain(levels.map(Self::Quadtree))
            .chain([Self::Grid])
    }

    pub fn of(settings: &CollisionSettings) -> Self {
        match settings.broad_phase {
            BroadPhase::BruteForce => Self::BruteForce,
            BroadPhase::Grid => Self::Grid,
            _ => Self::Quadtree(settings.level),
        }
    }

    fn fixed_level(self) -> Option<u8> {
        match self {
            Self::Quadtree(QuadtreeLevel::Fixed(level)) => Some(level),
            _ => None,
        }
    }

    /// `settings`, but with this method.
    pub fn applied_to(self, settings: &CollisionSettings) -> CollisionSettings {
        let mut settings = settings.clone();
        (settings.broad_phase, settings.level) = match self {
            Self::BruteForce => (BroadPhase::BruteForce, settings.level),
            Self::Quadtree(level) => (BroadPhase::Quadtree, level),
            Self::Grid => (BroadPhase::Grid, settings.level),
        };
        settings
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BruteForce => write!(f, "brute force"),
            Self::Quadtree(QuadtreeLevel::Fixed(level)) => write!(f, "quadtree, level {level}"),
            Self::Quadtree(_) => write!(f, "quadtree, automatic level"),
            Self::Grid => write!(f, "grid"),
        }
    }
}

/// One method's part in a comparison.
pub struct Trial {
    pub method: Method,
    /// Why the guard left it out.
    pub refusal: Option<Refusal>,
    times: Vec<Duration>,
}

impl Trial {
    /// The time of the stages that can depend on the method.
    pub fn spread(&self) -> Option<Spread> {
        Spread::of(&self.times)
    }

    fn is_done(&self) -> bool {
        let spent: Duration = self.times.iter().sum();
        self.refusal.is_some() || self.times.len() >= ROUNDS * TIMED_PASSES || spent > PATIENCE
    }
}

/// Insert this to start a comparison. It keeps the results until it is removed.
#[derive(Resource)]
pub struct Comparison {
    pub storages: Option<StorageTrials>,
    pub trials: Vec<Trial>,
    /// The trial whose turn it is, until all are done.
    turn: Option<usize>,
    /// The passes of this turn so far.
    passes: usize,
    /// The user's settings, which return at the end.
    settings: CollisionSettings,
    scene_settings: SceneSettings,
}

impl Comparison {
    pub fn new(scene: Scene, scene_settings: &SceneSettings, settings: &CollisionSettings) -> Self {
        let trial = |method: Method| Trial {
            method,
            refusal: guard::check(scene, scene_settings, &method.applied_to(settings)).err(),
            times: Vec::new(),
        };
        let trials: Vec<_> = Method::all().map(trial).collect();
        let has_bullets =
            scene == Scene::Danmaku && guard::check(scene, scene_settings, settings).is_ok();
        Self {
            storages: has_bullets.then(|| StorageTrials::new(scene_settings)),
            turn: trials.iter().position(|trial| !trial.is_done()),
            passes: 0,
            trials,
            settings: settings.clone(),
            scene_settings: *scene_settings,
        }
    }

    pub fn is_running(&self) -> bool {
        self.turn.is_some() || self.bullets_on_trial().is_some()
    }

    fn bullets_on_trial(&self) -> Option<SceneSettings> {
        self.storages.as_ref()?.current()
    }

    /// The method whose turn it is, until all are done.
    fn current(&self) -> Option<Method> {
        self.turn.map(|turn| self.trials[turn].method)
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        let share = |trial: &Trial| match trial.is_done() {
            true => 1.0,
            false => trial.times.len() as f32 / (ROUNDS * TIMED_PASSES) as f32,
        };
        self.trials.iter().map(share).sum::<f32>() / self.trials.len() as f32
    }

    /// The winners, once all are done.
    pub fn verdict(&self) -> Option<Verdict> {
        let timed = (self.trials.iter()).filter_map(|trial| Some((trial.method, trial.spread()?)));
        Verdict::of(timed).filter(|_| self.turn.is_none())
    }

    fn record(&mut self, time: Duration) {
        let Some(turn) = self.turn else { return };
        if self.passes > 0 {
            self.trials[turn].times.push(time);
        }
        self.passes += 1;
        if self.passes > TIMED_PASSES {
            let mut others_first = (turn + 1..self.trials.len()).chain(0..=turn);
            self.turn = others_first.find(|&next| !self.trials[next].is_done());
            self.passes = 0;
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedFirst, begin_pass.run_if(is_running))
        .add_systems(FixedLast, end_pass.run_if(is_running));
}

pub fn is_running(comparison: Option<Res<Comparison>>) -> bool {
    comparison.is_some_and(|comparison| comparison.is_running())
}

pub fn is_timing_bullets(comparison: Option<Res<Comparison>>) -> bool {
    comparison.is_some_and(|comparison| comparison.bullets_on_trial().is_some())
}

fn begin_pass(
    comparison: Res<Comparison>,
    mut settings: ResMut<CollisionSettings>,
    mut scene_settings: ResMut<SceneSettings>,
) {
    if let Some(bullets) = comparison.bullets_on_trial() {
        *scene_settings = bullets;
    } else if let Some(method) = comparison.current() {
        *settings = method.applied_to(&comparison.settings);
    }
}

fn end_pass(
    mut comparison: ResMut<Comparison>,
    (stats, game): (Res<CollisionStats>, Res<GameTimes>),
    mut settings: ResMut<CollisionSettings>,
    mut scene_settings: ResMut<SceneSettings>,
) {
    match &mut comparison.storages {
        Some(trials) if trials.current().is_some() => trials.record(stats.clone(), *game),
        _ => comparison.record(stats.rebuild_time + stats.pair_time + stats.swarm_time),
    }
    *settings = comparison.settings.clone();
    *scene_settings = comparison.scene_settings;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Game, parse};

    pub fn comparison(line: &str) -> Comparison {
        let flags = parse(line).unwrap();
        Comparison::new(
            flags.scene,
            &flags.scene_settings(),
            &flags.collision_settings(),
        )
    }

    #[test]
    fn every_method_runs_on_a_still_scene_and_the_settings_return() {
        let line = "--scene actors --actors 2000 --level 3";
        let mut game = Game::new(line);
        game.play(2);
        let before = game.crowd();
        game.world().insert_resource(comparison(line));

        let mut levels = Vec::new();
        while let Some(method) = game.resource::<Comparison>().current() {
            game.play(1);
            levels.push((method, game.resource::<LinearQuadtree>().level()));
        }
        for level in [0, 1, 2] {
            assert!(levels.contains(&(Method::Quadtree(QuadtreeLevel::Fixed(level)), level)));
        }
        let comparison = game.resource::<Comparison>();
        assert_eq!(
            comparison.trials.iter().filter_map(Trial::spread).count(),
            14
        );
        assert!(comparison.verdict().is_some());
        assert_eq!(game.crowd(), before);
        let settings = game.resource::<CollisionSettings>();
        assert_eq!(
            Method::of(&settings),
            Method::Quadtree(QuadtreeLevel::Fixed(3))
        );
    }

    /// Feeds a comparison the microseconds that `time` gives each method and pass.
    fn timed_by(time: impl Fn(Method, usize) -> u64) -> Comparison {
        let mut comparison = comparison("--scene actors");
        let mut passes = 0..;
        while let Some((method, pass)) = comparison.current().zip(passes.next()) {
            assert!(comparison.verdict().is_none());
            comparison.record(Duration::from_micros(time(method, pass)));
        }
        assert_eq!(comparison.progress(), 1.0);
        comparison
    }

    #[test]
    fn a_machine_that_speeds_up_meanwhile_makes_no_method_win() {
        let comparison = timed_by(|_, pass| 1000 - 3 * pass as u64);
        assert_eq!(comparison.verdict().unwrap().winners.len(), 14);
    }

    #[test]
    fn the_pass_that_changes_the_method_is_not_timed() {
        let last = std::cell::Cell::new(None);
        let comparison = timed_by(|method, _| match method {
            _ if last.replace(Some(method)) != Some(method) => 5000,
            Method::Grid => 100,
            _ => 200,
        });
        assert_eq!(comparison.verdict().unwrap().winners, [Method::Grid]);
        let grid = comparison.trials.last().unwrap();
        assert_eq!(grid.times, [Duration::from_micros(100); 10]);
    }

    #[test]
    fn a_very_slow_method_gets_one_turn() {
        let comparison = timed_by(|method, _| match method {
            Method::BruteForce => 150_000,
            _ => 100,
        });
        let passes = [0, 1].map(|trial| comparison.trials[trial].times.len());
        assert_eq!(passes, [2, 10]);
    }

    #[test]
    fn methods_that_would_hang_are_left_out() {
        let comparison = comparison("--scene actors --actors 200000");
        let refused = comparison
            .trials
            .iter()
            .take_while(|trial| trial.refusal.is_some());
        assert_eq!(refused.count(), 4, "brute force and levels 0 to 2");
        assert_eq!(
            comparison.current(),
            Some(Method::Quadtree(QuadtreeLevel::Fixed(3)))
        );
    }
}
