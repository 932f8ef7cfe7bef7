//! The colliders of a tile layer: a tile map, and compounds for what does not fit in one.

use bevy::math::Affine2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tile_size;
use bevy_ecs_tiled::prelude::tiled::{LayerTile, TileLayer};
use bevy_hitbox::{Collider, HitTile, HitTileMap};

use crate::grid::Grid;
use crate::shapes::{Parts, image_to_picture};

/// The most parts that a compound may have.
const MAX_PARTS: usize = 1 << 18;

/// Each collider, and where it stands in the layer.
pub(crate) fn colliders(grid: Grid, layer: &TileLayer) -> Vec<(Vec2, Collider)> {
    let mut cells = Vec::new();
    grid.asset.for_each_tile(layer, |tile, _, cell, _| {
        cells.push((UVec2::from(cell), tile))
    });
    // The chunks of an infinite map come in the order of a hash map.
    cells.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));

    let (mut sheets, mut known) = (Vec::<Sheet>::new(), HashMap::new());
    for (cell, tile) in cells {
        let key = (tile.tileset_index(), tile.id(), flips(&tile));
        let (sheet, content) = known.entry(key).or_insert_with(|| {
            let origin = grid.origin(image_size(&tile));
            let sheet = sheets
                .iter()
                .position(|it| it.origin == origin)
                .unwrap_or_else(|| {
                    sheets.push(Sheet::new(grid, origin));
                    sheets.len() - 1
                });
            (sheet, sheets[sheet].content(&tile))
        });
        sheets[*sheet].fill(cell, content);
    }
    sheets.into_iter().flat_map(Sheet::into_colliders).collect()
}

fn flips(tile: &LayerTile) -> [bool; 3] {
    [tile.flip_h, tile.flip_v, tile.flip_d]
}

fn image_size(tile: &LayerTile) -> Vec2 {
    let tileset = tile.get_tileset();
    let usual = uvec2(tileset.tile_width, tileset.tile_height).as_vec2();
    tile.get_tile()
        .map_or(usual, |tile| tile_size(&tile).into())
}

/// What a tile puts in its cell.
enum Content {
    Tile(HitTile),
    /// A shape about the cell's center, and how many parts it has.
    Shape(Collider, usize),
}

/// The tiles that are drawn on one grid. Images of another size may be drawn on another.
struct Sheet<'a> {
    grid: Grid<'a>,
    origin: Vec2,
    map: HitTileMap,
    has_tiles: bool,
    /// The cells that the map cannot hold, in lists that each fit in a compound.
    full_compounds: Vec<Vec<(Isometry2d, Collider)>>,
    compound: Vec<(Isometry2d, Collider)>,
    /// How many parts that has, with those of nested ones.
    parts: usize,
}

impl<'a> Sheet<'a> {
    fn new(grid: Grid<'a>, origin: Vec2) -> Self {
        Self {
            grid,
            origin,
            map: HitTileMap::new(grid.asset.tilemap_size.into(), grid.cell_size()),
            has_tiles: false,
            full_compounds: Vec::new(),
            compound: Vec::new(),
            parts: 0,
        }
    }

    fn content(&mut self, tile: &LayerTile) -> Content {
        let (size, cell_size) = (image_size(tile), self.grid.cell_size());
        let mut parts = Parts::default();
        if let Some(shaped) = tile.get_tile() {
            let offset = ivec2(shaped.tileset().offset_x, -shaped.tileset().offset_y).as_vec2();
            let to_cell = Affine2::from_translation((size - cell_size) / 2.0 + offset);
            parts.add_tile(&shaped, to_cell * image_to_picture(size, size, flips(tile)));
        }
        let count = parts.len().max(1);
        let shape = parts.into_collider().unwrap_or_else(|| self.grid.cell());
        if !self.grid.is_orthogonal() {
            Content::Shape(shape, count)
        } else if shape == self.grid.cell() {
            Content::Tile(HitTile::Solid)
        } else {
            // The map refuses a shape that overhangs its cell, and one too many.
            let tile = self.map.add_shape(shape.clone());
            tile.map_or(Content::Shape(shape, count), Content::Tile)
        }
    }

    fn fill(&mut self, cell: UVec2, content: &Content) {
        match *content {
            Content::Tile(tile) => {
                self.map.set(cell, tile);
                self.has_tiles = true;
            }
            Content::Shape(ref shape, count) => {
                if self.parts + count > MAX_PARTS {
                    self.full_compounds
                        .push(core::mem::take(&mut self.compound));
                    self.parts = 0;
                }
                self.parts += count;
                self.compound
                    .push((self.grid.center(cell).into(), shape.clone()));
            }
        }
    }

    fn into_colliders(self) -> impl Iterator<Item = (Vec2, Collider)> {
        let (origin, corner) = (self.origin, self.origin - self.grid.cell_size() / 2.0);
        let map = self.has_tiles.then(|| (corner, Collider::tiles(self.map)));
        let lists = self.full_compounds.into_iter().chain([self.compound]);
        let compounds = lists
            .filter(|parts| !parts.is_empty())
            .map(Collider::compound);
        map.into_iter()
            .chain(compounds.map(move |compound| (origin, compound)))
    }
}
