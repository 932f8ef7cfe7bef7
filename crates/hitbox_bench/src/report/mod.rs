//! What a run measured, and the ways to show it.

pub mod chart;
pub mod levels;
pub mod memory;
pub mod swarms;
pub mod tables;
pub mod targets;
#[cfg(test)]
mod tests;

use std::fs;

use hitbox_broadphase::InstructionSet;
use serde::Serialize;

use crate::{
    contender::Contender,
    measure::{
        options::Case,
        timing::{Estimate, Timing},
    },
};

/// Every figure of a run. The JSON file is this.
#[derive(Default, Serialize)]
pub struct Results {
    pub machine: Machine,
    pub seed: u64,
    pub boxes: Runs,
    pub nearest: Runs,
    pub frames: Runs,
    pub variants: Vec<VariantRun>,
    pub movers: Vec<levels::MoverRun>,
    pub tile_memory: Vec<levels::TileMemoryRun>,
    pub polygons: Vec<levels::PolygonRun>,
    pub swarms: Vec<swarms::SwarmRun>,
    pub swarm_memory: Vec<swarms::SwarmMemoryRun>,
    pub memory: Vec<memory::MemoryRun>,
    pub lengths: Vec<LengthRun>,
    pub targets: Vec<targets::Target>,
}

#[derive(Default, Serialize)]
pub struct Machine {
    pub processor: String,
    pub cores: usize,
    /// The one that our kernels chose.
    pub instruction_set: String,
}

impl Machine {
    pub fn detect() -> Self {
        let details = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
        let model = (details.lines())
            .find_map(|line| line.strip_prefix("model name")?.split_once(':'))
            .map_or(std::env::consts::ARCH, |(_, model)| model.trim());
        Self {
            processor: model.to_owned(),
            cores: bevy::tasks::available_parallelism(),
            instruction_set: InstructionSet::Auto.resolve().to_string(),
        }
    }
}

/// One contender, at one setting, on one case.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub case: Case,
    pub contender: Contender,
    pub setting: String,
    #[serde(flatten)]
    pub timing: Timing,
    /// What is compared: the median over its turns, each less the bare frame if there is one.
    /// Noise can make it negative.
    pub cost_ms: f64,
    /// Half the width of the cost's 95% confidence interval, as a share of the cost.
    pub noise: Option<f64>,
    /// The most heap that it held while warming up, less that of the bare frame if there is one.
    pub peak_bytes: isize,
    /// In the first frame that was checked.
    pub pairs: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stages: Option<Stages>,
    /// A hash of each frame's events, in their order.
    #[serde(skip)]
    pub event_hashes: Vec<u64>,
}

impl Run {
    pub fn new(case: Case, contender: Contender, setting: &str) -> Self {
        Self {
            case,
            contender,
            setting: setting.to_owned(),
            timing: Timing::default(),
            cost_ms: 0.0,
            noise: None,
            peak_bytes: 0,
            pairs: 0,
            stages: None,
            event_hashes: Vec::new(),
        }
    }

    pub fn name(&self) -> String {
        name(self.contender, &self.setting)
    }
}

fn name(contender: Contender, setting: &str) -> String {
    match setting {
        "" => contender.to_string(),
        _ => format!("{contender} ({setting})"),
    }
}

/// The runs of one suite. Those of a case lie together.
#[derive(Default, Serialize)]
pub struct Runs(pub Vec<Run>);

impl Runs {
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        (self.0.chunk_by(|a, b| a.case == b.case)).map(|runs| runs[0].case)
    }

    /// The cheapest run of `case` by any of `contenders`, at any setting.
    pub fn best(&self, case: Case, contenders: &[Contender]) -> Option<&Run> {
        (self.0.iter())
            .filter(|run| run.case == case && contenders.contains(&run.contender))
            .min_by(|a, b| a.cost_ms.total_cmp(&b.cost_ms))
    }
}

/// The medians of the plugin's `CollisionStats`.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Stages {
    pub pose_ms: f64,
    pub rebuild_ms: f64,
    pub pair_ms: f64,
    pub merge_ms: f64,
    pub notify_ms: f64,
    pub total_ms: f64,
    pub candidate_pairs: usize,
    pub events: usize,
}

/// A variant beside its twin.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct VariantRun {
    pub name: &'static str,
    pub count: usize,
    pub beside: &'static str,
    /// Of its cost to the twin's, over neighbouring turns.
    pub ratio: Option<Estimate>,
    /// The target for that ratio.
    pub at_most: Option<f64>,
    pub own: PassRun,
    pub twin: Option<PassRun>,
}

/// The serial passes of one twin.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct PassRun {
    /// Of a pass and the queries after it.
    #[serde(flatten)]
    pub timing: Timing,
    pub stages: Option<Stages>,
    pub query_ms: f64,
    /// In the last frame, as are the rest.
    pub hits: usize,
    pub query_results: usize,
    pub gave_up: bool,
}

/// The nanoseconds that one call of a length function takes.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct LengthRun {
    pub points: usize,
    pub function: &'static str,
    /// In a loop that stores each length, and so can be vectorized.
    pub each_ns: f64,
    /// In a loop that looks for the least.
    pub scan_ns: f64,
}

/// `a / b`, unless noise has swallowed one of them.
fn ratio(a: f64, b: f64) -> Option<f64> {
    (a > 0.0 && b > 0.0).then(|| a / b)
}

/// To three significant digits, or to the unit if that gives more.
fn rounded(number: f64) -> String {
    if number == 0.0 {
        return String::from("0");
    }
    let decimals = (2.0 - number.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{number:.decimals$}")
}
