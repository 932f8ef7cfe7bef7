//! The flags.

use std::path::PathBuf;

use clap::{Parser, ValueEnum, builder::RangedU64ValueParser};
use hitbox_scenes::{BarrageKind, SceneKind};

use crate::{
    contender::Contender,
    scenes::{case::Case, variants::catalog::Variant},
};

/// Measures bevy_hitbox beside baselines and, with `--features peers`, other libraries.
///
/// Lists are separated by commas. With no flag, every case that a target needs is run. Tables go
/// to standard output as Markdown. The run fails if two contenders disagree, but not if a target
/// is missed.
#[derive(Parser, Debug)]
pub struct Options {
    /// Run only these suites
    #[arg(long, value_delimiter = ',')]
    pub suites: Vec<Suite>,
    /// Run only these scenes
    #[arg(long, value_delimiter = ',')]
    pub scenes: Vec<SceneKind>,
    /// Run only these variants, each beside its twin
    #[arg(long, value_delimiter = ',')]
    pub variants: Vec<Variant>,
    /// Run the variants without their twins, as for a profile
    #[arg(long)]
    pub no_twin: bool,
    /// In the suites of swarms, run only these scenes
    #[arg(long, value_delimiter = ',')]
    pub barrages: Vec<BarrageKind>,
    /// Run these actor counts in place of each scene's own
    #[arg(long, value_delimiter = ',', value_parser = between(4, 10_000_000))]
    pub sizes: Vec<usize>,
    /// Run only these contenders
    #[arg(long, value_delimiter = ',')]
    pub contenders: Vec<Contender>,
    /// Time at least this many frames of everyone [default: until the noise is under a tenth]
    #[arg(long, value_parser = between(1, 1_000_000))]
    pub frames: Option<usize>,
    /// Also run contenders at sizes where a frame takes them seconds, or hours
    #[arg(long)]
    pub slow: bool,
    /// The seed of the scenes
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Where to write every figure
    #[arg(long, value_name = "FILE", default_value = "target/bench/results.json")]
    pub json: PathBuf,
    /// Draw the README's chart there, as SVG
    #[arg(long, value_name = "FILE")]
    pub chart: Option<PathBuf>,
}

fn between(least: u64, most: u64) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(least..=most)
}

impl Options {
    /// Whether `contender` takes part in `case`.
    pub fn enters(&self, contender: Contender, case: Case) -> bool {
        self.names(contender) && (self.slow || !is_too_slow(contender, case))
    }

    /// Whether `--contenders` lets `contender` in.
    pub fn names(&self, contender: Contender) -> bool {
        is_chosen(&self.contenders, &contender)
    }
}

/// Whether a frame of `case` would take `contender` seconds.
fn is_too_slow(contender: Contender, case: Case) -> bool {
    use {Contender::*, SceneKind::*};
    let most = match (contender, case.scene) {
        // The layers leave it work that is linear in the bullets.
        (BruteForce, Danmaku | Needles | Churn) => usize::MAX,
        (BruteForce | DoubleLoop, _) | (Textbook, Axes) | (Rapier | Avian, Lasers) => 10_000,
        (Rapier | Avian, Needles) => 30_000,
        (PackedSpatialIndex, Axes) | (Textbook | Rapier | Avian, _) => 100_000,
        _ => usize::MAX,
    };
    case.count > most
}

/// An empty list chooses everything.
pub fn is_chosen<T: PartialEq>(list: &[T], item: &T) -> bool {
    list.is_empty() || list.contains(item)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Suite {
    /// Rebuild and all pairs of boxes, on one core
    Boxes,
    /// Rebuild and every actor's nearest enemy in the horde scene, on one core
    Nearest,
    /// Whole frames of a headless App, on all cores
    Frames,
    /// Our pass on what real games do, as a multiple of a plain twin scene, on one core
    Variants,
    /// Bodies that move and slide through a tile level, on one core
    Movers,
    /// A horde that chases a hero and keeps apart, on all cores and on one
    Crowds,
    /// Our bytes for each cell of a tile map, and what a game that digs in it holds besides
    TileMemory,
    /// The time to make a concave polygon and run its first pass, for each number of points
    Polygons,
    /// The time to trace a collider from a mask, for each number of pixels and a tenth of it
    Masks,
    /// Whole frames of a game whose shots are entities, or the members of swarms, on all cores
    Swarms,
    /// Our bytes for each member of a swarm, and our allocations in a steady serial pass
    SwarmMemory,
    /// Our bytes a collider, and our allocations in a steady serial pass
    Memory,
    /// `approx_length` beside `length` and `length_squared`, in the horde scene
    Lengths,
}

/// The options of a command line.
#[cfg(test)]
pub fn options(flags: &str) -> Options {
    Options::parse_from(["hitbox_bench"].into_iter().chain(flags.split_whitespace()))
}
