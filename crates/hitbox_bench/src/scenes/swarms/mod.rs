//! A game of shots, and the grid that can find their hits in place of the plugin.

pub mod game;
mod grid;
mod hand_written;
