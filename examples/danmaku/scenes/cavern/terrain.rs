//! The rock, earth, slopes and ledges, which are all one collider.

use bevy::{math::U8Vec2, prelude::*};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::plan::{self, CELL, CHAMBER, Tile};
use super::{InLevel, layer, z};
use crate::scenes::Field;

/// The game's own tiles. The collider beside it knows only their shapes.
#[derive(Component)]
pub struct Terrain {
    size: UVec2,
    tiles: Vec<Tile>,
}

/// A cell of earth has turned to air.
#[derive(Message)]
pub struct Dug(pub UVec2);

impl Terrain {
    fn new(size: UVec2) -> Self {
        let tile = |cell: UVec2| {
            let is_rim = cell.min_element() == 0 || (size - cell).min_element() == 1;
            if is_rim { Tile::Rock } else { plan::tile(cell) }
        };
        let tiles = plan::cells(size).map(tile).collect();
        Self { size, tiles }
    }

    fn hit_map(&self) -> Result<HitTileMap> {
        let mut map = HitTileMap::new(self.size, Vec2::splat(CELL));
        for cell in plan::cells(self.size) {
            let tile = match self.get(cell) {
                Tile::Air => continue,
                Tile::Rock | Tile::Earth => HitTile::Solid,
                Tile::Ledge => HitTile::OneWay,
                // Equal shapes share a tile.
                Tile::Slope { left, right } => map.add_shape(slope(left, right)?)?,
            };
            map.set(cell, tile);
        }
        Ok(map)
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Beyond the level, all is rock.
    pub fn get(&self, cell: UVec2) -> Tile {
        self.index(cell).map_or(Tile::Rock, |at| self.tiles[at])
    }

    fn index(&self, cell: UVec2) -> Option<usize> {
        (cell.cmplt(self.size).all()).then(|| (cell.y * self.size.x + cell.x) as usize)
    }

    /// Clears a cell here and in the collider's `map`, if it is earth.
    pub(super) fn dig(&mut self, cell: UVec2, map: &mut HitTileMap) -> Option<Dug> {
        let index = self
            .index(cell)
            .filter(|&at| self.tiles[at] == Tile::Earth)?;
        self.tiles[index] = Tile::Air;
        map.set(cell, HitTile::Empty);
        Some(Dug(cell))
    }

    /// An endless supply of cells of air.
    pub(super) fn random_air(&self, random: &mut Rng) -> impl Iterator<Item = UVec2> {
        std::iter::repeat_with(|| UVec2::new(random.u32(..self.size.x), random.u32(..self.size.y)))
            .filter(|&cell| self.get(cell) == Tile::Air)
    }
}

/// A tile's shape is measured from the center of its cell.
fn slope(left: u8, right: u8) -> Result<Collider, ShapeError> {
    let corners = [(0, 0), (2, 0), (2, right), (0, left)];
    Collider::polygon(corners.map(|(x, y)| (U8Vec2::new(x, y).as_vec2() - 1.0) * CELL / 2.0))
}

pub fn spawn(mut commands: Commands, field: Res<Field>) -> Result {
    let terrain = Terrain::new(plan::chambers(field.0) * CHAMBER);
    commands.spawn((
        Name::new("terrain"),
        StaticCollider,
        Collider::tiles(terrain.hit_map()?),
        HitLayers::new(layer::SOLID, layer::NOTHING),
        terrain,
        // A map's origin is its lower left corner.
        Transform::from_translation(field.min.extend(z::TERRAIN)),
        Visibility::default(),
        InLevel,
    ));
    Ok(())
}
