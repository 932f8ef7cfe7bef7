//! Plays the scenes, checks that the contenders agree, and takes the figures.

pub mod allocator;
pub mod boxes;
pub mod frames;
pub mod lengths;
pub mod memory;
pub mod movers;
pub mod nearest;
pub mod options;
pub mod polygons;
pub mod race;
pub mod swarms;
pub mod tile_memory;
pub mod timing;
pub mod variants;
