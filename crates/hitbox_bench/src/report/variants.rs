//! The tables and targets of the variants.

use hitbox_scenes::grouped;

use super::{
    format::{megabytes, percent, rounded, table},
    target::{Goal, Target},
};
use crate::measure::{results::Results, variants::VariantRun};

pub(super) fn tables(results: &Results) -> String {
    variants(results) + &variant_stages(results)
}

fn variants(results: &Results) -> String {
    let header = [
        "variant",
        "beside",
        ">its time",
        ">twin's time",
        ">ratio",
        ">noise",
        ">at most",
        ">frames",
    ];
    let rows = results.variants.iter().map(|run| {
        let figure = |figure: Option<f64>| figure.map(rounded).unwrap_or_default();
        [
            format!("{} {}", run.name, grouped(run.count)),
            run.beside.to_owned(),
            rounded(run.own.timing.median_ms),
            figure(run.twin.map(|twin| twin.timing.median_ms)),
            figure(run.ratio.map(|ratio| ratio.median)),
            percent(run.ratio.and_then(|ratio| ratio.noise)),
            run.at_most.map(|most| most.to_string()).unwrap_or_default(),
            grouped(run.own.timing.frames),
        ]
    });
    table("Variants: a pass and its queries, one core", header, rows)
}

fn variant_stages(results: &Results) -> String {
    let header = [
        "variant",
        ">pose",
        ">rebuild",
        ">pair",
        ">merge",
        ">notify",
        ">queries",
        ">mean",
        ">worst",
        ">worst in warm-up",
        ">peak MB",
        ">candidates",
        ">hits",
        ">query results",
    ];
    let twins = results.variants.iter().flat_map(|run| {
        [
            (run.name.to_owned(), Some(run.own)),
            (format!("  beside {}", run.beside), run.twin),
        ]
    });
    let rows = twins.filter_map(|(name, run)| {
        let (run, stages) = (run?, run?.stages?);
        Some([
            name,
            rounded(stages.pose_ms),
            rounded(stages.rebuild_ms),
            rounded(stages.pair_ms),
            rounded(stages.merge_ms),
            rounded(stages.notify_ms),
            rounded(run.query_ms),
            rounded(run.timing.mean_ms),
            rounded(run.timing.worst_ms),
            rounded(run.warm_up_ms),
            megabytes(run.peak_bytes),
            grouped(stages.candidate_pairs),
            grouped(run.hits) + if run.overflowed { " (overflowed)" } else { "" },
            grouped(run.query_results),
        ])
    });
    table(
        "Variants: medians of our stages, and the mean and worst of the whole",
        header,
        rows,
    )
}

pub(super) fn targets(results: &Results) -> impl Iterator<Item = Target> {
    let runs = || results.variants.iter();
    let piles = runs().filter(|run| run.own.overflowed);
    (runs().filter_map(against_twin)).chain(piles.flat_map(pile_bounds))
}

fn against_twin(run: &VariantRun) -> Option<Target> {
    let (measured, goal) = (Some(run.ratio?.median), Goal::AtMost(run.at_most?));
    let what = format!("pass: variant / {}", run.beside);
    Some(Target::named(what, (run.name, run.count), measured, goal))
}

/// However large a pile is, `max_hits` bounds what it costs.
fn pile_bounds(run: &VariantRun) -> [Target; 2] {
    let slowest = run.own.timing.worst_ms.max(run.own.warm_up_ms);
    [
        ("pile: ms of the slowest pass", slowest, 500.0),
        ("pile: peak MB", run.own.peak_bytes as f64 / 1e6, 1000.0),
    ]
    .map(|(what, figure, limit)| {
        Target::named(
            what,
            (run.name, run.count),
            Some(figure),
            Goal::Under(limit),
        )
    })
}
