//! Bad outlines, maps, compounds and motions are refused quickly, and harm nothing else.

use crate::levels::*;
use crate::support::log::take_warnings;

fn ring(points: &[(i8, i8)]) -> Vec<Vec2> {
    points
        .iter()
        .map(|&(x, y)| vec2(x.into(), y.into()))
        .collect()
}

#[test]
fn a_bad_outline_is_an_error_that_names_the_ring_and_the_edge() {
    let square = ring(&[(0, 0), (9, 0), (9, 9), (0, 9)]);
    let bow_tie = ring(&[(1, 1), (3, 3), (3, 1), (1, 3)]);
    let error = Collider::polygon(bow_tie.clone()).unwrap_err();
    assert_eq!(error, ShapeError::CrossingEdge { ring: 0, edge: 2 });
    assert_eq!(Collider::polygon([]), Err(ShapeError::FlatRing { ring: 0 }));

    let holes = [
        (bow_tie, ShapeError::CrossingEdge { ring: 2, edge: 2 }),
        (
            ring(&[(1, 1), (2, 2), (3, 3)]),
            ShapeError::FlatRing { ring: 2 },
        ),
        (
            ring(&[(-1, 1), (-2, 2), (-3, 1)]),
            ShapeError::StrayHole { ring: 2 },
        ),
        (
            vec![Vec2::ONE, Vec2::NAN, Vec2::X],
            ShapeError::NonFiniteRing { ring: 2, point: 1 },
        ),
    ];
    for (hole, expected) in holes {
        let sound = ring(&[(5, 5), (7, 5), (7, 7)]);
        assert_eq!(
            Collider::polygon_with_holes(square.clone(), [sound, hole]),
            Err(expected)
        );
        assert!(expected.to_string().contains('2'), "{expected}");
    }
}

#[test]
fn a_cell_outside_the_map_is_none() {
    let mut map = HitTileMap::new(uvec2(3, 2), Vec2::splat(16.0));
    let untouched = map.clone();
    for cell in [uvec2(3, 0), uvec2(0, 2), UVec2::MAX] {
        assert_eq!((map.set(cell, HitTile::Solid), map.get(cell)), (None, None));
    }
    assert!(map == untouched);
    for point in [
        vec2(-0.1, 1.0),
        vec2(1.0, 32.1),
        Vec2::NAN,
        Vec2::INFINITY,
        Vec2::MAX,
    ] {
        assert_eq!(map.cell_at(point), None, "{point}");
    }
    assert_eq!(map.cell_at(vec2(47.0, 16.0)), Some(uvec2(2, 1)));
    assert_eq!(
        [5, 6, u32::MAX].map(|part| map.cell_of_part(part)),
        [Some(uvec2(2, 1)), None, None]
    );
}

#[test]
fn a_map_refuses_a_shape_that_is_bad_or_sticks_out_or_is_one_too_many() {
    let mut map = HitTileMap::new(uvec2(3, 2), Vec2::splat(16.0));
    let off_center = Collider::circle(8.0).with_offset(Vec2::X);
    for shape in [
        Collider::circle(8.1),
        off_center,
        Collider::circle(-1.0),
        Collider::circle(f32::NAN),
    ] {
        assert!(map.add_shape(shape.clone()).is_err(), "{shape:?}");
    }
    let first = map.add_shape(Collider::circle(8.0)).unwrap();
    let mut radii = (0..70_000).map(|step| step as f32 * 1e-4);
    assert!(radii.any(|radius| map.add_shape(Collider::circle(radius)).is_err()));
    assert_eq!(map.add_shape(Collider::circle(8.0)), Ok(first));
}

#[test]
fn a_tile_of_another_map_causes_no_panic() {
    let [mut first, mut second] = [(); 2].map(|()| HitTileMap::new(UVec2::ONE, Vec2::splat(16.0)));
    second.set(UVec2::ZERO, first.add_shape(Collider::circle(8.0)).unwrap());
    let mut game = Game::new();
    game.add(Collider::tiles(second));
    game.ball(8.0, 8.0);
    game.pass().assert_none();
}

/// Checks that a pass warns of a collider, and that no query sees it.
#[track_caller]
fn assert_skipped(collider: Collider) {
    assert_eq!(collider.bounds(Vec2::ZERO), None);
    let mut game = Game::of([]);
    let culprit = game.add((collider.clone(), Name::new("Culprit")));
    let pair = game.hitting_pair();
    assert_eq!(game.stats().skipped, 1);
    let [warning] = take_warnings().try_into().expect("one warning");
    assert!(warning.contains("Culprit"), "{warning}");
    game.ask(|space| {
        assert!(
            space
                .overlapping(&Collider::circle(99.0), Vec2::ZERO, ALL)
                .eq([pair.0, pair.1])
        );
        assert_eq!(
            space
                .parts(culprit, &Collider::circle(99.0), Vec2::ZERO)
                .count(),
            0
        );
        assert_eq!(
            Walker::top_down(&collider, Vec2::ZERO)
                .step(space, Vec2::X)
                .motion,
            Vec2::ZERO
        );
    });
}

