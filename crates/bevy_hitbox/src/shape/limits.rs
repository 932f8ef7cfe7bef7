//! How large a shape may be.

/// No part of a valid shape lies farther from the origin along x or y.
pub(crate) const MAX_MAGNITUDE: f32 = 1e12;

/// Nesting a compound in itself doubles its parts, which would soon fill any memory.
pub(super) const MAX_PARTS: usize = 1 << 18;

/// A compound may hold a tile map, whose tiles may hold compounds. Nothing lies deeper.
pub(super) const MAX_NESTING: u8 = 3;

pub(super) const MAX_CELLS: u64 = 1 << 28;
pub(super) const MAX_PIXELS: u64 = 1 << 26;
/// Of a tile map or a mask.
pub(super) const MAX_SIDE: u32 = 1 << 20;

/// A cell has twelve bits, and three of its values hold no shape.
pub(super) const MAX_SHAPES: usize = (1 << 12) - 3;
