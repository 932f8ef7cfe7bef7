//! Draws the Cavern's terrain from `assets/tiles.svg`, as one of Bevy's tilemap chunks a chamber.

use bevy::sprite_render::{
    AlphaMode2d, TileData, TileOrientation, TilemapChunk, TilemapChunkTileData,
};
use bevy::{asset::uuid_handle, prelude::*};

use crate::scenes::STAGE;
use crate::scenes::cavern::{CELL, CHAMBER, Dug, Terrain, Tile, cells};

pub const TILESET: Handle<Image> = uuid_handle!("5d0b6f0e-7a41-4c0b-9b55-2f4f1c7e8a14");

/// The pictures of the tileset, from the top down. The slopes rise to the right.
#[derive(Clone, Copy)]
enum Picture {
    Rock,
    MossyRock,
    Earth,
    BareEarth,
    Ledge,
    SteepSlope,
    LowSlope,
    HighSlope,
}

/// Which chamber a chunk shows.
#[derive(Component)]
struct Chamber(UVec2);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (draw, redraw).chain());
}

fn draw(mut commands: Commands, terrain: Single<(Entity, &Terrain), Added<Terrain>>) {
    let (entity, terrain) = *terrain;
    for chamber in cells(terrain.size() / CHAMBER) {
        commands.spawn((
            ChildOf(entity),
            Chamber(chamber),
            TilemapChunk {
                chunk_size: CHAMBER,
                tile_display_size: UVec2::splat(CELL as u32),
                tileset: TILESET,
                alpha_mode: AlphaMode2d::Blend,
            },
            pictures(terrain, chamber),
            Transform::from_translation(((chamber.as_vec2() + 0.5) * STAGE).extend(0.0)),
        ));
    }
}

fn redraw(
    mut dug: MessageReader<Dug>,
    terrain: Single<&Terrain>,
    mut chunks: Query<(&Chamber, &mut TilemapChunkTileData)>,
) {
    for Dug(cell) in dug.read() {
        for (chamber, mut data) in &mut chunks {
            if chamber.0 == cell / CHAMBER {
                *data = pictures(&terrain, chamber.0);
            }
        }
    }
}

fn pictures(terrain: &Terrain, chamber: UVec2) -> TilemapChunkTileData {
    let picture = |cell| picture(terrain, chamber * CHAMBER + cell);
    TilemapChunkTileData(cells(CHAMBER).map(picture).collect())
}

fn picture(terrain: &Terrain, cell: UVec2) -> Option<TileData> {
    let is_bare = matches!(terrain.get(cell + UVec2::Y), Tile::Air | Tile::Ledge);
    let tile = terrain.get(cell);
    let picture = match tile {
        Tile::Air => return None,
        Tile::Rock if is_bare => Picture::MossyRock,
        Tile::Rock => Picture::Rock,
        Tile::Earth if is_bare => Picture::BareEarth,
        Tile::Earth => Picture::Earth,
        Tile::Ledge => Picture::Ledge,
        Tile::Slope { left, right } => match left + right {
            1 => Picture::LowSlope,
            2 => Picture::SteepSlope,
            _ => Picture::HighSlope,
        },
    };
    Some(TileData {
        orientation: match tile {
            Tile::Slope { left, right } if left > right => TileOrientation::MirrorH,
            _ => TileOrientation::Default,
        },
        ..TileData::from_tileset_index(picture as u16)
    })
}
