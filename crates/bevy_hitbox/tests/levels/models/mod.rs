//! Levels to test with, each known also as plain convex pieces.

pub mod clearance;
pub mod maps;
pub mod rooms;
pub mod shapes;
