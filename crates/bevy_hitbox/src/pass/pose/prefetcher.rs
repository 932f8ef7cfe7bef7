//! Has the next batch fetched while this one is posed.
//!
//! A large scene waits for memory, and the processor by itself fetches nothing ahead while it is
//! busy with arithmetic.

use bevy::transform::components::Transform;
use hitbox_broadphase::prefetch;

use super::columns::Columns;
use super::rows::Rows;
use crate::geometry::simd::lanes::LANES;
use crate::geometry::simd::placement::BATCH;

const CACHE_LINE: usize = 64;

/// A function that asks for the rows that lie a batch after the vector at a given row. It holds
/// addresses and borrows nothing, since the columns are written meanwhile.
#[inline(always)]
pub(super) fn prefetcher(
    rows: &Rows,
    transforms: &[Transform],
    columns: &Columns,
) -> impl Fn(usize) + Copy + use<> {
    let (entities, colliders) = (rows.entities().as_ptr(), rows.colliders.as_ptr());
    let (transforms, layers) = (transforms.as_ptr(), rows.layers.map(<[_]>::as_ptr));
    let (shapes, boxes) = (columns.shapes.as_ptr(), columns.boxes.as_ptr());
    let (known_entities, known_layers) = (columns.entities.as_ptr(), columns.layers.as_ptr());
    #[inline(always)]
    move |row| {
        ahead(entities, row);
        ahead(colliders, row);
        ahead(transforms, row);
        ahead(shapes, row);
        ahead(boxes, row);
        ahead(known_entities, row);
        ahead(known_layers, row);
        if let Some(layers) = layers {
            ahead(layers, row);
        }
    }
}

#[inline(always)]
fn ahead<T>(column: *const T, row: usize) {
    let start = column.wrapping_add(row + BATCH);
    for line in 0..(LANES * size_of::<T>()).div_ceil(CACHE_LINE) {
        prefetch(start.wrapping_byte_add(line * CACHE_LINE));
    }
}
