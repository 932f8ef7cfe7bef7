//! Vector kernels. Each has a plain twin, which a test holds it to.

pub(crate) mod circles;
pub(crate) mod filter;
pub(crate) mod lanes;
pub(crate) mod packed;
pub(crate) mod placement;
mod poses;
pub(crate) mod tile_probe;
pub(crate) mod upright;
