//! What a run measured, and on which machine.

use hitbox_broadphase::InstructionSet;
use serde::Serialize;
use std::fs;

use super::{
    crowds::CrowdRun, lengths::LengthRun, masks::MaskRun, memory::MemoryRun, movers::MoverRun,
    polygons::PolygonRun, run::Runs, swarm_memory::SwarmMemoryRun, swarms::SwarmRun,
    tile_memory::TileMemoryRun, variants::VariantRun,
};

/// Every figure of a run.
#[derive(Default, Serialize)]
pub struct Results {
    pub machine: Machine,
    pub seed: u64,
    pub boxes: Runs,
    pub nearest: Runs,
    pub frames: Runs,
    pub variants: Vec<VariantRun>,
    pub movers: Vec<MoverRun>,
    /// Those that took turns lie together.
    pub crowds: Vec<Vec<CrowdRun>>,
    pub tile_memory: Vec<TileMemoryRun>,
    pub polygons: Vec<PolygonRun>,
    pub masks: Vec<MaskRun>,
    pub swarms: Vec<SwarmRun>,
    pub swarm_memory: Vec<SwarmMemoryRun>,
    pub memory: Vec<MemoryRun>,
    pub lengths: Vec<LengthRun>,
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
