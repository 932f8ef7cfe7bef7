//! A tile level.

use bevy::prelude::{FloatExt, Rect, UVec2, Vec2};
use fastrand::Rng;

use super::{Shape, random_point};

/// A square grid of rock and air, from two octaves of value noise. About two cells in five are
/// rock, as is the whole rim. The lower left corner is at the origin.
///
/// Caves that differ only in size are the same where they overlap, but for the rim and the middle
/// cell, which is always air.
#[derive(Clone, Debug)]
pub struct Cave {
    side: u32,
    rock: Vec<bool>,
}

impl Cave {
    /// The width of a cell.
    pub const CELL: f32 = 16.0;
    /// A scale that makes winding passages, a few cells wide.
    pub const TUNNELS: f32 = 12.0;
    /// A scale that makes halls, hundreds of cells wide.
    pub const HALLS: f32 = 160.0;

    /// A cave of `side` × `side` cells, at least 3, whose chambers are about `scale` cells wide.
    pub fn new(side: u32, scale: f32, seed: u64) -> Self {
        let (side, seed) = (side.max(3), Rng::with_seed(seed).u64(..));
        let is_rock = |cell: UVec2| {
            let point = cell.as_vec2() / scale;
            let height = noise(point, seed) + 0.5 * noise(4.0 * point, !seed);
            let is_rim = cell.min_element() == 0 || cell.max_element() == side - 1;
            is_rim || height > 0.82 && cell != UVec2::splat(side / 2)
        };
        let rock = cells(side).map(is_rock).collect();
        Self { side, rock }
    }

    /// How many cells wide and high it is.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// Whether each cell is rock, row by row from the bottom.
    pub fn rows(&self) -> &[bool] {
        &self.rock
    }

    /// Whether the cell is rock, as all outside the cave is.
    pub fn is_rock(&self, cell: UVec2) -> bool {
        cell.max_element() >= self.side || self.rock[(cell.y * self.side + cell.x) as usize]
    }

    /// The cells that are rock, row by row from the bottom.
    pub fn rock_cells(&self) -> impl Iterator<Item = UVec2> {
        cells(self.side).filter(|&cell| self.is_rock(cell))
    }

    /// Where a cell is.
    pub fn bounds(cell: UVec2) -> Rect {
        let [min, max] = [cell, cell + 1].map(|corner| corner.as_vec2() * Self::CELL);
        Rect { min, max }
    }

    /// A random point in a random cell of air, at least `clearance` from its edges.
    pub fn open_point(&self, clearance: f32, rng: &mut Rng) -> Vec2 {
        loop {
            let cell = UVec2::new(rng.u32(..self.side), rng.u32(..self.side));
            if !self.is_rock(cell) {
                return random_point(Self::bounds(cell).inflate(-clearance), rng);
            }
        }
    }

    /// Whether an upright shape at `center` is more than `slack` deep in the rock.
    pub fn buries(&self, shape: Shape, center: Vec2, slack: f32) -> bool {
        let (half_size, radius) = match shape {
            Shape::Circle { width } => (Vec2::ZERO, width / 2.0 - slack),
            Shape::Square { width } => (Vec2::splat(width / 2.0 - slack), 0.0),
            Shape::Capsule { radius, length } => (Vec2::Y * length / 2.0, radius - slack),
        };
        let reach = Rect::from_center_half_size(center, half_size + radius);
        let [low, high] = [reach.min, reach.max].map(|corner| {
            let cell = (corner / Self::CELL).as_uvec2();
            cell.min(UVec2::splat(self.side))
        });
        let touches = |cell| {
            let Rect { min, max } = Self::bounds(cell);
            center.distance(center.clamp(min - half_size, max + half_size)) <= radius
        };
        let is_inside = center.cmpgt(Vec2::ZERO).all() && high.max_element() < self.side;
        let mut near = (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| (x, y).into()));
        !is_inside || near.any(|cell| self.is_rock(cell) && touches(cell))
    }
}

fn cells(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side).flat_map(move |y| (0..side).map(move |x| UVec2::new(x, y)))
}

/// From 0 to 1: random at whole coordinates, and smooth between them. None may be negative.
fn noise(point: Vec2, seed: u64) -> f32 {
    let corner = point.as_uvec2();
    let at = |x, y| {
        let key = u64::from(corner.x + x) << 32 | u64::from(corner.y + y);
        // Neighbouring seeds would start with similar numbers.
        Rng::with_seed(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ seed).f32()
    };
    let share = point - corner.as_vec2();
    let share = share * share * (3.0 - 2.0 * share);
    let [low, high] = [0, 1].map(|y| at(0, y).lerp(at(1, y), share.x));
    low.lerp(high, share.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_cave_is_the_corner_of_a_large_one_and_partly_rock() {
        let [small, large] = [40, 200].map(|side| Cave::new(side, Cave::TUNNELS, 1));
        let mut differing = cells(39).filter(|&cell| small.is_rock(cell) != large.is_rock(cell));
        assert!(differing.all(|cell| cell == UVec2::splat(20)));
        let rock = large.rock_cells().count();
        assert!((12_000..20_000).contains(&rock), "{rock}");
        assert_ne!(small.rows(), Cave::new(40, Cave::TUNNELS, 2).rows());
    }

    #[test]
    fn a_shape_is_buried_only_deeper_than_the_slack() {
        // All is rock but the cell from 16 to 32.
        let cave = Cave::new(3, Cave::TUNNELS, 1);
        for shape in [Shape::Circle { width: 8.0 }, Shape::Square { width: 8.0 }] {
            let buries = |x| cave.buries(shape, Vec2::new(x, 24.0), 0.5);
            assert_eq!([19.6, 24.0, 28.4].map(buries), [false; 3]);
            assert_eq!([-99.0, 19.4, 28.6, 1e30, f32::NAN].map(buries), [true; 5]);
        }
    }
}
