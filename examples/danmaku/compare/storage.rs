//! Times the same bullets as entities and as a swarm.
//!
//! Moving them is much of the difference, so they fly to and fro meanwhile. The rest of the game
//! stands still.

use std::time::Duration;

use super::{Spread, batch::Batch};
use crate::scenes::{MAX_ACTORS, SceneSettings, danmaku::Storage};
use crate::timings::Row;

/// The batches that pay for laying out the bullets, and are not timed.
const SETTLING_BATCHES: usize = 4;
const TIMED_BATCHES: usize = 12;
const BATCHES: usize = SETTLING_BATCHES + TIMED_BATCHES;

pub const STORAGES: [Storage; 2] = [Storage::Entities, Storage::Swarm];

/// One turn for each of the [`STORAGES`].
pub struct StorageTrials {
    /// The user's, but with no more bullets than can be entities, and no fireflies to dilute them.
    pub settings: SceneSettings,
    batches: Vec<Batch>,
}

impl StorageTrials {
    pub fn new(settings: &SceneSettings) -> Self {
        Self {
            settings: SceneSettings {
                actors: settings.actors.min(MAX_ACTORS),
                fireflies: 0,
                ..*settings
            },
            batches: Vec::new(),
        }
    }

    /// The settings for the coming tick, until both are done.
    pub fn current(&self) -> Option<SceneSettings> {
        // A turn begins with an empty field, so that both get the same new bullets.
        let is_empty = self.batches.len().is_multiple_of(BATCHES);
        Some(SceneSettings {
            actors: if is_empty { 0 } else { self.settings.actors },
            storage: *STORAGES.get(self.batches.len() / BATCHES)?,
            ..self.settings
        })
    }

    pub fn record(&mut self, batch: Batch) {
        self.batches.push(batch);
    }

    /// A row's times, for each of the [`STORAGES`].
    pub fn spreads(&self, row: &Row<Duration>) -> [Option<Spread>; 2] {
        [0, 1].map(|turn| {
            Spread::of(
                &self
                    .timed(turn)
                    .map(|batch| batch.mean(row.read))
                    .collect::<Vec<_>>(),
            )
        })
    }

    fn timed(&self, turn: usize) -> impl Iterator<Item = &Batch> {
        let batches = self.batches.iter().skip(turn * BATCHES + SETTLING_BATCHES);
        batches.take(TIMED_BATCHES)
    }
}

/// Which of the [`STORAGES`] has the better of two spreads, in words.
pub fn outcome([entities, swarm]: [Spread; 2]) -> String {
    let times = |fast: Spread, slow: Spread| slow.median.div_duration_f32(fast.median);
    match (swarm.beats(entities), entities.beats(swarm)) {
        (true, _) => format!("A swarm is {:.1}× as fast", times(swarm, entities)),
        (_, true) => format!("Entities are {:.1}× as fast", times(entities, swarm)),
        _ => "A tie".into(),
    }
}

#[cfg(test)]
mod tests {
    use bevy_hitbox::prelude::*;

    use super::*;
    use crate::compare::{Comparison, tests::comparison};
    use crate::{simulation::Playback, testing::Game};

    #[test]
    fn the_same_flying_bullets_are_timed_both_ways_and_the_settings_return() {
        for storage in ["entities", "swarm"] {
            let line = &format!("--actors 500 --fireflies 50 --bullets {storage}");
            let mut game = Game::new(line);
            game.play(2);
            game.resource::<Playback>().paused = true;
            let settings = *game.resource::<SceneSettings>();
            game.world().insert_resource(comparison(line));
            for _ in STORAGES {
                game.play(2);
                let before = game.crowd();
                game.play(1);
                assert!(!game.crowd().contains(&before[0]));
                game.play(BATCHES as u32 - 3);
                let after = game.crowd();
                assert!(after.len() == 500 && after[0].abs_diff_eq(before[0], 0.001));
            }
            game.play(1);
            assert_eq!(*game.resource::<SceneSettings>(), settings);
            let has_swarms = !game.all::<HitSwarm>().is_empty();
            assert_eq!(has_swarms, settings.storage == Storage::Swarm);

            let comparison = game.resource::<Comparison>();
            let trials = comparison.storages.as_ref().unwrap();
            assert!(trials.current().is_none() && comparison.is_running());
            assert_eq!(trials.timed(1).count(), TIMED_BATCHES);
            for (entities, swarm) in trials.timed(0).zip(trials.timed(1)) {
                let (entities, swarm) = (&entities.0[0], &swarm.0[0]);
                let members = swarm.stats.swarm_members;
                assert!(members > 400 && entities.stats.swarm_members == 0);
                assert_eq!(entities.stats.colliders, swarm.stats.colliders + members);
            }
        }
    }

    #[test]
    fn only_bullets_are_timed_and_no_more_than_can_be_entities() {
        assert!(comparison("--scene battle").storages.is_none());
        let trials = comparison("--bullets swarm --actors 2000000").storages;
        assert_eq!(trials.unwrap().settings.actors, MAX_ACTORS);
    }

    #[test]
    fn the_outcome_names_the_faster_or_a_tie() {
        let of = |micros: [u64; 2]| {
            outcome(micros.map(|time| Spread::of(&[Duration::from_micros(time)]).unwrap()))
        };
        assert_eq!(of([900, 200]), "A swarm is 4.5× as fast");
        assert_eq!(of([100, 200]), "Entities are 2.0× as fast");
        assert_eq!(of([100, 102]), "A tie");
    }
}
