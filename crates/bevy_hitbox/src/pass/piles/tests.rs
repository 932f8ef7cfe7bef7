//! The work of a whole search, with that of the usual one which it breaks off.

use bevy::ecs::{prelude::*, system::RunSystemOnce};
use bevy::math::{Vec2, uvec2, vec2};
use bevy::transform::components::Transform;

use crate::history::table::Table;
use crate::pass::{broad_phase::Search, init, rebuild::rebuild};
use crate::prelude::*;
use crate::work::steps_of;

/// The steps of a search after rows of swept balls have moved as one.
fn steps_of_a_shift(count: u32, shift: Vec2) -> u64 {
    let mut world = World::new();
    init(&mut world);
    world.resource_mut::<CollisionSettings>().parallel = false;
    world.spawn_batch((0..count).map(|number| {
        let place = 12.0 * uvec2(number % 250, number / 250).as_vec2();
        let swept = Swept::default().starting_from(place - shift);
        let transform = Transform::from_translation(place.extend(0.0));
        (Collider::circle(5.0), swept, transform)
    }));
    world.run_system_once(rebuild).unwrap();
    let mut search = world.remove_resource::<Search>().unwrap();
    let (steps, _) = steps_of(|| search.run(world.resource(), world.resource(), &Table::default()));
    assert!(search.found.iter().all(|found| found.pairs.is_empty()));
    steps
}

#[test]
fn ten_times_the_swept_colliders_that_move_together_cost_about_ten_times_the_work() {
    for shift in [vec2(5000.0, 0.0), vec2(-3000.0, 4000.0)] {
        let [few, many] = [3000, 30_000].map(|count| steps_of_a_shift(count, shift));
        println!("{few} and {many} steps for {shift}");
        assert!(few > 3000 && many < 13 * few);
    }
}
