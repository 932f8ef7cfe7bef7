//! Times every broad phase and level on the current scene, which stands still meanwhile.
//!
//! Each takes its turn in the ordinary collision pass, one pass a frame, so the window stays alive.

use std::{fmt, time::Duration};

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::flags::MAX_LEVEL;
use crate::guard::{self, Refusal};
use crate::scenes::{Scene, SceneSettings};
use crate::timings::median;

const PASSES: usize = 7;

/// A method that has taken this long is too slow for more passes to matter.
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
    /// The median time of rebuild and pair search, the stages that depend on the method.
    pub fn time(&self) -> Option<Duration> {
        (!self.times.is_empty()).then(|| median(self.times.iter().copied()))
    }

    fn is_done(&self) -> bool {
        let spent: Duration = self.times.iter().sum();
        self.refusal.is_some() || self.times.len() >= PASSES || spent > PATIENCE
    }
}

/// Insert this to start a comparison. It keeps the results until it is removed.
#[derive(Resource)]
pub struct Comparison {
    pub trials: Vec<Trial>,
    /// The user's settings, which return at the end.
    settings: CollisionSettings,
}

impl Comparison {
    pub fn new(scene: Scene, scene_settings: &SceneSettings, settings: &CollisionSettings) -> Self {
        let trial = |method: Method| Trial {
            method,
            refusal: guard::check(scene, scene_settings, &method.applied_to(settings)).err(),
            times: Vec::new(),
        };
        Self {
            trials: Method::all().map(trial).collect(),
            settings: settings.clone(),
        }
    }

    /// The method whose turn it is, until all are done.
    pub fn current(&self) -> Option<Method> {
        self.trials
            .iter()
            .find(|trial| !trial.is_done())
            .map(|trial| trial.method)
    }

    pub fn fastest(&self) -> Option<(Method, Duration)> {
        let timed = self
            .trials
            .iter()
            .filter_map(|trial| Some((trial.method, trial.time()?)));
        timed.min_by_key(|&(_, time)| time)
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedFirst, begin_pass.run_if(is_running))
        .add_systems(FixedLast, end_pass.run_if(is_running));
}

pub fn is_running(comparison: Option<Res<Comparison>>) -> bool {
    comparison.is_some_and(|comparison| comparison.current().is_some())
}

fn begin_pass(comparison: Res<Comparison>, mut settings: ResMut<CollisionSettings>) {
    if let Some(method) = comparison.current() {
        *settings = method.applied_to(&comparison.settings);
    }
}

fn end_pass(
    mut comparison: ResMut<Comparison>,
    stats: Res<CollisionStats>,
    mut settings: ResMut<CollisionSettings>,
) {
    if let Some(trial) = comparison.trials.iter_mut().find(|trial| !trial.is_done()) {
        trial.times.push(stats.rebuild_time + stats.pair_time);
    }
    *settings = comparison.settings.clone();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Game, parse};

    fn comparison(line: &str) -> Comparison {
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
        assert_eq!(comparison.trials.iter().filter_map(Trial::time).count(), 14);
        assert!(comparison.fastest().is_some());
        assert_eq!(game.crowd(), before);
        let settings = game.resource::<CollisionSettings>();
        assert_eq!(
            Method::of(&settings),
            Method::Quadtree(QuadtreeLevel::Fixed(3))
        );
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
