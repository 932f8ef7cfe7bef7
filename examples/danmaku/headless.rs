//! Runs the simulation as fast as it goes, with no window, and tabulates what it measured.

use std::fmt;

use bevy::platform::time::Instant;
use bevy::{
    prelude::*, state::app::StatesPlugin, tasks::ComputeTaskPool, time::TimeUpdateStrategy,
};
use bevy_hitbox::prelude::*;

use crate::compare::Method;
use crate::flags::Flags;
use crate::guard::{self, Refusal};
use crate::scenes::Scene;
use crate::simulation;
use crate::timings::{self, GameTimes, Row, Sample, median, milliseconds};

const DEFAULT_FRAMES: u32 = 600;

/// An app in which each update is one tick.
pub fn app(flags: &Flags) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins.set(simulation::task_pools()), StatesPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    simulation::add_to(&mut app, flags);
    app.finish();
    app.cleanup();
    // The first update only starts the clock.
    app.update();
    app
}

pub fn run(flags: &Flags) -> Result<Report, Refusal> {
    guard::check(
        flags.scene,
        &flags.scene_settings(),
        &flags.collision_settings(),
    )?;
    let mut app = app(flags);
    let frames = 0..flags.frames.unwrap_or(DEFAULT_FRAMES);
    let mut samples = Vec::new();
    for _ in frames {
        let start = Instant::now();
        app.update();
        samples.push(Sample {
            frame: start.elapsed(),
            stats: app.world().resource::<CollisionStats>().clone(),
            game: *app.world().resource::<GameTimes>(),
        });
    }
    Ok(Report {
        flags: flags.clone(),
        samples,
    })
}

/// The measurements of a run, which display as a table.
pub struct Report {
    flags: Flags,
    samples: Vec<Sample>,
}

impl Report {
    /// The median, the greatest and the last of a row's values.
    fn summary<T: Ord + Default>(&self, row: &Row<T>) -> [T; 3] {
        let values = || self.samples.iter().map(row.read);
        let [greatest, last] =
            [values().max(), values().next_back()].map(Option::unwrap_or_default);
        [median(values()), greatest, last]
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { flags, samples } = self;
        let (scene, actors, seed) = (flags.scene, flags.scene_settings().actors, flags.seed);
        let is_battle = scene == Scene::Battle;
        writeln!(
            f,
            "{scene:?}: {actors} actors, {} frames, seed {seed}",
            samples.len()
        )?;
        writeln!(
            f,
            "broad phase:     {}",
            Method::of(&flags.collision_settings())
        )?;
        if scene == Scene::Danmaku {
            writeln!(f, "bullets:         {}", flags.bullets)?;
            writeln!(f, "fireflies:       {}", flags.scene_settings().fireflies)?;
        }
        if is_battle {
            writeln!(f, "enemy search:    {}", flags.search)?;
        }
        if let Some(sample) = samples.last() {
            writeln!(f, "instruction set: {}", sample.stats.instruction_set)?;
        }
        writeln!(
            f,
            "compute threads: {}",
            ComputeTaskPool::get().thread_num()
        )?;

        writeln!(
            f,
            "\n{:<16}{:>11}{:>11}{:>11}",
            "time, ms", "median", "max", "last"
        )?;
        let of_battle = [&timings::SEARCH, &timings::CROWD]
            .into_iter()
            .filter(|_| is_battle);
        let stages = timings::STAGES.iter().chain([&timings::PASS]);
        for row in
            stages
                .chain(of_battle)
                .chain([&timings::GAME, &timings::QUERY_TREES, &timings::FRAME])
        {
            let [median, max, last] = self.summary(row).map(milliseconds);
            writeln!(f, "{:<16}{median:>11.3}{max:>11.3}{last:>11.3}", row.name)?;
        }

        writeln!(
            f,
            "\n{:<16}{:>11}{:>11}{:>11}",
            "count", "median", "max", "last"
        )?;
        for row in timings::COUNTS.iter().chain(&timings::SWARM_COUNTS) {
            let [median, max, last] = self.summary(row);
            writeln!(f, "{:<16}{median:>11}{max:>11}{last:>11}", row.name)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::parse;

    fn report(line: &str) -> Report {
        run(&parse(line).unwrap()).unwrap()
    }

    fn hit_counts(line: &str) -> Vec<usize> {
        report(line)
            .samples
            .iter()
            .map(|sample| sample.stats.hits)
            .collect()
    }

    #[test]
    fn the_table_names_the_run_and_the_instruction_set_in_use() {
        let report = report("--scene actors --actors 300 --frames 4 --level 3");
        let (table, stats) = (report.to_string(), &report.samples[0].stats);
        assert!(stats.colliders > 300, "the first frame has a pass");
        assert_ne!(stats.instruction_set, InstructionSet::Auto);
        assert!(table.contains(&format!("instruction set: {}", stats.instruction_set)));
        for text in [
            "Actors: 300 actors, 4 frames",
            "level 3",
            "pair search",
            "whole frame",
            "hits",
        ] {
            assert!(table.contains(text), "no '{text}' in\n{table}");
        }
    }

    #[test]
    fn the_seed_decides_a_run_and_the_broad_phase_does_not() {
        for scene in ["danmaku", "actors", "battle", "cavern"] {
            // The armies take a while to meet.
            let frames = if scene == "battle" { 130 } else { 90 };
            let line = format!("--scene {scene} --actors 400 --fireflies 400 --frames {frames}");
            let expected = hit_counts(&line);
            for same in [
                "--broad-phase grid",
                "--broad-phase brute-force",
                "--level 2",
            ] {
                assert_eq!(
                    hit_counts(&format!("{line} {same}")),
                    expected,
                    "{scene} {same}"
                );
            }
            assert_ne!(hit_counts(&format!("{line} --seed 2")), expected, "{scene}");
        }
    }

    #[test]
    fn flags_that_would_hang_are_refused() {
        let flags = parse("--scene actors --actors 200000 --broad-phase brute-force").unwrap();
        assert!(matches!(run(&flags), Err(Refusal::BruteForce { .. })));
    }
}
