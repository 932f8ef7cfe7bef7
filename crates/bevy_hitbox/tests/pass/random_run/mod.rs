//! Seeded random changes, between passes and from observers, against a plain model of the rules.
//!
//! Each run is 5,000 passes long, unless `HITBOX_TEST_PASSES` says otherwise:
//!
//! ```sh
//! HITBOX_TEST_PASSES=1000000 cargo test -p bevy_hitbox --test pass random_run -- --nocapture
//! ```

mod mischief;
mod model;

use std::collections::BTreeMap;

use bevy::prelude::*;
use mischief::Mischief;
use model::{Model, Outcome};

use crate::support::*;

/// How much the heap may grow in the second half of a run. Bevy keeps every archetype it has met,
/// and a short run still meets new ones.
const GROWTH_BYTES: isize = 512 << 10;

/// What the observers have seen in this pass.
#[derive(Resource, Default)]
struct Observed(Outcome);

/// Records each event of one kind, and now and then changes the world in answer.
fn observe<E: EntityEvent + Copy>(game: &mut Game, list: fn(&mut Outcome) -> &mut Vec<E>) {
    game.add_observer(
        move |event: On<E>,
              mut seen: ResMut<Observed>,
              mut mischief: ResMut<Mischief>,
              mut commands: Commands| {
            list(&mut seen.0).push(*event);
            if mischief.one_in(12) {
                commands.queue(Mischief::strike);
            }
        },
    );
}

fn run(game: Game, mischief: Mischief) {
    let passes: u32 = std::env::var("HITBOX_TEST_PASSES")
        .map_or(5000, |passes| passes.parse().expect("a number of passes"));
    let mut game = game.on_this_thread();
    game.insert_resource(mischief);
    game.init_resource::<Observed>();
    observe(&mut game, |seen| &mut seen.ended);
    observe(&mut game, |seen| &mut seen.started);
    observe(&mut game, |seen| &mut seen.hits);

    let (mut model, mut ends, mut overflows, mut heap) =
        (Model::default(), BTreeMap::new(), 0, Vec::new());
    for pass in 1..=passes {
        while !game.resource_mut::<Mischief>().one_in(4) {
            Mischief::strike(&mut game);
        }
        let expected = model.pass(&game, &game.resource::<Mischief>().entities);
        let Events { ended, started } = game.pass();
        let stats = game.stats();
        let found = Outcome {
            ended,
            started,
            hits: game.hits().iter().collect(),
            colliders: stats.colliders,
            skipped: stats.skipped,
            overflowed: stats.overflowed,
        };
        assert_eq!(found, expected, "in pass {pass}");
        let seen = std::mem::take(&mut game.resource_mut::<Observed>().0);
        assert_eq!(seen.ended, expected.ended, "in pass {pass}");
        assert_eq!(seen.started, expected.started, "in pass {pass}");
        assert_eq!(seen.hits, expected.hits, "in pass {pass}");

        for end in expected.ended {
            *ends.entry(end.reason).or_insert(0) += 1;
        }
        overflows += u32::from(expected.overflowed);
        log::take_warnings();
        if pass % (passes / 10) == 0 {
            heap.push(allocator::usage().live_bytes);
        }
    }
    println!("{passes} passes, {overflows} given up; ends: {ends:?}; heap by tenth: {heap:?}");
    assert!(ends.len() == 7 && overflows > 0, "the run is too tame");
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
