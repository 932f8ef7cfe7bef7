//! Gives a long, slanted shape several boxes. One box around a diagonal laser would pair it with
//! half the field.

use hitbox_broadphase::{Aabb, Layers, Set};

use crate::linear_quadtree::to_aabb;
use crate::proxies::ProxySet;

/// A piece is at least this many times as long as the typical collider.
const PIECE_EXTENTS: f32 = 4.0;

const MAX_PIECES: usize = 256;

/// A set may have one extra box for each collider, and this many more.
const SPARE_BOXES: usize = 4096;

/// Replaces the box of each long shape by its first piece, and appends the other pieces.
///
/// The pieces do not depend on the order of the colliders.
pub(super) fn split_long_shapes(
    set: Set,
    proxies: &mut ProxySet,
    boxes: &mut Vec<Aabb>,
    layers: &mut Vec<Layers>,
) {
    let ProxySet {
        proxies,
        shelves,
        colliders,
    } = proxies;
    if shelves.iter().all(|shelf| shelf.items.is_empty()) {
        return;
    }
    let piece_length = match set {
        Set::Moving => typical_extent(boxes) * PIECE_EXTENTS,
        // Scenery meets boxes of another size than its own, and its pieces are made only once.
        Set::Static => 0.0,
    };
    let is_long = |bounds: &Aabb| bounds.extent() > 2.0 * piece_length;
    let items = shelves.iter().flat_map(|shelf| &shelf.items);
    let long_shapes = items
        .filter(|item| is_long(&boxes[item.position as usize]))
        .count();
    let max_pieces = ((*colliders + SPARE_BOXES) / long_shapes.max(1)).min(MAX_PIECES);
    if long_shapes == 0 || max_pieces < 2 {
        return;
    }

    for shelf in shelves {
        for item in 0..shelf.items.len() {
            let position = shelf.items[item].position as usize;
            if !is_long(&boxes[position]) {
                continue;
            }
            let (posed, end) = (shelf.get(item), boxes.len());
            posed
                .figure
                .cover(posed.motion, max_pieces, piece_length, |piece| {
                    boxes.push(to_aabb(piece))
                });
            let last = boxes.pop().unwrap_or_default();
            if boxes.len() > end {
                boxes[position] = last;
                proxies.resize(boxes.len(), proxies[position]);
                layers.resize(boxes.len(), layers[position]);
                shelf.items[item].posed.is_split = true;
            }
        }
    }
}

/// About the geometric mean of the boxes' extents: a float's bits are close to its logarithm.
fn typical_extent(boxes: &[Aabb]) -> f32 {
    let logarithms = boxes
        .iter()
        .map(|bounds| u64::from(bounds.extent().abs().to_bits()));
    let (sum, count) = logarithms.fold((0, 0), |(sum, count), bits| {
        (sum + bits, count + u64::from(bits != 0))
    });
    f32::from_bits((sum / count.max(1)) as u32)
}
