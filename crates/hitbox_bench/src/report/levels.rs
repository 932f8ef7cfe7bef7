//! The figures, tables and targets of movers, tile maps and polygons.

use hitbox_scenes::grouped;
use serde::Serialize;

use super::{
    Results, name, ratio, rounded,
    tables::{megabytes, percent, table},
    targets::{Goal, Target},
};
use crate::{
    contender::Contender,
    measure::{
        movers, polygons, tile_memory,
        timing::{Estimate, Timing},
    },
};

/// One contender's mover, at one setting.
#[derive(Clone, Debug, Serialize)]
pub struct MoverRun {
    pub bodies: usize,
    pub contender: Contender,
    pub setting: String,
    /// Only these have the same wishes, and can be compared.
    pub top_down: bool,
    #[serde(flatten)]
    pub timing: Timing,
    /// Of a frame, over its turns.
    pub cost_ms: Estimate,
    #[serde(flatten)]
    pub conduct: Conduct,
}

/// How the bodies fared in the timed frames.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Conduct {
    /// The share of the moves that did not go as wished.
    pub hindered: f64,
    /// The distance moved, as a share of the distance wished.
    pub covered: f64,
    /// How many bodies ended a frame in the rock.
    pub buried: usize,
}

impl MoverRun {
    pub fn new(contender: Contender, setting: &str) -> Self {
        Self {
            bodies: 0,
            contender,
            setting: setting.to_owned(),
            top_down: true,
            timing: Timing::default(),
            cost_ms: Estimate::default(),
            conduct: Conduct::default(),
        }
    }

    pub fn name(&self) -> String {
        name(self.contender, &self.setting)
    }

    /// Whether the bodies get about, and at most one in a hundred has been in the rock. A mover
    /// that does less is not compared.
    pub fn moves_soundly(&self) -> bool {
        self.conduct.covered > 1.0 / 3.0 && self.conduct.buried <= self.bodies / 100
    }
}

/// The heap use of a tile map.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct TileMemoryRun {
    pub cells: usize,
    pub map_bytes: isize,
    /// The most that the plugin and Bevy hold besides, while a cell changes before each pass.
    pub other_bytes: isize,
}

impl TileMemoryRun {
    fn bytes_per_cell(&self) -> f64 {
        self.map_bytes as f64 / self.cells as f64
    }
}

/// The making of a polygon, and its first pass.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PolygonRun {
    pub points: usize,
    pub time_ms: Estimate,
}

impl PolygonRun {
    /// It is the same at any size, if the time is n log n.
    fn ns_per_n_log_n(&self) -> f64 {
        let points = self.points as f64;
        self.time_ms.median * 1e6 / (points * points.log2())
    }
}

/// The cheapest of `contender`'s runs that can be compared.
fn best_mover(results: &Results, bodies: usize, contender: Contender) -> Option<&MoverRun> {
    (results.movers.iter())
        .filter(|run| (run.bodies, run.contender) == (bodies, contender))
        .filter(|run| run.top_down && run.moves_soundly())
        .min_by(|a, b| a.cost_ms.median.total_cmp(&b.cost_ms.median))
}

pub(super) fn tables(results: &Results) -> String {
    [mover_table, tile_memory_table, polygon_table]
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

pub(super) fn targets(results: &Results) -> impl Iterator<Item = Target> {
    let checks = [against_avian, bytes_per_cell, no_second_copy, n_log_n];
    checks.into_iter().filter_map(|check| check(results))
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
