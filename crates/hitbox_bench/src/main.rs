//! Runs bevy_hitbox, the baselines and the peers on the same seeded frames, checks that they
//! agree, and reports how they compare. `--help` lists the flags.
//!
//! ```text
//! cargo run --release -p hitbox_bench --features peers
//! ```
//!
//! Imports run one way: [`report`] uses [`measure`], which uses [`scenes`].

mod clock;
mod contender;
mod measure;
mod pair;
mod report;
mod scenes;

use std::{fs, path::Path, process::ExitCode};

use clap::Parser;

use measure::options::Options;
use report::{Report, chart};

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<(), String> {
    options.validate()?;
    if cfg!(debug_assertions) {
        eprintln!("warning: built without --release, so the times mean nothing");
    }
    let results = measure::run(options)?;
    let report = Report::new(&results);
    print!("{report}");

    let json = serde_json::to_string_pretty(&report).map_err(|error| error.to_string())?;
    save(&options.json, &json)?;
    if let Some(path) = &options.chart {
        let none = "no chart: none of its cases was run with us and another contender";
        save(path, &chart::draw(&results).ok_or(none)?)?;
    }
    Ok(())
}

fn save(path: &Path, text: &str) -> Result<(), String> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, text))
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    eprintln!("wrote {}", path.display());
    Ok(())
}
