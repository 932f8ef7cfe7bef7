//! A shape follows its world transform as of the pass.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

#[test]
fn a_new_bullet_is_never_at_the_origin() {
    for mut game in Game::in_each_schedule() {
        game.app.add_plugins(TransformPlugin);
        game.ball(0.0, 0.0);
        game.pass();
        game.ball(100.0, 0.0);
        let gun = game.add(at(0.0, 100.0));
        game.spawn((Collider::circle(5.0), ChildOf(gun)));
        game.pass().assert_none();
        assert_eq!(game.stats().colliders, 3);
    }
}

#[test]
fn a_collider_added_to_a_placed_entity_is_in_place_at_once() {
    for mut game in Game::in_each_schedule() {
        let door = game.add(at(100.0, 0.0));
        game.pass();
        game.entity_mut(door).insert(Collider::circle(5.0));
        assert_eq!(game.probe(door, [(100.0, 0.0), (0.0, 0.0)]), [true, false]);
    }
}

#[test]
fn the_child_of_a_player_that_moves_and_turns_in_fixed_steps_never_trails() {
    for mut game in Game::in_each_schedule() {
        let player = game.add(at(0.0, 0.0));
        let ring = game.add((Collider::circle(1.0), at(10.0, 0.0), ChildOf(player)));
        let walk = move |mut transforms: Query<&mut Transform>| {
            let mut transform = transforms.get_mut(player).unwrap();
            transform.translation.x += 50.0;
            transform.rotate_z(FRAC_PI_2);
        };
        game.app
            .add_plugins(TransformPlugin)
            .add_systems(FixedUpdate, walk);
        for spot in [(50.0, 10.0), (90.0, 0.0), (150.0, -10.0), (210.0, 0.0)] {
            assert_eq!(game.probe(ring, [spot]), [true], "{spot:?}");
        }
    }
}

#[test]
fn facing_left_keeps_the_size_and_mirrors_offsets_and_polygons() {
    let flips = [
        Transform::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
        Transform::from_rotation(Quat::from_rotation_y(PI)),
    ];
    let ramp = [Vec2::ZERO, Vec2::new(10.0, 0.0), Vec2::new(0.0, 10.0)];
    for mut game in Game::in_each_schedule() {
        for flip in flips {
            let fist = Collider::rectangle(4.0, 4.0).with_offset(Vec2::new(20.0, 0.0));
            let fist = game.add((fist, flip));
            let spots = [-22.0, -21.9, -18.1, -18.0, 20.0].map(|x| (x, 0.0));
            assert_eq!(game.probe(fist, spots), [false, true, true, false, false]);

            let parent = game.add(flip);
            let ramp = game.add((Collider::convex_polygon(ramp).unwrap(), ChildOf(parent)));
            assert_eq!(game.probe(ramp, [(-7.0, 1.0), (7.0, 1.0)]), [true, false]);
        }
    }
}

#[test]
fn uneven_scale_makes_a_circle_an_ellipse() {
    for mut game in Game::in_each_schedule() {
        let stretch = Transform::from_scale(Vec3::new(4.0, 1.0, 1.0));
        let egg = game.add((Collider::circle(5.0), stretch));
        let spots = [(19.0, 0.0), (0.0, 4.5), (0.0, 5.5), (17.0, 4.0)];
        assert_eq!(game.probe(egg, spots), [true, true, false, false]);
    }
}

#[test]
fn a_turned_child_of_a_stretched_parent_is_sheared() {
    for mut game in Game::in_each_schedule() {
        let parent = game.add(Transform::from_scale(Vec3::new(10.0, 1.0, 1.0)));
        let turn = Transform::from_rotation(Quat::from_rotation_z(FRAC_PI_4));
        let diamond = game.add((Collider::rectangle(2.0, 2.0), turn, ChildOf(parent)));
        let spots = [(13.0, 0.0), (0.0, 1.3), (8.0, 0.8)];
        assert_eq!(game.probe(diamond, spots), [true, true, false]);
    }
}

