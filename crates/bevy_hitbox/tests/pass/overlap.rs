//! Two components are enough, a hit is an overlap, and touching is no hit.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn the_plugin_needs_no_other_plugin() {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default());
    let [a, b] = [0.0, 1.0].map(|x| {
        app.world_mut()
            .spawn((Collider::circle(1.0), at(x, 0.0)))
            .id()
    });
    app.update();
    assert!(app.world().resource::<Hits>().contains(a, b));
}

#[test]
fn an_empty_world_has_no_hits_and_no_tree() {
    let mut game = Game::new();
    game.pass().assert_none();
    let tree = game.resource::<LinearQuadtree>();
    assert_eq!((tree.bounds(), tree.cells().count()), (None, 0));
}

#[test]
fn any_unit_of_length_will_do() {
    for mut game in Game::in_each_schedule() {
        for unit in [1e-4, 1.0, 1e5] {
            let row: Vec<_> = (0..600)
                .map(|place| {
                    let x = (place / 2 * 5) as f32 + (place % 2) as f32;
                    game.add((Collider::circle(unit), at(x * unit, 0.0)))
                })
                .collect();
            let twins = row.chunks(2).flat_map(|twins| mutual(twins[0], twins[1]));
            assert_eq!(game.pass().starts(), in_order(twins), "unit {unit}");
            for entity in row {
                game.despawn(entity);
            }
        }
    }
}

/// Whether a pass finds a hit between `a` at the origin and `b` at a spot.
fn hit(game: &mut Game, a: &Collider, b: &Collider, x: f32, y: f32) -> bool {
    let (a, b) = (game.add(a.clone()), game.add((b.clone(), at(x, y))));
    game.pass();
    game.despawn(a);
    game.despawn(b);
    assert_eq!(game.hits().contains(a, b), game.hits().contains(b, a));
    game.hits().contains(a, b)
}

#[test]
fn shapes_that_touch_hit_only_once_they_come_closer() {
    let (tile, ball) = (Collider::rectangle(16.0, 16.0), Collider::circle(5.0));
    let post = Collider::segment(Vec2::new(0.0, -4.0), Vec2::new(0.0, 4.0));
    let rail = Collider::segment(Vec2::new(-4.0, 0.0), Vec2::new(4.0, 0.0));
    let touching = [
        (&tile, &tile, 16.0, 0.0),
        (&tile, &ball, 13.0, 0.0),
        (&tile, &ball, 11.0, 12.0),
        (&ball, &ball, 6.0, 8.0),
        (&tile, &Collider::point(), 8.0, 0.0),
        (&ball, &Collider::point(), 3.0, 4.0),
        (&tile, &post, 8.0, 0.0),
        (&rail, &post, 4.0, 0.0),
    ];
    for mut game in Game::in_each_schedule() {
        for (a, b, x, y) in touching {
            assert!(!hit(&mut game, a, b, x, y), "{a:?} touches {b:?}");
            assert!(hit(&mut game, a, b, x - 1.0, y), "{a:?} overlaps {b:?}");
        }
    }
}

#[test]
fn two_bars_that_form_a_plus_sign_hit() {
    let (wide, tall) = (
        Collider::rectangle(90.0, 2.0),
        Collider::rectangle(2.0, 90.0),
    );
    assert!(hit(&mut Game::new(), &wide, &tall, 0.0, 0.0));
}

#[test]
fn a_small_box_wholly_inside_a_large_one_hits_it() {
    let (large, small) = (
        Collider::rectangle(90.0, 90.0),
        Collider::rectangle(2.0, 2.0),
    );
    assert!(hit(&mut Game::new(), &large, &small, 20.0, -7.0));
}

#[test]
fn a_floor_of_abutting_tiles_has_no_hits() {
    let mut game = Game::new();
    for tile in 0..1024 {
        let place = at((tile % 32 * 16) as f32, (tile / 32 * 16) as f32);
        game.spawn((Collider::rectangle(16.0, 16.0), place));
    }
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass().assert_none();
    }
    assert_eq!(game.stats().colliders, 1024);
}

#[test]
fn flat_boxes_on_cell_borders_hit_as_they_do_one_by_one() {
    let mut game = Game::new();
    let spot = |place: i32| at((place % 17 * 16) as f32, (place / 17 * 16) as f32);
    for place in 0..17 * 17 {
        game.spawn((Collider::rectangle(6.0, 6.0), spot(place)));
    }
    let flats: Vec<_> = (0..17 * 17)
        .map(|place| {
            let flat = [
                Collider::rectangle(40.0, 0.0),
                Collider::rectangle(0.0, 40.0),
            ];
            game.add((flat[place as usize % 2].clone(), spot(place)))
        })
        .collect();
    game.settings().level = QuadtreeLevel::Fixed(3);
    game.pass();

    // Wherever the tree has put its borders, some boxes then lie on them.
    let cells: Vec<_> = game.resource::<LinearQuadtree>().cells().collect();
    for (cell, &flat) in cells.iter().zip(&flats) {
        game.move_to(flat, cell.bounds.min.x, cell.bounds.min.y);
    }
    let expected = overlaps_one_by_one(&mut game);
    assert!(cells.len() > 16 && expected.len() > 1000);
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.hit_list(), expected);
    }
}

#[test]
fn a_crowd_of_every_shape_hits_as_it_does_one_by_one() {
    let (mut game, rng) = (Game::new(), &mut fastrand::Rng::with_seed(1));
    for number in 0..400 {
        let pose = Transform {
            translation: any_spot(rng, 150.0).extend(0.0),
            rotation: any_rotation(rng),
            scale: [Vec3::ONE, any_spot(rng, 2.0).extend(1.0)][number % 2],
        };
        let collider = any_shape(rng).with_offset(any_spot(rng, 5.0));
        game.spawn((collider, pose))
            .insert_if(StaticCollider, number % 5 == 0);
    }
    let expected = overlaps_one_by_one(&mut game);
    assert!(expected.len() > 300);
    for settings in each_search() {
        game.insert_resource(settings);
        game.pass();
        assert_eq!(game.hit_list(), expected);
    }
}
