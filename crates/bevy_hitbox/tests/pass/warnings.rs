//! What the log says.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::{log::take_warnings, *};

/// Runs a pass, which must warn exactly once.
#[track_caller]
fn warning_of(game: &mut Game) -> String {
    game.pass();
    let [warning] = take_warnings().try_into().expect("one warning");
    warning
}

#[track_caller]
fn assert_says(warning: &str, words: &str) {
    assert!(warning.contains(words), "{warning:?} lacks {words:?}");
}

#[test]
fn a_sound_game_logs_nothing() {
    let mut game = Game::new().on_this_thread();
    game.hitting_pair();
    assert_eq!(take_warnings(), [""; 0]);
}

#[test]
fn a_skipped_collider_is_named_with_its_fault() {
    let dent = [(0.0, 0.0), (4.0, 0.0), (4.0, 4.0), (2.0, 1.0), (0.0, 4.0)];
    let points = dent.map(Vec2::from).into();
    let faults = [
        (Collider::point(), f32::NAN, "transform is not finite"),
        (Collider::point(), 1e30, "from the origin"),
        (
            Collider::point().with_offset(Vec2::NAN),
            0.0,
            "offset is not finite",
        ),
        (Collider::circle(-1.0), 0.0, "negative"),
        (Collider::circle(f32::INFINITY), 0.0, "shape is not finite"),
        (
            Collider::new(ColliderShape::ConvexPolygon { points }),
            0.0,
            "concave",
        ),
    ];
    for (collider, x, fault) in faults {
        for game in Game::in_each_schedule() {
            let mut game = game.on_this_thread();
            game.spawn((Collider::point(), Name::new("Bystander")));
            let culprit = game.add((collider.clone(), at(x, 0.0), Name::new("Culprit")));
            let warning = warning_of(&mut game);
            assert_says(&warning, &format!("{culprit} (Culprit)"));
            assert_says(&warning, fault);
            assert!(!warning.contains("Bystander"));
        }
    }
}

#[test]
fn faults_of_the_hierarchy_are_named() {
    let mut game = Game::new().on_this_thread();
    let [unplaced, parent, child] = [(); 3].map(|()| game.ball(0.0, 0.0));
    game.entity_mut(unplaced).remove::<Transform>();
    game.entity_mut(child).insert(ChildOf(parent));
    game.entity_mut(parent).insert(ChildOf(child));
    let warning = warning_of(&mut game);
    assert_says(&warning, &format!("{unplaced}: it has no `Transform`"));
    assert_says(&warning, &format!("{child}: its parents form a loop"));
}

#[test]
fn a_thousand_bad_colliders_make_one_short_warning() {
    let mut game = Game::new().on_this_thread();
    game.spawn_batch((0..1000).map(|_| Collider::circle(-1.0)));
    let warning = warning_of(&mut game);
    assert_says(&warning, "and 992 more");
    assert!(warning.lines().count() <= 10);
}

#[test]
fn shedding_names_the_limit_and_the_remedy() {
    let mut game = Game::new().on_this_thread();
    game.settings().max_hits = 17;
    game.spawn_batch((0..100).map(|_| Collider::circle(1.0)));
    let warning = warning_of(&mut game);
    for words in ["pile", "max_hits", "HitLayers"] {
        assert_says(&warning, words);
    }
}

#[test]
fn an_unusable_setting_is_named() {
    let mut game = Game::new().on_this_thread();
    game.settings().level = QuadtreeLevel::Fixed(255);
    assert_says(&warning_of(&mut game), "level` is Fixed(255)");

    let mut game = Game::new().on_this_thread();
    game.settings().grid_cell_size = Some(-3.0);
    assert_says(&warning_of(&mut game), "grid_cell_size` is -3");
}

#[test]
fn warnings_are_rate_limited_each_kind_apart() {
    let mut game = Game::new().on_this_thread();
    game.spawn_batch([1.0; 65].into_iter().chain([-1.0]).map(Collider::circle));
    game.settings().max_hits = 1;
    for _ in 0..300 {
        game.settings().level = QuadtreeLevel::Fixed(255);
        game.pass_alone();
    }
    let warnings = take_warnings();
    for kind in ["Skipped", "pile", "level"] {
        let count = warnings.iter().filter(|it| it.contains(kind)).count();
        // The limit is by the clock, so a stalled machine may see a repeat.
        assert!((1..100).contains(&count), "{count} times {kind:?}");
    }
}
