//! The pass in any schedule, beside other systems.

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_hitbox::prelude::*;

use crate::support::*;

fn set_steps_per_frame(game: &mut Game, steps: u32) {
    let step = game.resource::<Time<Fixed>>().timestep();
    game.insert_resource(TimeUpdateStrategy::ManualDuration(step * steps));
}

#[test]
fn a_despawn_between_distant_fixed_steps_ends_the_hit_at_the_next() {
    let mut game = Game::fixed();
    let (a, b) = game.hitting_pair();
    set_steps_per_frame(&mut game, 0);
    game.despawn(b);
    for _ in 0..50 {
        game.pass().assert_none();
    }
    set_steps_per_frame(&mut game, 1);
    assert_eq!(game.pass().ends(EndReason::Despawned), mutual(a, b));
}

/// The starts and ends that one reader has seen.
#[derive(Resource, Default)]
struct Tally<const READER: u8>([usize; 2]);

fn tally<const READER: u8>(
    mut starts: MessageReader<HitStarted>,
    mut ends: MessageReader<HitEnded>,
    mut tally: ResMut<Tally<READER>>,
) {
    tally.0[0] += starts.read().count();
    tally.0[1] += ends.read().count();
}

#[test]
fn readers_see_each_event_once_however_many_fixed_steps_a_frame_runs() {
    for mut game in Game::in_each_schedule() {
        let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
        game.app
            .init_resource::<Tally<0>>()
            .init_resource::<Tally<1>>()
            .add_systems(Update, tally::<0>)
            .add_systems(FixedUpdate, tally::<1>);
        let mut restarts_left = 8;
        game.entity_mut(a)
            .observe(move |_: On<Hit>, mut colliders: Query<&mut Collider>| {
                if restarts_left > 0 {
                    restarts_left -= 1;
                    colliders.get_mut(b).unwrap().restart();
                }
            });
        for steps in [0, 4, 0, 0, 0, 1, 4, 0, 0, 4, 1, 1, 1] {
            set_steps_per_frame(&mut game, steps);
            game.pass();
        }
        assert_eq!(game.resource::<Tally<0>>().0, [18, 16]);
        assert_eq!(game.resource::<Tally<1>>().0, [18, 16]);
    }
}

#[test]
fn systems_ordered_around_the_sets_see_the_same_pass() {
    let mut game = Game::new();
    let (_, mover) = (game.ball(0.0, 0.0), game.ball(100.0, 0.0));
    let approach = move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(mover).unwrap().translation.x = 0.0;
    };
    let count = |hits: Res<Hits>, mut tally: ResMut<Tally<1>>| tally.0[0] = hits.len();
    let systems = (
        approach.before(CollisionSystems::Rebuild),
        count
            .after(CollisionSystems::Detect)
            .before(CollisionSystems::Notify),
        tally::<0>.after(CollisionSystems::Notify),
    );
    game.app
        .init_resource::<Tally<0>>()
        .init_resource::<Tally<1>>()
        .add_systems(PostUpdate, systems);
    game.pass();
    assert_eq!(game.resource::<Tally<0>>().0, [2, 0]);
    assert_eq!(game.resource::<Tally<1>>().0, [2, 0]);
}

#[derive(Resource)]
struct Paused;

#[test]
fn pausing_the_search_neither_repeats_nor_loses_an_event() {
    use CollisionSystems::{Detect, Rebuild};
    for set in [Rebuild, Detect] {
        let mut game = Game::new();
        game.app
            .configure_sets(PostUpdate, set.run_if(not(resource_exists::<Paused>)));
        let (a, b) = game.hitting_pair();
        game.insert_resource(Paused);
        game.move_to(b, 100.0, 0.0);
        game.pass().assert_none();
        game.remove_resource::<Paused>();
        assert_eq!(game.pass().ends(EndReason::Separated), mutual(a, b));
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Simulate;

#[test]
fn a_games_own_schedule_runs_a_pass_each_time_it_is_run() {
    let mut game = Game::with(CollisionPlugin::new(Simulate));
    let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    game.pass().assert_none();
    game.run_schedule(Simulate);
    assert_eq!(game.new_events().starts(), mutual(a, b));
}

/// Whether the schedule of the pass builds with ambiguity as an error.
fn is_unambiguous(schedule: impl ScheduleLabel + Clone, add_more: fn(&mut App)) -> bool {
    let mut game = Game::with(CollisionPlugin::new(schedule.clone()));
    game.app
        .add_plugins((TransformPlugin, CollisionDiagnosticsPlugin));
    add_more(&mut game.app);
    game.schedule_scope(schedule, |world, schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
        schedule.initialize(world).is_ok()
    })
}

#[test]
fn the_pass_is_not_ambiguous_with_itself_or_with_bevys_transform_systems() {
    assert!(is_unambiguous(PostUpdate, |_| {}));
    assert!(is_unambiguous(FixedPostUpdate, |_| {}));
    assert!(is_unambiguous(Update, |_| {}));
    let add_unordered_mover = |app: &mut App| {
        app.add_systems(PostUpdate, |_: Query<&mut Transform>| {});
    };
    assert!(!is_unambiguous(PostUpdate, add_unordered_mover));
}
