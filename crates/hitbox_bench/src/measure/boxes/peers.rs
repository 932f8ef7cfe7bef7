//! Other libraries, each with every setting that may be its best.

use std::ops::ControlFlow;

use broccoli::{
    axgeom::Rect,
    build::{DefaultSorter, TreeEmbryo},
};
use hitbox_broadphase::Aabb;
use packed_spatial_index::{Box2D, Index2DBuilder};
use parry2d::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};

use crate::{
    contender::Contender,
    measure::race::settings::{Entry, Series, Setting},
};

pub fn entries<'a>(count: usize) -> [Entry<'a>; 3] {
    let heights = |keep_order| {
        let settings = (1..=24).map(move |height| broccoli(height, keep_order));
        Series::new(settings, broccoli::num_level::default(count))
    };
    let node_sizes = |simd| Series::new([4, 8, 16, 32, 64].map(|size| packed(size, simd)), 2);
    let bvhs = [
        parry_refitted(),
        parry_rebuilt(BvhBuildStrategy::Binned),
        parry_rebuilt(BvhBuildStrategy::Ploc),
    ];
    [
        Entry::new(Contender::Broccoli, [false, true].map(heights)),
        Entry::new(Contender::PackedSpatialIndex, [true, false].map(node_sizes)),
        Entry::new(Contender::Parry, bvhs),
    ]
}

/// The build reorders the boxes. With `keep_order`, the next build starts from that order.
fn broccoli<'a>(height: usize, keep_order: bool) -> Setting<'a> {
    let rect = |aabb: &Aabb| Rect::new(aabb.min[0], aabb.max[0], aabb.min[1], aabb.max[1]);
    let order = if keep_order { ", order kept" } else { "" };
    Setting::new(format!("height {height}{order}"), move || {
        let mut items: Vec<(Rect<f32>, u32)> = Vec::new();
        move |boxes, pairs| {
            if keep_order && !items.is_empty() {
                for (item, index) in &mut items {
                    *item = rect(&boxes[*index as usize]);
                }
            } else {
                items.clear();
                items.extend(boxes.iter().map(rect).zip(0..boxes.len() as u32));
            }
            let (mut embryo, root) = TreeEmbryo::with_num_level(&mut items, height);
            embryo.recurse(root, &mut DefaultSorter);
            (embryo.finish()).find_colliding_pairs(|a, b| pairs.push([a.1, b.1]));
        }
    })
}

/// Its `f32` indexes cannot list pairs, so these are the two `f64` ones.
fn packed<'a>(node_size: usize, simd: bool) -> Setting<'a> {
    let finish = if simd { "finish_simd" } else { "finish" };
    Setting::new(format!("{finish}, nodes of {node_size}"), move || {
        move |boxes, pairs| {
            let mut builder = Index2DBuilder::new(boxes.len()).node_size(node_size);
            for aabb in boxes {
                let (min, max) = (aabb.min.map(f64::from), aabb.max.map(f64::from));
                builder.add(Box2D::new(min[0], min[1], max[0], max[1]));
            }
            let sink = |a: usize, b: usize| {
                pairs.push([a as u32, b as u32]);
                ControlFlow::<()>::Continue(())
            };
            let searched = if simd {
                builder.finish_simd().map(|index| index.pairs_each(sink))
            } else {
                builder.finish().map(|index| index.pairs_each(sink))
            };
            let _ = searched.expect("the builder got as many boxes as it was told");
        }
    })
}

fn parry_leaves(boxes: &[Aabb]) -> impl Iterator<Item = (usize, parry2d::bounding_volume::Aabb)> {
    let leaf = |aabb: &Aabb| parry2d::bounding_volume::Aabb::new(aabb.min.into(), aabb.max.into());
    boxes.iter().map(leaf).enumerate()
}

fn parry_rebuilt<'a>(strategy: BvhBuildStrategy) -> Setting<'a> {
    Setting::new(format!("rebuilt, {strategy:?}"), move || {
        let mut workspace = BvhWorkspace::default();
        move |boxes, pairs| {
            let bvh = Bvh::from_iter(strategy, parry_leaves(boxes));
            bvh.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| pairs.push([a, b]));
        }
    })
}

/// The upkeep that rapier gives its tree. It starts from a fresh tree, so a short run flatters it.
fn parry_refitted<'a>() -> Setting<'a> {
    Setting::new("refitted", || {
        let mut workspace = BvhWorkspace::default();
        let mut kept = None;
        move |boxes, pairs| {
            let build = || Bvh::from_iter(BvhBuildStrategy::Binned, parry_leaves(boxes));
            let bvh = kept.get_or_insert_with(build);
            for (index, leaf) in parry_leaves(boxes) {
                bvh.insert_or_update_partially(leaf, index as u32, 0.0);
            }
            bvh.optimize_incremental(&mut workspace);
            bvh.refit(&mut workspace);
            bvh.traverse_bvtt_single_tree::<false>(&mut workspace, &mut |a, b| pairs.push([a, b]));
        }
    })
}
