//! The result depends on the agents, their order and the walls, and on nothing else.

use crate::crowds::*;

/// Walls, and enough agents of several kinds for threads, some of them on one spot. They are spawned
/// in the given order, each with its number as its key.
fn stage(game: &mut Game, count: usize, arrange: impl Fn(&mut [usize])) -> Vec<Entity> {
    let rng = &mut Rng::with_seed(1);
    for key in 0..12 {
        let place = any_spot(rng, 150.0);
        let wall = game.wall(any_shape(rng), at(place.x, place.y));
        game.entity_mut(wall).insert(HitOrder(key));
    }
    let (spots, mut numbers) = (scattered(rng, count, Vec2::ZERO), Vec::from_iter(0..count));
    arrange(&mut numbers);
    let mut agents = vec![Entity::PLACEHOLDER; count];
    for number in numbers {
        let mut agent = weighing([1.0, 1.0, 5.0][number % 3], grunt());
        agent.radius = if number == 99 {
            45.0
        } else {
            [6.0, 6.0, 3.0, 9.0][number % 4]
        };
        agent.groups = [1, 1, 1, 2, 3][number % 5];
        let spot = spots[if number < 90 { number / 80 } else { number }];
        agents[number] = game.add((agent, at(spot.x, spot.y), HitOrder(100 + number as u64)));
    }
    agents
}

fn play(game: &mut Game, agents: &[Entity]) -> Vec<[u32; 2]> {
    (0..10).for_each(|_| game.steer(toward(Vec2::ZERO)));
    Vec::from_iter(
        game.positions(agents)
            .iter()
            .map(|it| it.to_array().map(f32::to_bits)),
    )
}

#[test]
fn threads_and_instruction_sets_give_the_same_bits() {
    let play_with = |parallel, instruction_set| {
        let mut game = Game::with_crowds();
        (game.settings().parallel, game.settings().instruction_set) = (parallel, instruction_set);
        let agents = stage(&mut game, 9000, |_| {});
        play(&mut game, &agents)
    };
    let expected = play_with(false, InstructionSet::Auto);
    for set in InstructionSet::available() {
        assert!(play_with(true, set) == expected, "{set}");
    }
}

#[test]
fn the_order_of_events_counts_and_not_that_of_spawning_or_of_storage() {
    #[derive(Component)]
    struct Marked;

    let play_with = |arrange: fn(&mut [usize]), change: fn(EntityWorldMut, usize)| {
        let mut game = Game::with_crowds();
        let agents = stage(&mut game, 500, arrange);
        (agents.iter().enumerate()).for_each(|(number, &it)| change(game.entity_mut(it), number));
        play(&mut game, &agents)
    };
    let expected = play_with(|_| {}, |_, _| {});
    assert!(play_with(|it| Rng::with_seed(2).shuffle(it), |_, _| {}) == expected);
    let unkeyed = |mut it: EntityWorldMut, number: usize| {
        it.remove::<HitOrder>()
            .insert_if(Marked, number.is_multiple_of(3));
    };
    assert!(play_with(|_| {}, unkeyed) == expected);
    assert!(play_with(|it| it.reverse(), unkeyed) != expected);
}

#[test]
fn a_rollback_that_restores_the_transforms_replays_the_moves() {
    let mut game = Game::with_crowds();
    let agents = stage(&mut game, 500, |_| {});
    game.ticks(2);
    let saved = game.positions(&agents);
    let first = play(&mut game, &agents);
    for (&agent, position) in agents.iter().zip(saved) {
        game.move_to(agent, position.x, position.y);
    }
    assert!(play(&mut game, &agents) == first);
}
