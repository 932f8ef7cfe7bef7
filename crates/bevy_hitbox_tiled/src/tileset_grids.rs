//! Finds the tilesets whose collision shapes were drawn on an isometric grid.
//!
//! The loader drops a tileset's `<grid>`. So we read that one tag from its file, while the images load.

use std::error::Error;
use std::num::NonZeroU16;
use std::path::PathBuf;

use bevy::asset::{AssetPath, AssetServerMode};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::tasks::{IoTaskPool, Task, futures::check_ready};
use bevy_ecs_tiled::prelude::tiled::{Layer, LayerType, Map, Tileset};
use bevy_ecs_tiled::prelude::{TiledMap, TiledMapAsset};
use quick_xml::{Reader, events::Event};

#[derive(Clone, Copy, Default)]
pub(crate) enum TilesetGrid {
    #[default]
    Orthogonal,
    Isometric {
        cell: Vec2,
    },
    /// Its grid cannot be read, and a warning has said why.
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

        let pending = tilesets.into_iter().map(|(key, (index, tileset))| {
            let (path, index) = if tileset.source == map.source {
                (map_path.clone_owned(), index)
            } else {
                let source = AssetPath::from(tileset.source.clone());
                (AssetPath::default().resolve(&source), 0)
            };
            let server = server.clone();
            let task = IoTaskPool::get().spawn(async move {
                let bytes = read(&server, &path).await.map_err(|it| it.to_string())?;
                grid_in(&bytes, index).map_err(|it| it.to_string())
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

/// That of the tileset with this `index` among those in a `file`.
fn grid_in(file: &[u8], index: usize) -> Result<TilesetGrid, Box<dyn Error>> {
    let (mut reader, mut tilesets) = (Reader::from_reader(file), 0);
    let grid = loop {
        match reader.read_event()? {
            Event::Start(tag) | Event::Empty(tag) => match tag.name().as_ref() {
                b"tileset" => tilesets += 1,
                b"grid" if tilesets == 1 + index => break tag,
                _ => {}
            },
            Event::Eof => return Ok(TilesetGrid::Orthogonal),
            _ => {}
        }
    };
    let value = |name: &str| -> Result<String, Box<dyn Error>> {
        let attribute = (grid.try_get_attribute(name)?).ok_or(format!("its grid has no {name}"))?;
        Ok(attribute.unescape_value()?.into_owned())
    };
    if value("orientation")? != "isometric" {
        return Ok(TilesetGrid::Orthogonal);
    }
    let size = |name: &str| -> Result<f32, Box<dyn Error>> {
        let size = value(name)?.parse::<NonZeroU16>();
        Ok(size
            .map_err(|cause| format!("the {name} of its grid: {cause}"))?
            .get()
            .into())
    };
    let cell = vec2(size("width")?, size("height")?);
    Ok(TilesetGrid::Isometric { cell })
}

async fn read(server: &AssetServer, path: &AssetPath<'_>) -> Result<Vec<u8>, Box<dyn Error>> {
    let source = server.get_source(path.source())?;
    let reader = match server.mode() {
        AssetServerMode::Unprocessed => source.reader(),
        AssetServerMode::Processed => source.processed_reader()?,
    };
    let (mut file, mut bytes) = (reader.read(path.path()).await?, Vec::new());
    file.read_to_end(&mut bytes).await?;
    Ok(bytes)
}
