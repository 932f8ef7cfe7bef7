//! Caves as tile maps.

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

/// In cells, as is [`SMALL_MAP`].
pub const LARGE_MAP: usize = 4096 * 4096;
pub const SMALL_MAP: usize = 64 * 64;

/// Tunnels in a square of about `cells` cells, and no fewer than [`SMALL_MAP`].
pub fn tunnels(cells: usize, rng: &mut fastrand::Rng) -> Cave {
    let side = cells.max(SMALL_MAP).isqrt() as u32;
    Cave::new(side, Cave::TUNNELS, rng.u64(..))
}
