//! Holds every method, level, instruction set and query to plain loops, on seeded crowds.

mod crowd;
mod pairs;
mod queries;