#[test]
fn a_huge_map_holds_nothing_and_is_skipped() {
    for cells in [UVec2::MAX, UVec2::splat(1 << 20), uvec2(u32::MAX, 2)] {
        let mut map = HitTileMap::new(cells, Vec2::ONE);
        assert_eq!(
            (map.set(UVec2::ZERO, HitTile::Solid), map.get(UVec2::ZERO)),
            (None, None)
        );
        assert_skipped(Collider::tiles(map));
    }
}

#[test]
fn a_map_with_a_bad_cell_size_is_skipped() {
    for size in [f32::NAN, f32::INFINITY, -1.0, 1e30] {
        assert_skipped(tiles(&["##"], vec2(16.0, size)));
    }
}

#[test]
fn a_compound_with_a_bad_part_is_skipped() {
    let sound = || (Isometry2d::IDENTITY, Collider::circle(1.0));
    assert_skipped(Collider::compound([
        sound(),
        (default(), Collider::circle(-1.0)),
    ]));
    assert_skipped(Collider::compound([
        sound(),
        (Vec2::NAN.into(), Collider::point()),
    ]));
}

#[test]
fn a_compound_that_doubles_at_each_depth_is_skipped() {
    let double = |inner: Collider, _| {
        Collider::compound([(default(), inner.clone()), (Vec2::X.into(), inner)])
    };
    assert_skipped((0..64).fold(Collider::circle(1.0), double));
}

#[test]
fn a_deeply_nested_compound_is_flat() {
    let wrap = |inner, _| Collider::compound([(Vec2::X.into(), inner)]);
    let deep = (0..50_000).fold(Collider::circle(1.0), wrap);
    let hit =
        Game::of([(deep, default())]).ask(|space| space.cast_ray(Vec2::ZERO, Vec2::X, FAR, ALL));
    assert_eq!(hit.map(|hit| (hit.distance, hit.part)), Some((49_999.0, 0)));
}

#[test]
fn shapes_that_hold_nothing_hit_nothing() {
    let empty_maps = [
        (UVec2::ZERO, 1.0),
        (uvec2(0, 9), 1.0),
        (uvec2(9, 9), 1.0),
        (uvec2(9, 9), 0.0),
    ];
    let maps =
        empty_maps.map(|(cells, size)| Collider::tiles(HitTileMap::new(cells, Vec2::splat(size))));
    for empty in maps.into_iter().chain([Collider::compound([])]) {
        let mut game = Game::new();
        let (_, ball) = (game.add(empty), game.ball(1.0, 1.0));
        game.pass().assert_none();
        game.ask(|space| {
            let others = [ball];
            let others = ALL.excluding(&others);
            assert_eq!(
                space.nearest(Vec2::ONE, FAR, DistanceTo::Surface, others),
                None
            );
            assert_eq!(space.cast_ray(Vec2::NEG_ONE, Vec2::ONE, FAR, others), None);
        });
    }
}

fn closed_room() -> Game {
    Game::of([(
        tiles(&["####", "#..#", "#..#", "####"], Vec2::splat(16.0)),
        default(),
    )])
}

#[test]
fn a_bad_motion_or_place_gives_no_movement() {
    let middle = Vec2::splat(32.0);
    closed_room().ask(|space| {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].map(|x| vec2(x, 1.0)) {
            for new in [Walker::top_down, Walker::platformer] {
                for (place, motion) in [(middle, bad), (bad, Vec2::ONE)] {
                    let result = new(&Collider::circle(6.0), place).step(space, motion);
                    assert_eq!(result.motion, Vec2::ZERO, "{place} {motion}");
                    assert_eq!(result.clip(Vec2::ONE), Vec2::ONE);
                }
            }
        }
    });
}

#[test]
fn no_motion_or_setting_takes_a_body_out_of_a_closed_room() {
    let numbers = [
        f32::NAN,
        f32::INFINITY,
        f32::MAX,
        1e12,
        1e6,
        2.0,
        1e-30,
        1e-45,
        0.0,
    ];
    let rng = &mut Rng::with_seed(1);
    closed_room().ask(|space| {
        for (hero, _) in heroes().iter().cycle().take(3000) {
            let mut walker = Walker::platformer(hero, Vec2::splat(32.0));
            walker.step(space, Vec2::NEG_Y * 20.0);
            let mut any = |usual: f32| match rng.u8(..4) {
                0 => numbers[rng.usize(..numbers.len())] * [1.0, -1.0][rng.usize(..2)],
                _ => usual,
            };
            let settings = &mut walker.settings;
            settings.up = vec2(any(0.0), any(1.0));
            (settings.max_slope, settings.snap, settings.step_height) =
                (any(0.8), any(2.0), any(4.0));
            let motion = vec2(any(30.0), any(-3.0));
            let result = walker.step(space, motion);
            let is_in = walker.position.abs_diff_eq(Vec2::splat(32.0), 16.0);
            assert!(
                is_in && walker.is_clear(space),
                "by {motion}: {walker:?} {result:?}"
            );
        }
    });
}
