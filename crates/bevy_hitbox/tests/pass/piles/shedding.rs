//! Which hits are shed, and what a game sees of it.

use std::collections::HashSet;

use super::*;

const HERO: HitLayers = HitLayers::new(2, 1);

#[test]
fn three_thousand_chasers_on_the_hero_stop_no_damage_and_no_hit_elsewhere() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(1));
    let hero = game.add((Collider::circle(6.0), HERO));
    let (lava, victim) = (game.ball(9000.0, 0.0), game.ball(9000.0, 0.0));
    game.pass();
    for chaser in game.pile(3000, ()) {
        game.transform(chaser).translation = whole_spot(rng, 3).extend(0.0);
    }
    game.move_to(victim, 9050.0, 0.0);
    assert_eq!(game.pass().ends(EndReason::Separated), mutual(lava, victim));
    assert_eq!(game.hits().of(hero).count(), 3000);
    assert!(assert_follows_the_rule(&mut game) > 8_000_000);

    game.move_to(victim, 9000.0, 0.0);
    assert!(game.pass().starts().contains(&(lava, victim)));
    assert!(game.stats().overflowed);
}

#[test]
fn a_hero_with_the_layers_of_the_pile_kills_in_every_pass_until_it_is_gone() {
    let mut game = Game::with_max_hits(5000);
    let hero = game.ball(0.0, 0.0);
    let mut alive = game.pile(300, ()).len();
    while alive > 0 {
        let mut kills = game.pass().starts();
        kills.retain(|&(entity, _)| entity == hero);
        assert!(!kills.is_empty(), "with {alive} alive");
        assert_eq!(game.stats().overflowed, (alive + 1) * alive > 5000);
        alive -= kills.len();
        kills.into_iter().for_each(|(_, it)| _ = game.despawn(it));
    }
}

#[test]
fn a_pile_is_exact_up_to_the_bound_and_is_shed_one_hit_past_it() {
    for mut game in Game::in_each_schedule() {
        game.pile(100, ());
        for settings in each_search() {
            game.insert_resource(settings);
            for max_hits in [9900, 9899, 0, usize::MAX] {
                game.settings().max_hits = max_hits;
                game.pass();
                let (hits, is_past) = (game.hits().len(), max_hits < 9900);
                assert_eq!(game.stats().overflowed, is_past);
                let expected = if is_past {
                    100..=100 * LARGEST_SHARE
                } else {
                    9900..=9900
                };
                assert!(expected.contains(&hits), "{hits} hits for {max_hits}");
            }
        }
    }
}

#[test]
fn colliders_that_overlap_fewer_than_64_are_exact_at_any_bound() {
    for (count, is_shed) in [(2, false), (64, false), (65, true)] {
        let mut game = Game::with_max_hits(0);
        game.pile(count, ());
        game.pass();
        assert_eq!(assert_follows_the_rule(&mut game) > 0, is_shed, "{count}");
    }
}

#[test]
fn a_few_that_each_hit_thousands_lose_none() {
    let mut game = Game::with_max_hits(1000);
    game.pile(2000, HitLayers::new(1, 0));
    game.pile(10, HERO);
    game.pass();
    assert_eq!(
        (game.hits().len(), game.stats().overflowed),
        (20_000, false)
    );
}

#[test]
fn one_that_covers_a_crowd_of_its_own_layers_is_no_pile() {
    let mut game = Game::with_max_hits(100);
    game.add(Collider::circle(9000.0));
    (0..300_u16).for_each(|place| _ = game.ball(f32::from(place) * 20.0, 0.0));
    game.pass();
    assert_eq!(assert_follows_the_rule(&mut game), 0);
}

#[test]
fn in_two_armies_on_one_spot_each_has_a_hit_with_the_other_army() {
    for (armies, detects) in [([300, 300], 1), ([70, 1000], 1), ([1000, 70], 0)] {
        let mut game = Game::with_max_hits(2000);
        game.pile(armies[0], HitLayers::new(1, 2));
        game.pile(armies[1], HitLayers::new(2, detects));
        game.pass();
        assert!(assert_follows_the_rule(&mut game) > armies[0] * armies[1] / 2);
    }
}

#[test]
fn owners_in_a_pile_do_not_take_a_colliders_last_hit() {
    for strangers in [70, 300] {
        let mut game = Game::with_max_hits(100);
        let [boss, rival] = [(); 2].map(|()| HitOwner(game.add(())));
        game.pile(300, boss);
        game.pile(strangers, rival);
        game.pass();
        assert_follows_the_rule(&mut game);
    }
}

#[test]
fn a_pass_that_sheds_nothing_does_not_say_that_it_overflowed() {
    let mut game = Game::with_max_hits(100);
    let boss = HitOwner(game.add(()));
    game.pile(300, boss);
    game.ball(0.0, 0.0);
    game.pass();
    assert_eq!((game.hits().len(), game.stats().overflowed), (600, false));
}

#[test]
fn crowded_colliders_that_lose_no_hit_do_not_say_that_the_pass_overflowed() {
    // Each ball is on a pile of one owner. The two are apart, miss by their corners, or hit.
    for (second, hits) in [
        (at(900.0, 0.0), 1200),
        (at(8.0, 8.0), 1200),
        (at(4.0, 0.0), 2402),
    ] {
        let mut game = Game::with_max_hits(100);
        let boss = HitOwner(game.add(()));
        for place in [at(0.0, 0.0), second] {
            game.pile(300, (boss, place));
            game.pile(1, place);
        }
        game.pass();
        assert_eq!(game.stats().overflowed, game.hits().len() < hits);
        assert_follows_the_rule(&mut game);
    }
}

