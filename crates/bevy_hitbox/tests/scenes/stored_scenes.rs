//! Our components and settings in Bevy's scenes.
//!
//! The workspace's root package builds this test, since only it has Bevy's scene feature.

mod crowds;
mod empty_and_projectile;
mod levels_melee_swarms;
mod members;
mod spaces_and_auras;
mod sprite_colliders;

use std::any::TypeId;

use bevy::asset::{AssetPath, LoadFromPath};
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::world_serialization::serde::WorldDeserializer;
use bevy_hitbox::prelude::*;
use serde::de::DeserializeSeed;

/// What version 0.1 stored of [`stage`]. Users have such files, so it must never be edited.
const STORED_BY_0_1: &str = include_str!("0.1.scn.ron");

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the scenes name no asset, but one asks for {path}")
    }
}

fn empty_game() -> App {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default())
        .register_type::<bevy_hitbox_sprite::ColliderFromSprite>()
        .register_type::<Transform>()
        .register_type::<Name>()
        .register_type::<empty_and_projectile::Movement>();
    app
}

/// Every shape, component and setting, all on one spot.
fn stage() -> App {
    let mut app = empty_game();
    let world = app.world_mut();
    let corners = [Vec2::new(-3.0, -2.0), Vec2::new(4.0, -1.0), Vec2::Y * 5.0];
    let knight = world
        .spawn((Name::new("knight"), Collider::capsule(6.0, 16.0)))
        .id();
    let sword = Collider::segment(Vec2::NEG_ONE, Vec2::new(24.0, 2.0));
    world.spawn((Name::new("sword"), sword, HitOwner(knight)));
    let wall = Collider::rectangle(40.0, 8.0);
    world.spawn((Name::new("wall"), wall, StaticCollider));
    let shot = (Collider::point(), Swept::default(), HitLayers::new(2, 1));
    world.spawn((Name::new("shot"), shot));
    for (name, collider) in [
        ("ball", Collider::circle(4.0).with_offset(Vec2::Y * -2.0)),
        ("needle", Collider::ellipse(1.5, 7.0)),
        ("rock", Collider::convex_polygon(corners).unwrap()),
        ("laser", Collider::polyline(2.0, corners)),
    ] {
        world.spawn((Name::new(name), collider, HitOwner::default()));
    }
    let mut settings = world.resource_mut::<CollisionSettings>();
    settings.broad_phase = BroadPhase::Grid;
    settings.level = QuadtreeLevel::Fixed(5);
    settings.grid_cell_size = Some(32.0);
    settings.max_hits = 1000;
    settings.parallel = false;
    settings.instruction_set = InstructionSet::Baseline;
    app
}

fn save(app: &mut App) -> String {
    let mut ours =
        (app.world_mut()).query_filtered::<Entity, Or<(With<Collider>, With<HitSwarm>)>>();
    let world = app.world();
    let registry = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .deny_component::<GlobalTransform>()
        .deny_component::<TransformTreeChanged>()
        .allow_resource::<CollisionSettings>()
        .allow_resource::<CollisionStats>()
        .extract_entities(ours.iter(world))
        .extract_resources();
    scene.build().serialize(&registry).unwrap()
}

fn load(text: &str) -> Result<App, ron::Error> {
    let mut app = empty_game();
    // The loaded entities get other ids than the stored ones.
    app.world_mut().spawn_batch([(); 20]);
    let registry = app.world().resource::<AppTypeRegistry>().clone();
    let reader = WorldDeserializer {
        type_registry: &registry.read(),
        load_from_path: &mut NoAssets,
    };
    let scene = reader.deserialize(&mut ron::Deserializer::from_str(text).unwrap())?;
    let mut new_ids = EntityHashMap::default();
    scene.write_to_world(app.world_mut(), &mut new_ids).unwrap();
    Ok(app)
}

/// The settings, the colliders and their hits, with names in place of ids.
fn describe(mut app: App) -> Vec<String> {
    app.update();
    let world = app.world();
    let name = |entity| world.get::<Name>(entity).map(Name::as_str);
    let mut lines = vec![format!("{:?}", world.resource::<CollisionSettings>())];
    for entity in world.iter_entities() {
        lines.extend(entity.get::<Collider>().map(|collider| {
            let parts = (
                entity.get::<HitLayers>(),
                entity.get::<HitOwner>().map(|owner| name(owner.0)),
                entity.contains::<StaticCollider>(),
                entity.contains::<Swept>(),
            );
            format!("{:?}: {collider:?} {parts:?}", name(entity.id()))
        }));
    }
    let hits = world.resource::<Hits>().iter();
    lines.extend(hits.map(|hit| format!("{:?} hits {:?}", name(hit.entity), name(hit.other))));
    lines.sort();
    lines
}

#[test]
fn a_saved_scene_comes_back_whole() {
    let original = describe(stage());
    assert!(original.iter().any(|line| line.contains(" hits ")));
    assert_eq!(describe(load(&save(&mut stage())).unwrap()), original);
}

#[test]
fn a_scene_that_version_0_1_stored_opens_whole() {
    assert_eq!(describe(load(STORED_BY_0_1).unwrap()), describe(stage()));
}

#[test]
fn a_scene_with_a_flat_polygon_is_refused_with_the_cause() {
    let flattened = STORED_BY_0_1.replace("(0.0, 5.0)", "(11.0, 0.0)");
    let error = load(&flattened).unwrap_err().to_string();
    assert!(error.contains(&ShapeError::NoArea.to_string()), "{error}");
}
