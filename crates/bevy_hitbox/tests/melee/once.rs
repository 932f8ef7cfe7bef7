//! `HitOnce`, and queries that leave an owner out.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;

use crate::melee::*;

impl Game {
    fn shot(&mut self, x: f32, y: f32) -> Entity {
        self.add((Collider::circle(2.0), WEAPON, HitOnce::default(), at(x, y)))
    }

    /// An owner with no collider, and its hurtboxes at these places along x.
    fn knight<const N: usize>(&mut self, places: [f32; N]) -> (Entity, [Entity; N]) {
        let knight = self.add(());
        let hurtboxes = places.map(|x| self.target(x, 0.0));
        for hurtbox in hurtboxes {
            self.entity_mut(hurtbox).insert(HitOwner(knight));
        }
        (knight, hurtboxes)
    }

    /// Takes `entity` far away for a pass, and gives the events of its return to the origin.
    fn leave_and_return(&mut self, entity: Entity) -> Events {
        self.move_to(entity, 0.0, 900.0);
        self.pass();
        self.move_to(entity, 0.0, 0.0);
        self.pass()
    }
}

#[test]
fn the_first_hit_on_an_owner_runs_its_course_and_later_ones_never_show() {
    let mut game = Game::new();
    let (_, [head, _]) = game.knight([0.0, 8.0]);
    let (stranger, shot) = (game.target(16.0, 0.0), game.shot(0.0, 0.0));
    assert_eq!(game.pass().starts(), [(shot, head)]);
    game.move_to(shot, 4.0, 0.0);
    game.pass().assert_none();
    assert_eq!(game.hit_list(), [(shot, head)]);
    game.move_to(shot, 12.0, 0.0);
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Separated), [(shot, head)]);
    assert_eq!(events.starts(), [(shot, stranger)]);
    assert_eq!((game.hit_list(), game.stats().hits), (events.starts(), 1));
    game.leave_and_return(shot).assert_none();
    assert!(game.hits().is_empty());
}

#[test]
fn of_several_hurtboxes_in_one_pass_the_earliest_wins_and_then_the_first_in_order() {
    let mut game = Game::new();
    let (_, [_, near, _]) = game.knight([50.0, 20.0, 80.0]);
    let (_, [_, other_near]) = game.knight([70.0, 30.0]);
    let shot = game.shot(0.0, 0.0);
    game.entity_mut(shot).insert(Swept::default());
    game.pass();
    game.move_to(shot, 100.0, 0.0);
    assert_eq!(game.pass().struck(), [near, other_near]);
    let times = game.hits().of(shot).map(|hit| hit.impact.unwrap().time);
    assert!(times.eq([0.14, 0.24]));

    let (_, [_, keyed, _]) = game.knight([-500.0; 3]);
    game.entity_mut(keyed).insert(HitOrder(9));
    game.shot(-500.0, 0.0);
    assert_eq!(game.pass().struck(), [keyed]);
}

#[test]
fn the_other_direction_goes_on_and_pairs_has_each_pair_once() {
    for shot_key in [0, 9] {
        let mut game = Game::new();
        let (_, hurtboxes) = game.knight([0.0, 1.0]);
        for hurtbox in hurtboxes {
            (game.entity_mut(hurtbox)).insert((HitLayers::new(2, 1), HitOrder(5)));
        }
        let shot = game.shot(0.0, 0.0);
        game.entity_mut(shot).insert(HitOrder(shot_key));
        assert_eq!(game.pass().started.len(), 3);
        assert_eq!(game.hits().get(shot, hurtboxes[1]), None);
        assert_eq!(game.hits().pairs().count(), 2);

        let events = game.leave_and_return(shot);
        assert_eq!(events.starts(), hurtboxes.map(|it| (it, shot)));
        assert!(game.hits().pairs().eq(game.hits().iter()));
    }
}

#[test]
fn a_restart_makes_it_forget_and_disabling_does_not() {
    let mut game = Game::new();
    let (target, shot) = (game.target(0.0, 0.0), game.shot(0.0, 0.0));
    game.pass();
    game.collider(shot).restart();
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Restarted), [(shot, target)]);
    assert_eq!(events.starts(), [(shot, target)]);

    game.collider(target).restart();
    assert_eq!(game.pass().starts(), [(shot, target)]);
    for (parked, restarts) in [(target, false), (shot, false), (shot, true), (target, true)] {
        game.entity_mut(parked).insert(Disabled);
        game.pass();
        if restarts {
            game.collider(parked).restart();
        }
        game.pass();
        game.entity_mut(parked).remove::<Disabled>();
        assert_eq!(game.pass().started.len(), usize::from(restarts));
    }
}

#[test]
fn hits_that_were_going_on_before_it_was_added_go_on_and_count() {
    let mut game = Game::new();
    game.knight([0.0, 1.0]);
    let shot = game.add((Collider::circle(2.0), WEAPON));
    assert_eq!(game.pass().started.len(), 2);
    game.entity_mut(shot).insert(HitOnce::default());
    game.pass().assert_none();
    game.leave_and_return(shot).assert_none();
    game.entity_mut(shot).remove::<HitOnce>();
    assert_eq!(game.pass().started.len(), 2);
}

