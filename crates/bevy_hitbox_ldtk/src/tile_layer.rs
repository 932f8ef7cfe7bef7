//! The tile maps of an IntGrid, a tile layer or an auto-layer.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_ecs_ldtk::ldtk::{LayerInstance, Type};
use bevy_hitbox::{HitLayers, HitTile, HitTileMap};

use crate::rules::{Rule, Rules, Surface};

/// Each cell that holds something, counted from the lower left, with its value if it is in an IntGrid.
pub(crate) fn filled_cells(layer: &LayerInstance) -> impl Iterator<Item = (UVec2, Option<i32>)> {
    let size = ivec2(layer.c_wid, layer.c_hei).max(IVec2::ONE);
    let values = (0..)
        .zip(&layer.int_grid_csv)
        .filter(|(_, value)| **value != 0);
    let values =
        values.map(move |(index, &value)| (ivec2(index % size.x, index / size.x), Some(value)));
    // Those of an IntGrid only decorate it, and may lie on its empty cells.
    let tiles = (layer.grid_tiles.iter().chain(&layer.auto_layer_tiles))
        .take_while(|_| layer.layer_instance_type != Type::IntGrid)
        .map(|tile| {
            (
                tile.px.div_euclid(IVec2::splat(layer.grid_size.max(1))),
                None,
            )
        });
    (values.chain(tiles))
        .filter(move |(cell, _)| cell.min_element() >= 0 && cell.cmplt(size).all())
        .map(move |(cell, value)| (ivec2(cell.x, size.y - 1 - cell.y).as_uvec2(), value))
}

/// One map for each value of `HitLayers`, so that there is no seam between a floor and a slope.
pub(crate) fn maps(layer: &LayerInstance, rules: &Rules) -> Vec<(HitLayers, HitTileMap)> {
    let (mut maps, mut known) = (Vec::new(), HashMap::new());
    for (cell, value) in filled_cells(layer) {
        let place = *known.entry(value).or_insert_with(|| {
            (rules.of(&layer.identifier, value)).map(|rule| tile(layer, rule, &mut maps))
        });
        if let Some((map, tile)) = place {
            maps[map].1.set(cell, tile);
        }
    }
    maps
}

/// Which map a rule's cells go in, and what they hold.
fn tile(
    layer: &LayerInstance,
    rule: &Rule,
    maps: &mut Vec<(HitLayers, HitTileMap)>,
) -> (usize, HitTile) {
    let map = maps
        .iter()
        .position(|it| it.0 == rule.hit_layers)
        .unwrap_or_else(|| {
            let size = ivec2(layer.c_wid, layer.c_hei).max(IVec2::ZERO).as_uvec2();
            maps.push((
                rule.hit_layers,
                HitTileMap::new(size, Vec2::splat(layer.grid_size as f32)),
            ));
            maps.len() - 1
        });
    let tile = match &rule.surface {
        Surface::Solid => HitTile::Solid,
        Surface::OneWay => HitTile::OneWay,
        Surface::Shaped(shape) => maps[map]
            .1
            .add_shape(shape.clone())
            .unwrap_or_else(|error| {
                warn!(
                    "The layer {} gets whole cells in place of its shape: {error}",
                    rule.cells
                );
                HitTile::Solid
            }),
    };
    (map, tile)
}
