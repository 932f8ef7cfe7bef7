//! What a game would write for itself to find the round enemies that its round shots hit.

use bevy::prelude::{Rect, UVec2, Vec2};

use crate::pair::Pair;

/// Each enemy is in the cell of its center. A cell is twice as wide as the distance at which a shot
/// hits, so a shot looks at 2 × 2 cells.
#[derive(Default)]
pub struct EnemyGrid {
    /// The sum of an enemy's radius and a shot's.
    hit_distance: f32,
    /// Where the cells lie. No shot outside can hit.
    area: Rect,
    columns: usize,
    /// Where each cell's enemies start in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<(Vec2, u32)>,
}

impl EnemyGrid {
    /// Takes the center and the number of each enemy.
    pub fn rebuild(&mut self, enemies: &[(Vec2, u32)], hit_distance: f32) {
        let bounds = (enemies.iter()).fold(Rect::default(), |area, it| area.union_point(it.0));
        (self.hit_distance, self.area) = (hit_distance, bounds.inflate(2.0 * hit_distance));
        let size = self.column_and_row(self.area.max) + 2;
        self.columns = size.x as usize;

        self.starts.clear();
        self.starts.resize(size.element_product() as usize + 1, 0);
        for &(center, _) in enemies {
            let cell = self.cell(center);
            self.starts[cell] += 1;
        }
        let mut end = 0;
        for count in &mut self.starts {
            end += *count;
            *count = end;
        }
        self.sorted.resize(enemies.len(), Default::default());
        for &enemy in enemies {
            let cell = self.cell(enemy.0);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = enemy;
        }
    }

    /// Lists the index of the shot and the number of the enemy for each hit. Returns how many pairs
    /// were tested.
    pub fn find_hits(&self, shots: &[Vec2], hits: &mut Vec<Pair>) -> usize {
        hits.clear();
        let mut tested = 0;
        for (index, &shot) in (0..).zip(shots) {
            if !self.area.contains(shot) {
                continue;
            }
            let lower_left = self.cell(shot - self.hit_distance);
            for left in [lower_left, lower_left + self.columns] {
                let run = &self.sorted[self.starts[left] as usize..self.starts[left + 2] as usize];
                tested += run.len();
                for &(center, enemy) in run {
                    if center.distance_squared(shot) < self.hit_distance * self.hit_distance {
                        hits.push([index, enemy]);
                    }
                }
            }
        }
        tested
    }

    fn column_and_row(&self, point: Vec2) -> UVec2 {
        ((point - self.area.min) * (0.5 / self.hit_distance)).as_uvec2()
    }

    fn cell(&self, point: Vec2) -> usize {
        let UVec2 { x, y } = self.column_and_row(point);
        y as usize * self.columns + x as usize
    }
}
