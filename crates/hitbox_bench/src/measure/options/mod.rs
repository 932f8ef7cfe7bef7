//! The flags, and the cases that they choose.

use std::{fmt, path::PathBuf};

use clap::{Parser, ValueEnum, builder::RangedU64ValueParser};
use hitbox_scenes::{BarrageKind, Scene, SceneKind, grouped};

use super::{
    movers, polygons,
    swarms::{self, SwarmCase},
    tile_memory,
};
use crate::{contender::Contender, scenes::variants::catalog::Variant};

/// Measures bevy_hitbox beside baselines and, with `--features peers`, other libraries.
///
/// Lists are separated by commas. With no flag, every case that a target needs is run. Tables go
/// to standard output as Markdown. The run fails if two contenders disagree, but not if a target
/// is missed.
#[derive(Parser, Debug)]
pub struct Options {
    /// Run only these suites
    #[arg(long, value_delimiter = ',')]
    suites: Vec<Suite>,
    /// Run only these scenes
    #[arg(long, value_delimiter = ',')]
    scenes: Vec<SceneKind>,
    /// Run only these variants, each beside its twin
    #[arg(long, value_delimiter = ',')]
    variants: Vec<Variant>,
    /// Run the variants without their twins, as for a profile
    #[arg(long)]
    pub no_twin: bool,
    /// In the suites of swarms, run only these scenes
    #[arg(long, value_delimiter = ',')]
    barrages: Vec<BarrageKind>,
    /// Run these actor counts in place of each scene's own
    #[arg(long, value_delimiter = ',', value_parser = between(4, 10_000_000))]
    sizes: Vec<usize>,
    /// Run only these contenders
    #[arg(long, value_delimiter = ',')]
    contenders: Vec<Contender>,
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
    /// Refuses a choice that this build cannot run.
    pub fn validate(&self) -> Result<(), String> {
        let peer = self.contenders.iter().find(|named| named.is_peer());
        match peer {
            Some(peer) if !cfg!(feature = "peers") => {
                Err(format!("{peer} is only built with `--features peers`"))
            }
            _ if self.plan().is_empty() => Err(String::from(
                "nothing to run: the chosen suites have none of the chosen scenes, variants or \
                 contenders",
            )),
            _ => Ok(()),
        }
    }

    /// What to run, in order.
    pub fn plan(&self) -> Vec<Job> {
        let mut plan = Vec::new();
        for &suite in Suite::value_variants() {
            if !(is_chosen(&self.suites, &suite) && self.has_contender_in(suite)) {
                continue;
            }
            let cases = self.cases(suite);
            let counts = |own| self.counts(suite, own).iter().copied();
            match suite {
                Suite::Boxes => plan.extend(cases.map(Job::Boxes)),
                Suite::Nearest => plan.extend(cases.map(Job::Nearest)),
                Suite::Frames => plan.extend(cases.map(Job::Frames)),
                Suite::Variants => plan.extend(self.variant_jobs()),
                Suite::Movers => plan.extend(counts(&[movers::BODIES]).map(Job::Movers)),
                Suite::TileMemory => plan.extend(counts(&tile_memory::CELLS).map(Job::TileMemory)),
                Suite::Polygons => plan.extend(counts(&polygons::POINTS).map(Job::Polygons)),
                Suite::Swarms => plan.extend(self.swarm_cases(suite).map(Job::Swarms)),
                Suite::SwarmMemory => plan.extend(self.swarm_cases(suite).map(Job::SwarmMemory)),
                Suite::Memory => plan.extend(cases.map(Job::Memory)),
                Suite::Lengths => plan.extend(cases.map(Job::Lengths)),
            }
        }
        plan
    }

    /// Whether `contender` takes part in `case`.
    pub fn enters(&self, contender: Contender, case: Case) -> bool {
        self.names(contender) && (self.slow || !contender.is_too_slow_for(case))
    }

    /// Whether `--contenders` lets `contender` in.
    pub fn names(&self, contender: Contender) -> bool {
        is_chosen(&self.contenders, &contender)
    }

    fn has_contender_in(&self, suite: Suite) -> bool {
        let mut named = self.contenders.iter();
        self.contenders.is_empty()
            || self.suites.contains(&suite)
            || named.any(|named| suite.contenders().contains(named))
    }

    fn cases(&self, suite: Suite) -> impl Iterator<Item = Case> {
        let scenes = SceneKind::value_variants().iter().copied();
        scenes.flat_map(move |scene| {
            let own_sizes = suite.sizes(scene);
            let runs = if self.scenes.is_empty() {
                !own_sizes.is_empty() && (self.variants.is_empty() || self.suites.contains(&suite))
            } else {
                self.scenes.contains(&scene) && suite.can_run(scene)
            };
            let sizes = [self.sizes.as_slice(), own_sizes, &[100_000]]
                .into_iter()
                .find(|sizes| runs && !sizes.is_empty());
            let counts = sizes.unwrap_or_default().iter();
            counts.map(move |&count| Case { scene, count })
        })
    }

    /// The sizes of a suite that has a scene of its own. Unless it is named, any flag that
    /// chooses cases leaves it out.
    fn counts<'a>(&'a self, suite: Suite, own: &'a [usize]) -> &'a [usize] {
        let wants_all = self.scenes.is_empty() && self.variants.is_empty();
        match (self.suites.contains(&suite), self.sizes.as_slice()) {
            (true, []) => own,
            (true, sizes) => sizes,
            (false, []) if wants_all => own,
            (false, _) => &[],
        }
    }

