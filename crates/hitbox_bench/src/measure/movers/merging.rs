//! A cave in fewer pieces than it has cells, for a peer whose best collider is no grid.

use bevy::prelude::{Rect, UVec2, Vec2};
use hitbox_scenes::Cave;

/// Rectangles that cover each cell of rock once. Each grows to the right as far as it can, and
/// then upward.
pub fn rectangles(cave: &Cave) -> Vec<Rect> {
    let side = cave.side() as usize;
    let mut left = cave.rows().to_vec();
    let mut rectangles = Vec::new();
    for corner in cave.rock_cells() {
        let (x, y) = (corner.x as usize, corner.y as usize);
        let row = &left[y * side..][x..side];
        let width = row.iter().take_while(|&&is_left| is_left).count();
        if width == 0 {
            continue;
        }
        let mut height = 0;
        for row in left.chunks_mut(side).skip(y) {
            if row[x..x + width].contains(&false) {
                break;
            }
            row[x..x + width].fill(false);
            height += 1;
        }
        let last = corner + UVec2::new(width as u32, height) - 1;
        rectangles.push(Cave::bounds(corner).union(Cave::bounds(last)));
    }
    rectangles
}

/// The lines between rock and air, each as long as it runs straight.
pub fn edges(cave: &Cave) -> Vec<[Vec2; 2]> {
    let mut edges = Vec::new();
    for (along, across) in [(UVec2::X, UVec2::Y), (UVec2::Y, UVec2::X)] {
        for line in 1..cave.side() {
            let cells: Vec<UVec2> = (0..cave.side())
                .map(|step| line * across + step * along)
                .collect();
            let sides = |cell: UVec2| (cave.is_rock(cell - across), cave.is_rock(cell));
            for run in cells.chunk_by(|&a, &b| sides(a) == sides(b)) {
                let (start, (before, after)) = (run[0], sides(run[0]));
                if before != after {
                    let end = start + run.len() as u32 * along;
                    edges.push([start, end].map(|cell| Cave::bounds(cell).min));
                }
            }
        }
    }
    edges
}
