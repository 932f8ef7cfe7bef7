//! Sweeps that turn. A shape's pivot moves along a line and the shape turns about it, both at a
//! steady rate, and it ends where it is now.

mod advance;
mod angle;
pub(crate) mod boxes;
mod motion;
mod solid;
pub(crate) mod sweep;
mod wide;

pub(crate) use motion::{Motion, Operand, Turn};
