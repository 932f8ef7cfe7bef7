//! The tables and targets of movers, tile maps, polygons and masks.

use hitbox_scenes::grouped;

use super::{
    format::{megabytes, percent, ratio, rounded, table},
    target::{Goal, Target},
};
use crate::{
    contender::Contender,
    measure::{
        movers::{self, MoverRun},
        polygons,
        results::Results,
        tile_memory::{self, TileMemoryRun},
    },
};

/// The cheapest of `contender`'s runs that can be compared.
fn best_mover(results: &Results, bodies: usize, contender: Contender) -> Option<&MoverRun> {
    (results.movers.iter())
        .filter(|run| (run.bodies, run.contender) == (bodies, contender))
        .filter(|run| run.top_down && run.moves_soundly())
        .min_by(|a, b| a.cost_ms.median.total_cmp(&b.cost_ms.median))
}

pub(super) fn tables(results: &Results) -> String {
    [mover_table, tile_memory_table, polygon_table, mask_table]
        .map(|table| table(results))
        .concat()
}

fn mover_table(results: &Results) -> String {
    let header = [
        ">bodies",
        "contender",
        ">median",
        ">noise",
        ">worst",
        ">× ours",
        ">moves hindered",
        ">way covered",
        ">bodies in rock",
        ">frames",
    ];
    let rows = results.movers.iter().map(|run| {
        let ours = best_mover(results, run.bodies, Contender::HitboxSerial);
        let times_ours = (ours.filter(|_| run.moves_soundly()))
            .and_then(|ours| ratio(run.cost_ms.median, ours.cost_ms.median));
        let share = |share: f64| format!("{:.0}%", 100.0 * share);
        [
            grouped(run.bodies),
            run.name(),
            rounded(run.cost_ms.median),
            percent(run.cost_ms.noise),
            rounded(run.timing.worst_ms),
            times_ours.map(rounded).unwrap_or_default(),
            share(run.conduct.hindered),
            share(run.conduct.covered),
            grouped(run.conduct.buried),
            grouped(run.timing.frames),
        ]
    });
    table("Movers: a move of every body, one core", header, rows)
}

fn tile_memory_table(results: &Results) -> String {
    let header = [
        ">cells",
        ">map MB",
        ">bytes a cell",
        ">peak MB of the plugin and Bevy besides",
    ];
    let rows = results.tile_memory.iter().map(|run| {
        [
            grouped(run.cells),
            megabytes(run.map_bytes),
            rounded(run.bytes_per_cell()),
            megabytes(run.other_bytes),
        ]
    });
    table("Tile maps: memory while cells change", header, rows)
}

fn polygon_table(results: &Results) -> String {
    let header = [">points", ">median", ">noise", ">ns / (n log₂ n)"];
    let rows = results.polygons.iter().map(|run| {
        [
            grouped(run.points),
            rounded(run.time_ms.median),
            percent(run.time_ms.noise),
            rounded(run.ns_per_n_log_n()),
        ]
    });
    table("Polygons: making one, and its first pass", header, rows)
}

fn mask_table(results: &Results) -> String {
    let header = [
        "picture",
        ">pixels",
        ">tolerance",
        ">median",
        ">noise",
        ">a tenth of the pixels",
    ];
    let rows = results.masks.iter().map(|run| {
        [
            format!("{:?}", run.picture),
            grouped(run.pixels),
            run.tolerance.to_string(),
            rounded(run.time_ms.median),
            percent(run.time_ms.noise),
            rounded(run.tenth_ms.median),
        ]
    });
    table("Masks: tracing one", header, rows)
}

pub(super) fn targets(results: &Results) -> impl Iterator<Item = Target> {
    let checks = [against_avian, bytes_per_cell, no_second_copy, n_log_n];
    let masks = results.masks.iter().map(|run| {
        let what = format!("masks: tolerance {} / a tenth of the pixels", run.tolerance);
        let measured = ratio(run.time_ms.median, run.tenth_ms.median);
        Target::named(
            what,
            (&format!("{:?}", run.picture), run.pixels),
            measured,
            Goal::AtMost(15.0),
        )
    });
    checks
        .into_iter()
        .filter_map(|check| check(results))
        .chain(masks)
}

fn against_avian(results: &Results) -> Option<Target> {
    let ours = best_mover(results, movers::BODIES, Contender::HitboxSerial)?;
    let avian = best_mover(results, movers::BODIES, Contender::Avian)?;
    let what = format!("movers: {} / ours", avian.name());
    let measured = ratio(avian.cost_ms.median, ours.cost_ms.median);
    let scene = ("cave", ours.bodies);
    Some(Target::named(what, scene, measured, Goal::AtLeast(5.0)))
}

fn on_large_map(
    results: &Results,
    what: &str,
    figure: fn(&TileMemoryRun) -> f64,
    goal: Goal,
) -> Option<Target> {
    let [_, cells] = tile_memory::CELLS;
    let run = results.tile_memory.iter().find(|run| run.cells == cells)?;
    Some(Target::named(
        what,
        ("cave", cells),
        Some(figure(run)),
        goal,
    ))
}

fn bytes_per_cell(results: &Results) -> Option<Target> {
    let figure = TileMemoryRun::bytes_per_cell;
    on_large_map(results, "bytes a cell", figure, Goal::AtMost(2.0))
}

/// A second copy would make it 1.
fn no_second_copy(results: &Results) -> Option<Target> {
    let what = "memory: the plugin and Bevy / the tile map";
    let figure = |run: &TileMemoryRun| run.other_bytes as f64 / run.map_bytes as f64;
    on_large_map(results, what, figure, Goal::Under(0.1))
}

/// The goal leaves room for the caches. A time of n√n would make it 6.
fn n_log_n(results: &Results) -> Option<Target> {
    let [least, .., most] = polygons::POINTS;
    let at = |points| results.polygons.iter().find(|run| run.points == points);
    let measured = ratio(at(most)?.ns_per_n_log_n(), at(least)?.ns_per_n_log_n());
    let what = format!("polygons: time over n log n / that at {}", grouped(least));
    let scene = ("island", most);
    Some(Target::named(what, scene, measured, Goal::AtMost(2.0)))
}
