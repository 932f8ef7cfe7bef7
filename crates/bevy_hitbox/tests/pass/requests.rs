//! A restart, a teleport or a start for a sweep is taken by the pass that follows it.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

/// Of what detects walls, and is detected by nothing.
const SHOT: HitLayers = HitLayers::new(0, 1);

/// A game with a thin wall at x = 50.
fn walled() -> (Game, Entity) {
    let mut game = Game::new();
    let wall = (Collider::rectangle(2.0, 99.0), HitLayers::new(1, 0));
    let wall = game.add((wall, at(50.0, 0.0)));
    (game, wall)
}

/// A shot that has flown from the origin to beyond the wall.
fn fired() -> (Collider, Swept, HitLayers, Transform) {
    let swept = Swept::default().starting_from(Vec2::ZERO);
    (Collider::point().restarted(), swept, SHOT, at(100.0, 0.0))
}

fn teleport(game: &mut Game, entity: Entity) {
    game.get_mut::<Swept>(entity).unwrap().teleport();
}

fn restart(game: &mut Game, entity: Entity) {
    game.collider(entity).restart();
}

#[test]
fn each_firing_from_one_template_works() {
    for passes_parked in [0, 1, 3] {
        let ((mut game, wall), template) = (walled(), fired());
        let shot = game.add(HitOnce::default());
        for _ in 0..3 {
            (game.entity_mut(shot).remove::<Disabled>()).insert(template.clone());
            assert_eq!(game.pass().starts(), [(shot, wall)]);
            game.entity_mut(shot).insert(Disabled);
            (0..passes_parked).for_each(|_| _ = game.pass());
        }
    }
}

#[test]
fn a_clone_copies_a_request_only_until_a_pass_has_taken_it() {
    let (mut game, wall) = walled();
    let shot = game.add(fired());
    let early = game.entity_mut(shot).clone_and_spawn();
    assert_eq!(
        game.pass().starts(),
        in_order([(shot, wall), (early, wall)])
    );
    game.entity_mut(shot).clone_and_spawn();
    assert_eq!(game.pass().starts(), []);
}

#[test]
fn a_collider_that_a_pass_has_seen_restarts_nothing_that_it_is_put_on() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    restart(&mut game, a);
    assert_eq!(game.pass().ends(EndReason::Restarted), mutual(a, b));
    let used = game.collider(a).clone();
    game.entity_mut(b).insert(used);
    game.pass().assert_none();
}

#[test]
fn taking_a_request_is_unseen_by_change_detection() {
    type Edited = Or<(Changed<Collider>, Changed<Swept>)>;
    let count_edited = |edited: Query<(), Edited>| edited.iter().count();
    for is_static in [false, true] {
        let (mut game, _) = walled();
        game.spawn(fired()).insert_if(StaticCollider, is_static);
        assert_eq!(game.run_system_cached(count_edited).unwrap(), 2);
        assert_eq!(game.pass().started.len(), 1);
        assert_eq!(game.run_system_cached(count_edited).unwrap(), 0);
    }
}

#[test]
fn a_refresh_takes_no_request() {
    for is_static in [false, true] {
        let mut game = Game::new();
        let (a, b) = game.hitting_pair();
        game.entity_mut(a).insert_if(StaticCollider, is_static);
        game.pass().assert_none();
        restart(&mut game, a);
        (0..2).for_each(|_| game.run_system_cached(refresh_spatial_query).unwrap());
        assert_eq!(game.pass().ends(EndReason::Restarted), mutual(a, b));
        game.pass().assert_none();
    }
}

#[test]
fn the_request_of_a_disabled_entity_waits() {
    let (mut game, wall) = walled();
    let shot = game.add((fired(), Disabled));
    (0..3).for_each(|_| game.pass().assert_none());
    game.entity_mut(shot).remove::<Disabled>();
    assert_eq!(game.pass().starts(), [(shot, wall)]);
}

