//! The jobs that the flags choose.

use clap::ValueEnum;
use hitbox_scenes::{BarrageKind, SceneKind, grouped};
use std::fmt;

use super::{
    crowds, masks, movers,
    options::{Options, Suite, is_chosen},
    polygons, swarms, tile_memory,
};
use crate::{
    contender::Contender,
    scenes::{
        case::{Case, SwarmCase},
        variants::catalog::Variant,
    },
};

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
                Suite::Crowds => plan.extend(counts(&[crowds::AGENTS]).map(Job::Crowds)),
                Suite::TileMemory => plan.extend(counts(&tile_memory::CELLS).map(Job::TileMemory)),
                Suite::Polygons => plan.extend(counts(&polygons::POINTS).map(Job::Polygons)),
                Suite::Masks => plan.extend(counts(&[masks::PIXELS]).map(Job::Masks)),
                Suite::Swarms => plan.extend(self.swarm_cases(suite).map(Job::Swarms)),
                Suite::SwarmMemory => plan.extend(self.swarm_cases(suite).map(Job::SwarmMemory)),
                Suite::Memory => plan.extend(cases.map(Job::Memory)),
                Suite::Lengths => plan.extend(cases.map(Job::Lengths)),
            }
        }
        plan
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
            let counts = self.counts(suite, barrage_sizes(scene)).iter();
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

/// The counts of a default run.
fn barrage_sizes(scene: BarrageKind) -> &'static [usize] {
    match scene {
        BarrageKind::Curtain => &[100_000, 1_000_000, 10_000_000],
        _ => &[200_000],
    }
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
            Self::Frames => &[Hitbox, HitboxSerial, HandWritten, Rapier, Avian],
            Self::Variants | Self::TileMemory | Self::Polygons | Self::Masks => &[HitboxSerial],
            Self::Movers => &[HitboxSerial, Avian],
            Self::Crowds => &crowds::CONTENDERS,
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
    Crowds(usize),
    TileMemory(usize),
    Polygons(usize),
    Masks(usize),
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
            Self::Crowds(agents) => write!(f, "crowds: {}", grouped(*agents)),
            Self::TileMemory(cells) => write!(f, "tile memory: {}", grouped(*cells)),
            Self::Polygons(points) => write!(f, "polygons: {}", grouped(*points)),
            Self::Masks(pixels) => write!(f, "masks: {}", grouped(*pixels)),
            Self::Swarms(case) => write!(f, "swarms: {case}"),
            Self::SwarmMemory(case) => write!(f, "swarm memory: {case}"),
            Self::Memory(case) => write!(f, "memory: {case}"),
            Self::Lengths(case) => write!(f, "lengths: {case}"),
        }
    }
}

#[cfg(test)]
mod tests;
