//! Agents in different spaces never meet.

use crate::crowds::*;

/// A room with its own walls and its own horde, whose number decides what is in it. Even rooms give
/// their space by a parent.
fn furnish(game: &mut Game, number: u32) -> Vec<Entity> {
    let (rng, space) = (&mut Rng::with_seed(number.into()), HitSpace(number << 20));
    let room = game.add(space);
    let put_in_room = |game: &mut Game, entity: Entity| {
        let (mut entity, is_child) = (game.entity_mut(entity), number.is_multiple_of(2));
        entity
            .insert_if(ChildOf(room), is_child)
            .insert_if(space, !is_child);
    };
    for _ in 0..rng.usize(..30) {
        let place = any_spot(rng, 150.0);
        let wall = game.wall(any_shape(rng), at(place.x, place.y));
        put_in_room(game, wall);
    }
    let count = [700, 3, 40, 200][number as usize % 4];
    let mut spots = scattered(rng, count, Vec2::ZERO);
    spots[..count / 5].fill(Vec2::X);
    let agents = game.horde(spots);
    for &agent in &agents {
        game.agent_mut(agent).radius = rng.choice([6.0, 6.0, 3.0 + number as f32]).unwrap();
        put_in_room(game, agent);
    }
    agents
}

#[test]
fn each_space_moves_as_it_would_alone() {
    let play = |numbers: &[u32]| {
        let mut game = Game::with_crowds();
        game.settings().parallel = true;
        let rooms = Vec::from_iter(numbers.iter().map(|&it| furnish(&mut game, it)));
        (0..15).for_each(|_| game.steer(toward(Vec2::ZERO)));
        Vec::from_iter(rooms.iter().map(|agents| game.positions(agents)))
    };
    let numbers = [5, 0, 8, 1, 2, 3, 4, 7, 6];
    for (number, together) in numbers.into_iter().zip(play(&numbers)) {
        assert!(play(&[number]) == [together], "room {number}");
    }
}

#[test]
fn an_agent_meets_the_walls_and_the_agents_of_the_space_that_it_is_in_now() {
    // A long step is left to the mover, and a short one to planes.
    for speed in [SPEED, 20.0] {
        let mut game = Game::with_crowds();
        let wall = game.wall(Collider::rectangle(2.0, 100.0), at(20.0, 0.0));
        game.entity_mut(wall).insert(HitSpace(1));
        let agents = [(); 2].map(|()| game.agent(walking(Vec2::X * speed), Vec2::ZERO));
        game.entity_mut(agents[1]).insert(HitSpace(1));
        game.ticks(20);
        assert_eq!(game.position(agents[0]), Vec2::X * 20.0 * speed);
        assert!(
            game.position(agents[1])
                .abs_diff_eq(Vec2::X * (19.0 - RADIUS), 0.01)
        );

        game.entity_mut(agents[1]).remove::<HitSpace>();
        game.ticks(20);
        assert!(game.position(agents[1]).x > 40.0);
    }
}