#[test]
fn a_hit_that_a_pile_sheds_is_not_used_up() {
    let mut game = Game::new();
    for _ in 0..100 {
        game.target(0.0, 0.0);
        game.shot(0.0, 0.0);
    }
    game.settings().max_hits = 100;
    let mut starts = game.pass().starts();
    assert!(game.stats().overflowed && starts.len() < 5000);
    game.settings().max_hits = 10_000;
    starts.extend(game.pass().starts());
    assert_eq!(in_order(starts), game.hit_list());
    assert_eq!(game.hits().len(), 10_000);
}

#[test]
fn what_it_remembers_rolls_back_and_is_mapped() {
    let mut game = Game::new();
    let fresh = game.hits().clone();
    let (target, shot) = (game.target(0.0, 0.0), game.shot(0.0, 0.0));
    game.pass();
    game.leave_and_return(shot).assert_none();
    let mut spent = game.hits().clone();
    game.insert_resource(fresh);
    assert_eq!(game.pass().starts(), [(shot, target)]);

    game.despawn(target);
    game.despawn(shot);
    game.pass();
    let map = [(shot, game.shot(0.0, 0.0)), (target, game.target(0.0, 0.0))];
    spent.map_entities(&mut EntityHashMap::from_iter(map));
    game.insert_resource(spent);
    game.pass().assert_none();
}

#[test]
fn what_it_remembers_goes_with_the_collider_or_the_owner() {
    for despawns_shots in [false, true] {
        let mut game = Game::new().on_this_thread();
        let shots: Vec<_> = (0..100).map(|_| game.shot(0.0, 0.0)).collect();
        let targets: Vec<_> = (0..200).map(|_| game.target(0.0, 0.0)).collect();
        game.pass_alone();
        shots.iter().for_each(|&shot| game.move_to(shot, 0.0, 99.0));
        let settled_bytes = |game: &mut Game| {
            (0..8).for_each(|_| game.pass_alone());
            allocator::usage().live_bytes
        };
        let before = settled_bytes(&mut game);
        for entity in if despawns_shots { shots } else { targets } {
            game.despawn(entity);
        }
        assert!(before - settled_bytes(&mut game) > 100 * 200 * 16);
    }
}

#[test]
fn a_crowd_has_the_starts_that_a_list_kept_by_hand_lets_through() {
    let mut games = [Game::new(), Game::new()];
    let [crowd, _] = [0, 1].map(|twin| {
        let (game, rng) = (&mut games[twin], &mut Rng::with_seed(5));
        let owners: Vec<_> = (0..40).map(|_| game.add(())).collect();
        let spawn = |number: usize| {
            let (spot, owner) = (any_spot(rng, 300.0), HitOwner(owners[rng.usize(..40)]));
            let mut entity = game.spawn((any_shape(rng), at(spot.x, spot.y), owner));
            entity.insert_if(Swept::default(), number.is_multiple_of(2));
            entity
                .insert_if(HitOnce::default(), twin == 0 && number.is_multiple_of(3))
                .id()
        };
        (0..2500).map(spawn).collect::<Vec<_>>()
    });
    let (mut struck, mut hidden) = (std::collections::HashSet::new(), 0);
    for pass in 0..10 {
        let [found, mut expected] = games.each_mut().map(|game| {
            let rng = &mut Rng::with_seed(pass);
            for &entity in &crowd {
                game.transform(entity).translation += any_spot(rng, 9.0).extend(0.0);
            }
            game.pass().started
        });
        hidden += expected.len() - found.len();
        expected.retain(|hit| {
            games[0].get::<HitOnce>(hit.entity).is_none()
                || struck.insert((hit.entity, hit.other_owner))
        });
        assert!(found == expected, "in pass {pass}");
    }
    assert!(hidden > 1000, "{hidden}");
}

#[test]
fn a_query_leaves_out_an_owner_and_all_that_it_owns() {
    let mut game = Game::new();
    let (knight, _) = game.knight([10.0, 20.0]);
    (game.entity_mut(knight)).insert((Collider::circle(4.0), StaticCollider));
    let (_, [stranger]) = game.knight([40.0]);
    game.pass();
    game.ask(|space| {
        let (filter, blast) = (ALL.excluding_owner(knight), Collider::circle(99.0));
        assert_eq!(space.overlapping(&blast, Vec2::ZERO, ALL).count(), 4);
        assert!(space.overlapping(&blast, Vec2::ZERO, filter).eq([stranger]));
        let ray = space.cast_ray(Vec2::ZERO, Vec2::X, 99.0, filter);
        let nearest = space.nearest(Vec2::ZERO, 99.0, DistanceTo::Center, filter);
        assert_eq!(
            [ray.unwrap().entity, nearest.unwrap().entity],
            [stranger; 2]
        );
        let (ball, settings) = (Collider::circle(1.0), SlideSettings::top_down());
        let moved = space.move_and_slide(&ball, Vec2::ZERO, Vec2::X * 99.0, &settings, filter);
        assert_eq!(moved.wall.unwrap().entity, stranger);
    });
}
