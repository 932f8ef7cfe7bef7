//! The table and the targets of crowds.

use hitbox_scenes::grouped;

use super::{
    format::{percent, rounded, table},
    target::{Goal, Target},
};
use crate::{
    contender::Contender,
    measure::{
        crowds::{CrowdRun, cases},
        results::Results,
        timing::paired_ratio,
    },
    scenes::crowds::chase::Overlaps,
};

pub(super) fn tables(results: &Results) -> String {
    let header = [
        "scene",
        "contender",
        ">tick",
        ">noise",
        ">worst",
        ">mean overlap",
        ">99th percentile",
        ">worst overlap",
        ">bytes an agent",
        ">ticks",
    ];
    let share = |overlap: f32| format!("{:.1}%", 100.0 * overlap);
    let rows = results.crowds.iter().flatten().map(|run| {
        [
            run.case.to_string(),
            run.contender.with_setting(&run.setting),
            rounded(run.cost_ms.median),
            percent(run.cost_ms.noise),
            rounded(run.timing.worst_ms),
            share(run.overlaps.mean),
            share(run.overlaps.percentile_99),
            share(run.overlaps.worst),
            (run.memory.map(|it| rounded(it.bytes_per_agent))).unwrap_or_default(),
            grouped(run.timing.frames),
        ]
    });
    table(
        "Crowds: a tick, and overlaps as shares of a width",
        header,
        rows,
    )
}

pub(super) fn targets(results: &Results) -> Vec<Target> {
    let mut targets = Vec::new();
    for runs in &results.crowds {
        for run in runs.iter().filter(|it| !it.contender.is_peer()) {
            // The engines use all cores, so only a run that does is held against them.
            let races_engines = run.contender == Contender::Hitbox || results.machine.cores == 1;
            add_targets(run, runs, races_engines, &mut targets);
        }
    }
    targets
}

/// Those of one of our runs, among all the `runs` that took turns with it.
fn add_targets(run: &CrowdRun, runs: &[CrowdRun], races_engines: bool, targets: &mut Vec<Target>) {
    let mut add = |what: &str, measured, goal| {
        let what = format!("crowd, {}: {what}", run.contender);
        let scene = run.case.scene.to_string();
        targets.push(Target::named(
            what,
            (&scene, run.case.count),
            measured,
            goal,
        ));
    };
    let cost = |run: &CrowdRun| run.cost_ms.median;
    let [field, tiles, bosses, _] = cases(runs[0].case.count);
    if run.case == field {
        let engines = runs
            .iter()
            .filter(|it| races_engines && it.contender.is_peer());
        if let Some(engine) = engines.min_by(|a, b| cost(a).total_cmp(&cost(b))) {
            let what = format!("{} / ours", engine.contender);
            add(
                &what,
                paired_ratio(&engine.turns_ms, &run.turns_ms),
                Goal::AtLeast(20.0),
            );
        }
        let overlap = Some(run.overlaps.percentile_99.into());
        add(
            "overlap at the 99th percentile",
            overlap,
            Goal::Under(Overlaps::LIMIT),
        );
    } else if let Some(base) =
        (runs.iter()).find(|it| (it.case, it.contender) == (field, run.contender))
    {
        let most = match run.case {
            case if case == tiles => 2.0,
            case if case == bosses => 1.25,
            _ => 12.0,
        };
        add(
            &format!("cost / {field}"),
            paired_ratio(&run.turns_ms, &base.turns_ms),
            Goal::AtMost(most),
        );
    }
    if let Some(memory) = run.memory {
        add(
            "bytes an agent",
            Some(memory.bytes_per_agent),
            Goal::AtMost(200.0),
        );
        let what = format!("allocations in {} steady ticks", memory.steady_ticks);
        add(
            &what,
            Some(memory.steady_allocations as f64),
            Goal::AtMost(0.0),
        );
    }
}
