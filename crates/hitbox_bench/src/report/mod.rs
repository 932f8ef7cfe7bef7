//! Shows what a run measured: tables and targets, a file for each group of suites, and a chart.

pub mod chart;
mod crowds;
mod format;
mod frames;
mod lengths;
mod levels;
mod memory;
mod races;
mod runs;
mod swarms;
mod target;
#[cfg(test)]
mod tests;
mod variants;

use std::fmt;

use serde::Serialize;

use crate::measure::results::Results;
use target::{Target, target_table};

/// It displays as Markdown tables, and serializes as the JSON file.
#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    results: &'a Results,
    targets: Vec<Target>,
}

impl<'a> Report<'a> {
    pub fn new(results: &'a Results) -> Self {
        let targets = variants::targets(results)
            .chain(levels::targets(results))
            .chain(crowds::targets(results))
            .chain(swarms::targets(results))
            .chain(races::targets(results))
            .chain(frames::targets(results))
            .chain(memory::targets(results))
            .collect();
        Self { results, targets }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Results { machine, seed, .. } = self.results;
        writeln!(
            f,
            "{}, {} cores, {}, seed {seed}. Times are milliseconds a frame.\n\
             Noise is half the width of a median's 95% confidence interval.",
            machine.processor, machine.cores, machine.instruction_set
        )?;
        for tables in [
            races::tables,
            frames::tables,
            variants::tables,
            levels::tables,
            crowds::tables,
            swarms::tables,
            memory::tables,
            lengths::tables,
        ] {
            f.write_str(&tables(self.results))?;
        }
        f.write_str(&target_table(&self.targets))
    }
}
