//! The lines between the pieces of a map or a polygon do not exist.

use core::f32::consts::FRAC_PI_2;

use crate::levels::*;

const CELL: Vec2 = Vec2::splat(4.0);

/// The rectangle from the origin to (16, 12), made in several ways.
fn blocks() -> [Collider; 4] {
    let outline = [
        (0, 0),
        (4, 0),
        (8, 0),
        (16, 0),
        (16, 4),
        (16, 12),
        (8, 12),
        (0, 12),
    ];
    let mut shaped = HitTileMap::new(uvec2(4, 3), CELL);
    let full = shaped.add_shape(Collider::rectangle(4.0, 4.0)).unwrap();
    for index in 0..12 {
        let tile = [full, full, HitTile::Solid][index as usize % 3];
        shaped.set(uvec2(index % 4, index / 4), tile);
    }
    [
        tiles(&["####"; 3], CELL),
        tiles(&["......", ".#--#.", ".#-##.", ".####.", "......"], CELL).with_offset(-CELL),
        Collider::tiles(shaped),
        polygon(&outline.map(|(x, y)| (x as f32, y as f32))),
    ]
}

fn probes() -> [Collider; 7] {
    [
        Collider::point(),
        Collider::segment(vec2(-2.0, 0.0), vec2(2.0, 0.0)),
        Collider::segment(vec2(0.0, -4.0), vec2(0.0, 4.0)),
        Collider::segment(vec2(-2.0, -2.0), vec2(2.0, 2.0)),
        Collider::rectangle(4.0, 4.0),
        Collider::circle(2.0),
        Collider::capsule(2.0, 4.0),
    ]
}

/// Puts `question` to each block and to a plain rectangle, with each probe on every seam and corner. All
/// numbers are whole, so the answers must be the same.
fn assert_like_a_rectangle<T: core::fmt::Debug>(
    question: impl Fn(&SpatialQuery, &Collider, Vec2, Vec2) -> T,
    is_same: impl Fn(&T, &T) -> bool,
) {
    let rectangle = Collider::rectangle(16.0, 12.0).with_offset(vec2(8.0, 6.0));
    let ways = [Vec2::X, Vec2::NEG_Y, Vec2::ONE, vec2(-2.0, 1.0)];
    let places = (-3..12_i8).flat_map(|x| (-3..10_i8).map(move |y| vec2(x.into(), y.into()) * 2.0));
    let mirrored = turned(vec2(100.0, -8.0), FRAC_PI_2).with_scale(vec3(-1.0, 1.0, 1.0));
    for pose in [Transform::IDENTITY, mirrored] {
        let mut cases = Vec::new();
        for place in places.clone() {
            let place = pose.transform_point(place.extend(0.0)).xy().round();
            cases.extend(
                ways.map(|way| probes().map(|probe| (probe, place, way)))
                    .concat(),
            );
        }
        let answers = |shape: &Collider| {
            Game::of([(shape.clone(), pose)]).ask(|space| {
                let ask = |(probe, place, way): &(_, _, _)| question(space, probe, *place, *way);
                cases.iter().map(ask).collect::<Vec<_>>()
            })
        };
        let expected = answers(&rectangle);
        for (index, block) in blocks().iter().enumerate() {
            for ((found, expected), case) in answers(block).iter().zip(&expected).zip(&cases) {
                let is_same = is_same(found, expected);
                assert!(
                    is_same,
                    "block {index} at {pose:?}, {case:?}: {found:?}, not {expected:?}"
                );
            }
        }
    }
}

fn is_same_hit(a: &Option<CastHit>, b: &Option<CastHit>) -> bool {
    a.zip(*b).map_or(a == b, |(a, b)| {
        (a.distance - b.distance).abs() < 1e-3 && a.normal.abs_diff_eq(b.normal, 1e-3)
    })
}

#[test]
fn a_block_overlaps_what_the_equal_rectangle_does() {
    assert_like_a_rectangle(
        |space, probe, place, _| {
            let nearest = space.nearest(place, FAR, DistanceTo::Surface, ALL);
            let overlaps = space.overlapping(probe, place, ALL).len();
            let distance = (nearest.unwrap().distance * 1e3).round();
            (overlaps, space.at_point(place, ALL).len(), distance)
        },
        PartialEq::eq,
    );
}

#[test]
fn a_block_pushes_as_far_as_the_equal_rectangle_does() {
    assert_like_a_rectangle(
        |space, probe, place, _| {
            let (_, contact) = space.contacts(probe, place, ALL).next()?;
            let pushed = place + contact.normal * (contact.depth + 1e-3);
            Some((contact.depth, space.overlapping(probe, pushed, ALL).len()))
        },
        |a, b| (a.zip(*b)).map_or(a == b, |(a, b)| (a.0 - b.0).abs() < 1e-3 && a.1 == 0),
    );
}

#[test]
fn a_block_stops_a_ray_as_the_equal_rectangle_does() {
    assert_like_a_rectangle(
        |space, _, place, way| {
            let mut hit = space.cast_ray(place, way, FAR, ALL)?;
            // A ray that starts on a corner and leads away has no one normal.
            let ahead = Collider::segment(Vec2::ZERO, way);
            let leads_in = hit.distance > 0.0 || space.overlapping(&ahead, place, ALL).len() > 0;
            hit.normal *= f32::from(leads_in);
            Some(hit)
        },
        is_same_hit,
    );
}

#[test]
fn a_block_stops_a_cast_as_the_equal_rectangle_does() {
    assert_like_a_rectangle(
        |space, probe, place, way| {
            let mut hit = space.cast_shape(probe, place, way, FAR, ALL)?;
            // From inside, two ways out may be as short, and at a corner two faces as glancing.
            let is_inside = space.overlapping(probe, place, ALL).len() > 0;
            hit.normal = Vec2::X * hit.normal.dot(way) * f32::from(!is_inside);
            Some(hit)
        },
        is_same_hit,
    );
}

