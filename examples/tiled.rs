//! Shows the colliders of a Tiled map.
//!
//! `cargo run --example tiled --features tiled -- PATH --solid LAYER`

mod level_viewer;

use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledName, TiledObject, TiledPlugin, tiled};
use bevy_hitbox_tiled::{TiledCollidersPlugin, TiledCollidersSpawned};

use level_viewer::{Flags, LEVEL, Row, Spawned};

/// The name of the map's file.
#[derive(Component)]
struct Title(String);

fn main() -> AppExit {
    level_viewer::run(app(&Flags::parse_or(
        "room.tmx",
        &["Terrain", "Props"],
        &["Ledges"],
    )))
}

fn app(flags: &Flags) -> Result<App, String> {
    let colliders = TiledCollidersPlugin::default();
    let colliders = flags
        .solid
        .iter()
        .fold(colliders, |it, layer| it.solid(layer, LEVEL));
    let colliders = flags
        .one_way
        .iter()
        .fold(colliders, |it, layer| it.one_way(layer, LEVEL));

    flags.path.as_deref().map_or(Ok(()), check_orientation)?;
    let (mut app, path) = flags.app((TiledPlugin::default(), colliders))?;
    let stem = path.path().file_stem().unwrap_or_default();
    let title = Title(stem.display().to_string());
    let map = TiledMap(app.world().load_asset(path));
    app.world_mut()
        .spawn((map, title))
        .observe(list)
        .observe(give_up);
    Ok(app)
}

fn list(
    spawned: On<TiledCollidersSpawned>,
    title: Single<&Title>,
    colliders: Query<(Entity, &ChildOf, Has<TiledObject>)>,
    layers: Query<&TiledName>,
    mut commands: Commands,
) {
    let rows =
        colliders
            .iter_many(&spawned.colliders)
            .filter_map(|(collider, child_of, is_object)| {
                let layer = layers.get(child_of.parent()).ok()?.0.clone();
                Some(Row {
                    layer,
                    collider,
                    is_object,
                })
            });
    commands.insert_resource(Spawned(vec![(title.0.clone(), rows.collect())]));
}

/// The map has been refused.
fn give_up(_: On<Remove, TiledMap>, mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::error());
}

/// The loader would say so by a panic.
fn check_orientation(path: &Path) -> Result<(), String> {
    use tiled::Orientation::{Oblique, Staggered};

    match tiled::Loader::new()
        .load_tmx_map(path)
        .map(|map| map.orientation)
    {
        Ok(kind @ (Oblique | Staggered)) => Err(format!(
            "{} is a {kind} map, which bevy_ecs_tiled does not support",
            path.display()
        )),
        _ => Ok(()),
    }
}
