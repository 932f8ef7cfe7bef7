//! Seeded random changes, between passes and from observers, against a plain model of the rules.
//!
//! Each run is about 5,000 passes long, unless `HITBOX_TEST_PASSES` says otherwise:
//!
//! ```sh
//! HITBOX_TEST_PASSES=1000000 cargo test -p bevy_hitbox --test plugin random_run -- --nocapture
//! ```

mod bodies;
mod mischief;
mod model;
mod outcome;
mod together;

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use bodies::Scene;
use mischief::Mischief;
use model::Model;
use outcome::{Entry, Outcome, assert_same};

use crate::support::*;

/// How much the heap may grow in the second half of a run. Bevy keeps every archetype it has met,
/// and a short run still meets new ones.
const GROWTH_BYTES: isize = 512 << 10;

/// What the observers have seen in this pass.
#[derive(Resource, Default)]
struct Observed(Outcome);

/// Records each event of one kind, and now and then changes the world in answer.
fn observe<E: EntityEvent + Copy>(game: &mut Game, record: fn(&mut Outcome, E)) {
    game.add_observer(
        move |event: On<E>,
              mut seen: ResMut<Observed>,
              mut mischief: ResMut<Mischief>,
              mut commands: Commands| {
            record(&mut seen.0, *event);
            if mischief.one_in(12) {
                commands.queue(Mischief::strike);
            }
        },
    );
}

fn passes() -> u32 {
    std::env::var("HITBOX_TEST_PASSES")
        .map_or(5000, |passes| passes.parse().expect("a number of passes"))
}

/// Runs a pass, which must give what the model does.
fn checked_pass(game: &mut Game, model: &mut Model) -> Outcome {
    let entities = game.resource::<Mischief>().entities.clone();
    let scene = Scene::take(game, &entities, &model.traces);
    let Events { ended, started } = game.pass();
    let stats = game.stats();
    let found = Outcome {
        ended,
        started: started.into_iter().map(Entry::from).collect(),
        hits: game.hits().iter().map(Entry::from).collect(),
        colliders: stats.colliders,
        skipped: stats.skipped,
        overflowed: stats.overflowed,
    };
    found.assert_is(&model.pass(&scene, &found), model.passes);
    log::take_warnings();
    found
}

fn run(game: Game, mischief: Mischief) {
    let (mut game, passes) = (game.on_this_thread(), passes());
    game.insert_resource(mischief);
    game.init_resource::<Observed>();
    observe(&mut game, |seen, end| seen.ended.push(end));
    observe::<HitStarted>(&mut game, |seen, start| seen.started.push(start.into()));
    observe::<Hit>(&mut game, |seen, hit| seen.hits.push(hit.into()));

    let (mut model, mut ends, mut heap) = (Model::default(), BTreeMap::new(), Vec::new());
    for pass in 1..=passes {
        while !game.resource_mut::<Mischief>().one_in(4) {
            Mischief::strike(&mut game);
        }
        let expected = checked_pass(&mut game, &mut model);
        let seen = std::mem::take(&mut game.resource_mut::<Observed>().0);
        assert_same(&seen.ended, &expected.ended, "observed end", pass);
        assert_same(&seen.started, &expected.started, "observed start", pass);
        assert_same(&seen.hits, &expected.hits, "observed hit", pass);

        for end in expected.ended {
            *ends.entry(end.reason).or_insert(0) += 1;
        }
        if pass % (passes / 10) == 0 {
            heap.push(allocator::usage().live_bytes);
        }
    }
    println!("{passes} passes; ends: {ends:?}; heap by tenth: {heap:?}");
    assert!(ends.len() == 7, "the run is too tame");
    assert!(heap[9] - heap[4] < GROWTH_BYTES);
}

#[test]
fn follows_the_model_in_post_update() {
    run(Game::new(), Mischief::new(8, false));
}

#[test]
fn follows_the_model_in_a_fixed_schedule() {
    run(Game::fixed(), Mischief::new(9, false));
}

#[test]
fn follows_the_model_with_a_games_own_disabling_component() {
    let mut game = Game::new();
    game.register_disabling_component::<Hidden>();
    run(game, Mischief::new(10, true));
}
