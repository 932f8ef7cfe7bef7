//! Names the cause where `bevy_ecs_tiled` cannot load a map as Tiled saves it.

use bevy::asset::{AssetLoadError, AssetLoadFailedEvent};
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::{RespawnTiledMap, TiledMap, TiledMapAsset, tiled};
use tiled::{Chunk, ChunkData, Layer, TileLayer};

const CHUNK: IVec2 = ivec2(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);

pub(crate) fn explain_failures(mut failures: MessageReader<AssetLoadFailedEvent<TiledMapAsset>>) {
    for AssetLoadFailedEvent { path, error, .. } in failures.read() {
        if matches!(path.get_extension(), Some("tmj" | "json")) {
            error!("{path} is JSON, which bevy_ecs_tiled does not read. Save it as TMX.");
        } else if error.to_string().contains("Missing attribute: source") {
            // The parser takes a tileset that it cannot read for the link to one in another file.
            error!(
                "{path} has a tileset that lacks an attribute, such as the `tilecount` that an old Tiled \
                 left out. Open it in Tiled, and save it again."
            );
        } else if let AssetLoadError::AssetLoaderPanic { .. } = error {
            error!(
                "bevy_ecs_tiled cannot load {path}. It supports no staggered or oblique map, and no \
                 infinite map whose tile layers are all empty."
            );
        }
    }
}

type Spawning = Or<(Changed<TiledMap>, With<RespawnTiledMap>)>;

/// It looks at a map once, when the loader is about to spawn it.
pub(crate) fn refuse_unsized_maps(
    maps: Query<(Entity, &TiledMap), Spawning>,
    (assets, server): (Res<Assets<TiledMapAsset>>, Res<AssetServer>),
    mut commands: Commands,
) {
    for (entity, handle) in maps {
        if server.is_loaded_with_dependencies(&handle.0)
            && let Some(asset) = assets.get(&handle.0)
            && let Err(cause) = check_size(asset)
        {
            error!(
                "{} is not spawned: in an infinite map, bevy_ecs_tiled needs a tile layer that is in no \
                 group and spans all others. {cause}",
                asset.map.source.display(),
            );
            commands.entity(entity).remove::<TiledMap>();
        }
    }
}

/// The loader sizes an infinite map by the layers that are in no group. It panics on a tile beyond them, and
/// takes all memory if they are empty.
fn check_size(asset: &TiledMapAsset) -> Result<(), String> {
    let ungrouped = || asset.map.layers();
    let first = ungrouped()
        .flat_map(chunks)
        .map(|it| it.0)
        .reduce(IVec2::min);
    let is_infinite = |layer: &Layer| matches!(layer.as_tile_layer(), Some(TileLayer::Infinite(_)));
    if let (None, Some(layer)) = (first, ungrouped().find(is_infinite)) {
        return Err(format!(
            "The layer {:?} is empty: put a tile in it, or delete it.",
            layer.name
        ));
    }
    let min = first.unwrap_or_default();
    let max = min + UVec2::from(asset.tilemap_size).as_ivec2() - 1;
    match ungrouped().find_map(|layer| stray(layer, IRect { min, max })) {
        Some(layer) => Err(format!("The layer {:?} reaches farther.", layer.name)),
        None => Ok(()),
    }
}

/// Each with its first cell. A finite layer has none.
fn chunks(layer: Layer<'_>) -> Vec<(IVec2, Chunk<'_>)> {
    let Some(TileLayer::Infinite(tiles)) = layer.as_tile_layer() else {
        return Vec::new();
    };
    tiles
        .chunks()
        .map(|(at, chunk)| (IVec2::from(at) * CHUNK, chunk))
        .collect()
}

fn stray(layer: Layer, spanned: IRect) -> Option<Layer> {
    if let Some(group) = layer.as_group_layer() {
        return group.layers().find_map(|inner| stray(inner, spanned));
    }
    let has_stray = |(first, chunk): &(IVec2, Chunk)| {
        let mut cells = (0..CHUNK.y).flat_map(|y| (0..CHUNK.x).map(move |x| ivec2(x, y)));
        cells
            .any(|cell| !spanned.contains(first + cell) && chunk.get_tile(cell.x, cell.y).is_some())
    };
    chunks(layer).iter().any(has_stray).then_some(layer)
}
