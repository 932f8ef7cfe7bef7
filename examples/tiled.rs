//! Gives colliders to a Tiled map that `bevy_ecs_tiled` loads, and walks a hero through it.
//!
//! `cargo run --example tiled --features tiled`

mod hero;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::*;
use bevy_hitbox::prelude::*;

fn main() -> AppExit {
    hero::app()
        .add_plugins((
            TiledPlugin::default(),
            TiledPhysicsPlugin::<HitboxBackend>::default(),
        ))
        .add_systems(Startup, load)
        .add_systems(Update, mark_by_name)
        .run()
}

fn load(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn((
        TiledMap(assets.load("levels/room.tmx")),
        TilemapAnchor::Center,
        TiledPhysicsSettings::<HitboxBackend> {
            // The filter matches only if it is in lower case.
            objects_layer_filter: vec!["props"].into(),
            ..default()
        },
    ));
}

/// Makes one collider of each tile layer, and one of each object.
#[derive(Clone, Debug, Default, Reflect)]
struct HitboxBackend;

impl TiledPhysicsBackend for HitboxBackend {
    fn spawn_colliders(
        &self,
        commands: &mut Commands,
        _source: TiledColliderSource,
        origin: Entity,
        areas: Vec<geo::MultiPolygon<f32>>,
    ) -> Option<Entity> {
        let mut parts = Vec::new();
        // The tiles of a layer come merged, so a closed room is one polygon with a hole.
        for polygon in areas.iter().flatten() {
            let holes = polygon.interiors().iter().map(points);
            match Collider::polygon_with_holes(points(polygon.exterior()), holes) {
                Ok(part) => parts.push((Isometry2d::IDENTITY, part)),
                Err(error) => error!("A polygon of {origin} is left out: {error}"),
            }
        }
        if parts.is_empty() {
            return None;
        }
        let collider = Collider::compound(parts);
        commands.entity(origin).insert((collider, StaticCollider));
        Some(origin)
    }
}

fn points(ring: &geo::LineString<f32>) -> Vec<Vec2> {
    ring.coords().map(|at| Vec2::new(at.x, at.y)).collect()
}

/// Gives layers and objects the meaning of their names in the editor.
fn mark_by_name(names: Query<(Entity, &TiledName), Added<TiledName>>, mut commands: Commands) {
    for (entity, name) in &names {
        match name.0.as_str() {
            "Ledge" => commands.entity(entity).insert(OneWayCollider::default()),
            "Route" => commands.entity(entity).insert(hero::Route),
            _ => continue,
        };
    }
}
