//! Sorts the agents by place. Each size class of each space has a hashed grid of its own, so a boss
//! does not coarsen the cells of the horde.

use core::ops::Range;

use bevy::math::{Rect, Vec2};
use hitbox_broadphase::{Buffer, Executor, counting_sort, prefetch};

use super::agent::Agent;
use crate::pass::threads;
use crate::stream::prefetch_ahead;

/// 2³² over the golden ratio. Rows that start this far apart in a table do not overlap until it is
/// nearly half full, whatever the shape of the crowd.
const GOLDEN: u32 = 0x9e37_79b9;

/// Adding this leaves a whole number in the low bits. Not all processors have an instruction to round.
const ROUNDING_SHIFT: f64 = (3_u64 << 51) as f64;

/// Radii below this are of one size class.
const LEAST_RADIUS: f32 = 1.0 / (1 << 20) as f32;

/// A disc this many times as large as a grid's agents might wrap all the way round its coordinates.
const MAX_RATIO: f32 = (1 << 20) as f32;

/// So few agents are searched faster in one run than by cells.
const FEW: usize = 16;

/// The agents that share a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub space: u32,
    /// Twice the exponent of the radius, plus one for those in no group, whom nobody searches for.
    size: u32,
}

impl Class {
    #[inline(always)]
    fn of(agent: &Agent) -> Self {
        let exponent = agent.radius.to_bits() >> 23 & 0xff;
        let size = 2 * exponent.max(LEAST_RADIUS.to_bits() >> 23) + u32::from(agent.groups == 0);
        let space = agent.space;
        Self { space, size }
    }

    pub fn has_groups(self) -> bool {
        self.size.is_multiple_of(2)
    }
}

pub(super) struct Grid {
    pub class: Class,
    /// Where its agents are in the sorted order.
    pub slots: Range<usize>,
    /// The greatest of its agents'. A cell is twice as wide.
    reach: f32,
    /// Around their midpoints.
    bounds: Rect,
    cells_per_unit: f64,
    /// How many cells its table has: a power of two.
    size: u32,
    /// How far apart in the table two rows start.
    stride: u32,
    /// No two cells in a square of so many on a side share a place in the table.
    max_span: u32,
    first_cell: usize,
}

impl Grid {
    fn new(class: Class) -> Self {
        Self {
            class,
            slots: 0..0,
            reach: LEAST_RADIUS,
            bounds: Rect::EMPTY,
            cells_per_unit: 0.0,
            size: 0,
            stride: 0,
            max_span: 0,
            first_cell: 0,
        }
    }

    /// Counts and measures the first `agents`, as long as they are of its class. Returns how many those are.
    fn take_run(&mut self, agents: &[Agent]) -> usize {
        let (mut len, mut reach, mut bounds) = (0, self.reach, self.bounds);
        for agent in agents.iter().take_while(|it| Class::of(it) == self.class) {
            // Nothing is NaN, and `max` and `union_point` would pay to allow for that.
            let point = agent.midpoint();
            prefetch_ahead(agent);
            reach = if agent.reach() > reach {
                agent.reach()
            } else {
                reach
            };
            bounds.min = Vec2::select(point.cmplt(bounds.min), point, bounds.min);
            bounds.max = Vec2::select(point.cmpgt(bounds.max), point, bounds.max);
            len += 1;
        }
        (self.slots.end, self.reach, self.bounds) = (self.slots.end + len, reach, bounds);
        len
    }

    /// Chooses the cells and the table, for agents of a known reach and bounds.
    fn fit(&mut self) {
        let len = self.slots.len();
        self.cells_per_unit = 1.0 / f64::from(self.cell_width());
        self.size = (len + len / 2 + 1).next_power_of_two() as u32;
        // Rows in order keep neighbors near in memory, and so on one thread. That takes a compact crowd.
        let (side, cells) = (
            self.size.isqrt(),
            (self.bounds.size() / self.cell_width()).as_uvec2(),
        );
        let width = cells.x.saturating_add(3).max(side);
        let is_compact =
            width <= (3 * side).min(self.size / 3) && cells.y <= 4 * (self.size / width);
        self.stride = if is_compact {
            width
        } else {
            GOLDEN >> (u32::BITS - self.size.ilog2()) | 1
        };
        self.max_span = side / 3;
    }

