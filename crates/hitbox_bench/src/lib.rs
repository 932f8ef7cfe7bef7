//! The seeded [`scenes`] that the tests, the benchmark and the example share.
//!
//! The benchmark itself is this package's binary:
//!
//! ```text
//! cargo run --release -p hitbox_bench --features peers
//! ```

pub mod scenes;

/// A number with commas between its thousands, as the tables and the example show it.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
