//! Finds the tilesets whose collision shapes were drawn on an isometric grid.
//!
//! The loader drops a tileset's `<grid>`. So we look for that tag in its file, while the images load.

use std::error::Error;
use std::path::PathBuf;

use bevy::asset::{AssetPath, AssetServerMode};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task, futures::check_ready};
use bevy_ecs_tiled::prelude::tiled::{Layer, LayerType, Map, Tileset};
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset};

#[derive(Clone, Copy, Default)]
pub(crate) enum TilesetGrid {
    #[default]
    Orthogonal,
    /// Its cell has the size of the map's.
    Isometric,
    /// Its shapes cannot be placed, and a warning has said why.
    Unknown,
}

/// A tileset's file and name.
type Key = (PathBuf, String);

fn key(tileset: &Tileset) -> Key {
    (tileset.source.clone(), tileset.name.clone())
}

/// Those of one map's tilesets that have shapes.
#[derive(Default)]
pub(crate) struct TilesetGrids {
    known: HashMap<Key, TilesetGrid>,
    pending: HashMap<Key, Task<Result<TilesetGrid, String>>>,
}

#[derive(Resource, Default, Deref)]
pub(crate) struct GridsByMap(HashMap<AssetId<TiledMapAsset>, TilesetGrids>);

/// Maps are spawned only while this holds.
pub(crate) fn are_known(maps: Res<GridsByMap>) -> bool {
    maps.values().all(|grids| grids.pending.is_empty())
}

pub(crate) fn look_up(
    maps: Query<&TiledMap>,
    (assets, server): (Res<Assets<TiledMapAsset>>, Res<AssetServer>),
    mut changes: MessageReader<AssetEvent<TiledMapAsset>>,
    mut grids: ResMut<GridsByMap>,
) {
    for event in changes.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            grids.0.remove(id);
        }
    }
    for TiledMap(handle) in maps {
        if let Some(asset) = assets.get(handle)
            && let Some(path) = server.get_path(handle)
        {
            let start = || TilesetGrids::start(&asset.map, &path, &server);
            grids.0.entry(handle.id()).or_insert_with(start);
        }
    }
    grids.0.values_mut().for_each(TilesetGrids::poll);
}

impl TilesetGrids {
    pub fn of(&self, tileset: &Tileset) -> TilesetGrid {
        self.known.get(&key(tileset)).copied().unwrap_or_default()
    }

    fn start(map: &Map, map_path: &AssetPath, server: &AssetServer) -> Self {
        let mut tilesets: HashMap<_, _> = (map.tilesets().iter().enumerate())
            .map(|(index, tileset)| (key(tileset), (index, &**tileset)))
            .collect();
        // A template may name one that the map does not.
        visit_objects_tilesets(map.layers(), &mut |tileset| {
            tilesets.entry(key(tileset)).or_insert((0, tileset));
        });
        tilesets.retain(|_, (_, it)| it.tiles().any(|(_, tile)| tile.collision.is_some()));

        let cell = uvec2(map.tile_width, map.tile_height);
        let pending = tilesets.into_iter().map(|(key, (index, tileset))| {
            let (path, index) = if tileset.source == map.source {
                (map_path.clone_owned(), index)
            } else {
                let source = AssetPath::from(tileset.source.clone());
                (AssetPath::default().resolve(&source), 0)
            };
            let server = server.clone();
            let task = IoTaskPool::get().spawn(async move {
                let text = read(&server, &path).await.map_err(|it| it.to_string())?;
                grid_in(text.split("<tileset").nth(1 + index).unwrap_or(""), cell)
            });
            (key, task)
        });
        Self {
            pending: pending.collect(),
            ..default()
        }
    }

    fn poll(&mut self) {
        self.pending.retain(|key @ (file, name), task| {
            let Some(found) = check_ready(task) else {
                return true;
            };
            let grid = found.unwrap_or_else(|cause| {
                warn!(
                    "The shapes of the tileset {name:?} in {} are left out, so its whole tiles are \
                     solid: {cause}",
                    file.display()
                );
                TilesetGrid::Unknown
            });
            self.known.insert(key.clone(), grid);
            false
        });
    }
}

fn visit_objects_tilesets<'a>(
    layers: impl Iterator<Item = Layer<'a>>,
    visit: &mut dyn FnMut(&'a Tileset),
) {
    for layer in layers {
        match layer.layer_type() {
            LayerType::Group(group) => visit_objects_tilesets(group.layers(), visit),
            LayerType::Objects(objects) => (objects.objects())
                .filter_map(|object| object.get_tile())
                .for_each(|tile| visit(tile.get_tileset())),
            _ => {}
        }
    }
}

fn grid_in(tileset: &str, UVec2 { x, y }: UVec2) -> Result<TilesetGrid, String> {
    let tag = tileset.split_once("<grid").unwrap_or_default().1;
    let tag = tag
        .split_once('>')
        .unwrap_or_default()
        .0
        .replace('\'', "\"");
    if !tag.contains("isometric") {
        Ok(TilesetGrid::Orthogonal)
    } else if tag.contains(&format!("width=\"{x}\"")) && tag.contains(&format!("height=\"{y}\"")) {
        Ok(TilesetGrid::Isometric)
    } else {
        Err(format!(
            "its grid is isometric, and bevy_ecs_tiled does not tell its size. In Tiled, give it the \
             size of the map's tiles, {x} × {y}."
        ))
    }
}

async fn read(server: &AssetServer, path: &AssetPath<'_>) -> Result<String, Box<dyn Error>> {
    let source = server.get_source(path.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let (mut file, mut bytes) = (reader.read(path.path()).await?, Vec::new());
    file.read_to_end(&mut bytes).await?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
