#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod grid;
mod loading;
mod plugin;
mod rules;
mod shapes;
mod spawn;
mod tile_layer;
mod tileset_grids;

pub use plugin::TiledCollidersPlugin;
pub use spawn::TiledCollidersSpawned;
