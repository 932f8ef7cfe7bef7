//! The vector kernels: one operation on 4, 16 or 64 boxes at once.
//!
//! Every function is inlined into a caller that `dispatch!` compiled for one instruction set. Each
//! file ends with the plain twins of its kernels, to which a test holds them.

mod block;
mod boxes;
mod cells;
mod compile_once;
mod lanes;
mod layers;
mod quantized;
mod spaces;
mod transpose;
#[cfg(test)]
pub(crate) mod twin;

pub(crate) use block::Block;
pub(crate) use boxes::{Floats, Packed, Union, Wide, overlap};
pub(crate) use cells::{cell_numbers, morton_codes};
pub(crate) use lanes::{LANES, LaneSet, lanes};
pub(crate) use layers::equal_to;
pub(crate) use quantized::{QUANTIZED_LANES, Quantized, Quantizer};
pub(crate) use spaces::in_space;
pub(crate) use transpose::{any_touches, from_boxes};