#[test]
fn a_swept_point_on_a_seam_hits_the_face_at_any_angle() {
    for block in blocks() {
        for angle in [0.0, FRAC_PI_2, 0.4, 2.5] {
            let pose = turned(vec2(300.0, -70.0), angle);
            let place = |x: f32, y: f32| pose * at(x, y);
            let mut game = Game::of([(block.clone(), pose)]);
            let shot = (Collider::point(), Swept::default());
            let shots = [4.0, 8.0, 12.0].map(|x| (x, game.add((shot.clone(), place(x, 32.0)))));
            game.pass();
            for (x, shot) in shots {
                *game.transform(shot) = place(x, -8.0);
            }
            game.pass();
            for (x, shot) in shots {
                let impact = game.hits().of(shot).next().and_then(|hit| hit.impact);
                let impact = impact.unwrap_or_else(|| panic!("{x} {angle} {block:?}"));
                assert!((impact.time - 0.5).abs() < 1e-4, "{x} {angle} {impact:?}");
                assert_near(impact.normal, pose.up().xy(), 1e-4);
            }
        }
    }
}

#[test]
fn a_point_on_a_seam_of_a_turned_map_is_inside() {
    let rng = &mut Rng::with_seed(9);
    for _ in 0..100 {
        let size = [16.0, 0.1, 0.3][rng.usize(..3)];
        let map = tiles(&["/##L", "####", "7##F"], Vec2::splat(size));
        let pose = turned(point_within(rng, 50.0), direction(rng).to_angle());
        Game::of([(map, pose)]).ask(|space| {
            for (x, y) in [
                (1.0, 1.0),
                (2.0, 0.5),
                (3.0, 2.0),
                (1.0, 2.5),
                (0.5, 2.0),
                (3.5, 1.0),
            ] {
                let place = pose.transform_point(vec3(x, y, 0.0) * size).xy();
                let found = space.overlapping(&Collider::point(), place, ALL).len();
                assert_eq!(
                    (found, space.at_point(place, ALL).len()),
                    (1, 1),
                    "{x} {y} {pose:?}"
                );
            }
        });
    }
}

/// Checks that two shapes fit: they do not hit as they lie, and do if one is nudged in any of the `ways`.
#[track_caller]
fn assert_fit(a: &Collider, b: &Collider, ways: &[Vec2]) {
    for (a, b, sign) in [(a, b, 1.0), (b, a, -1.0)] {
        assert!(!a.overlaps(Vec2::ZERO, b, Vec2::ZERO));
        assert_eq!(a.contact(Vec2::ZERO, b, Vec2::ZERO), None);
        for &way in ways {
            assert!(a.overlaps(way * sign * 0.01, b, Vec2::ZERO), "{way}");
        }
    }
    let mut game = Game::of([(a.clone(), default())]);
    game.add(b.clone());
    game.pass().assert_none();
}

#[test]
fn pieces_of_a_jigsaw_do_not_hit() {
    let cut = [
        (4.0, 0.0),
        (4.0, 3.0),
        (7.0, 2.0),
        (7.0, 6.0),
        (4.0, 5.0),
        (4.0, 8.0),
    ];
    let piece = |x: f32| polygon(&[&cut[..], &[(x, 8.0), (x, 0.0)]].concat());
    assert_fit(&piece(0.0), &piece(12.0), &Vec2::AXES);
    let (teeth, gaps) = (
        tiles(&["##.", "#..", "##L"], CELL),
        tiles(&["..#", ".##", "..7"], CELL),
    );
    assert_fit(&teeth, &gaps, &Vec2::AXES);
}

#[test]
fn a_peg_does_not_hit_its_hole() {
    let square = |reach: f32| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|at| Vec2::from(at) * reach)
    };
    let boards = [
        Collider::polygon_with_holes(square(6.0), [square(2.0)]).unwrap(),
        tiles(&["###", "#.#", "###"], CELL).with_offset(Vec2::splat(-6.0)),
    ];
    let pegs = [
        Collider::rectangle(4.0, 4.0),
        Collider::circle(2.0),
        Collider::polygon(square(2.0)).unwrap(),
        tiles(&["##", "##"], CELL / 2.0).with_offset(Vec2::splat(-2.0)),
    ];
    for (board, peg) in boards
        .iter()
        .flat_map(|board| pegs.iter().map(move |peg| (board, peg)))
    {
        assert_fit(board, peg, &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]);
    }
}

#[test]
fn shapes_whose_borders_coincide_hit() {
    let hook = polygon(&[
        (0.0, 0.0),
        (8.0, 0.0),
        (8.0, 4.0),
        (4.0, 4.0),
        (4.0, 8.0),
        (0.0, 8.0),
    ]);
    let same_hook = tiles(&["#.", "##"], CELL);
    let foot = Collider::rectangle(8.0, 4.0).with_offset(vec2(4.0, 2.0));
    let shapes = [hook, same_hook, foot].into_iter().chain(blocks());
    let shapes: Vec<_> = shapes.collect();
    for (a, b) in shapes
        .iter()
        .flat_map(|a| shapes.iter().map(move |b| (a, b)))
    {
        for pose in [Transform::IDENTITY, turned(vec2(3.3, 7.1), 0.7)] {
            assert!(a.overlaps(pose, b, pose), "{a:?} {b:?}");
            assert!(a.contact(pose, b, pose).unwrap().depth > 3.9, "{a:?} {b:?}");
        }
    }
}
