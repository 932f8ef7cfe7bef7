//! What `cast_shape` says where corners meet, and how far it lets a shape go.

use core::f32::consts::FRAC_1_SQRT_2;

use crate::levels::models::maps::in_each_form;
use crate::levels::models::shapes::Recipe;
use crate::levels::*;

const UP_THE_RAMP: Vec2 = vec2(-FRAC_1_SQRT_2, FRAC_1_SQRT_2);

#[test]
fn a_box_that_meets_the_foot_of_a_ramp_gets_its_slope() {
    let corners = [Vec2::ZERO, vec2(16.0, 0.0), vec2(16.0, 16.0)];
    let ramps = [
        Collider::convex_polygon(corners).unwrap(),
        Collider::polygon(corners).unwrap(),
        tiles(&["/"], Vec2::splat(16.0)),
    ];
    for ramp in ramps {
        let (hero, start) = (Collider::rectangle(12.0, 22.0), vec2(-10.0, 11.0));
        let hit = Game::of([(ramp, default())])
            .ask(|space| space.cast_shape(&hero, start, Vec2::X, FAR, ALL));
        assert!((hit.unwrap().distance - 4.0).abs() < 1e-3, "{hit:?}");
        assert_near(hit.unwrap().normal, UP_THE_RAMP, 1e-4);
    }
}

#[test]
fn a_cast_on_a_slope_of_tiles_meets_no_buried_edge() {
    let rows = [
        ".....//", "..../##", ".../###", "../####", "./#####", "/######",
    ];
    let resting_places = [
        vec2(-6.0, 11.0),
        UP_THE_RAMP * 6.0,
        UP_THE_RAMP * 6.0 + Vec2::Y * 5.0,
    ];
    for mut game in in_each_form(&rows) {
        for ((hero, _), resting) in heroes().iter().zip(resting_places) {
            // Every fourth of these is a corner of a solid tile.
            for touch in (2..18_u8).map(|step| Vec2::splat(f32::from(step) * 4.0)) {
                let mut cast =
                    |from, way| game.ask(|space| space.cast_shape(hero, from, way, 6.0, ALL));
                for way in [
                    Vec2::X,
                    Vec2::NEG_Y,
                    vec2(2.0, 1.0),
                    vec2(1.0, -1.0),
                    vec2(-1.0, -2.0),
                ] {
                    for back in [0.0, 2.0] {
                        let hit = cast(touch + resting - way * back, way);
                        let is_open =
                            hit.is_some_and(|hit| hit.normal.abs_diff_eq(UP_THE_RAMP, 1e-3));
                        assert!(
                            is_open,
                            "{hero:?} at {touch} along {way} from {back}: {hit:?}"
                        );
                    }
                }
                for way in [Vec2::ONE, Vec2::NEG_ONE] {
                    assert_eq!(cast(touch + resting, way), None, "{hero:?} at {touch}");
                }
            }
        }
    }
}

#[test]
fn moving_by_the_distance_of_a_cast_starts_no_hit() {
    let (rng, mut game, mut hits) = (&mut Rng::with_seed(1), Game::of([]), 0);
    for round in 0..400 {
        let recipes = [
            Recipe::simple,
            Recipe::simple,
            Recipe::polygon,
            Recipe::tiles,
            Recipe::compound,
        ];
        let target = recipes[round % 5](rng);
        let center = point_within(rng, [0.0, 100.0, 5000.0][round % 3]);
        let pose = turned(center, between(rng, -4.0, 4.0));
        let entity = game.add((target.collider(), pose));
        game.pass();
        game.ask(|space| {
            for _ in 0..20 {
                let (shape, way) = (Recipe::simple(rng).collider(), direction(rng));
                let start = center + point_within(rng, 3.0) - way * between(rng, 30.0, 60.0);
                let angle = [0.0, between(rng, -4.0, 4.0)][rng.usize(..2)];
                if let Some(hit) = space.cast_shape(&shape, turned(start, angle), way, FAR, ALL) {
                    let stop = turned(start + way * hit.distance, angle);
                    let is_clear = space.overlapping(&shape, stop, ALL).len() == 0;
                    assert!(
                        is_clear,
                        "{shape:?} from {start} along {way} at {angle}: {hit:?} {target:?} {pose:?}"
                    );
                    hits += 1;
                }
            }
        });
        game.despawn(entity);
    }
    assert!(hits > 3000, "{hits}");
}
