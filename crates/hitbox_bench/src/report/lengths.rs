//! The table of the length functions.

use hitbox_scenes::grouped;

use super::format::{rounded, table};
use crate::measure::results::Results;

pub(super) fn tables(results: &Results) -> String {
    let header = ["function", ">points", ">storing each", ">finding the least"];
    let rows = results.lengths.iter().map(|run| {
        [
            run.function.to_owned(),
            grouped(run.points),
            rounded(run.each_ns),
            rounded(run.scan_ns),
        ]
    });
    table("Lengths: nanoseconds a call", header, rows)
}