    /// The column and the row at a point. They wrap round.
    #[inline(always)]
    fn coordinates(&self, point: Vec2) -> [u32; 2] {
        let shifted = point.as_dvec2() * self.cells_per_unit + ROUNDING_SHIFT;
        [shifted.x.to_bits() as u32, shifted.y.to_bits() as u32]
    }

    /// The cells of a row follow each other in the table.
    #[inline(always)]
    fn cell(&self, [column, row]: [u32; 2]) -> usize {
        (row.wrapping_mul(self.stride).wrapping_add(column) & (self.size - 1)) as usize
    }

    #[inline(always)]
    pub fn cell_width(&self) -> f32 {
        2.0 * self.reach
    }
}

/// An agent's *index* is its place as it was read, and its *slot* is its place once sorted: by
/// grid, by cell, and then in the order of events.
#[derive(Default)]
pub(super) struct Grids {
    grids: Vec<Grid>,
    /// The first slot of each cell of each grid, and then the number of slots.
    starts: Vec<u32>,
    /// By slot.
    pub indices: Vec<u32>,
    /// By index. On the way there it holds each agent's grid, and then its cell.
    pub slots: Vec<u32>,
    /// Of the grids before they were sorted.
    classes: Vec<Class>,
}

impl Grids {
    pub fn rebuild<K: Ord>(
        &mut self,
        agents: &[Agent],
        order: impl Fn(u32) -> K + Sync,
        executor: &dyn Executor,
    ) {
        let cells = self.lay_out(agents);
        let share = agents.len().div_ceil(executor.threads()).max(1);
        executor.for_each(
            agents.chunks(share).zip(self.slots.chunks_mut(share)),
            |(agents, keys)| {
                for (agent, key) in agents.iter().zip(keys) {
                    prefetch_ahead(agent);
                    let grid = &self.grids[*key as usize];
                    *key = (grid.first_cell + grid.cell(grid.coordinates(agent.midpoint()))) as u32;
                }
            },
        );
        let mut are_in_order = false;
        threads::join(
            executor,
            [&mut || self.sort_by_cell(cells), &mut || {
                are_in_order = (0..agents.len() as u32).map(&order).is_sorted()
            }],
        );
        if !are_in_order {
            for cell in self.starts.windows(2).filter(|it| it[1] - it[0] > 1) {
                self.indices[cell[0] as usize..cell[1] as usize]
                    .sort_unstable_by_key(|&index| order(index));
            }
        }
        for (slot, &index) in self.indices.iter().enumerate() {
            prefetch(&self.slots[index as usize]);
            self.slots[index as usize] = slot as u32;
        }
    }

    /// Makes a grid to fit each class, and notes each agent's. Returns how many cells they have.
    fn lay_out(&mut self, agents: &[Agent]) -> usize {
        // Sizes come in any order, so this keeps most classes from getting a second grid.
        let (mut recent, mut first) = ([None::<usize>; 64], 0);
        self.grids.reuse();
        self.slots.refit(agents.len(), 0);
        while let Some(agent) = agents.get(first) {
            let class = Class::of(agent);
            let seen = &mut recent[class.space.wrapping_add(class.size) as usize % 64];
            let number = seen
                .filter(|&it| self.grids[it].class == class)
                .unwrap_or_else(|| {
                    self.grids.push(Grid::new(class));
                    self.grids.len() - 1
                });
            *seen = Some(number);
            let len = self.grids[number].take_run(&agents[first..]);
            self.slots[first..first + len].fill(number as u32);
            first += len;
        }
        if !self.grids.is_sorted_by(|a, b| a.class < b.class) {
            self.sort_grids();
        }
        let (mut slots, mut cells) = (0, 0);
        for grid in &mut self.grids {
            (grid.slots, grid.first_cell) = (slots..slots + grid.slots.end, cells);
            grid.fit();
            (slots, cells) = (grid.slots.end, cells + grid.size as usize);
        }
        cells
    }

    /// Puts the grids in order, joins those of one class, and notes each agent's anew.
    fn sort_grids(&mut self) {
        self.classes.reuse();
        self.classes
            .extend(self.grids.iter().map(|grid| grid.class));
        self.grids.sort_unstable_by_key(|grid| grid.class);
        self.grids.dedup_by(|other, kept| {
            let is_same = other.class == kept.class;
            if is_same {
                kept.slots.end += other.slots.end;
                (kept.reach, kept.bounds) =
                    (kept.reach.max(other.reach), kept.bounds.union(other.bounds));
            }
            is_same
        });
        for run in self.slots.chunk_by_mut(|a, b| a == b) {
            let class = self.classes[run[0] as usize];
            run.fill(self.grids.partition_point(|it| it.class < class) as u32);
        }
    }