#[test]
fn a_request_from_an_observer_is_for_the_next_pass() {
    let mut game = Game::new();
    let (a, b) = (game.ball(0.0, 0.0), game.ball(4.0, 0.0));
    let restart_it = |hit: On<HitStarted>, mut colliders: Query<&mut Collider>| {
        colliders.get_mut(hit.entity).unwrap().restart();
    };
    game.entity_mut(a).observe(restart_it);
    assert_eq!(game.pass().starts(), mutual(a, b));
    for _ in 0..3 {
        assert_eq!(game.pass().ends(EndReason::Restarted), mutual(a, b));
    }
}

#[test]
fn a_ship_that_wraps_round_the_screen_takes_its_swept_descendants_along_unswept() {
    type Request = fn(&mut Game, Entity);
    let cases: [(Request, bool, bool); 4] = [
        (teleport, true, true),
        (teleport, false, true),
        (restart, true, true),
        (restart, true, false),
    ];
    for (request, has_collider, is_swept) in cases {
        for swept in [Swept::default(), Swept::turning()] {
            let (mut game, wall) = walled();
            let ship = (game.spawn((HitLayers::new(0, 0), at(0.0, 0.0))))
                .insert_if(Collider::circle(1.0), has_collider)
                .insert_if(Swept::default(), is_swept)
                .id();
            let mast = game.add((at(0.0, 9.0), ChildOf(ship)));
            let shield = (Collider::circle(4.0), SHOT, swept);
            let shields = [ship, mast].map(|it| game.add((shield.clone(), ChildOf(it))));
            game.pass();

            request(&mut game, ship);
            game.move_to(ship, 100.0, 0.0);
            game.pass().assert_none();
            game.move_to(ship, 0.0, 0.0);
            assert_eq!(in_order(game.pass().starts()), shields.map(|it| (it, wall)));
        }
    }
}

#[test]
fn a_request_reaches_neither_a_parent_nor_a_sibling() {
    for request in [teleport, restart] {
        let (mut game, wall) = walled();
        let part = (Collider::circle(4.0), SHOT, Swept::default());
        let ship = game.add(part.clone());
        let [asker, sibling] = [(); 2].map(|()| game.add((part.clone(), ChildOf(ship))));
        game.pass();
        request(&mut game, asker);
        game.move_to(ship, 100.0, 0.0);
        assert_eq!(game.pass().starts(), [(ship, wall), (sibling, wall)]);
    }
}

#[test]
fn a_restart_ends_the_hits_of_swept_descendants_and_a_teleport_does_not() {
    let (mut game, wall) = walled();
    let knight = (Collider::circle(1.0), HitLayers::new(0, 0), at(50.0, 0.0));
    let knight = game.add((knight, Swept::default()));
    let part = (Collider::circle(4.0), SHOT, ChildOf(knight));
    let sword = game.add((part.clone(), Swept::default(), HitOnce::default()));
    let unswept = game.add(part);
    assert_eq!(game.pass().starts(), [(sword, wall), (unswept, wall)]);

    teleport(&mut game, knight);
    game.pass().assert_none();
    restart(&mut game, knight);
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Restarted), [(sword, wall)]);
    assert_eq!(events.starts(), [(sword, wall)]);
    game.pass().assert_none();
}

#[test]
fn a_bullet_that_asks_whether_it_is_still_there_kills_one_whether_despawned_or_parked() {
    let spendings: [fn(EntityCommands); 2] =
        [|mut it| it.despawn(), |mut it| _ = it.insert(Disabled)];
    for spend in spendings {
        let mut game = Game::new();
        let enemies = [(); 5].map(|()| game.add((Collider::circle(8.0), HitLayers::new(1, 0))));
        let kill_one =
            move |hit: On<HitStarted>, live: Query<&Collider>, mut commands: Commands| {
                if live.contains(hit.entity) && live.contains(hit.other) {
                    commands.entity(hit.other).despawn();
                    spend(commands.entity(hit.entity));
                }
            };
        game.spawn((Collider::circle(2.0), SHOT)).observe(kill_one);
        game.pass();
        let is_alive = enemies.map(|it| game.get_entity(it).is_ok());
        assert_eq!(is_alive, [false, true, true, true, true]);
    }
}
