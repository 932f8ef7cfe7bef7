//! Colliders that Bevy's animations, scenes and templates write.

use std::any::TypeId;

use bevy::app::AnimationSystems;
use bevy::ecs::relationship::RelationshipHookMode;
use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings};
use bevy::ecs::template::{EntityTemplate, SceneEntityReferences, TemplateContext};

use crate::melee::*;
use crate::reflection::reloaded;

/// The starts in the first two frames, of which the first animates a fist onto a ball.
fn starts_of_a_punch(order: fn(&mut App)) -> [usize; 2] {
    let mut game = Game::new();
    let (fist, _) = (game.ball(0.0, 0.0), game.ball(50.0, 0.0));
    let punch = move |mut transforms: Query<&mut Transform>| {
        transforms.get_mut(fist).unwrap().translation.x = 50.0;
    };
    let animate = (|| {}, punch).chain().in_set(AnimationSystems);
    (game.app).add_systems(PostUpdate, animate.before(TransformSystems::Propagate));
    order(&mut game.app);
    game.app.edit_schedule(PostUpdate, |schedule| {
        schedule.set_build_settings(ScheduleBuildSettings {
            ambiguity_detection: LogLevel::Error,
            ..default()
        });
    });
    [(); 2].map(|()| game.pass().started.len())
}

#[test]
fn a_pass_sees_this_frames_animation() {
    assert_eq!(starts_of_a_punch(|_| {}), [2, 0]);
    let say_so = |app: &mut App| {
        app.configure_sets(
            PostUpdate,
            CollisionSystems::Rebuild.after(AnimationSystems),
        );
    };
    assert_eq!(starts_of_a_punch(say_so), [2, 0]);
}

#[test]
fn a_game_may_run_the_pass_before_animations() {
    let by_sets = |app: &mut App| {
        app.configure_sets(
            PostUpdate,
            CollisionSystems::Notify.before(AnimationSystems),
        );
    };
    let by_a_system = |app: &mut App| {
        let flinch = (|| {}).after(CollisionSystems::Notify);
        app.add_systems(PostUpdate, flinch.before(AnimationSystems));
    };
    assert_eq!([by_sets, by_a_system].map(starts_of_a_punch), [[0, 2]; 2]);
}

#[test]
fn a_shape_that_is_loaded_over_a_longer_one_keeps_none_of_its_points() {
    let corners = |count: u8| (0..count).map(|it| Vec2::from_angle(it.into()) * 9.0);
    let kinds: [fn(Vec<Vec2>) -> Collider; 3] = [
        |points| Collider::convex_polygon(points).unwrap(),
        |points| Collider::polyline(1.0, points),
        |points| Collider::polygon(points).unwrap(),
    ];
    let mut game = Game::new();
    let registry = game.resource::<AppTypeRegistry>().clone();
    let registry = registry.read();
    let reflect: &ReflectComponent = (registry.get_type_data(TypeId::of::<Collider>())).unwrap();
    for kind in kinds {
        let [old, new] = [6, 3].map(|count| kind(corners(count).collect()));
        let new = new.with_offset(Vec2::ONE);
        let [loaded, applied] = [(); 2].map(|()| game.add(old.clone()));
        // This is how a scene writes a component.
        let (entity, hooks) = (&mut game.entity_mut(loaded), RelationshipHookMode::Skip);
        reflect.apply_or_insert_mapped(entity, &new, &registry, &mut (), hooks);
        reflect.apply(game.entity_mut(applied), &new);
        for entity in [loaded, applied] {
            let found = game.collider(entity);
            assert_eq!((found.shape(), found.offset()), (new.shape(), Vec2::ONE));
        }
        for (from, to) in [(&old, &new), (&new, &old), (&Collider::point(), &new)] {
            let [mut whole, mut by_shape] = [from.clone(), from.clone()];
            whole.apply(to);
            by_shape.shape_mut().apply(to.shape());
            assert_eq!([whole.shape(), by_shape.shape()], [to.shape(); 2]);
        }
    }
}

#[test]
fn reflection_reaches_the_points_of_a_shape_as_a_vec_and_one_by_one() {
    let mut laser = Collider::polyline(1.0, [Vec2::ZERO, Vec2::X, Vec2::Y]);
    let points = laser.reflect_path_mut("shape.points").unwrap();
    points.apply(&vec![Vec2::ONE; 2]);
    *laser.path_mut("shape.points[1].x").unwrap() = 7.0_f32;
    let points = laser.path_mut::<Vec<Vec2>>("shape.points").unwrap();
    points.push(Vec2::Y);
    let expected = [Vec2::ONE, vec2(7.0, 1.0), Vec2::Y];
    assert_eq!(laser, Collider::polyline(1.0, expected));
    assert_eq!(reloaded(&Game::new(), &laser), laser);
}

/// A game loads a checkpoint over its live entities, and none may sweep its way back there.
#[test]
fn a_request_outlasts_a_scene_that_is_loaded_over_its_entity() {
    let mut game = Game::new();
    game.target(50.0, 0.0);
    let shot = game.add((Collider::point(), WEAPON, Swept::default()));
    game.pass();
    let stored = reloaded(&game, &Swept::default());
    let mut swept = game.get_mut::<Swept>(shot).unwrap();
    swept.teleport();
    swept.apply(&stored);
    game.move_to(shot, 100.0, 0.0);
    game.pass().assert_none();
}

/// It builds the template as `bsn!` does for `HitOwner(#Knight)`.
#[test]
#[expect(clippy::field_reassign_with_default, reason = "the macro does it so")]
fn a_template_names_an_owner_that_is_yet_to_be_spawned() {
    let (mut game, mut names) = (Game::new(), SceneEntityReferences::default());
    let name = EntityTemplate::from_reference((file!(), 0, 0), 0, 0);
    let mut template = <HitOwner as FromTemplate>::Template::default();
    template.0 = name;

    let mut sword = game.spawn(Collider::circle(5.0));
    let context = &mut TemplateContext::new(&mut sword, &mut names);
    let owner = template.build_template(context).unwrap();
    let knight = name.build_template(context).unwrap();
    sword.insert(owner);
    game.entity_mut(knight).insert(Collider::circle(5.0));
    assert_eq!(owner, HitOwner(knight));
    game.pass().assert_none();
}
