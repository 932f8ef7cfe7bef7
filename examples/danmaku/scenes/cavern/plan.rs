//! The level as an editor would hand it over: one chamber, which repeats to fill the field.

use bevy::prelude::*;

use crate::scenes::STAGE;

/// The width and height of a cell.
pub const CELL: f32 = 30.0;

/// The cells of a chamber, which is as large as the [`STAGE`].
pub const CHAMBER: UVec2 = UVec2::new(32, 24);

const SLIMES_PER_CHAMBER: usize = 220;

/// [`tile`] reads the terrain. `@` is the start, `*` a gem, `$` a buried gem, and the lift runs from
/// `A` to `B`. The gaps in the rim lead to the next chambers.
const PLAN: [&[u8; CHAMBER.x as usize]; CHAMBER.y as usize] = [
    br"##...###########################",
    br"##===######.....########...#####",
    br"#......##.........####.........#",
    br"#..............................#",
    br"#====..........................#",
    br"#..............................#",
    br"#.....*......................*.#",
    br"#====###%%##.B...*..........===#",
    br"#....##%%%%#...................#",
    br"#.....#%$%%#..............*....#",
    br"#====.#%%%##..........A.####===#",
    br"#.......%%...............###...#",
    br"#................*.............#",
    br"#====.........../#\.........===#",
    br"#............ab#####cd.........#",
    br"#.......=====##########===.....#",
    br"#====..........######.......===#",
    br"#..............................#",
    br"#...........*.........%%%%.....#",
    br"#====..../####cd.....%%%%%%.===#",
    br"......../#######cd...%%%%%%.....",
    br"...@.../##########cd.%%$%%%.....",
    br"##===################%%%%%######",
    br"##...###########################",
];

/// What fills a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Air,
    Rock,
    /// It can be dug away.
    Earth,
    /// It holds only what comes from above.
    Ledge,
    /// Rock up to these heights at the cell's sides, in half cells.
    Slope {
        left: u8,
        right: u8,
    },
}

/// The tile in a cell of the whole level.
pub fn tile(cell: UVec2) -> Tile {
    let slope = |left, right| Tile::Slope { left, right };
    match mark(cell % CHAMBER) {
        b'#' => Tile::Rock,
        b'%' | b'$' => Tile::Earth,
        b'=' => Tile::Ledge,
        b'/' => slope(0, 2),
        b'\\' => slope(2, 0),
        b'a' => slope(0, 1),
        b'b' => slope(1, 2),
        b'c' => slope(2, 1),
        b'd' => slope(1, 0),
        _ => Tile::Air,
    }
}

/// The plan is written from the top down, and cells count from the bottom up.
fn mark(cell: UVec2) -> u8 {
    PLAN[(CHAMBER.y - 1 - cell.y) as usize][cell.x as usize]
}

/// The centers of the cells with one of `marks`, measured from a chamber's lower left corner.
pub fn places(marks: &[u8]) -> impl Iterator<Item = Vec2> {
    cells(CHAMBER)
        .filter(|&cell| marks.contains(&mark(cell)))
        .map(center)
}

/// The one place that has `mark`.
pub fn place(mark: u8) -> Vec2 {
    let place = places(&[mark]).next();
    place.expect("the plan should have this mark")
}

pub fn center(cell: UVec2) -> Vec2 {
    (cell.as_vec2() + 0.5) * CELL
}

/// Every cell of a grid, row by row.
pub fn cells(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

/// How many chambers a side of the level needs to house a horde.
pub fn chambers_across(slimes: usize) -> f32 {
    (slimes.div_ceil(SLIMES_PER_CHAMBER) as f32).sqrt().ceil()
}

/// How many chambers fill the field, each way.
pub fn chambers(field: Rect) -> UVec2 {
    (field.size() / STAGE).round().as_uvec2()
}

/// The lower left corner of every chamber.
pub fn corners(field: Rect) -> impl Iterator<Item = Vec2> {
    cells(chambers(field)).map(move |chamber| field.min + chamber.as_vec2() * STAGE)
}

/// The lower left corner of the chamber in the middle, where the hero starts.
pub fn home(field: Rect) -> Vec2 {
    field.min + (chambers(field) / 2).as_vec2() * STAGE
}
