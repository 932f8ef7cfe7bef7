//! The heap use of a tile map, and of a game that changes one of its cells before each pass.

use fastrand::Rng;
use serde::Serialize;

use super::{allocator::Meter, options::Options};
use crate::scenes::{
    caves::{LARGE_MAP, SMALL_MAP, tile_map, tunnels},
    variants::{
        game::{Game, Side},
        levels::dug_cell,
    },
};

pub const CELLS: [usize; 2] = [SMALL_MAP, LARGE_MAP];
/// Enough for the changes to reach all over a large map.
const PASSES: usize = 10_000;

/// The heap use of a tile map.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TileMemoryRun {
    pub cells: usize,
    pub map_bytes: isize,
    /// The most that the plugin and Bevy hold besides, while a cell changes before each pass.
    pub other_bytes: isize,
}

impl TileMemoryRun {
    pub fn bytes_per_cell(&self) -> f64 {
        self.map_bytes as f64 / self.cells as f64
    }
}

pub fn run(cells: usize, options: &Options) -> TileMemoryRun {
    // The game draws the same cave.
    let cave = tunnels(cells, &mut Rng::with_seed(options.seed));
    let mut map = Meter::default();
    map.watch(|| tile_map(&cave));

    let mut meter = Meter::default();
    let mut game = meter.watch(|| Game::new(Side::Variant, cells, options.seed, dug_cell));
    // The cave that the map was filled from is gone by now.
    meter.peak = meter.held;
    meter.watch(|| (0..options.frames.unwrap_or(PASSES)).for_each(|_| _ = game.update()));
    TileMemoryRun {
        cells: cave.rows().len(),
        map_bytes: map.held,
        other_bytes: meter.peak - map.held,
    }
}