    fn sort_by_cell(&mut self, cells: usize) {
        self.starts.refit(cells + 1, 0);
        self.starts.fill(0);
        self.indices.refit(self.slots.len(), 0);
        let by_cell = (self.slots.iter().zip(0..)).map(|(&cell, index)| (cell as usize, index));
        counting_sort(by_cell, &mut self.starts[1..], &mut self.indices);
    }

    /// The grid that holds a slot, and all the grids of its space, from the smallest agents up.
    pub fn around(&self, slot: usize) -> (&Grid, &[Grid]) {
        let own = &self.grids[self.grids.partition_point(|it| it.slots.end <= slot)];
        let first = (self.grids).partition_point(|it| it.class.space < own.class.space);
        let end = (self.grids).partition_point(|it| it.class.space <= own.class.space);
        (own, &self.grids[first..end])
    }

    /// How many agents are in the cell at a point.
    pub fn count_at(&self, grid: &Grid, point: Vec2) -> u32 {
        let cell = grid.first_cell + grid.cell(grid.coordinates(point));
        self.starts[cell + 1] - self.starts[cell]
    }

    /// The three rows of three cells around the one at `center`, which hold all that an agent of
    /// `grid` may reach there. `None` if one of them wraps round the end of the table, or the grid is
    /// not searched by cells.
    #[inline(always)]
    pub fn runs_beside(&self, grid: &Grid, center: Vec2) -> Option<[Range<usize>; 3]> {
        if grid.slots.len() <= FEW || !grid.class.has_groups() {
            return None;
        }
        let [column, row] = grid.coordinates(center);
        let starts = &self.starts[grid.first_cell..=grid.first_cell + grid.size as usize];
        let run = |row: u32| {
            let first = grid.cell([column.wrapping_sub(1), row]);
            let end = *starts.get(first + 3)?;
            Some(starts[first] as usize..end as usize)
        };
        Some([
            run(row.wrapping_sub(1))?,
            run(row)?,
            run(row.wrapping_add(1))?,
        ])
    }

    /// Runs of slots that hold each agent of `grid` that may reach a disc, and none twice.
    #[inline(always)]
    pub fn runs_near<'a>(&'a self, grid: &'a Grid, center: Vec2, radius: f32) -> Runs<'a> {
        let mut runs = Runs {
            grid,
            starts: &self.starts[grid.first_cell..],
            corner: [0; 2],
            columns: 0,
            rows: 0,
            pending: Some(grid.slots.clone()),
        };
        if grid.slots.len() > FEW && radius <= grid.reach * MAX_RATIO {
            let [left, bottom] = grid.coordinates(center - (radius + grid.reach));
            let [right, top] = grid.coordinates(center + (radius + grid.reach));
            let (columns, rows) = (right.wrapping_sub(left), top.wrapping_sub(bottom));
            if columns.max(rows) < grid.max_span {
                (runs.corner, runs.columns, runs.rows) =
                    ([left, bottom], columns as usize + 1, rows + 1);
                runs.pending = None;
            }
        }
        runs
    }
}

/// The slots in a box of cells, row by row, or else all those of a grid.
pub(super) struct Runs<'a> {
    grid: &'a Grid,
    starts: &'a [u32],
    /// The first cell of the next row.
    corner: [u32; 2],
    columns: usize,
    rows: u32,
    /// What comes before that row.
    pending: Option<Range<usize>>,
}

impl Iterator for Runs<'_> {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if self.pending.is_some() || self.rows == 0 {
            return self.pending.take();
        }
        let (first, size) = (self.grid.cell(self.corner), self.grid.size as usize);
        (self.rows, self.corner[1]) = (self.rows - 1, self.corner[1].wrapping_add(1));
        let end = first + self.columns;
        if end > size {
            self.pending = Some(self.starts[0] as usize..self.starts[end - size] as usize);
        }
        Some(self.starts[first] as usize..self.starts[end.min(size)] as usize)
    }
}
