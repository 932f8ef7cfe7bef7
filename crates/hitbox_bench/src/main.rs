//! Runs bevy_hitbox, the baselines and the peers on the same seeded frames, checks that they
//! agree, and reports how they compare. `--help` lists the flags.
//!
//! ```text
//! cargo run --release -p hitbox_bench --features peers
//! ```

mod contender;
mod measure;
mod report;
mod scenes;

use std::{fs, path::Path, process::ExitCode, time::Instant};

use clap::Parser;

use measure::{
    boxes, frames, lengths, memory, movers, nearest,
    options::{Job, Options},
    polygons, swarms, tile_memory, variants,
};
use report::{Machine, Results, chart, tables, targets};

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
    let mut results = measure(options)?;
    results.targets = targets::check(&results);
    print!("{}", tables::render(&results));

    let json = serde_json::to_string_pretty(&results).map_err(|error| error.to_string())?;
    save(&options.json, &json)?;
    if let Some(path) = &options.chart {
        let none = "no chart: none of its cases was run with us and another contender";
        save(path, &chart::draw(&results).ok_or(none)?)?;
    }
    Ok(())
}

fn measure(options: &Options) -> Result<Results, String> {
    let mut results = Results {
        machine: Machine::detect(),
        seed: options.seed,
        ..Default::default()
    };
    let start = Instant::now();
    let plan = options.plan();
    for (done, job) in plan.iter().enumerate() {
        let seconds = start.elapsed().as_secs();
        eprintln!("[{:>2}/{}] {seconds:>3} s  {job}", done + 1, plan.len());
        run_job(*job, options, &mut results).map_err(|cause| format!("{job}: {cause}"))?;
    }
    eprintln!("done in {} s", start.elapsed().as_secs());
    Ok(results)
}

fn run_job(job: Job, options: &Options, results: &mut Results) -> Result<(), String> {
    match job {
        Job::Boxes(case) => results.boxes.0.extend(boxes::run(case, options)?),
        Job::Nearest(case) => results.nearest.0.extend(nearest::run(case, options)?),
        Job::Frames(case) => results.frames.0.extend(frames::run(case, options)?),
        Job::Variant(variant, count) => results
            .variants
            .push(variants::run(&variant, count, options)?),
        Job::Movers(bodies) => results.movers.extend(movers::run(bodies, options)?),
        Job::TileMemory(cells) => results.tile_memory.push(tile_memory::run(cells, options)),
        Job::Polygons(points) => results.polygons.push(polygons::run(points, options)?),
        Job::Swarms(case) => results.swarms.extend(swarms::run(case, options)?),
        Job::SwarmMemory(case) => results.swarm_memory.push(swarms::memory(case, options)),
        Job::Memory(case) => results.memory.push(memory::run(case, options)),
        Job::Lengths(case) => results.lengths.extend(lengths::run(case, options)),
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
