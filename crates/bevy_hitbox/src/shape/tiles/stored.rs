//! A tile map in a scene: its shapes, and its cells row by row, in runs of equal tiles.

use core::ops::ControlFlow;

use bevy::math::{UVec2, Vec2};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::HitTile;
use crate::shape::definition::{HitTileMap, Piece};

#[derive(Serialize, Deserialize)]
#[serde(rename = "HitTileMap")]
struct Stored {
    cells: UVec2,
    cell_size: Vec2,
    shapes: Vec<Piece>,
    /// A length and a tile. The cells after the last run are empty.
    runs: Vec<(u32, HitTile)>,
}

impl HitTileMap {
    fn runs(&self) -> Vec<(u32, HitTile)> {
        let (mut runs, mut listed) = (Vec::<(u32, HitTile)>::new(), 0);
        let Some(last_column) = self.cells().x.checked_sub(1) else {
            return runs;
        };
        for row in 0..self.cells().y {
            let _: ControlFlow<()> = self.scan_row(row, [0, last_column], |cell| {
                let (part, tile) = (self.part_of(cell), self.get(cell).unwrap_or_default());
                runs.extend((part > listed).then_some((part - listed, HitTile::Empty)));
                match runs.last_mut() {
                    Some((length, last)) if *last == tile => *length += 1,
                    _ => runs.push((1, tile)),
                }
                listed = part + 1;
                ControlFlow::Continue(())
            });
        }
        runs
    }
}

impl Serialize for HitTileMap {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            cells: self.0.size,
            cell_size: self.cell_size(),
            shapes: self.0.shapes.to_vec(),
            runs: self.runs(),
        };
        stored.serialize(output)
    }
}

impl<'de> Deserialize<'de> for HitTileMap {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(input)?;
        let mut map = Self::new(stored.cells, stored.cell_size);
        for piece in stored.shapes {
            map.add_piece(piece).map_err(Error::custom)?;
        }
        let listed: u64 = stored.runs.iter().map(|run| u64::from(run.0)).sum();
        if listed > map.cells().as_u64vec2().element_product() {
            return Err(Error::custom("the tile map has more tiles than cells"));
        }
        let mut first = 0;
        for (length, tile) in stored.runs {
            for part in (first..first + length).take_while(|_| tile != HitTile::Empty) {
                (map.cell_of_part(part).and_then(|cell| map.set(cell, tile)))
                    .ok_or_else(|| Error::custom(format!("the tile map has no {tile:?}")))?;
            }
            first += length;
        }
        Ok(map)
    }
}
