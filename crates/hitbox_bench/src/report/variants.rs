//! The tables and targets of the variants.

use hitbox_scenes::grouped;

use super::{
    format::{percent, rounded, table},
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
            grouped(stages.candidate_pairs),
            if run.gave_up {
                String::from("gave up")
            } else {
                grouped(run.hits)
            },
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
    results.variants.iter().filter_map(against_twin)
}

fn against_twin(run: &VariantRun) -> Option<Target> {
    let (measured, goal) = (Some(run.ratio?.median), Goal::AtMost(run.at_most?));
    let what = format!("pass: variant / {}", run.beside);
    Some(Target::named(what, (run.name, run.count), measured, goal))
}
