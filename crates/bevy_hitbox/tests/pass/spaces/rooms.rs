//! Many rooms at the same coordinates: their results and their cost.

use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::SystemState;
use fastrand::Rng;

use super::*;

/// A seeded match under one root, and a transcript of it that names no entity id.
struct Room {
    space: HitSpace,
    rng: Rng,
    actors: Vec<Entity>,
    numbers: EntityHashMap<usize>,
    transcript: Vec<String>,
}

impl Room {
    fn new(game: &mut Game, seed: u32, space: HitSpace) -> Self {
        let mut rng = Rng::with_seed(seed.into());
        let room = ChildOf(game.add(space));
        let mut actors: Vec<_> = (0..10 + 7 * seed)
            .map(|number| {
                let layers = HitLayers::new(rng.u32(1..4), rng.u32(..4));
                let spot = any_spot(&mut rng, 60.0);
                (game.spawn((
                    any_shape(&mut rng),
                    layers,
                    at(spot.x, spot.y),
                    room.clone(),
                )))
                .insert_if(StaticCollider, number % 4 == 0)
                .insert_if(Swept::default(), number % 4 == 1)
                .insert_if(Swept::turning(), number % 12 == 2)
                .insert_if(HitOnce::default().every(2), number % 3 == 1)
                .insert_if(OneWayCollider::default(), number % 8 == 3)
                .id()
            })
            .collect();
        let mut swarm = HitSwarm::new(any_shape(&mut rng));
        (0..20).for_each(|_| swarm.push(any_spot(&mut rng, 60.0), Rot2::IDENTITY));
        actors.push(game.add((swarm, at(0.0, 0.0), room)));
        Self {
            space,
            rng,
            numbers: actors.iter().copied().zip(0..).collect(),
            actors,
            transcript: Vec::new(),
        }
    }

    fn stir(&mut self, game: &mut Game) {
        for &actor in &self.actors {
            if !game.entity(actor).contains::<StaticCollider>() || self.rng.u8(..9) == 0 {
                let mut transform = game.transform(actor);
                transform.translation += any_spot(&mut self.rng, 9.0).extend(0.0);
                transform.rotation = any_rotation(&mut self.rng);
            }
        }
    }

    /// Floats are written so that they can be read back, so equal lines mean equal bits.
    fn take_notes(&mut self, game: &mut Game, events: &Events) {
        let (numbers, lines) = (&self.numbers, &mut self.transcript);
        let mut note = |entity, other: Entity, what: &dyn core::fmt::Debug| {
            let line = |number| format!("{number} on {}: {what:?}", numbers[&other]);
            lines.extend(numbers.get(&entity).map(line));
        };
        (events.ended.iter()).for_each(|it| note(it.entity, it.other, &it.reason));
        (events.started.iter()).for_each(|it| note(it.entity, it.other, &it.impact));
        (game.hits().iter()).for_each(|it| note(it.entity, it.other, &it.impact));
        (game.resource::<SwarmHits>().iter()).for_each(|it| note(it.swarm, it.other, &it.index));

        let mut state = SystemState::<SpatialQuery>::new(game);
        let space = state.get(game).unwrap();
        let (rng, filter) = (&mut self.rng, SpatialFilter::default().in_space(self.space));
        for _ in 0..5 {
            let (shape, spot, way) = (any_shape(rng), any_spot(rng, 60.0), any_spot(rng, 30.0));
            let slide =
                space.move_and_slide(&shape, spot, way, &SlideSettings::platformer(), filter);
            let floor = slide.floor.map(|it| (numbers[&it.entity], it.point));
            let near = space.nearest(spot, f32::INFINITY, DistanceTo::Surface, filter);
            let near = near.map(|it| (numbers[&it.entity], it.distance));
            (self.transcript).push(format!("{:?} {floor:?} {near:?}", slide.motion));
        }
    }
}

fn play(rooms: impl IntoIterator<Item = (u32, HitSpace)>) -> Vec<Vec<String>> {
    let mut game = Game::new();
    let mut rooms: Vec<_> = (rooms.into_iter())
        .map(|(seed, space)| Room::new(&mut game, seed, space))
        .collect();
    for _ in 0..6 {
        rooms.iter_mut().for_each(|room| room.stir(&mut game));
        let events = game.pass();
        (rooms.iter_mut()).for_each(|room| room.take_notes(&mut game, &events));
    }
    rooms.into_iter().map(|room| room.transcript).collect()
}

#[test]
fn each_of_many_rooms_gives_the_bits_that_it_gives_alone() {
    let together = play((0..24).map(|seed: u32| (seed, HitSpace(seed.wrapping_mul(0x9e37_79b9)))));
    assert!(together.concat().len() > 20_000);
    for (seed, transcript) in (0..).zip(together) {
        assert!(play([(seed, HitSpace(0))]) == [transcript], "room {seed}");
    }
}

#[test]
fn rooms_at_the_same_coordinates_cost_the_pairs_and_give_the_events_of_rooms_laid_apart() {
    let [stacked, apart] = [true, false].map(|is_stacked| {
        let (mut game, rng) = (Game::new(), &mut Rng::with_seed(1));
        game.spawn_batch((0..200 * 110).map(|number| {
            let (room, spot) = (number % 200, any_spot(rng, 60.0).round());
            let (id, shift) = if is_stacked {
                (room, 0)
            } else {
                (0, room * 200)
            };
            let place = at(spot.x + shift as f32, spot.y);
            (Collider::circle(4.75), HitSpace(id), place)
        }));
        (game.pass(), game.stats().candidate_pairs)
    });
    assert!(stacked.0.started.len() > 20_000 && stacked.0 == apart.0);
    assert_eq!(stacked.1, apart.1);
}

#[test]
fn a_steady_pass_over_many_rooms_allocates_nothing() {
    let mut game = Game::new().on_this_thread();
    let balls: Vec<_> = (0..200)
        .map(|number| game.add((Collider::circle(5.0), HitSpace(number / 4))))
        .collect();
    for pass in 0..15 {
        let x = (pass % 3 * 8) as f32;
        (balls.iter().step_by(4)).for_each(|&ball| game.move_to(ball, x, 0.0));
        let before = allocator::usage().allocations;
        game.pass_alone();
        let allocations = allocator::usage().allocations - before;
        assert!(pass < 9 || allocations == 0, "{allocations} in pass {pass}");
        assert!(game.stats().hits >= 300);
    }
}

#[test]
fn a_room_that_is_empty_again_costs_no_memory() {
    let mut game = Game::new().on_this_thread();
    let heap = [0, 1, 2].map(|round| {
        for id in 100 * round..100 * (round + 1) {
            let ball = (Collider::circle(5.0), ChildOf(game.add(HitSpace(id))));
            game.add((ball.clone(), StaticCollider));
            game.add((ball.clone(), Swept::default()));
            assert_eq!(game.pass().started.len(), 2);
            game.despawn(ball.1.parent());
        }
        (0..6).for_each(|_| _ = game.pass());
        allocator::usage().live_bytes
    });
    assert!(heap[2] - heap[1] < 8 << 10, "{heap:?}");
}
