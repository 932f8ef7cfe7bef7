//! What runs with or without a window: the scenes, and a collision pass after each of their ticks.

use bevy::{prelude::*, tasks::available_parallelism};
use bevy_hitbox::prelude::*;

use crate::{compare, controls, flags::Flags, guard, scenes, timings};

/// Times are counted in ticks, and speeds in pixels a tick.
pub const TICKS_PER_SECOND: u32 = 60;

/// The parts of a tick, in `FixedUpdate`. The collision pass follows in `FixedPostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub enum TickSystems {
    /// Makes the scene match its settings, even while the game is paused.
    Populate,
    /// Moves the bullets and nothing else, while a comparison times that.
    Drift,
    /// Moves the game on.
    Play,
}

/// Pause and single step.
///
/// The collision pass goes on during a pause, so that its settings can be tried on a still scene.
#[derive(Resource, Default)]
pub struct Playback {
    pub paused: bool,
    /// Plays the next tick in spite of the pause.
    pub step: bool,
}

pub fn add_to(app: &mut App, flags: &Flags) {
    let pass = (
        CollisionSystems::Rebuild,
        CollisionSystems::Detect,
        CollisionSystems::Notify,
    );
    let play = TickSystems::Play
        .run_if(is_playing)
        .run_if(not(compare::is_running));
    let drift = TickSystems::Drift.run_if(compare::is_timing_bullets);
    app.add_plugins(CollisionPlugin::new(FixedPostUpdate))
        .insert_resource(flags.collision_settings())
        .insert_resource(flags.scene_settings())
        .insert_resource(scenes::Random::new(flags.seed))
        .insert_state(flags.scene)
        .insert_resource(Time::<Fixed>::from_hz(TICKS_PER_SECOND.into()))
        .init_resource::<Playback>()
        .add_plugins((
            compare::plugin,
            controls::plugin,
            guard::plugin,
            scenes::plugin,
            timings::plugin,
        ))
        .configure_sets(
            FixedUpdate,
            (TickSystems::Populate, drift, play)
                .chain()
                .run_if(guard::allows),
        )
        .configure_sets(FixedPostUpdate, pass.run_if(guard::allows))
        .add_systems(FixedLast, (end_step, skip_late_ticks));
}

/// Gives every core a compute thread. By default, Bevy makes only one on two cores.
pub fn task_pools() -> TaskPoolPlugin {
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = available_parallelism();
    TaskPoolPlugin { task_pool_options }
}

fn is_playing(playback: Res<Playback>) -> bool {
    !playback.paused || playback.step
}

fn end_step(mut playback: ResMut<Playback>) {
    playback.step = false;
}

/// Allows one tick a frame. A heavy scene then slows down, instead of falling ever further behind.
fn skip_late_ticks(mut time: ResMut<Time<Fixed>>) {
    let late = time.overstep().saturating_sub(time.timestep().mul_f32(0.9));
    time.discard_overstep(late);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{scenes::SceneSettings, testing::Game};

    #[test]
    fn a_pause_holds_the_scene_and_a_step_moves_it_once() {
        let mut reference = Game::new("--scene actors --actors 50");
        reference.play(2);
        let mut game = Game::new("--scene actors --actors 50");
        game.play(1);
        let before = game.crowd();

        game.resource::<Playback>().paused = true;
        game.play(3);
        assert_eq!(game.crowd(), before);

        game.resource::<Playback>().step = true;
        game.play(3);
        assert_ne!(game.crowd(), before);
        assert_eq!(game.crowd(), reference.crowd());
    }

    #[test]
    fn a_restart_or_a_switch_leaves_nothing_of_the_last_scene() {
        use scenes::Scene::{Actors, Battle, Cavern, Danmaku};
        let mut game = Game::new("--actors 100 --fireflies 100");
        let mut seen = std::collections::HashSet::new();
        for scene in [
            Danmaku, Danmaku, Actors, Actors, Battle, Battle, Cavern, Cavern, Danmaku,
        ] {
            game.resource::<NextState<scenes::Scene>>().set(scene);
            game.play(1);
            assert!(
                game.all::<Transform>()
                    .iter()
                    .all(|entity| !seen.contains(entity)),
                "{scene:?}"
            );
            assert!((95..=100).contains(&game.crowd().len()), "{scene:?}");
            game.play(40);
            seen.extend(game.all::<Transform>());
        }
    }

    #[test]
    fn every_scene_follows_the_actor_count_while_paused() {
        for scene in [
            "danmaku",
            "danmaku --bullets swarm",
            "actors",
            "battle",
            "cavern",
        ] {
            let mut game = Game::new(&format!("--scene {scene} --fireflies 0"));
            game.resource::<Playback>().paused = true;
            for count in [300, 0, 1, 1200] {
                game.resource::<SceneSettings>().actors = count;
                game.play(1);
                assert_eq!(game.crowd().len(), count, "{scene}");
            }
        }
    }
}
