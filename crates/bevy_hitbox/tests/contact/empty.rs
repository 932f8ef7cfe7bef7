//! A collider with no points is valid, and hits nothing.

use crate::contact::tools::drawing::compound;
use crate::contact::*;
use crate::support::{log::take_warnings, mutual};

fn empties() -> [Collider; 4] {
    [
        Collider::empty(),
        compound([]),
        compound([Collider::empty(), compound([])]),
        tiles(&["..", ".."], CELL),
    ]
}

#[test]
fn an_empty_collider_is_not_skipped_and_hits_nothing() {
    for (empty, swept) in each_with(empties(), [Swept::default(), Swept::turning()]) {
        let mut game = Game::of([(Collider::circle(50.0), default())]);
        let entity = game.add((empty.clone(), swept, at(-99.0, 0.0)));
        game.add(empty);
        for (x, angle) in [(-99.0, 0.0), (0.0, 1.0), (99.0, 2.0)] {
            *game.transform(entity) = turned(vec2(x, 0.0), angle);
            game.pass().assert_none();
            assert_eq!(game.stats().skipped, 0);
        }
        assert_eq!(take_warnings(), [""; 0]);
    }
}

#[test]
fn no_query_finds_an_empty_collider() {
    for empty in empties() {
        let (ball, start) = (Collider::circle(5.0), vec2(-20.0, 0.0));
        Game::of([(empty.clone(), default())]).ask(|space| {
            assert_eq!(space.at_point(Vec2::ZERO, ALL).len(), 0);
            assert_eq!(space.overlapping(&ball, Vec2::ZERO, ALL).len(), 0);
            assert_eq!(space.cast_ray(start, Vec2::X, FAR, ALL), None);
            assert_eq!(space.cast_shape(&ball, start, Vec2::X, FAR, ALL), None);
            assert_eq!(space.nearest(start, FAR, DistanceTo::Surface, ALL), None);
            let result = Walker::top_down(&ball, start).step(space, Vec2::X * 40.0);
            assert_eq!(result.motion, Vec2::X * 40.0);
        });
        assert!(empty.cast_ray(Vec2::ZERO, start, Vec2::X, FAR).is_none());
        assert_eq!(empty.closest_point(Vec2::ZERO, start), None);
        assert_eq!(empty.contact(Vec2::ZERO, &ball, Vec2::ZERO), None);
    }
}

#[test]
fn nothing_stops_an_empty_shape() {
    for mut game in Drawing::block(64.0, 64.0).levels(default()) {
        for (empty, start) in each_with(empties(), [Vec2::ZERO, vec2(-99.0, 0.0)]) {
            game.ask(|space| {
                assert_eq!(space.overlapping(&empty, start, ALL).len(), 0);
                assert_eq!(space.cast_shape(&empty, start, Vec2::X, FAR, ALL), None);
                let result = Walker::top_down(&empty, start).step(space, Vec2::X * 200.0);
                assert_eq!((result.motion, result.crushed), (Vec2::X * 200.0, false));
            });
        }
    }
}

#[test]
fn a_collider_that_becomes_empty_separates_from_what_it_hit() {
    let mut game = Game::of([]);
    let (a, b) = game.hitting_pair();
    *game.collider(a) = Collider::empty();
    assert_eq!(game.pass().ends(EndReason::Separated), mutual(a, b));
    *game.collider(a) = Collider::circle(5.0);
    assert_eq!(game.pass().starts(), mutual(a, b));
}

#[test]
fn an_empty_part_keeps_the_numbers_of_the_others() {
    let knight = compound([Collider::empty(), Collider::circle(5.0)]);
    let hit = knight.cast_ray(Vec2::ZERO, vec2(-20.0, 0.0), Vec2::X, FAR);
    assert_eq!(hit.map(|hit| (hit.distance, hit.part)), Some((15.0, 1)));
}
