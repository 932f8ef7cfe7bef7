//! The colliders of a tile layer: a tile map, and compounds for what does not fit in one.

use bevy::math::Affine2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tile_size;
use bevy_ecs_tiled::prelude::tiled::{LayerTile, Tile, TileId, TileLayer};
use bevy_hitbox::{Collider, HitCompound, HitTile, HitTileMap};

use crate::grid::Grid;
use crate::shapes::{Parts, drawing_offset, image_to_picture};

/// Each collider, and where it stands in the layer.
pub(crate) fn colliders(grid: Grid, layer: &TileLayer) -> Vec<(Vec2, Collider)> {
    let mut cells = Vec::new();
    grid.asset.for_each_tile(layer, |tile, _, cell, _| {
        cells.push((UVec2::from(cell), tile))
    });
    // The chunks of an infinite map come in the order of a hash map.
    cells.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));

    let (mut sheets, mut known) = (Sheets::default(), HashMap::new());
    for (cell, placed) in cells {
        let key = (placed.tileset_index(), placed.id(), flips(&placed));
        if let Some((sheet, content)) = known
            .entry(key)
            .or_insert_with(|| sheets.add_tile(grid, &placed))
        {
            sheets.all[*sheet].fill(cell, content);
        }
    }
    sheets
        .all
        .into_iter()
        .flat_map(Sheet::into_colliders)
        .collect()
}

fn flips(placed: &LayerTile) -> [bool; 3] {
    [placed.flip_h, placed.flip_v, placed.flip_d]
}

#[derive(Default)]
struct Sheets<'a> {
    all: Vec<Sheet<'a>>,
    /// Which of those each tileset is drawn on.
    by_tileset: HashMap<usize, usize>,
}

impl<'a> Sheets<'a> {
    /// The sheet of a tile that is met for the first time, and what it puts in a cell there.
    fn add_tile(&mut self, grid: Grid<'a>, placed: &LayerTile) -> Option<(usize, Content)> {
        let Some(tile) = placed.get_tile() else {
            let (id, name) = (placed.id(), &placed.get_tileset().name);
            warn!(
                "The tileset {name:?} has no tile {id}, so its cells are neither drawn nor solid."
            );
            return None;
        };
        let sheet = *self
            .by_tileset
            .entry(placed.tileset_index())
            .or_insert_with(|| {
                let origin = origin(grid, &tile);
                let known = self.all.iter().position(|it| it.origin == origin);
                known.unwrap_or_else(|| {
                    self.all.push(Sheet::new(grid, origin));
                    self.all.len() - 1
                })
            });
        Some((
            sheet,
            self.all[sheet].content((placed.id(), &tile), flips(placed)),
        ))
    }
}

/// That of the grid on which a tile's whole tileset is drawn.
fn origin(grid: Grid, tile: &Tile) -> Vec2 {
    let (size, tileset) = (tile_size(tile), tile.tileset());
    if tileset.tiles().all(|(_, other)| tile_size(&other) == size) {
        return grid.origin(size.into());
    }
    warn!(
        "The images of the tileset {:?} differ in size, so bevy_ecs_tiled does not draw them in a tile \
         layer. They are solid all the same. To see them, place them as objects.",
        tileset.name
    );
    grid.origin(grid.cell_size())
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

    fn content(&mut self, (id, tile): (TileId, &Tile), flips: [bool; 3]) -> Content {
        let (size, mut parts) = (Vec2::from(tile_size(tile)), Parts::default());
        let offset = drawing_offset(tile);
        let to_cell = Affine2::from_translation((size - self.grid.cell_size()) / 2.0 + offset);
        let to_cell = to_cell * image_to_picture(size, size, flips);
        parts.add_tile((id, tile), to_cell, self.grid);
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
                if self.parts + count > HitCompound::MAX_PARTS {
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
