//! How much a crowd holds, and when it allocates.

use crate::crowds::*;
use crate::support::allocator::usage;

#[test]
fn an_agent_takes_at_most_200_bytes_a_steady_tick_allocates_nothing_and_all_is_given_back() {
    const COUNT: usize = 10_000;
    let mut game = Game::with_crowds();
    game.wall(Collider::circle(100.0), at(0.0, 0.0));
    let spots = scattered(&mut Rng::with_seed(1), COUNT, Vec2::ZERO);
    game.ticks(2);
    let agents = game.horde(spots);
    let spawned = usage().live_bytes;
    (0..200).for_each(|_| game.steer(toward(Vec2::ZERO)));
    let held = (usage().live_bytes - spawned) as usize;
    assert!(
        held / COUNT + size_of::<CrowdAgent>() <= 200,
        "{}",
        held / COUNT
    );

    let before = usage().allocations;
    (0..20).for_each(|_| game.run_schedule(Update));
    assert_eq!(usage().allocations, before);

    agents.iter().for_each(|&it| _ = game.despawn(it));
    let emptied = usage().live_bytes;
    game.ticks(3);
    assert!((emptied - usage().live_bytes) as usize > held * 9 / 10);
}
