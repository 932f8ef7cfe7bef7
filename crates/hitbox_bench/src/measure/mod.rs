//! Plays the scenes, checks that the contenders agree, and takes the figures.

mod allocator;
mod boxes;
pub mod crowds;
mod frames;
pub mod lengths;
pub mod masks;
pub mod memory;
pub mod movers;
mod nearest;
pub mod options;
mod plan;
pub mod polygons;
mod race;
pub mod results;
pub mod run;
pub mod stages;
pub mod swarm_memory;
pub mod swarms;
pub mod tile_memory;
pub mod timing;
pub mod variants;

use std::time::Instant;

use options::Options;
use plan::Job;
use results::{Machine, Results};

/// Runs the jobs that `options` choose. It fails if contenders disagree.
pub fn run(options: &Options) -> Result<Results, String> {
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
        Job::Crowds(agents) => results.crowds.push(crowds::run(agents, options)?),
        Job::TileMemory(cells) => results.tile_memory.push(tile_memory::run(cells, options)),
        Job::Polygons(points) => results.polygons.push(polygons::run(points, options)?),
        Job::Masks(pixels) => results.masks.extend(masks::run(pixels, options)?),
        Job::Swarms(case) => results.swarms.extend(swarms::run(case, options)?),
        Job::SwarmMemory(case) => results.swarm_memory.push(swarm_memory::run(case, options)),
        Job::Memory(case) => results.memory.push(memory::run(case, options)),
        Job::Lengths(case) => results.lengths.extend(lengths::run(case, options)),
    }
    Ok(())
}
