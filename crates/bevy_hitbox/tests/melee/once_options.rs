//! `HitOnce` with `every`, `on_layers` and `per_collider`, and on targets from a pool.

use bevy::ecs::entity_disabling::Disabled;

use crate::melee::*;

impl Game {
    /// A circle of radius 20 at the origin.
    fn ring(&mut self, once: HitOnce) -> Entity {
        self.add((Collider::circle(20.0), WEAPON, once))
    }

    /// Takes the `targets` into the ring and out again, and counts the starts.
    fn visit(&mut self, targets: &[Entity]) -> usize {
        let starts = [0.0, 900.0].map(|x| {
            targets.iter().for_each(|&it| self.move_to(it, x, 0.0));
            self.pass().started.len()
        });
        starts.into_iter().sum()
    }
}

#[test]
fn an_aura_starts_its_hit_anew_every_so_many_passes() {
    for (every, period) in [(0, 1), (1, 1), (3, 3), (u32::MAX, 99)] {
        let mut game = Game::new();
        let (aura, target) = (
            game.ring(HitOnce::default().every(every)),
            game.target(0.0, 0.0),
        );
        assert_eq!(game.pass().starts(), [(aura, target)]);
        for pass in 1..10 {
            let events = game.pass();
            let due = Vec::from_iter((pass % period == 0).then_some((aura, target)));
            assert_eq!(events.ends(EndReason::Restarted), due, "{every} {pass}");
            assert_eq!(events.starts(), due);
            assert_eq!(game.hit_list(), [(aura, target)]);
        }
    }
}

#[test]
fn each_target_has_its_own_clock_which_leaving_does_not_reset() {
    let mut game = Game::new();
    game.ring(HitOnce::default().every(4));
    let (stayer, dancer) = (game.target(0.0, 0.0), game.target(900.0, 0.0));
    let mut starts = Vec::new();
    for pass in 0..11 {
        let is_inside = [1, 3, 4, 5, 8, 10].contains(&pass);
        game.move_to(dancer, if is_inside { 0.0 } else { 900.0 }, 0.0);
        starts.extend(game.pass().struck().into_iter().map(|it| (pass, it)));
    }
    let (passes, struck): (Vec<_>, Vec<_>) = starts.into_iter().unzip();
    assert_eq!(passes, [0, 1, 4, 5, 8, 10]);
    assert_eq!(struck, [stayer, dancer].repeat(3));
}

#[test]
fn a_hit_that_comes_to_count_for_another_target_starts_anew_whether_that_was_ever_hit_or_not() {
    for (changes_owner, was_hit) in [(true, true), (true, false), (false, true), (false, false)] {
        let mut game = Game::new();
        game.ring(HitOnce::default().every(4).on_layers(4));
        let [knight, thief] = [(); 2].map(|()| HitOwner(game.add(())));
        let counted = (knight, HitLayers::new(2 | 4, 0));
        let shield = game.add((Collider::circle(4.0), counted, at(900.0, 0.0)));
        if was_hit {
            game.visit(&[shield]);
        }
        if changes_owner {
            game.entity_mut(shield).insert(thief);
        } else {
            game.entity_mut(shield).insert(TARGET);
        }
        game.move_to(shield, 0.0, 0.0);
        (0..6).for_each(|_| _ = game.pass());

        game.entity_mut(shield).insert(counted);
        let starts = [(); 6].map(|()| game.pass().started.len());
        assert_eq!(starts, [1, 0, 0, 0, 1, 0], "{changes_owner} {was_hit}");
    }
}

#[test]
fn starting_anew_leaves_the_other_direction_alone() {
    let mut game = Game::new();
    let aura = game.ring(HitOnce::default().every(1));
    let target = game.add((Collider::circle(4.0), HitLayers::new(2, 1)));
    assert_eq!(game.pass().starts(), mutual(aura, target));
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Restarted), [(aura, target)]);
    assert_eq!(events.starts(), [(aura, target)]);
}

