//! Which cell, link or limb a hit is on.

use crate::contact::tools::drawing::compound;
use crate::contact::*;

#[test]
fn an_impact_names_the_cell_that_a_shot_struck() {
    let level = tiles(&["###"; 3], CELL).with_offset(Vec2::splat(-24.0));
    let ColliderShape::Tiles(map) = level.shape() else {
        panic!("the level is a tile map");
    };
    let shots = [
        Collider::point(),
        Collider::circle(2.0),
        Collider::rectangle(3.0, 3.0),
    ];
    let mirrored = at(5.0, 7.0).with_scale(vec3(-2.0, 1.5, 1.0));
    let poses = [
        Transform::IDENTITY,
        turned(vec2(100.3, -3.3), 0.7),
        mirrored,
    ];
    let mut game = Game::of([]);
    for (shot, place) in each_with(shots, poses) {
        for (side, lane) in each_with(SIDES, [-1.0, 0.0, 1.0]) {
            let [start, end] = [60.0, -60.0].map(|x| {
                place
                    .transform_point(side.rotate(vec2(x, lane * 16.0 + 3.0)).extend(0.0))
                    .xy()
            });
            let cell = (side.rotate(vec2(1.0, lane)) + 1.0).as_uvec2();
            let trial = Trial {
                place,
                ..Trial::new(&shot, start, end - start, &level)
            };
            let (impact, cast) = game.stage_one(trial.clone(), |it| (it.impact(), it.cast(1.0)));
            let reverse = game.stage_one(trial.swapped(), |it| it.impact()).unwrap();
            let parts = [impact.unwrap().other_part, cast.unwrap().part, reverse.part];
            let cells = parts.map(|part| map.cell_of_part(part));
            assert_eq!(
                cells,
                [Some(cell); 3],
                "{shot:?} from {start}, at {place:?}"
            );
            assert_eq!([impact.unwrap().part, reverse.other_part], [0, 0]);
        }
    }
}

/// Five parts in a row along y, of which number `ahead` sticks out along x by `reach`.
fn combs(ahead: u32, reach: f32) -> [Collider; 2] {
    let tooth = |index: u32| {
        let x = if index == ahead { reach } else { 0.0 };
        vec2(x, (index as f32 - ahead as f32) * 6.0)
    };
    let discs = (0..5).map(|index| Collider::circle(2.0).with_offset(tooth(index)));
    let bars = (0..5).map(|index| Collider::rectangle(4.0, 4.0).with_offset(tooth(index)));
    [compound(discs), compound(bars)]
}

#[test]
fn each_side_of_an_impact_has_its_own_part_first() {
    for ((own, other), is_turning) in each_with([(0, 3), (4, 1), (2, 2)], [false, true]) {
        for (a, b) in each_with(combs(own, 10.0), combs(other, -10.0)) {
            let mut game = Game::of([]);
            let swept = if is_turning {
                Swept::turning()
            } else {
                Swept::default()
            };
            let (a, b) = (game.add((a, swept, at(-50.0, 0.0))), game.add(b));
            game.pass();
            *game.transform(a) = turned(vec2(50.0, 0.0), 0.05 * f32::from(is_turning));
            let started = game.pass().started;
            let parts = |impact: Option<Impact>| impact.map(|it| (it.part, it.other_part));
            let found: Vec<_> = started
                .iter()
                .map(|hit| (hit.entity, parts(hit.impact)))
                .collect();
            assert_eq!(found, [(a, Some((own, other))), (b, Some((other, own)))]);
            assert_eq!(
                parts(game.hits().get(b, a).unwrap().impact),
                Some((other, own))
            );
        }
    }
}

#[test]
fn an_impact_names_the_link_of_a_polyline() {
    let points = (0..8).map(|index| vec2(index as f32 * 10.0, (index % 2) as f32));
    let (mut game, laser) = (Game::of([]), Collider::polyline(1.0, points));
    for link in 0..7 {
        let start = vec2(link as f32 * 10.0 + 5.0, 30.0);
        let trial = Trial::new(&Collider::circle(1.0), start, Vec2::NEG_Y * 60.0, &laser);
        assert_eq!(
            game.stage_one(trial, |it| it.impact()).unwrap().other_part,
            link
        );
    }
}

