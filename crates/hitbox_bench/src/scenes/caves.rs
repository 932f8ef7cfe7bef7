//! What is measured of tile maps and polygons, besides the variants.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::Cave;

pub fn tile_map(cave: &Cave) -> HitTileMap {
    let mut map = HitTileMap::new(UVec2::splat(cave.side()), Vec2::splat(Cave::CELL));
    for cell in cave.rock_cells() {
        map.set(cell, HitTile::Solid);
    }
    map
}