#[test]
fn random_clumps_follow_the_rule_as_they_move() {
    let mut shed = 0;
    for seed in 0..9 {
        println!("with seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let mut game = Game::with_max_hits([0, 3000, 60_000][seed as usize % 3]);
        let (mut all, owner) = (Vec::new(), HitOwner(game.add(())));
        for _ in 0..5 {
            let (center, reach) = (whole_spot(rng, 20), rng.i16(0..30));
            let layers = HitLayers::new(rng.u32(1..3), rng.u32(..4));
            let has_owner = rng.u8(..4) == 0;
            for _ in 0..rng.u8(20..) {
                let spot = center + whole_spot(rng, reach);
                let shape = Collider::circle(rng.u8(2..12).into());
                let mut entity = game.spawn((shape, layers, at(spot.x, spot.y)));
                all.push(entity.insert_if(owner, has_owner).id());
            }
        }
        for _ in 0..3 {
            game.pass();
            shed += assert_follows_the_rule(&mut game);
            for &entity in &all {
                game.transform(entity).translation += whole_spot(rng, 2).extend(0.0);
            }
        }
    }
    assert!(shed > 100_000, "{shed}");
}

#[test]
fn a_hit_that_is_shed_ends_as_shed_and_starts_again_when_the_pile_thins() {
    let mut game = Game::with_max_hits(5000);
    game.pile(60, ());
    let mut open: HashSet<_> = game.pass().starts().into_iter().collect();
    let before = open.clone();
    let mut follow = |events: Events| {
        let ends = events.ended.iter();
        assert!(
            ends.into_iter()
                .all(|it| open.remove(&(it.entity, it.other)))
        );
        assert!(events.starts().into_iter().all(|it| open.insert(it)));
        open.clone()
    };

    let latecomers = game.pile(140, ());
    let events = game.pass();
    assert!(events.ends(EndReason::Shed).len() > 1000);
    assert_eq!(follow(events), HashSet::from_iter(game.hit_list()));

    latecomers.into_iter().for_each(|it| _ = game.despawn(it));
    let events = game.pass();
    assert!(!events.ends(EndReason::Despawned).is_empty());
    assert_eq!(follow(events), before);
    assert!(!game.stats().overflowed);
}

#[test]
fn a_collider_that_leaves_a_pile_ends_its_hits_as_separated() {
    let mut game = Game::with_max_hits(1000);
    let leaver = game.pile(200, ())[77];
    let mut own = game.pass().starts();
    own.retain(|&(entity, other)| entity == leaver || other == leaver);
    game.move_to(leaver, 99.0, 0.0);
    let mut events = game.pass();
    (events.ended).retain(|it| it.entity == leaver || it.other == leaver);
    assert!(!own.is_empty());
    assert_eq!(events.ends(EndReason::Separated), own);
}

#[test]
fn a_steady_pile_sends_next_to_no_events_while_it_jostles() {
    let (mut game, rng) = (Game::with_max_hits(10_000), &mut Rng::with_seed(2));
    let mut pile = game.pile(1000, ());
    for pass in 0..8 {
        for &entity in &pile {
            game.transform(entity).translation = any_spot(rng, 3.0).extend(0.0);
        }
        game.despawn(pile.remove(rng.usize(..pile.len())));
        pile.push(game.ball(0.0, 0.0));
        let Events { ended, started } = game.pass();
        let (events, hits) = (ended.len() + started.len(), game.hits().len());
        assert!(game.stats().overflowed);
        assert!(pass < 2 || events < hits / 20, "{events} for {hits} hits");
    }
}

#[test]
fn a_pile_of_many_values_of_layers_is_bounded_too_and_leaves_each_a_hit() {
    for kinds in [8, 40, 1000] {
        let mut game = Game::with_max_hits(10_000);
        let layers = |number: u32| HitLayers::new(1 | (number % kinds) << 1, 1);
        let pile: Vec<_> = (0..3000)
            .map(|number| game.add((Collider::circle(5.0), layers(number))))
            .collect();
        let apart = [0, 1].map(|it| game.add((Collider::circle(5.0), layers(it), at(99.0, 0.0))));
        game.settings().write_messages = false;
        game.pass();
        let hits = game.hits();
        let most = 3000 * LARGEST_SHARE * kinds.min(32) as usize;
        assert!(hits.len() <= most, "{} hits with {kinds}", hits.len());
        assert!(pile.iter().all(|&it| hits.of(it).next().is_some()));
        assert!(hits.contains(apart[0], apart[1]) && hits.contains(apart[1], apart[0]));
    }
}

#[test]
fn each_space_has_the_whole_bound_whatever_the_others_hold() {
    let mut game = Game::with_max_hits(9900);
    let rooms = [(0, 100), (1, 500), (2, 100)].map(|(id, count)| game.pile(count, HitSpace(id)));
    game.pass();
    let [first, piled, last] = rooms.map(|room| {
        let hits = room.into_iter().map(|it| game.hits().of(it).count());
        hits.sum::<usize>()
    });
    assert_eq!((first, last, game.stats().overflowed), (9900, 9900, true));
    assert!((500..=500 * LARGEST_SHARE).contains(&piled), "{piled}");
}

#[test]
fn queries_find_all_of_a_pile() {
    let mut game = Game::with_max_hits(1000);
    let pile = game.pile(200, ());
    game.pass();
    assert!(game.stats().overflowed);
    let ask = |space: SpatialQuery| Vec::from_iter(space.at_point(Vec2::ZERO, default()));
    assert_eq!(game.run_system_cached(ask).unwrap(), pile);
}
