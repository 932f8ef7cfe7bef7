//! A swept collider that is mirrored does not sweep through its pivot.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::*;

type Flip = fn(&mut Transform);

/// Each takes (30, 30) to the other side of an axis.
const FLIPS: [(Flip, Vec2); 3] = [
    (|it| it.scale.x *= -1.0, Vec2::new(-30.0, 30.0)),
    (|it| it.scale.y *= -1.0, Vec2::new(30.0, -30.0)),
    (|it| it.rotate_y(PI), Vec2::new(-30.0, 30.0)),
];

const REACH: Vec2 = Vec2::splat(30.0);

fn fist(swept: Swept) -> impl Bundle {
    (Collider::rectangle(8.0, 8.0), HitLayers::new(0, 1), swept)
}

fn post(game: &mut Game, spot: Vec2) -> Entity {
    let post = (Collider::circle(2.0), HitLayers::new(1, 0));
    game.add((post, at(spot.x, spot.y)))
}

#[test]
fn an_offset_shape_that_is_mirrored_sweeps_only_its_entitys_move() {
    for (flip, mirrored) in FLIPS {
        for swept in [Swept::default(), Swept::turning()] {
            let (mut game, step) = (Game::new(), Vec2::new(70.0, 100.0));
            let fist = game.add(fist(swept));
            game.collider(fist).set_offset(REACH);
            post(&mut game, REACH.midpoint(mirrored));
            game.pass();
            for _ in 0..2 {
                flip(&mut game.transform(fist));
                game.pass().assert_none();
            }

            let on_the_way = post(&mut game, mirrored + step / 2.0);
            flip(&mut game.transform(fist));
            game.move_to(fist, step.x, step.y);
            assert!(game.pass().starts().contains(&(fist, on_the_way)));
        }
    }
}

#[test]
fn a_child_does_not_sweep_in_the_pass_in_which_an_ancestor_is_mirrored() {
    for (flip, mirrored) in FLIPS {
        for swept in [Swept::default(), Swept::turning()] {
            let mut game = Game::new();
            let fighter = game.add(at(0.0, 0.0));
            let arm = game.add((at(0.0, 0.0), ChildOf(fighter)));
            let fist = game.add((fist(swept), at(REACH.x, REACH.y), ChildOf(arm)));
            let between = post(&mut game, REACH.midpoint(mirrored));
            game.pass();
            flip(&mut game.transform(fighter));
            game.pass().assert_none();

            let back = REACH - mirrored;
            game.move_to(fighter, back.x, back.y);
            assert_eq!(game.pass().starts(), [(fist, between)]);
        }
    }
}

#[test]
fn a_flip_rolls_back() {
    let mut game = Game::new();
    let fist = game.add(fist(Swept::default()));
    game.collider(fist).set_offset(REACH);
    post(&mut game, Vec2::Y * REACH);
    game.pass();
    let saved = game.hits().clone();
    game.transform(fist).scale.x = -1.0;
    for _ in 0..2 {
        game.pass().assert_none();
        game.pass().assert_none();
        game.insert_resource(saved.clone());
    }
}
