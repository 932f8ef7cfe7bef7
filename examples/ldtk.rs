//! Gives a collider to an LDtk level that `bevy_ecs_ldtk` loads, and walks a hero through it.
//!
//! `cargo run --example ldtk --features ldtk`

mod hero;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox::prelude::*;

fn main() -> AppExit {
    hero::app()
        .add_plugins(LdtkPlugin)
        .insert_resource(LevelSelection::index(0))
        .add_systems(Startup, load)
        .add_systems(Update, (spawn_terrain, mark_route))
        .run()
}

fn load(assets: Res<AssetServer>, mut commands: Commands) {
    commands.spawn(LdtkWorldBundle {
        ldtk_handle: assets.load("levels/room.ldtk").into(),
        transform: Transform::from_xyz(-160.0, -96.0, 0.0),
        ..default()
    });
}

/// Makes one collider of all the cells of an IntGrid layer.
fn spawn_terrain(
    layers: Query<(&LayerMetadata, &Children, &ChildOf), Added<LayerMetadata>>,
    cells: Query<(&GridCoords, &IntGridCell)>,
    mut commands: Commands,
) -> Result {
    for (layer, children, level) in &layers {
        if layer.identifier != "Terrain" {
            continue;
        }
        let cell_size = Vec2::splat(layer.grid_size as f32);
        let mut map = HitTileMap::new(IVec2::new(layer.c_wid, layer.c_hei).as_uvec2(), cell_size);
        let slope_up = map.add_shape(slope(cell_size, 1.0)?)?;
        let slope_down = map.add_shape(slope(cell_size, -1.0)?)?;

        for (&coords, cell) in cells.iter_many(children) {
            let tile = match cell.value {
                1 => HitTile::Solid,
                2 => slope_up,
                3 => slope_down,
                4 => HitTile::OneWay,
                _ => HitTile::Empty,
            };
            // `GridCoords` count from the lower left, as the map's cells do.
            map.set(IVec2::from(coords).as_uvec2(), tile);
        }

        // The level's origin is its lower left corner. The layer's is the centre of a tile.
        let offset = IVec2::new(layer.px_total_offset_x, -layer.px_total_offset_y);
        commands.spawn((
            Collider::tiles(map),
            StaticCollider,
            Transform::from_translation(offset.as_vec2().extend(0.0)),
            ChildOf(level.parent()),
        ));
    }
    Ok(())
}

/// Half a cell, which is high on the right if `side` is 1, and on the left if it is -1.
fn slope(cell_size: Vec2, side: f32) -> Result<Collider, ShapeError> {
    let corners = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(side, 1.0)];
    Collider::polygon(corners.map(|corner| corner * cell_size / 2.0))
}

fn mark_route(
    layers: Query<(Entity, &LayerMetadata), Added<LayerMetadata>>,
    mut commands: Commands,
) {
    for (entity, layer) in &layers {
        if layer.identifier == "Route" {
            commands.entity(entity).insert(hero::Route);
        }
    }
}
