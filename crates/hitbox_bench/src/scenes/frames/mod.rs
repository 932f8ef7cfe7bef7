//! A game that plays a `Scene`, and the plugins that can detect its hits.

#[cfg(feature = "peers")]
pub mod avian;
pub mod detector;
pub mod game;
pub mod hand_written;
#[cfg(feature = "peers")]
mod layers;
pub mod ours;
#[cfg(feature = "peers")]
pub mod rapier;
