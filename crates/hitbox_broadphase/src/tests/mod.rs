//! Tests of the whole index that need its hidden interface, or count its work.

mod cost;
mod layers;
mod nearest;
mod partitions;
pub(crate) mod scene;
mod spines;
mod threads;
