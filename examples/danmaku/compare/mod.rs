//! Times every broad phase and level on the current scene, which stands still meanwhile.
//!
//! Each takes its turn in the ordinary collision pass, one [`batch`] a frame, so the window stays
//! alive. The turns go round several times. A slow moment of the machine then shows as a wider
//! spread, and not as a slow method. In Danmaku, the trials of [`storage`] come first.

mod batch;
pub mod storage;
#[cfg(test)]
mod tests;
mod verdict;

use std::{fmt, time::Duration};

use bevy::{app::FixedMain, platform::time::Instant, prelude::*};
use bevy_hitbox::prelude::*;

use crate::flags::MAX_LEVEL;
use crate::guard::{self, Refusal};
use crate::scenes::{Scene, SceneSettings};
use crate::timings::{GameTimes, Sample};
use batch::{Batch, Batcher};
use storage::StorageTrials;
pub use verdict::{Spread, Verdict};

const ROUNDS: usize = 5;

/// The batches that are timed in a turn. One more comes first, and pays for the change of method.
const TIMED_BATCHES: usize = 2;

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
    /// The quartiles of its [`method_time`].
    pub fn spread(&self) -> Option<Spread> {
        Spread::of(&self.times)
    }

    fn is_done(&self) -> bool {
        let spent: Duration = self.times.iter().sum();
        self.refusal.is_some() || self.times.len() >= ROUNDS * TIMED_BATCHES || spent > PATIENCE
    }
}

/// The time of the stages that can depend on the method.
fn method_time(Sample { stats, .. }: &Sample) -> Duration {
    stats.rebuild_time + stats.pair_time + stats.swarm_time
}

/// Insert this to start a comparison. It keeps the results until what they are about changes.
#[derive(Resource)]
pub struct Comparison {
    pub storages: Option<StorageTrials>,
    pub trials: Vec<Trial>,
    /// The trial whose turn it is, until all are done.
    turn: Option<usize>,
    /// The batches of this turn so far.
    batches: usize,
    batcher: Batcher,
    scene: Scene,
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
            batches: 0,
            batcher: Batcher::new(batch::clock_step(), Instant::now()),
            scene,
            trials,
            settings: settings.clone(),
            scene_settings: *scene_settings,
        }
    }

    /// The scene and the counts that were timed.
    pub fn subject(&self) -> String {
        self.scene_settings.in_words(self.scene)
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
            false => trial.times.len() as f32 / (ROUNDS * TIMED_BATCHES) as f32,
        };
        self.trials.iter().map(share).sum::<f32>() / self.trials.len() as f32
    }

    /// The winners, once all are done.
    pub fn verdict(&self) -> Option<Verdict> {
        let timed = (self.trials.iter()).filter_map(|trial| Some((trial.method, trial.spread()?)));
        Verdict::of(timed).filter(|_| self.turn.is_none())
    }

    fn end_tick(&mut self, stats: CollisionStats, game: GameTimes, now: Instant) {
        match (self.batcher.end_tick(stats, game, now), &mut self.storages) {
            (Some(batch), Some(trials)) if trials.current().is_some() => trials.record(batch),
            (Some(batch), _) => self.record(&batch),
            (None, _) => {}
        }
    }

    fn record(&mut self, batch: &Batch) {
        let Some(turn) = self.turn else { return };
        if self.batches > 0 {
            self.trials[turn].times.push(batch.mean(method_time));
        }
        self.batches += 1;
        if self.batches > TIMED_BATCHES {
            let mut others_first = (turn + 1..self.trials.len()).chain(0..=turn);
            self.turn = others_first.find(|&next| !self.trials[next].is_done());
            self.batches = 0;
        }
    }
}

pub fn plugin(app: &mut App) {
    let complete_batch = complete_batch.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop);
    app.add_systems(FixedFirst, begin_tick.run_if(is_running))
        .add_systems(FixedLast, end_tick.run_if(is_running))
        .add_systems(RunFixedMainLoop, complete_batch.run_if(is_running))
        .add_systems(Update, drop_if_outdated);
}

pub fn is_running(comparison: Option<Res<Comparison>>) -> bool {
    comparison.is_some_and(|comparison| comparison.is_running())
}

pub fn is_timing_bullets(comparison: Option<Res<Comparison>>) -> bool {
    comparison.is_some_and(|comparison| comparison.bullets_on_trial().is_some())
}

fn begin_tick(
    mut comparison: ResMut<Comparison>,
    mut settings: ResMut<CollisionSettings>,
    mut scene_settings: ResMut<SceneSettings>,
) {
    comparison.batcher.begin_tick(Instant::now());
    if let Some(bullets) = comparison.bullets_on_trial() {
        *scene_settings = bullets;
    } else if let Some(method) = comparison.current() {
        *settings = method.applied_to(&comparison.settings);
    }
}

fn end_tick(
    mut comparison: ResMut<Comparison>,
    (stats, game): (Res<CollisionStats>, Res<GameTimes>),
    mut settings: ResMut<CollisionSettings>,
    mut scene_settings: ResMut<SceneSettings>,
) {
    comparison.end_tick(stats.clone(), *game, Instant::now());
    *settings = comparison.settings.clone();
    *scene_settings = comparison.scene_settings;
}

fn complete_batch(world: &mut World) {
    while world.resource::<Comparison>().batcher.is_open() {
        world.run_schedule(FixedMain);
    }
}

/// Another method does not outdate the results: they are there to choose one by.
fn drop_if_outdated(
    mut commands: Commands,
    comparison: If<Res<Comparison>>,
    (scene, scene_settings): (Res<State<Scene>>, Res<SceneSettings>),
    settings: Res<CollisionSettings>,
) {
    if comparison.scene != **scene
        || comparison.scene_settings != *scene_settings
        || comparison.settings.grid_cell_size != settings.grid_cell_size
    {
        commands.remove_resource::<Comparison>();
    }
}
