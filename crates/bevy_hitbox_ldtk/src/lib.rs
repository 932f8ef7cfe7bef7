#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod plugin;
mod rules;
mod spawn;
mod tile_layer;

pub use plugin::LdtkCollidersPlugin;
pub use rules::LdtkCells;
pub use spawn::LdtkCollidersSpawned;
