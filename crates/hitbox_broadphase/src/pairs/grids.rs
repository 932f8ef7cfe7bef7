//! The grids that a plan needs. Those of one space share a lattice.

use super::plan::{GroupKey, Plan, Strategy};
use crate::{
    buffer::Buffer,
    executor::{Executor, take_front},
    grid::{Grid, Lattice},
    index::Index,
    quadtree::build::BOXES_WORTH_THREADS,
    space::view::Space,
};

#[derive(Default)]
pub(super) struct Grids {
    /// In order.
    keys: Vec<GroupKey>,
    /// One for each key.
    grids: Vec<Grid>,
}

impl Grids {
    pub fn rebuild(
        &mut self,
        index: &Index,
        plan: &Plan,
        cell_size: Option<f32>,
        executor: &dyn Executor,
    ) {
        self.keys.clear();
        for pair in &plan.group_pairs {
            if let Strategy::Cells(other) = pair.strategy {
                self.keys
                    .extend([(pair.space, pair.own), (pair.space, other)]);
            }
        }
        self.keys.sort_unstable();
        self.keys.dedup();
        self.grids.fit(self.keys.len());
        self.grids.resize_with(self.keys.len(), Grid::default);

        let space_of = |key: &GroupKey| index.space_at(key.0 as usize);
        let boxes: usize = self
            .keys
            .iter()
            .map(|key| space_of(key).group(key.1).len)
            .sum();
        let by_space = self.keys.chunk_by(|a, b| a.0 == b.0);
        let executor =
            executor.only_if(boxes >= BOXES_WORTH_THREADS && by_space.clone().count() > 1);
        let mut rest = &mut self.grids[..];
        let tasks = by_space.map(|keys| (keys, take_front(&mut rest, keys.len())));
        executor.for_each(tasks, |(keys, grids)| {
            rebuild_space(space_of(&keys[0]), keys, grids, cell_size)
        });
    }

    pub fn get(&self, key: GroupKey) -> &Grid {
        let place = self.keys.partition_point(|&earlier| earlier < key);
        debug_assert_eq!(self.keys[place], key);
        &self.grids[place]
    }
}

fn rebuild_space(space: Space, keys: &[GroupKey], grids: &mut [Grid], cell_size: Option<f32>) {
    let simd = space.store.simd;
    let groups = keys
        .iter()
        .map(|&(_, id)| space.store.members(space.group(id)));
    let Some(largest) = groups.clone().max_by_key(|group| group.ids.len()) else {
        return;
    };
    let mut lattice = Lattice::over(simd, largest, cell_size);
    while !(grids.iter_mut().zip(groups.clone()))
        .all(|(grid, group)| grid.rebuild(simd, &lattice, group))
    {
        lattice = lattice.coarser();
    }
}
