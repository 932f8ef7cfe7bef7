//! What all spaces share: the boxes, the settings, and the builds that read them.

use core::{
    sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use crate::{
    aabb::Aabb,
    contents::Contents,
    executor::{Executor, Serial},
    group::{Blocks, Group},
    id::{BoxId, Members, Partition},
    instruction_set::InstructionSet,
    layers::Layers,
    nearest::{anchors::Anchors, query::Shapes},
    quadtree::{Level, Quadtree, layer_unions::LayerUnions},
    spine::{Spine, band::Band, table::SpineTable},
};

pub(crate) struct Store {
    /// By partition.
    contents: [Contents; 3],
    spine_tables: [SpineTable; 3],
    pub level: Level,
    pub simd: fearless_simd::Level,
    pub clock: fn() -> Duration,
    pub query_build_nanos: AtomicU64,
    pub boxes_filed: AtomicUsize,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            contents: Default::default(),
            spine_tables: Default::default(),
            level: Level::Auto,
            simd: InstructionSet::Auto.level(),
            clock: || Duration::ZERO,
            query_build_nanos: AtomicU64::new(0),
            boxes_filed: AtomicUsize::new(0),
        }
    }
}

impl Store {
    pub fn fill(&mut self, partition: Partition, fill: impl FnOnce(&mut Contents)) {
        let contents = &mut self.contents[partition as usize];
        fill(contents);
        contents
            .layers
            .truncate(contents.boxes.len().min(BoxId::SLOTS));
        self.spine_tables[partition as usize].rebuild(&contents.spines, contents.layers.len());
    }

    /// Empties a slot, and returns the bounds that it held.
    pub fn take(&mut self, id: BoxId) -> Option<Aabb> {
        let Contents { boxes, layers, .. } = &mut self.contents[id.partition() as usize];
        *layers.get_mut(id.slot())? = Layers::NONE;
        Some(core::mem::replace(&mut boxes[id.slot()], Aabb::NOWHERE))
    }

    #[inline(always)]
    pub fn contents(&self, partition: Partition) -> &Contents {
        &self.contents[partition as usize]
    }

    #[inline(always)]
    pub fn spine_table(&self, partition: Partition) -> &SpineTable {
        &self.spine_tables[partition as usize]
    }

    #[inline(always)]
    pub fn bounds_of(&self, id: BoxId) -> &Aabb {
        &self.contents(id.partition()).boxes[id.slot()]
    }

    #[inline(always)]
    pub fn layers_of(&self, id: BoxId) -> Layers {
        self.contents(id.partition()).layers[id.slot()]
    }

    #[inline(always)]
    pub fn spine_of(&self, id: BoxId) -> Option<&Spine> {
        let position = self.spine_table(id.partition()).position_of(id.slot())?;
        Some(&self.contents(id.partition()).spines[position])
    }

    #[inline]
    pub fn spine_touches(&self, id: BoxId, region: &Aabb) -> bool {
        (self.spine_of(id)).is_none_or(|spine| Band::of(spine).touches(region))
    }

    /// The contents of the partition that `group` is in.
    #[inline]
    pub fn contents_around(&self, group: &Group) -> &Contents {
        self.contents(group.first_id.partition())
    }

    #[inline]
    pub fn members<'a>(&'a self, group: &'a Group) -> Members<'a> {
        group.members(&self.contents_around(group).boxes)
    }

    #[inline]
    pub fn blocks<'a>(&'a self, group: &'a Group) -> Blocks<'a> {
        group.blocks(&self.contents_around(group).boxes)
    }

    #[inline]
    pub fn tree<'a>(&self, group: &'a Group, executor: &dyn Executor) -> &'a Quadtree {
        let build = |tree: &mut Quadtree| self.build(tree, group, executor);
        if executor.threads() > 1 {
            group.tree.get_or_race(build)
        } else {
            group.tree.get_or_build(build)
        }
    }

    pub fn layer_unions<'a>(&self, group: &'a Group) -> &'a LayerUnions {
        let (tree, contents) = (self.tree(group, &Serial), self.contents_around(group));
        (group.layer_unions).get_or_build(|unions| unions.rebuild(tree, &contents.layers))
    }

    fn build(&self, tree: &mut Quadtree, group: &Group, executor: &dyn Executor) {
        self.boxes_filed.fetch_add(group.len, Relaxed);
        tree.rebuild(self.simd, self.members(group), self.level, executor);
    }

    /// The tree, with any build of it timed.
    #[inline]
    pub fn query_tree<'a>(&self, group: &'a Group) -> &'a Quadtree {
        (group.tree).get_or_build(|tree| self.timed(|| self.build(tree, group, &Serial)))
    }

    #[inline]
    pub fn anchors<'a>(
        &self,
        group: &'a Group,
        tree: &Quadtree,
        shapes: &impl Shapes,
    ) -> &'a Anchors {
        group.anchors.get_or_build(|anchors| {
            let layers = &self.contents_around(group).layers;
            self.timed(|| anchors.rebuild(self.simd, tree, layers, shapes));
        })
    }

    fn timed(&self, build: impl FnOnce()) {
        let start = (self.clock)();
        build();
        let nanos = (self.clock)().saturating_sub(start).as_nanos();
        self.query_build_nanos.fetch_add(nanos as u64, Relaxed);
    }
}
