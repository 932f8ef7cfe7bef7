//! Piles of members on piles of colliders, past `max_hits`.

use std::collections::HashSet;

use crate::swarms::*;

/// Of colliders that detect bullets, and not each other.
const VICTIM: HitLayers = HitLayers::new(1, 2);

/// So many colliders and members at the origin.
fn pile(game: &mut Game, colliders: usize, members: usize, space: HitSpace) -> Entity {
    game.spawn_batch(vec![(Collider::circle(5.0), VICTIM, space); colliders]);
    game.add((dots(vec![0.0; members]), BULLET, space))
}

#[test]
fn swarm_hits_have_a_bound_of_their_own_in_each_space() {
    let mut game = Game::new().on_this_thread();
    game.settings().max_hits = 10_000;
    let swarms = [0, 1].map(|id| pile(&mut game, 100, 100, HitSpace(id)));
    game.spawn_batch(vec![(Collider::circle(5.0), at(99.0, 0.0)); 100]);
    assert_eq!(game.swarm_pass().len(), 20_000);
    assert_eq!((game.hits().len(), game.stats().overflowed), (9900, false));

    game.swarm(swarms[1]).push(Vec2::ZERO, Rot2::IDENTITY);
    game.pass().assert_none();
    let [exact, shed] = swarms.map(|it| game.swarm_hits().of(it).len());
    assert!(exact == 10_000 && (101..5000).contains(&shed), "{shed}");
    assert!(game.stats().overflowed && log::take_warnings().concat().contains("pile"));
}

#[test]
fn a_pile_of_members_on_a_few_colliders_is_exact_past_the_bound() {
    for (colliders, members) in [(3, 20_000), (5000, 10)] {
        let mut game = Game::new();
        game.settings().max_hits = 1000;
        pile(&mut game, colliders, members, HitSpace(0));
        assert_eq!(game.swarm_pass().len(), colliders * members);
        assert!(!game.stats().overflowed);
    }
}

#[test]
fn in_a_pile_each_member_and_each_collider_keeps_a_hit_and_the_rest_is_exact() {
    for (colliders, members) in [(3000, 20_000), (100, 20_000), (5000, 100)] {
        let mut game = Game::new();
        game.settings().max_hits = 1000;
        let swarm = pile(&mut game, colliders, members, HitSpace(0));
        game.swarm(swarm).push(vec2(900.0, 0.0), Rot2::IDENTITY);
        let apart = game.add((Collider::circle(5.0), VICTIM, at(900.0, 0.0)));
        let hero = game.add((Collider::circle(5.0), HitLayers::new(4, 2)));
        game.add((dots([f32::NAN]), BULLET));

        let mut hits = game.swarm_pass();
        assert!(hits.is_sorted_by_key(|&(_, index, other)| (index, other.index_u32())));
        assert!(hits.contains(&(swarm, members, apart)));
        assert_eq!(game.swarm_hits().on(hero).count(), members);
        hits.retain(|hit| ![hero, apart].contains(&hit.2));
        let (indices, others): (HashSet<_>, HashSet<_>) =
            hits.iter().map(|it| (it.1, it.2)).unzip();
        assert_eq!((others.len(), indices.len()), (colliders, members));

        let (stats, count) = (game.stats(), colliders + members);
        assert!(stats.overflowed && hits.len() <= 24 * count, "{stats:?}");
        assert!(stats.candidate_pairs < 400 * count, "{stats:?}");
        assert_eq!((stats.swarm_members, stats.skipped), (members + 1, 1));
    }
}

#[test]
fn which_hits_of_members_are_shed_depends_on_no_other_setting_and_no_earlier_pass() {
    let (mut game, rng) = (Game::new(), &mut Rng::with_seed(1));
    for _ in 0..300 {
        game.add((any_shape(rng), scenes::pose(rng, 6.0), VICTIM));
    }
    for _ in 0..3 {
        let poses: Vec<_> = (0..200).map(|_| scenes::pose(rng, 6.0)).collect();
        game.add((scenes::swarm_at(any_shape(rng), &poses), BULLET));
    }
    let exact: HashSet<_> = game.swarm_pass().into_iter().collect();
    game.settings().max_hits = 5000;
    let expected = game.swarm_pass();
    assert!(game.stats().overflowed && expected.iter().all(|hit| exact.contains(hit)));
    for (mut settings, parallel) in each_search().zip([false, true].repeat(4)) {
        (settings.max_hits, settings.parallel) = (5000, parallel);
        game.insert_resource(settings);
        assert!(game.swarm_pass() == expected);
    }
}