/// A collider of any kind that has parts, and each part alone with its number.
fn any_parts(rng: &mut Rng) -> (Collider, Vec<(u32, Collider)>) {
    use models::maps::{cells, center_of, random_rows, shape_of};
    match rng.u8(..4) {
        0 => {
            let (rows, size) = (
                random_rows(rng, uvec2(4, 3), 0.7, "##/Lo"),
                Vec2::splat(7.0),
            );
            let part = |(cell, sign): (UVec2, char)| {
                (
                    cell.y * 4 + cell.x,
                    shape_of(sign, size).with_offset(center_of(cell, size)),
                )
            };
            (tiles(&rows, size), cells(&rows).map(part).collect())
        }
        1 => {
            let points: Vec<_> = (0..6).map(|_| point_within(rng, 15.0)).collect();
            let links = points
                .windows(2)
                .map(|ends| Collider::polyline(1.0, ends.to_vec()));
            (
                Collider::polyline(1.0, points.clone()),
                (0..).zip(links).collect(),
            )
        }
        2 => {
            let star = models::shapes::Recipe::star(rng, 3.0).collider();
            (star.clone(), vec![(0, star)])
        }
        _ => {
            let part = |_| crate::support::any_shape(rng).with_offset(point_within(rng, 12.0));
            let parts: Vec<_> = (0..5).map(part).collect();
            (compound(parts.clone()), (0..).zip(parts).collect())
        }
    }
}

#[test]
fn hit_parts_gives_each_pair_that_overlaps_in_rising_order() {
    let (rng, mut tally) = (&mut Rng::with_seed(1), Tally::default());
    let mut game = Game::of([]);
    for _ in 0..400 {
        let [(a, a_pose, a_parts), (b, b_pose, b_parts)] = [(); 2].map(|()| {
            let (collider, parts) = any_parts(rng);
            let pose = turned(point_within(rng, 12.0), between(rng, -3.0, 3.0));
            (game.add((collider, pose)), pose, parts)
        });
        game.pass_alone();
        let expected: Vec<_> = each_with(&a_parts, &b_parts)
            .filter(|(a, b)| a.1.overlaps(a_pose, &b.1, b_pose))
            .map(|(a, b)| (a.0, b.0))
            .collect();
        let mut reversed: Vec<_> = expected.iter().map(|&(a, b)| (b, a)).collect();
        reversed.sort_unstable();
        let found =
            game.ask(|space| [(a, b), (b, a)].map(|(a, b)| Vec::from_iter(space.hit_parts(a, b))));
        tally.count("none", expected.is_empty());
        tally.count("several", expected.len() > 2);
        tally.check(found[0] == expected && found[1] == reversed, || {
            format!("{found:?} for {expected:?}: {a_parts:?} {a_pose:?} {b_parts:?} {b_pose:?}")
        });
        game.despawn(a);
        game.despawn(b);
    }
    tally.finish(&[("none", 30), ("several", 80)]);
}

#[test]
fn hit_parts_is_empty_for_what_is_not_another_collider() {
    let mut game = Game::of([]);
    let (a, b) = game.hitting_pair();
    let bare = game.add(at(0.0, 0.0));
    let count = |game: &mut Game, other| game.ask(|space| space.hit_parts(a, other).len());
    assert_eq!([b, a, bare].map(|other| count(&mut game, other)), [1, 0, 0]);
    game.despawn(b);
    assert_eq!(count(&mut game, b), 0);
}

#[test]
fn an_impact_of_your_own_is_on_the_first_parts() {
    let impact = Impact::new(0.5, Vec2::ONE, Vec2::X);
    assert_eq!((impact.part, impact.other_part), (0, 0));
}
