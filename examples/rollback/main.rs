//! A brawl in a `SyncTest` session of `bevy_ggrs`, with no window and with random input.
//!
//! `cargo run --example rollback --features rollback`
//!
//! Every frame is rolled back and played again. The run fails if a replay differs, if the end is
//! not that of a game with no rollback, or if too little happened to tell.

mod arena;
mod bodies;
mod setup;
mod tally;
mod weapons;

use std::time::Duration;

use bevy::{log::LogPlugin, prelude::*, time::TimeUpdateStrategy};
use bevy_ggrs::{LocalInputs, LocalPlayers, prelude::*};
use bevy_hitbox::prelude::*;
use serde::{Deserialize, Serialize};

use tally::Tally;

const FRAMES: u32 = 3000;
const ROLLBACK: usize = 7;
const PLAYERS: usize = 2;

// The layers.
const LEVEL: u32 = 1 << 0;
const HURTBOX: u32 = 1 << 1;

type Config = GgrsConfig<Buttons>;

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Buttons {
    /// -1, 0 or 1.
    run: i8,
    jump: bool,
    swing: bool,
    shoot: bool,
}

#[derive(Resource)]
struct Mismatch(SyncTestMismatch);

fn main() -> AppExit {
    // The log is global, so it is set up once for both games.
    App::new().add_plugins(LogPlugin::default());
    match compare_games() {
        Ok(tally) => {
            info!("{FRAMES} frames agree, with rollbacks of {ROLLBACK} and with none: {tally}");
            AppExit::Success
        }
        Err(error) => {
            error!("{error}");
            AppExit::error()
        }
    }
}

fn compare_games() -> Result<Tally, String> {
    let (replayed, straight) = (play(ROLLBACK)?, play(0)?);
    if replayed != straight {
        return Err(format!(
            "With rollbacks: {replayed}. With none: {straight}."
        ));
    }
    match replayed.too_rare() {
        Some(what) => Err(format!("Too few {what} to prove anything: {replayed}.")),
        None => Ok(replayed),
    }
}

/// Plays the game, going back by `rollback` frames before each new one.
fn play(rollback: usize) -> Result<Tally, String> {
    let session = SessionBuilder::<Config>::new()
        .with_num_players(PLAYERS)
        .and_then(|builder| {
            builder
                .with_check_distance(rollback)
                .start_synctest_session()
        })
        .map_err(|error| error.to_string())?;
    let frame_time = Duration::from_secs(1) / 60;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins((setup::plugin, game))
        .insert_resource(Session::SyncTest(session))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame_time))
        .add_systems(ReadInputs, mash_buttons())
        .add_observer(|mismatch: On<SyncTestMismatch>, mut commands: Commands| {
            commands.insert_resource(Mismatch(mismatch.clone()));
        });

    // The first update only starts the clock.
    for _ in 0..=FRAMES {
        app.update();
        if let Some(Mismatch(mismatch)) = app.world().get_resource() {
            let frames = &mismatch.mismatched_frames;
            return Err(format!("Frames {frames:?} differ when played again."));
        }
    }
    Ok(app.world().resource::<Tally>().clone())
}

fn game(app: &mut App) {
    let before_the_pass = (
        arena::change,
        // Queries are not rolled back: until this runs, they may see a frame that has been undone.
        refresh_spatial_query,
        bodies::spawn_slimes,
        bodies::steer,
        bodies::walk,
        weapons::swing,
        weapons::shoot,
    );
    let after_the_pass = (tally::record, bodies::take_hits, weapons::stop_shots);

    app.init_resource::<Tally>()
        .rollback_resource_with_clone::<Tally>()
        .checksum_resource_with_hash::<Tally>()
        .rollback_component_with_clone::<bodies::Body>()
        .rollback_component_with_clone::<weapons::Sword>()
        .add_systems(Startup, (arena::spawn, bodies::spawn_fighters).chain())
        .add_systems(
            GgrsSchedule,
            (
                before_the_pass.chain().before(CollisionSystems::Rebuild),
                after_the_pass.chain().after(CollisionSystems::Notify),
            ),
        );
}

/// A system that stands in for the gamepads.
fn mash_buttons() -> impl FnMut(Res<LocalPlayers>, Commands) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut held = [Buttons::default(); PLAYERS];
    move |players, mut commands| {
        for buttons in &mut held {
            if rng.u8(..30) == 0 {
                buttons.run = rng.i8(-1..=1);
            }
            buttons.jump = rng.u8(..20) == 0;
            buttons.swing = rng.u8(..6) == 0;
            buttons.shoot = rng.u8(..25) == 0;
        }
        let inputs = players.0.iter().map(|&player| (player, held[player]));
        commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
    }
}
