//! The seeded [`scenes`] that the tests, the benchmark and the example share.
//!
//! The benchmark itself is this package's binary:
//!
//! ```text
//! cargo run --release -p hitbox_bench --features peers
//! ```

pub mod scenes;
