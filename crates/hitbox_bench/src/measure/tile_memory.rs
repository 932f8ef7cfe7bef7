//! The heap use of a tile map, and of a game that changes one of its cells before each pass.

use fastrand::Rng;

use super::{allocator::Meter, options::Options};
use crate::{
    report::levels::TileMemoryRun,
    scenes::{
        caves::tile_map,
        variants::{
            game::{Game, Side},
            levels::{LARGE_MAP, SMALL_MAP, dug_cell, tunnels},
        },
    },
};

pub const CELLS: [usize; 2] = [SMALL_MAP, LARGE_MAP];
/// Enough for the changes to reach all over a large map.
const PASSES: usize = 10_000;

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
