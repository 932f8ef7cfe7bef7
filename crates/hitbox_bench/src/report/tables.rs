//! The results as Markdown tables, which also line up in a terminal.

use hitbox_scenes::grouped;

use super::{Results, Run, Runs, levels, memory, ratio, rounded, swarms};
use crate::contender::Contender;

pub fn render(results: &Results) -> String {
    let machine = &results.machine;
    let heading = format!(
        "{}, {} cores, {}, seed {}. Times are milliseconds a frame.\n\
         Noise is half the width of a median's 95% confidence interval.\n",
        machine.processor, machine.cores, machine.instruction_set, results.seed
    );
    let tables = [
        race("Boxes: rebuild and all pairs, one core", &results.boxes),
        race(
            "Nearest: rebuild and all queries, one core",
            &results.nearest,
        ),
        frames(&results.frames),
        stages(&results.frames),
        variants(results),
        variant_stages(results),
        levels::tables(results),
        swarms::tables(results),
        memory::tables(results),
        lengths(results),
        targets(results),
    ];
    heading + &tables.concat()
}

fn race(title: &str, runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">median",
        ">noise",
        ">worst",
        ">× ours",
        ">peak MB",
        ">pairs",
        ">frames",
    ];
    let rows = at_their_best(runs).map(|run| {
        [
            run.case.to_string(),
            run.name(),
            rounded(run.timing.median_ms),
            percent(run.noise),
            rounded(run.timing.worst_ms),
            times_ours(run, runs, Contender::Quadtree),
            megabytes(run.peak_bytes),
            grouped(run.pairs),
            grouped(run.timing.frames),
        ]
    });
    table(title, header, rows)
}

fn frames(runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">median",
        ">worst",
        ">cost",
        ">noise",
        ">× ours",
        ">peak MB",
        ">pairs",
        ">frames",
    ];
    let rows = at_their_best(runs).map(|run| {
        let unless_bare = |cell| match run.contender {
            Contender::Bare => String::new(),
            _ => cell,
        };
        [
            run.case.to_string(),
            run.name(),
            rounded(run.timing.median_ms),
            rounded(run.timing.worst_ms),
            unless_bare(rounded(run.cost_ms)),
            percent(run.noise),
            unless_bare(times_ours(run, runs, Contender::Hitbox)),
            unless_bare(megabytes(run.peak_bytes)),
            unless_bare(grouped(run.pairs)),
            grouped(run.timing.frames),
        ]
    });
    table(
        "Whole frames: cost and memory are over the bare frame's",
        header,
        rows,
    )
}

fn stages(runs: &Runs) -> String {
    let header = [
        "scene",
        "contender",
        ">pose",
        ">rebuild",
        ">pair",
        ">merge",
        ">notify",
        ">total",
        ">candidates",
        ">events",
    ];
    let rows = runs.0.iter().filter_map(|run| {
        let stages = run.stages?;
        Some([
            run.case.to_string(),
            run.name(),
            rounded(stages.pose_ms),
            rounded(stages.rebuild_ms),
            rounded(stages.pair_ms),
            rounded(stages.merge_ms),
            rounded(stages.notify_ms),
            rounded(stages.total_ms),
            grouped(stages.candidate_pairs),
            grouped(stages.events),
        ])
    });
    table("Our stages: medians of `CollisionStats`", header, rows)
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

fn lengths(results: &Results) -> String {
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

fn targets(results: &Results) -> String {
    let header = ["what", "scene", ">measured", "target", "verdict"];
    let rows = results.targets.iter().map(|target| {
        [
            target.what.clone(),
            format!("{} {}", target.scene, grouped(target.count)),
            target.measured.map(rounded).unwrap_or_default(),
            target.goal.to_string(),
            target.verdict.to_string(),
        ]
    });
    table("Targets", header, rows)
}

/// Leaves out the settings that lost, but for our fixed levels, where the trend is of interest.
fn at_their_best(runs: &Runs) -> impl Iterator<Item = &Run> {
    runs.0.iter().filter(|run| {
        let best = runs.best(run.case, &[run.contender]);
        run.contender == Contender::FixedLevels
            || best.is_some_and(|best| best.setting == run.setting)
    })
}

fn times_ours(run: &Run, runs: &Runs, ours: Contender) -> String {
    let ours = runs.best(run.case, &[ours]);
    let ratio = ours.and_then(|ours| ratio(run.cost_ms, ours.cost_ms));
    ratio.map(rounded).unwrap_or_default()
}

pub(super) fn percent(noise: Option<f64>) -> String {
    noise.map_or(String::new(), |noise| format!("±{:.1}%", 100.0 * noise))
}

pub(super) fn megabytes(bytes: isize) -> String {
    format!("{:.2}", bytes as f64 / 1e6)
}

/// A heading that starts with `>` aligns its column to the right. No rows give no table.
pub(super) fn table<const N: usize>(
    title: &str,
    header: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> String {
    let mut rows: Vec<[String; N]> = rows.collect();
    if rows.is_empty() {
        return String::new();
    }
    rows.insert(
        0,
        header.map(|name| name.trim_start_matches('>').to_owned()),
    );
    let mut lines = vec![String::from("|"); rows.len()];
    let mut rule = String::from("|");
    for (column, name) in header.iter().enumerate() {
        let cells = || rows.iter().map(|row| &row[column]);
        let width = cells().fold(0, |width, cell| cell.chars().count().max(width));
        let to_right = name.starts_with('>');
        rule += &format!(
            " {}{}|",
            "-".repeat(width),
            if to_right { ':' } else { ' ' }
        );
        for (line, cell) in lines.iter_mut().zip(cells()) {
            *line += &match to_right {
                true => format!(" {cell:>width$} |"),
                false => format!(" {cell:<width$} |"),
            };
        }
    }
    lines.insert(1, rule);
    format!("\n## {title}\n\n{}\n", lines.join("\n"))
}
