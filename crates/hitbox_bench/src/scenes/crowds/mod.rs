//! A horde that chases a hero, moved by `move_crowds` or by a physics engine.

#[cfg(feature = "peers")]
pub mod avian;
pub mod chase;
pub mod game;
pub mod ours;
#[cfg(feature = "peers")]
pub mod rapier;
