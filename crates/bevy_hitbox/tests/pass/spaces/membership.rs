//! Which space a collider is in, and what a change of it does.

use bevy::ecs::entity_disabling::Disabled;

use super::*;

impl Game {
    fn ball_with(&mut self, more: impl Bundle) -> Entity {
        self.add((Collider::circle(5.0), more))
    }
}

#[test]
fn colliders_on_one_spot_hit_only_those_of_their_space() {
    for mut game in Game::in_each_schedule() {
        let plain = game.ball(0.0, 0.0);
        let [zero, one, last, other_one, other_last, _alone] =
            [0, 1, u32::MAX, 1, u32::MAX, 7].map(|id| game.ball_with(HitSpace(id)));
        let pairs = [(plain, zero), (one, other_one), (last, other_last)];
        let expected = in_order(pairs.into_iter().flat_map(|(a, b)| mutual(a, b)));
        assert_eq!(game.pass().starts(), expected);
        for settings in each_search() {
            game.insert_resource(settings);
            game.pass().assert_none();
            assert_eq!(game.stats().colliders, 7);
        }
    }
}

#[test]
fn a_collider_without_a_space_has_its_nearest_ancestors() {
    for is_static in [false, true] {
        let mut game = Game::new();
        let probes = [0, 1, 2].map(|id| game.ball_with((HitSpace(id), HitLayers::new(0, 1))));
        // Ancestors count though they have no `Transform`, or are disabled.
        let root = game.add(HitSpace(1));
        let branch = game.add((ChildOf(root), at(0.0, 0.0)));
        let annex = game.add((ChildOf(branch), HitSpace(2), Disabled));
        let children = [(annex, true), (branch, false), (annex, false)].map(|(parent, is_zero)| {
            (game.spawn((Collider::circle(5.0), HitLayers::new(1, 0), ChildOf(parent))))
                .insert_if(HitSpace(0), is_zero)
                .insert_if(StaticCollider, is_static)
                .id()
        });
        let expected = in_order(probes.into_iter().zip(children));
        assert_eq!(game.pass().starts(), expected);
    }
}

/// A collider, its parent and its grandparent, all in space 0.
type Family = [Entity; 3];

type Move = fn(&mut Game, Family);

/// Ways to take the collider of a family into space 1, and back again.
const MOVES: [[Move; 2]; 5] = [
    [
        |game, [it, ..]| _ = game.entity_mut(it).insert(HitSpace(1)),
        |game, [it, ..]| _ = game.entity_mut(it).remove::<HitSpace>(),
    ],
    [
        |game, [_, parent, _]| _ = game.entity_mut(parent).insert(HitSpace(1)),
        |game, [_, parent, _]| _ = game.entity_mut(parent).remove::<HitSpace>(),
    ],
    [
        |game, [.., root]| game.get_mut::<HitSpace>(root).unwrap().0 = 1,
        |game, [.., root]| game.get_mut::<HitSpace>(root).unwrap().0 = 0,
    ],
    [
        |game, [it, ..]| _ = game.spawn(HitSpace(1)).add_child(it),
        |game, [it, ..]| _ = game.entity_mut(it).remove::<ChildOf>(),
    ],
    [
        |game, [_, parent, _]| _ = game.spawn(HitSpace(1)).add_child(parent),
        |game, [_, parent, root]| _ = game.entity_mut(parent).insert(ChildOf(root)),
    ],
];

fn family(game: &mut Game, more: impl Bundle) -> Family {
    let root = game.add(HitSpace(0));
    let parent = game.add((ChildOf(root), at(0.0, 0.0)));
    [game.ball_with((ChildOf(parent), more)), parent, root]
}

