//! Maps as Tiled saves them, loaded by `bevy_ecs_tiled`.

#[path = "../common/mod.rs"]
mod common;

mod files;
mod grids;
mod layers;
mod objects;
mod tiles;

use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{TiledMap, TiledPlugin, TilemapAnchor};
use bevy_hitbox::prelude::*;
use bevy_hitbox_tiled::{TiledCollidersPlugin, TiledCollidersSpawned};

use common::*;

const ORTHOGONAL: &str = r#"orientation="orthogonal" tilewidth="16" tileheight="16""#;

/// Tile 1 is plain. Tile 2 has a bar along half of its top, 3 has that bar turned to overhang its cell and
/// a circle, and 4 has a shape that fills it.
const TILESET: &str = r#"<tileset firstgid="1" name="tiles" tilewidth="16" tileheight="16" tilecount="4" columns="4">
 <image source="tiles.png" width="64" height="16"/>
 <tile id="1"><objectgroup><object id="1" x="0" y="0" width="8" height="4"/></objectgroup></tile>
 <tile id="2"><objectgroup>
  <object id="1" x="0" y="0" width="8" height="4" rotation="-90"/>
  <object id="2" x="8" y="8" width="4" height="4"><ellipse/></object>
 </objectgroup></tile>
 <tile id="3"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
</tileset>"#;

fn map(kind: &str, size: UVec2, layers: &str) -> String {
    let UVec2 { x, y } = size;
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" {kind} width="{x}" height="{y}">
{TILESET}
{layers}
</map>"#
    )
}

/// Like those of old files, it has no id.
fn layer(name: &str, size: UVec2, csv: &str) -> String {
    let UVec2 { x, y } = size;
    format!(
        r#"<layer name="{name}" width="{x}" height="{y}"><data encoding="csv">{csv}</data></layer>"#
    )
}

fn walls() -> TiledCollidersPlugin {
    TiledCollidersPlugin::default().solid("walls", LEVEL)
}

fn game(plugin: TiledCollidersPlugin) -> Game {
    // Ours comes first, to show that the order does not matter.
    let mut game = Game::new((plugin, TiledPlugin::default()));
    game.add_observer(
        |level: On<TiledCollidersSpawned>, mut spawned: ResMut<Spawned>| {
            spawned.0.push(level.colliders.clone());
        },
    );
    game
}

/// With its upper left corner at the origin, as in Tiled.
fn spawn(game: &mut Game, path: &'static str, text: &str) -> Entity {
    game.write(path, text);
    let map = TiledMap(game.world().load_asset(path));
    game.world_mut().spawn((map, TilemapAnchor::TopLeft)).id()
}

/// A game with one map, and its colliders.
fn load(plugin: TiledCollidersPlugin, text: &str) -> (Game, Vec<Entity>) {
    let mut game = game(plugin);
    spawn(&mut game, "map.tmx", text);
    let colliders = game.next_level();
    (game, colliders)
}

fn shape(game: &Game, entity: Entity) -> &ColliderShape {
    game.world().get::<Collider>(entity).unwrap().shape()
}
