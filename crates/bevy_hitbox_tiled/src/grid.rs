//! Where `bevy_ecs_tiled` draws the cells of a map, and what shape they have.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy_ecs_tiled::prelude::tiled::{Orientation, StaggerAxis};
use bevy_ecs_tiled::prelude::{TilePos, TiledMapAsset, TilemapAnchor};
use bevy_hitbox::{Collider, ColliderShape};

use crate::tileset_grids::TilesetGrids;

#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub asset: &'a TiledMapAsset,
    pub anchor: TilemapAnchor,
    pub tileset_grids: &'a TilesetGrids,
}

impl Grid<'_> {
    pub fn cell_size(self) -> Vec2 {
        uvec2(self.asset.map.tile_width, self.asset.map.tile_height).as_vec2()
    }

    pub fn is_orthogonal(self) -> bool {
        self.asset.map.orientation == Orientation::Orthogonal
    }

    /// The center of cell (0, 0) in its layer, under a tile whose image has `tile_size`. The loader
    /// centers images, and in Tiled a cell is at the lower left of its image.
    pub fn origin(self, tile_size: Vec2) -> Vec2 {
        let image =
            self.asset
                .tile_relative_position(&TilePos::new(0, 0), &tile_size.into(), &self.anchor);
        image + (self.cell_size() - tile_size) / 2.0
    }

    /// The center of a cell, from that of cell (0, 0).
    pub fn center(self, cell: UVec2) -> Vec2 {
        let size = self.cell_size().into();
        let center = self
            .asset
            .tile_relative_position(&cell.into(), &size, &TilemapAnchor::None);
        // Hexagons lie on quarters of a pixel. The loader's rounding would leave cracks between them.
        (center * 4.0).round() / 4.0
    }

    /// A whole cell about its center.
    pub fn cell(self) -> Collider {
        let (map, Vec2 { x, y }) = (&self.asset.map, self.cell_size() / 2.0);
        let half: &[_] = match (map.orientation, map.stagger_axis) {
            (Orientation::Isometric, _) => &[vec2(x, 0.0), vec2(0.0, y)],
            // The loader spaces hexagons as if a side were half a cell long.
            (Orientation::Hexagonal, StaggerAxis::X) => {
                &[vec2(x, 0.0), vec2(x / 2.0, y), vec2(-x / 2.0, y)]
            }
            (Orientation::Hexagonal, StaggerAxis::Y) => {
                &[vec2(x, y / 2.0), vec2(0.0, y), vec2(-x, y / 2.0)]
            }
            _ => return Collider::rectangle(2.0 * x, 2.0 * y),
        };
        let points = half
            .iter()
            .copied()
            .chain(half.iter().map(|&corner| -corner))
            .collect();
        ColliderShape::ConvexPolygon { points }.into()
    }

    /// From an object's own space in Tiled to that of its entity.
    pub fn projection(self) -> Affine2 {
        let flip = Affine2::from_scale(vec2(1.0, -1.0));
        match self.asset.map.orientation {
            Orientation::Isometric => flip * isometric(self.cell_size()),
            _ => flip,
        }
    }
}

/// From Tiled's isometric coordinates to pixels, with y down.
pub(crate) fn isometric(cell: Vec2) -> Affine2 {
    let across = cell.x / cell.y / 2.0;
    Affine2::from_cols(vec2(across, 0.5), vec2(-across, 0.5), Vec2::ZERO)
}
