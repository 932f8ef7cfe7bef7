//! Tests of the whole index that need its private parts, or count its work.

mod cost;
mod layers;
mod nearest;
mod partitions;
pub(crate) mod scene;
mod spaces;
mod spines;
mod threads;
