//! Colliders that Bevy's animations, scenes and templates write.

use std::any::TypeId;

use bevy::app::AnimationSystems;
use bevy::ecs::relationship::RelationshipHookMode;
use bevy::ecs::template::{EntityTemplate, SceneEntityReferences, TemplateContext};

use crate::*;

#[test]
fn a_pass_that_is_ordered_after_animations_sees_this_frames_pose() {
    for is_after in [true, false] {
        let mut game = Game::new();
        let (fist, _) = (game.ball(0.0, 0.0), game.ball(50.0, 0.0));
        let punch = move |mut transforms: Query<&mut Transform>| {
            transforms.get_mut(fist).unwrap().translation.x = 50.0;
        };
        let order = if is_after {
            CollisionSystems::Rebuild.after(AnimationSystems)
        } else {
            CollisionSystems::Notify.before(AnimationSystems)
        };
        let punch = (punch.in_set(AnimationSystems)).before(TransformSystems::Propagate);
        (game.app.add_systems(PostUpdate, punch)).configure_sets(PostUpdate, order);
        let starts = [(); 2].map(|()| game.pass().started.len());
        assert_eq!(starts, if is_after { [2, 0] } else { [0, 2] });
    }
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
    }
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
