//! `refresh_spatial_query` shows queries the present, and hides nothing from the next pass.

use crate::levels::*;
use crate::support::{Events, Hidden, mutual};

fn found_at(game: &mut Game, x: f32) -> Vec<Entity> {
    game.ask(|space| space.at_point(vec2(x, 0.0), ALL).collect())
}

#[test]
fn queries_see_what_has_moved_appeared_or_been_dug() {
    let mut game = Game::of([]);
    let ball = game.ball(-50.0, 0.0);
    let ground = game.add((
        tiles(&["##"], Vec2::splat(16.0)),
        at(0.0, -8.0),
        StaticCollider,
    ));
    game.pass();
    game.move_to(ball, -90.0, 0.0);
    let rock = game.add((Collider::circle(5.0), at(70.0, 0.0), StaticCollider));
    game.collider(ground)
        .tiles_mut()
        .unwrap()
        .set(UVec2::ZERO, HitTile::Empty);
    let look = |game: &mut Game| [-90.0, -50.0, 8.0, 24.0, 70.0].map(|x| found_at(game, x).pop());
    assert_eq!(
        look(&mut game),
        [None, Some(ball), Some(ground), Some(ground), None]
    );
    game.refresh();
    assert_eq!(
        look(&mut game),
        [Some(ball), None, None, Some(ground), Some(rock)]
    );
}

#[test]
fn it_sends_no_event_and_leaves_the_hits() {
    let mut game = Game::of([]);
    let (a, b) = game.hitting_pair();
    game.move_to(b, 100.0, 0.0);
    let c = game.ball(0.0, 4.0);
    game.refresh();
    game.new_events().assert_none();
    assert_eq!(game.hit_list(), mutual(a, b));
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Separated), mutual(a, b));
    assert_eq!(events.starts(), mutual(a, c));
}

/// The events of a game full of restarts, teleports, sweeps and changes of scenery.
fn play(seed: u64, refreshes: bool) -> Vec<Events> {
    let (rng, mut game) = (&mut Rng::with_seed(seed), Game::of([]));
    game.register_disabling_component::<Hidden>();
    // Running a system for the first time may take an entity id, which both games must do alike.
    game.refresh();
    let spawn = |game: &mut Game, rng: &mut Rng| {
        let (kind, pose) = (rng.u8(..4), turned(point_within(rng, 60.0), 0.0));
        let shape = if kind == 0 {
            tiles(&["##", "##"], Vec2::splat(8.0))
        } else {
            crate::support::any_shape(rng)
        };
        game.spawn((shape, pose))
            .insert_if(StaticCollider, kind < 2)
            .insert_if(Swept::default(), kind == 2)
            .id()
    };
    let mut entities: Vec<_> = (0..60).map(|_| spawn(&mut game, rng)).collect();
    let tick = |_| {
        for _ in 0..rng.usize(..12) {
            let index = rng.usize(..entities.len());
            let mut entity = game.entity_mut(entities[index]);
            match rng.u8(..9) {
                0 => entity.get_mut::<Collider>().unwrap().restart(),
                1 => {
                    entity.insert(turned(point_within(rng, 60.0), 0.0));
                    entity
                        .get_mut::<Swept>()
                        .into_iter()
                        .for_each(|mut swept| swept.teleport());
                }
                2 => {
                    let tile = [HitTile::Empty, HitTile::Solid][rng.usize(..2)];
                    let cell = uvec2(rng.u32(..2), rng.u32(..2));
                    entity
                        .get_mut::<Collider>()
                        .unwrap()
                        .tiles_mut()
                        .map(|map| map.set(cell, tile));
                }
                3 => {
                    entity.despawn();
                    entities[index] = spawn(&mut game, rng);
                }
                4 => {
                    _ = entity
                        .remove::<Hidden>()
                        .insert_if(Hidden, rng.u8(..3) == 0)
                }
                5 => {
                    _ = entity
                        .remove::<StaticCollider>()
                        .insert_if(StaticCollider, rng.bool())
                }
                _ => _ = entity.insert(turned(point_within(rng, 60.0), 0.0)),
            }
            if rng.u8(..3) == 0 && refreshes {
                game.refresh();
            }
        }
        game.pass()
    };
    (0..150).map(tick).collect()
}

#[test]
fn it_uses_up_no_restart_teleport_sweep_or_change_of_scenery() {
    for seed in 0..4 {
        let (plain, refreshed) = (play(seed, false), play(seed, true));
        let ends = || plain.iter().flat_map(|events| &events.ended);
        assert!(ends().any(|end| end.reason == EndReason::Restarted));
        let starts = || plain.iter().flat_map(|events| &events.started);
        assert!(starts().any(|start| start.impact.is_some()));
        for (tick, (plain, refreshed)) in plain.iter().zip(&refreshed).enumerate() {
            assert_eq!(plain, refreshed, "seed {seed}, tick {tick}");
        }
    }
}

#[test]
fn it_may_come_between_the_stages_with_queries_beside_them() {
    let mut game = Game::new();
    let place = |number: u16| {
        at(
            f32::from(number % 250) * 9.0,
            f32::from(number / 250) * 20.0,
        )
    };
    game.spawn_batch((0..50_000).map(|number| (Collider::circle(5.0), place(number))));
    let ask = |space: SpatialQuery| {
        for _ in 0..30 {
            assert_eq!(space.at_point(Vec2::ZERO, ALL).len(), 1);
        }
    };
    let systems = (
        refresh_spatial_query.before(CollisionSystems::Detect),
        (ask, ask, ask),
    );
    let systems = systems.chain().after(CollisionSystems::Rebuild);
    game.resource_mut::<Schedules>()
        .add_systems(PostUpdate, systems);
    for _ in 0..4 {
        game.pass();
        assert_eq!(game.hits().len(), 2 * 249 * 200);
    }
}
