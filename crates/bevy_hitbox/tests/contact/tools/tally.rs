//! The score of a property test.

use std::collections::BTreeMap;

const FAULTS_SHOWN: usize = 6;

/// Counts the interesting cases, and gathers faults so that one run shows how many there are.
#[derive(Default)]
#[must_use]
pub struct Tally {
    counts: BTreeMap<&'static str, usize>,
    faults: Vec<String>,
}

impl Tally {
    pub fn count(&mut self, kind: &'static str, is_of_kind: bool) {
        *self.counts.entry(kind).or_default() += usize::from(is_of_kind);
    }

    pub fn check(&mut self, holds: bool, fault: impl FnOnce() -> String) {
        if !holds {
            self.faults.push(fault());
        }
    }

    /// Fails if there was a fault, or fewer cases of some kind than `least` asks for.
    #[track_caller]
    pub fn finish(self, least: &[(&str, usize)]) {
        println!("{:?}", self.counts);
        let shown = self.faults[..self.faults.len().min(FAULTS_SHOWN)].join("\n\n");
        let count = self.faults.len();
        assert!(count == 0, "{count} faults. The first:\n\n{shown}");
        for (kind, least) in least {
            let count = self.counts[kind];
            assert!(count >= *least, "only {count} cases of \"{kind}\"");
        }
    }
}