#[test]
fn the_clock_of_an_aura_rolls_back() {
    let mut game = Game::new();
    game.ring(HitOnce::default().every(3));
    game.target(0.0, 0.0);
    (0..2).for_each(|_| _ = game.pass());
    let saved = game.hits().clone();
    for _ in 0..3 {
        assert_eq!([(); 5].map(|()| game.pass().started.len()), [0, 1, 0, 0, 1]);
        game.insert_resource(saved.clone());
    }
}

#[test]
fn a_piercing_shot_meets_the_walls_of_one_map_every_time_and_an_enemy_once() {
    const WALL: u32 = 4;
    let mut game = Game::new();
    let mut map = HitTileMap::new(uvec2(8, 1), Vec2::splat(16.0));
    for x in [0, 7] {
        map.set(uvec2(x, 0), HitTile::Solid);
    }
    let room = game.add((Collider::tiles(map), HitLayers::new(WALL, 0)));
    let enemy = game.target(64.0, 8.0);
    let once = HitOnce::default().on_layers(TARGET.member_of);
    let layers = HitLayers::new(0, TARGET.member_of | WALL);
    let shot = game.add((Collider::circle(2.0), layers, once, at(32.0, 8.0)));

    let (mut struck, mut speed) = (Vec::new(), 8.0);
    for _ in 0..40 {
        game.transform(shot).translation.x += speed;
        for other in game.pass().struck() {
            speed *= if other == room { -1.0 } else { 1.0 };
            struck.push(other);
        }
    }
    assert_eq!(struck, [enemy, room, room, room]);
}

#[test]
fn a_hit_on_another_layer_does_not_use_up_the_one_on_its_owner() {
    let mut game = Game::new();
    game.ring(HitOnce::default().on_layers(4));
    let knight = HitOwner(game.add(()));
    let [shield, body] = [2, 2 | 4].map(|member_of| {
        let place = at(900.0, 0.0);
        game.add((
            Collider::circle(4.0),
            HitLayers::new(member_of, 0),
            knight,
            place,
        ))
    });
    let starts = [shield, body, shield, body].map(|it| game.visit(&[it]));
    assert_eq!(starts, [1, 1, 1, 0]);
}

#[test]
fn a_hundred_bullets_of_one_owner_graze_once_or_with_per_collider_once_each() {
    for (once, grazes) in [
        (HitOnce::default(), 1),
        (HitOnce::default().per_collider(), 100),
    ] {
        let mut game = Game::new();
        game.ring(once);
        let boss = HitOwner(game.add(()));
        let bullets = [(); 100].map(|()| game.add((Collider::point(), TARGET, boss)));
        assert_eq!([(); 2].map(|()| game.visit(&bullets)), [grazes, 0]);
    }
}

#[test]
fn a_pooled_bullet_grazes_on_each_of_five_firings() {
    for (once, has_owner) in [
        (HitOnce::default(), false),
        (HitOnce::default().per_collider(), true),
    ] {
        for passes_parked in [0, 2] {
            let mut game = Game::new();
            game.ring(once);
            let (boss, bullet) = (game.add(()), game.target(900.0, 0.0));
            game.entity_mut(bullet).insert_if(HitOwner(boss), has_owner);
            for _ in 0..5 {
                (game.entity_mut(bullet).remove::<Disabled>())
                    .insert(Collider::point().restarted());
                game.pass().assert_none();
                assert_eq!([(); 2].map(|()| game.visit(&[bullet])), [1, 0]);
                game.entity_mut(bullet).insert(Disabled);
                (0..passes_parked).for_each(|_| game.pass().assert_none());
            }
        }
    }
}

#[test]
fn a_target_that_is_restarted_while_the_ring_is_disabled_is_forgotten_too() {
    let mut game = Game::new();
    let (ring, bullet) = (game.ring(HitOnce::default()), game.target(900.0, 0.0));
    assert_eq!(game.visit(&[bullet]), 1);
    game.entity_mut(ring).insert(Disabled);
    game.collider(bullet).restart();
    game.pass();
    game.entity_mut(ring).remove::<Disabled>();
    assert_eq!(game.visit(&[bullet]), 1);
}

