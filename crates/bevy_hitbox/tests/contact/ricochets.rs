//! A ray counts borders, unless it starts on one and leads away.

use crate::contact::*;

/// Half the width of the air in the room.
const ROOM: f32 = 32.0;

#[test]
fn a_ray_that_is_cast_again_from_its_hit_goes_on_to_the_next_wall() {
    let rows = ["######", "#....#", "#....#", "#....#", "#....#", "######"];
    let (room, rng) = (Drawing::new(&rows, CELL).centered(), &mut Rng::with_seed(1));
    for (center, angle) in [
        (Vec2::ZERO, 0.0),
        (vec2(0.3, -3.3), 0.4),
        (vec2(900.0, 70.1), -2.0),
    ] {
        let to_room = Isometry2d::new(center, Rot2::radians(angle)).inverse();
        for mut game in room.levels(turned(center, angle)) {
            let mut origin = center + point_within(rng, 20.0);
            let mut way = Vec2::from_angle(angle + between(rng, 0.3, 1.2));
            game.ask(|space| {
                for bounce in 0..200 {
                    let (from, toward) = (to_room * origin, to_room.rotation * way);
                    let expected = ((ROOM * toward.signum() - from) / toward).min_element();
                    let hit = space.cast_ray(origin, way, FAR, ALL).unwrap();
                    let is_right = (hit.distance - expected).abs() < 0.01;
                    assert!(
                        is_right,
                        "bounce {bounce}, from {origin} along {way}: {hit:?}"
                    );
                    (origin, way) = (hit.point, way.reflect(hit.normal));
                }
            });
        }
    }
}

#[test]
fn a_ray_that_is_reflected_off_a_convex_shape_leaves_it() {
    let shapes = [
        Collider::circle(9.0),
        Collider::capsule(4.0, 12.0),
        Collider::ellipse(11.0, 5.0),
        Collider::rectangle(14.0, 6.0),
        Collider::sector(12.0, 0.8),
        Collider::segment(vec2(-9.0, -2.0), vec2(9.0, 3.0)),
        Collider::polyline(2.0, [vec2(-9.0, -2.0), vec2(9.0, 3.0)]),
        RegularPolygon::new(9.0, 7).into(),
    ];
    let (rng, mut tally) = (&mut Rng::with_seed(2), Tally::default());
    for (shape, reach) in each_with(shapes, [1.0, 100.0, 5000.0]) {
        let center = point_within(rng, reach);
        Game::of([(shape.clone(), turned(center, rng.f32()))]).ask(|space| {
            for _ in 0..100 {
                let origin = center + direction(rng) * 50.0;
                let way = (center + point_within(rng, 6.0) - origin).normalize();
                let Some(hit) = space.cast_ray(origin, way, FAR, ALL) else {
                    continue;
                };
                let again = space.cast_ray(hit.point, way.reflect(hit.normal), FAR, ALL);
                tally.count("reflected", true);
                tally.check(again.is_none(), || {
                    format!("{shape:?}: {hit:?}, then {again:?}")
                });
            }
        });
    }
    tally.finish(&[("reflected", 1500)]);
}

#[test]
fn a_ray_from_a_border_hits_at_once_unless_it_leads_away() {
    for form in Drawing::block(16.0, 16.0).forms() {
        Game::of([(form.collider, default())]).ask(|space| {
            // On a seam, and between two.
            for (side, along) in each_with(SIDES, [0.0, 3.0]) {
                let origin = side.rotate(vec2(8.0, along));
                for (out, sideways) in each_with([-1.0, 0.0, 1.0], [-2.0, 2.0]) {
                    let way = side.rotate(vec2(out, sideways));
                    let ray = space.cast_ray(origin, way, 50.0, ALL);
                    let cast = space.cast_shape(&Collider::point(), origin, way, 50.0, ALL);
                    let distances = [ray, cast].map(|hit| hit.map(|hit| hit.distance));
                    let expected = [(out <= 0.0).then_some(0.0); 2];
                    assert_eq!(
                        distances, expected,
                        "{origin} along {way}, at {}",
                        form.name
                    );
                }
            }
        });
    }
}

#[test]
fn a_point_or_a_segment_that_moves_along_itself_counts_borders() {
    let mut game = Game::of([]);
    for (form, side) in each_with(Drawing::block(16.0, 16.0).forms(), SIDES) {
        // The front of each is at its origin.
        let thin = [Collider::point(), Collider::segment(Vec2::ZERO, side * 5.0)];
        // Into a seam, along the border, and to a face at the very end of the way.
        for (shape, (off_center, length)) in each_with(thin, [(0.0, 32.0), (8.0, 32.0), (3.0, 8.0)])
        {
            let start = side.rotate(vec2(16.0, off_center));
            let trial = Trial::new(&shape, start, side * -length, &form.collider);
            let (impact, cast) = game.stage_one(trial, |it| (it.impact(), it.cast(1.0)));
            let distances = [
                impact.map(|it| it.time * length),
                cast.map(|it| it.distance),
            ];
            let is_right =
                |distance: &Option<f32>| distance.is_some_and(|it| (it - 8.0).abs() < 1e-4);
            assert!(
                distances.iter().all(is_right),
                "{shape:?} from {start} at {}: {distances:?}",
                form.name
            );
        }
    }
}

#[test]
fn the_normal_at_a_corner_points_back_along_a_ray_and_turns_a_shape_least() {
    for form in Drawing::block(16.0, 16.0).forms() {
        println!("at {}", form.name);
        Game::of([(form.collider, default())]).ask(|space| {
            for side in SIDES {
                let (corner, back) = (side.rotate(Vec2::splat(8.0)), side.rotate(vec2(8.0, 6.0)));
                let ray = space.cast_ray(corner + back, -back, 50.0, ALL).unwrap();
                assert_near(ray.normal, back / 10.0, 1e-5);
                // Corner meets corner.
                let start = corner + back + side.rotate(Vec2::splat(2.0));
                let cast =
                    space.cast_shape(&Collider::rectangle(4.0, 4.0), start, -back, 50.0, ALL);
                assert_near(cast.unwrap().normal, side.perp(), 1e-5);
            }
        });
    }
}
