//! What real games do, each beside a plain twin. Both draw the same random numbers, so only what
//! is named differs.

pub mod agreement;
mod bullets;
pub mod catalog;
mod common;
mod contacts;
mod detail;
pub mod game;
mod hierarchy;
pub mod levels;
mod melee;
mod outlines;
mod piles;
mod rays;
mod rooms;
mod scenery;
pub mod shots;
mod sweeps;
mod turnover;
