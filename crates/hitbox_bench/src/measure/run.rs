//! The figures of the suites in which contenders race on a [`Case`].

use serde::Serialize;

use super::{stages::Stages, timing::Timing};
use crate::{contender::Contender, scenes::case::Case};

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
        self.contender.with_setting(&self.setting)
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