    fn swarm_cases(&self, suite: Suite) -> impl Iterator<Item = SwarmCase> {
        let scenes = BarrageKind::value_variants().iter().copied();
        let chosen = scenes.filter(|scene| is_chosen(&self.barrages, scene));
        chosen.flat_map(move |scene| {
            let counts = self.counts(suite, SwarmCase::sizes(scene)).iter();
            counts.map(move |&count| SwarmCase { scene, count })
        })
    }

    /// `--scenes` and `--sizes` are about the other suites, unless variants are asked for too.
    fn variant_jobs(&self) -> impl Iterator<Item = Job> {
        let wants_all = self.suites.contains(&Suite::Variants)
            || self.scenes.is_empty() && self.sizes.is_empty();
        let variants = match self.variants.as_slice() {
            [] if wants_all => Variant::value_variants(),
            named => named,
        };
        variants.iter().flat_map(|&variant| {
            let own_size = self.sizes.is_empty().then_some(variant.count);
            let counts = self.sizes.iter().copied().chain(own_size);
            counts.map(move |count| Job::Variant(variant, count))
        })
    }
}

/// An empty list chooses everything.
fn is_chosen<T: PartialEq>(list: &[T], item: &T) -> bool {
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
    /// Our bytes for each cell of a tile map, and what a game that digs in it holds besides
    TileMemory,
    /// The time to make a concave polygon and run its first pass, for each number of points
    Polygons,
    /// Whole frames of a game whose shots are entities, or the members of swarms, on all cores
    Swarms,
    /// Our bytes for each member of a swarm, and our allocations in a steady serial pass
    SwarmMemory,
    /// Our bytes a collider, and our allocations in a steady serial pass
    Memory,
    /// `approx_length` beside `length` and `length_squared`, in the horde scene
    Lengths,
}

impl Suite {
    /// The actor counts of a default run.
    fn sizes(self, scene: SceneKind) -> &'static [usize] {
        use {SceneKind::*, Suite::*};
        match (self, scene) {
            (Boxes, Bounce | Mixed | Clustered | Axes) => &[100, 1000, 10_000, 100_000, 1_000_000],
            (Boxes, Danmaku) => &[30_000, 1_000_000],
            (Boxes | Frames, Churn) => &[30_000],
            (Boxes, Tiles | Lasers | Horde) | (Nearest, Horde) => &[10_000, 100_000],
            (Frames, Bounce) => &[100, 1000, 10_000, 100_000, 1_000_000],
            (Frames, Danmaku | Needles) => &[30_000, 100_000, 1_000_000],
            (Frames, Tiles | Lasers) => &[100_000],
            (Memory, Bounce) => &[10_000, 100_000, 1_000_000],
            (Memory, Danmaku) => &[100_000, 1_000_000],
            (Lengths, Horde) => &[1000],
            _ => &[],
        }
    }

    fn can_run(self, scene: SceneKind) -> bool {
        scene == SceneKind::Horde || !matches!(self, Self::Nearest | Self::Lengths)
    }

    fn contenders(self) -> &'static [Contender] {
        use Contender::*;
        match self {
            Self::Boxes => &[
                Quadtree,
                FixedLevels,
                Grid,
                BruteForce,
                DoubleLoop,
                Textbook,
                Broccoli,
                PackedSpatialIndex,
                Parry,
            ],
            Self::Nearest => &[Quadtree, DoubleLoop, Kiddo],
            Self::Frames => &[Hitbox, HitboxSerial, Rapier, Avian],
            Self::Variants | Self::TileMemory | Self::Polygons => &[HitboxSerial],
            Self::Movers => &[HitboxSerial, Avian],
            Self::Swarms => &swarms::CONTENDERS,
            Self::SwarmMemory => &[Swarm],
            Self::Memory => &[Hitbox],
            Self::Lengths => &[],
        }
    }
}

/// One step of a run.
#[derive(Clone, Copy, Debug)]
pub enum Job {
    Boxes(Case),
    Nearest(Case),
    Frames(Case),
    Variant(Variant, usize),
    Movers(usize),
    TileMemory(usize),
    Polygons(usize),
    Swarms(SwarmCase),
    SwarmMemory(SwarmCase),
    Memory(Case),
    Lengths(Case),
}

impl fmt::Display for Job {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boxes(case) => write!(f, "boxes: {case}"),
            Self::Nearest(case) => write!(f, "nearest: {case}"),
            Self::Frames(case) => write!(f, "frames: {case}"),
            Self::Variant(variant, count) => {
                write!(f, "variants: {} {}", variant.name, grouped(*count))
            }
            Self::Movers(bodies) => write!(f, "movers: {}", grouped(*bodies)),
            Self::TileMemory(cells) => write!(f, "tile memory: {}", grouped(*cells)),
            Self::Polygons(points) => write!(f, "polygons: {}", grouped(*points)),
            Self::Swarms(case) => write!(f, "swarms: {case}"),
            Self::SwarmMemory(case) => write!(f, "swarm memory: {case}"),
            Self::Memory(case) => write!(f, "memory: {case}"),
            Self::Lengths(case) => write!(f, "lengths: {case}"),
        }
    }
}

/// A scene at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Case {
    pub scene: SceneKind,
    pub count: usize,
}

impl Case {
    pub const fn new(scene: SceneKind, count: usize) -> Self {
        Self { scene, count }
    }

    pub fn first_frame(self, options: &Options) -> Scene {
        Scene::new(self.scene, self.count, options.seed)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.scene, grouped(self.count))
    }
}

#[cfg(test)]
pub mod tests;