#[test]
fn a_change_of_space_ends_hits_as_filtered_and_starts_those_of_the_new_space() {
    for (number, moves) in MOVES.into_iter().enumerate() {
        for is_static in [false, true] {
            println!("move {number}, static: {is_static}");
            let mut game = Game::new();
            let mut hosts = [0, 1].map(|id| game.ball_with(HitSpace(id)));
            // Enough scenery that one change does not rebuild it.
            for id in 0..200 {
                game.ball_with((HitSpace(id % 2), StaticCollider, at(99.0, 0.0)));
            }
            let family @ [guest, ..] = family(&mut game, ());
            game.entity_mut(guest).insert_if(StaticCollider, is_static);
            assert_eq!(game.pass().starts(), mutual(hosts[0], guest));
            for change in moves {
                (0..3).for_each(|_| game.pass().assert_none());
                change(&mut game, family);
                let events = game.pass();
                assert_eq!(events.ends(EndReason::Filtered), mutual(hosts[0], guest));
                assert_eq!(events.starts(), mutual(hosts[1], guest));
                assert_eq!(game.stats().colliders, 203);
                hosts.reverse();
            }
        }
    }
}

#[test]
fn a_change_of_space_sweeps_nothing() {
    for [change, _] in MOVES {
        for swept in [Swept::default(), Swept::turning()] {
            let mut game = Game::new();
            let walls = [0, 1].map(|id| game.ball_with((HitSpace(id), at(50.0, 0.0))));
            let family @ [shot, ..] = family(&mut game, swept);
            game.pass();
            change(&mut game, family);
            game.move_to(shot, 100.0, 0.0);
            game.pass().assert_none();
            game.move_to(shot, 0.0, 0.0);
            assert_eq!(game.pass().starts(), mutual(walls[1], shot));
        }
    }
}

#[test]
fn a_shot_that_a_pool_fires_into_another_space_sweeps_from_its_muzzle() {
    let mut game = Game::new();
    let walls = [0, 1].map(|id| game.ball_with((HitSpace(id), at(50.0, 0.0))));
    let shot = game.ball_with((Swept::default(), at(100.0, 0.0)));
    game.pass();
    let swept = Swept::default().starting_from(Vec2::ZERO);
    game.entity_mut(shot).insert((HitSpace(1), swept));
    assert_eq!(game.pass().starts(), mutual(walls[1], shot));
}

#[test]
fn two_that_change_space_together_end_their_hit_and_start_it_anew() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    game.insert_batch([(a, HitSpace(4)), (b, HitSpace(4))]);
    let events = game.pass();
    assert_eq!(events.ends(EndReason::Filtered), mutual(a, b));
    assert_eq!(events.starts(), mutual(a, b));
}

#[test]
fn naming_the_space_that_a_collider_is_in_changes_nothing() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    game.entity_mut(a).insert(HitSpace(0));
    game.pass().assert_none();
    game.entity_mut(a).remove::<HitSpace>();
    game.pass().assert_none();
    assert_eq!(game.hit_list(), mutual(a, b));
}

#[test]
fn a_change_of_space_rolls_back() {
    let mut game = Game::new();
    let (a, b) = game.hitting_pair();
    let saved = game.hits().clone();
    for _ in 0..2 {
        game.insert_batch([(a, HitSpace(4)), (b, HitSpace(4))]);
        assert_eq!(game.pass().ends(EndReason::Filtered), mutual(a, b));
        game.insert_resource(saved.clone());
    }
    game.insert_batch([(a, HitSpace(0)), (b, HitSpace(0))]);
    game.pass().assert_none();
}

#[test]
fn the_quadtree_shows_the_cells_of_every_space() {
    let mut game = Game::new();
    for (id, x) in [(0, -500.0), (3, 500.0), (3, 501.0)] {
        game.ball_with((HitSpace(id), at(x, 0.0)));
    }
    game.pass();
    let tree = game.resource::<LinearQuadtree>();
    let colliders = [0, 1, 3].map(|id| {
        let cells = tree.cells().filter(|cell| cell.space == HitSpace(id));
        cells.map(|cell| cell.colliders).sum::<usize>()
    });
    assert_eq!(colliders, [1, 0, 2]);
    let bounds = tree.bounds().unwrap();
    assert!(
        bounds.min.x <= -500.0 && bounds.max.x >= 501.0,
        "{bounds:?}"
    );
}