#[test]
fn z_never_matters() {
    for mut game in Game::in_each_schedule() {
        for z in [900.0, 0.0, f32::INFINITY, f32::NAN] {
            let pose = Transform::from_xyz(10.0, 0.0, z).with_scale(Vec3::new(1.0, 1.0, z));
            let parent = game.add((Collider::circle(1.0), pose));
            let child = game.add((Collider::circle(1.0), pose, ChildOf(parent)));
            assert_eq!(game.probe(parent, [(10.0, 0.0)]), [true], "z = {z}");
            assert_eq!(game.probe(child, [(20.0, 0.0)]), [true], "z = {z}");
        }
    }
}

#[test]
fn a_child_may_turn_back_into_the_plane_that_its_parent_left() {
    for mut game in Game::in_each_schedule() {
        let parent = game.add(Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2)));
        let back =
            Transform::from_xyz(0.0, 0.0, 30.0).with_rotation(Quat::from_rotation_x(-FRAC_PI_2));
        let child = game.add((Collider::rectangle(10.0, 10.0), back, ChildOf(parent)));
        let spots = [(4.0, -34.0), (4.0, -26.0), (0.0, -36.0), (0.0, 0.0)];
        assert_eq!(game.probe(child, spots), [true, true, false, false]);
    }
}

#[test]
fn a_tilted_parent_foreshortens_its_child() {
    let mut game = Game::new();
    let parent = game.add(Transform::from_rotation(Quat::from_rotation_y(PI / 3.0)));
    let child = game.add((Collider::rectangle(20.0, 20.0), ChildOf(parent)));
    assert_eq!(game.probe(child, [(4.9, 9.0), (5.1, 0.0)]), [true, false]);
}

#[test]
fn a_disabled_parent_leaves_its_child_in_place() {
    for mut game in Game::in_each_schedule() {
        game.register_disabling_component::<Hidden>();
        let root = game.add((at(100.0, 0.0), Hidden));
        let parent = game.add((at(0.0, 50.0), Disabled, ChildOf(root)));
        let child = game.add((Collider::circle(1.0), ChildOf(parent)));
        assert_eq!(game.probe(child, [(100.0, 50.0)]), [true]);
    }
}

#[test]
fn a_parent_with_no_transform_is_passed_over() {
    let mut game = Game::new();
    let root = game.add(at(100.0, 0.0));
    let folder = game.add(ChildOf(root));
    let child = game.add((Collider::circle(1.0), at(0.0, 5.0), ChildOf(folder)));
    assert_eq!(game.probe(child, [(100.0, 5.0)]), [true]);
}

#[test]
fn a_chain_of_a_thousand_parents_is_followed() {
    let mut game = Game::new();
    let root = game.add(at(0.0, 0.0));
    let last = (0..1000).fold(root, |parent, _| {
        game.add((Collider::circle(1.0), at(3.0, 0.0), ChildOf(parent)))
    });
    game.move_to(root, 0.0, 7.0);
    assert_eq!(game.probe(last, [(3000.0, 7.0)]), [true]);
    assert_eq!(game.hits().len(), 2);
}

#[test]
fn a_loop_of_parents_is_skipped_until_it_is_broken() {
    for length in [2, 3, 50] {
        let mut game = Game::new();
        let (a, b) = game.hitting_pair();
        let first = game.add(at(0.0, 0.0));
        let last = (1..length).fold(first, |parent, _| game.add(ChildOf(parent)));
        let outside_the_loop = game.add(ChildOf(last));
        game.entity_mut(first).insert(ChildOf(last));
        game.entity_mut(b).insert(ChildOf(outside_the_loop));
        assert_eq!(game.pass().ends(EndReason::Invalid), mutual(a, b));

        game.entity_mut(first).remove::<ChildOf>();
        assert_eq!(game.pass().starts(), mutual(a, b));
    }
}

#[test]
fn the_pass_writes_none_of_the_games_components() {
    type Touched = Or<(Changed<Transform>, Changed<Collider>, Changed<HitLayers>)>;
    let mut game = Game::new();
    for _ in 0..2 {
        game.spawn((
            Collider::circle(5.0),
            HitLayers::default(),
            Swept::default(),
        ));
    }
    let touched = game.register_system(|touched: Query<(), Touched>| touched.iter().count());
    assert_eq!(game.run_system(touched).unwrap(), 2);
    assert_eq!(game.pass().started.len(), 2);
    assert_eq!(game.run_system(touched).unwrap(), 0);
}