#[test]
fn an_owner_is_forgotten_when_its_own_collider_is_restarted_and_not_a_hurtbox() {
    let mut game = Game::new();
    game.ring(HitOnce::default());
    let (knight, hurtbox) = (game.target(0.0, 900.0), game.target(900.0, 0.0));
    game.entity_mut(hurtbox).insert(HitOwner(knight));
    assert_eq!(game.visit(&[hurtbox]), 1);
    for (restarted, starts) in [(hurtbox, 0), (knight, 1)] {
        game.collider(restarted).restart();
        assert_eq!(game.visit(&[hurtbox]), starts);
    }
}

#[test]
fn a_hit_that_outlasts_a_restart_of_its_owner_counts_whatever_happens_in_other_spaces() {
    for changes_layers in [false, true] {
        let mut game = Game::new();
        let [stranger, _] = [(); 2].map(|()| game.add((Collider::circle(1.0), HitSpace(1))));
        game.ring(HitOnce::default());
        let (knight, hurtbox) = (game.target(0.0, 900.0), game.target(0.0, 0.0));
        game.entity_mut(hurtbox).insert(HitOwner(knight));
        game.pass();
        game.collider(knight).restart();
        (game.entity_mut(stranger)).insert_if(HitLayers::new(1, 1), changes_layers);
        game.pass().assert_none();
        assert_eq!([(); 2].map(|()| game.visit(&[hurtbox])), [0, 0]);
    }
}

#[test]
fn a_despawned_owner_is_hit_once_while_a_collider_names_it() {
    for is_despawned_first in [false, true] {
        let mut game = Game::new();
        game.ring(HitOnce::default());
        let (boss, bullet) = (game.add(()), game.target(900.0, 0.0));
        game.entity_mut(bullet).insert(HitOwner(boss));
        if is_despawned_first {
            game.despawn(boss);
        }
        assert_eq!(game.visit(&[bullet]), 1);
        game.try_despawn(boss).ok();
        assert!((0..150).all(|_| game.visit(&[bullet]) == 0));
    }
}

#[test]
fn the_memory_of_a_ring_that_lives_long_does_not_grow() {
    let once = HitOnce::default();
    for (once, has_owners) in [
        (once, false),
        (once, true),
        (once.per_collider(), true),
        (once.every(u32::MAX), false),
    ] {
        let mut game = Game::new().on_this_thread();
        game.ring(once);
        let heap = [(); 3].map(|()| {
            let volleys = (0..100).map(|_| {
                let mut spent = Vec::new();
                for _ in 0..50 {
                    let (bullet, owner) = (game.target(0.0, 0.0), game.add(()));
                    game.entity_mut(bullet)
                        .insert_if(HitOwner(owner), has_owners);
                    spent.extend([bullet, owner]);
                }
                assert_eq!(game.pass().started.len(), 50);
                spent.into_iter().for_each(|it| _ = game.despawn(it));
                allocator::usage().live_bytes
            });
            volleys.max().unwrap()
        });
        // Each round strikes 5,000 targets.
        assert!(heap[2] - heap[1] < 5000 * 4, "{heap:?} for {once:?}");
    }
}

#[test]
fn snapshots_of_a_quiet_pass_copy_nothing_of_what_is_remembered() {
    let mut game = Game::new().on_this_thread();
    let targets = [(); 500].map(|()| game.target(900.0, 0.0));
    (0..200).for_each(|_| _ = game.ring(HitOnce::default()));
    assert_eq!(game.visit(&targets), 100_000);
    (0..8).for_each(|_| game.pass_alone());

    let before = allocator::usage().live_bytes;
    let snapshots = [(); 8].map(|()| {
        game.pass_alone();
        game.hits().clone()
    });
    let bytes = (allocator::usage().live_bytes - before) / snapshots.len() as isize;
    assert!(bytes < 100_000, "{bytes} bytes for each");
}
