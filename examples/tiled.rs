//! Shows the colliders of a Tiled map.
//!
//! `cargo run --example tiled --features tiled -- PATH --solid LAYER`

mod level_viewer;

use std::path::Path;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledName, TiledPlugin, tiled};
use bevy_hitbox_tiled::{TiledCollidersPlugin, TiledCollidersSpawned};

use level_viewer::{Flags, LEVEL, Spawned};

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
    let name = path
        .path()
        .file_stem()
        .unwrap_or_default()
        .display()
        .to_string();
    let map = TiledMap(app.world().load_asset(path));
    (app.world_mut().spawn(map))
        .observe(
            move |spawned: On<TiledCollidersSpawned>,
                  parents: Query<&ChildOf>,
                  names: Query<&TiledName>,
                  mut commands: Commands| {
                let layer = |collider| {
                    Some(
                        names
                            .get(parents.get(collider).ok()?.parent())
                            .ok()?
                            .0
                            .clone(),
                    )
                };
                let rows = spawned
                    .colliders
                    .iter()
                    .filter_map(|&it| Some((layer(it)?, it)));
                commands.insert_resource(Spawned(vec![(name.clone(), rows.collect())]));
            },
        )
        // The map is refused.
        .observe(
            |_: On<Remove, TiledMap>, mut exit: MessageWriter<AppExit>| {
                exit.write(AppExit::error());
            },
        );
    Ok(app)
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
