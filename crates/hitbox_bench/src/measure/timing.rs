//! How many frames are timed, and what is kept of them.

use std::time::Duration;

use crate::clock::milliseconds;

/// Timing goes on until a cost is known to within this share of itself.
const WANTED_NOISE: f64 = 0.1;
/// The fewest turns that give a confidence interval.
const LEAST_TURNS: usize = 5;
/// Whoever has used this much stops, even short of [`LEAST_TURNS`].
const TIME_LIMIT: Duration = Duration::from_secs(12);

/// The middle value in milliseconds, or 0 if there is none.
pub fn median_ms(times: impl IntoIterator<Item = Duration>) -> f64 {
    Estimate::of(times.into_iter().map(milliseconds)).median
}

/// How many times as much one contender took as another: the median over the rounds that both played. The
/// machine's speed drifts less within a round than within a run.
pub fn paired_ratio(turns: &[f64], others: &[f64]) -> Option<f64> {
    let rounds = turns.iter().zip(others).filter(|(_, other)| **other > 0.0);
    Some(Estimate::of(rounds.map(|(own, other)| own / other)).median).filter(|&it| it > 0.0)
}

/// The median of repeated measurements.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub median: f64,
    /// Half the width of the median's 95% confidence interval, as a share of the median. There is
    /// none for fewer than five measurements, or for a median of zero.
    pub noise: Option<f64>,
}

impl Estimate {
    /// The interval comes from order statistics, since times on a busy machine are far from normal:
    /// the number of measurements below the true median is binomial, with a deviation of √n / 2.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values: Vec<f64> = values.into_iter().collect();
        values.sort_unstable_by(f64::total_cmp);
        let Some(last) = values.len().checked_sub(1) else {
            return Self::default();
        };
        let median = values[last / 2].midpoint(values[last.div_ceil(2)]);
        let count = values.len() as f64;
        let outside = ((count - 1.0 - 1.96 * count.sqrt()) / 2.0).max(0.0) as usize;
        let half_width = (values[last - outside] - values[outside]) / 2.0;
        let has_interval = values.len() >= LEAST_TURNS && median != 0.0;
        let noise = has_interval.then(|| half_width / median.abs());
        Self { median, noise }
    }
}

/// The times of one contender's frames, and what each of its turns cost.
#[derive(Default)]
pub struct Samples {
    frame_times: Vec<Duration>,
    frames: usize,
    costs: Vec<f64>,
    spent: Duration,
}

impl Samples {
    /// Adds the mean of `frames` frames that together took `time`.
    pub fn add_frames(&mut self, time: Duration, frames: usize) {
        self.frame_times.push(time / frames as u32);
        self.frames += frames;
    }

    /// Adds a turn's measurement of the cost, and charges `spent` to the [`Quota`].
    pub fn add_turn(&mut self, cost: f64, spent: Duration) {
        self.costs.push(cost);
        self.spent += spent;
    }

    /// The median of the latest frames. Unlike their mean, it forgets that the first of a turn
    /// found the caches full of another's data.
    pub fn latest_ms(&self, frames: usize) -> f64 {
        median_ms(self.frame_times.iter().rev().take(frames).copied())
    }

    /// The cost of each turn.
    pub fn turns(&self) -> &[f64] {
        &self.costs
    }

    pub fn cost(&self) -> Estimate {
        Estimate::of(self.costs.iter().copied())
    }

    pub fn timing(&self) -> Timing {
        let times = || self.frame_times.iter().copied();
        Timing {
            frames: self.frames,
            median_ms: median_ms(times()),
            mean_ms: milliseconds(times().sum()) / times().len().max(1) as f64,
            worst_ms: times().max().map_or(0.0, milliseconds),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Timing {
    pub frames: usize,
    pub median_ms: f64,
    pub mean_ms: f64,
    pub worst_ms: f64,
}

/// Contenders take turns, so that a busy spell of the machine falls on all of them. This says
/// when one has had enough.
pub struct Quota {
    /// The `--frames` flag, which overrules the rest.
    pub frames: Option<usize>,
    /// A cost that looks steady is still timed for this many turns, or for `usual_time` if that
    /// comes first.
    pub usual_turns: usize,
    pub usual_time: Duration,
    /// A noisy cost is timed for this long.
    pub budget: Duration,
}

impl Quota {
    pub fn wants_more(&self, samples: &Samples) -> bool {
        let (turns, spent) = (samples.costs.len(), samples.spent);
        let is_noisy = || (samples.cost().noise).is_none_or(|noise| noise >= WANTED_NOISE);
        match self.frames {
            Some(frames) => samples.frames < frames,
            None if turns < LEAST_TURNS => spent < TIME_LIMIT,
            None if turns < self.usual_turns && spent < self.usual_time => true,
            None => spent < self.budget && is_noisy(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_or_the_mean_of_the_middle_two() {
        let median = |times: &[u64]| median_ms(times.iter().copied().map(Duration::from_secs));
        assert_eq!(median(&[]), 0.0);
        assert_eq!(median(&[9, 1, 2]), 2000.0);
        assert_eq!(median(&[9, 1, 4, 2]), 3000.0);
    }

    #[test]
    fn the_noise_spans_the_ranks_of_the_sign_test() {
        let noise = |count: u8| Estimate::of((1..=count).map(f64::from)).noise;
        assert_eq!(noise(4), None);
        assert_eq!(noise(5), Some(2.0 / 3.0));
        // Of 100 values, the 40th and the 61st.
        assert_eq!(noise(100), Some(10.5 / 50.5));
    }

    #[test]
    fn a_slow_spell_that_ends_within_a_round_does_not_change_a_ratio() {
        let (turns, others) = ([4.0, 4.0, 4.0, 2.0, 2.0, 9.0], [2.0, 2.0, 1.0, 1.0, 1.0]);
        assert_eq!(paired_ratio(&turns, &others), Some(2.0));
        assert_eq!(paired_ratio(&turns, &[0.0]), None);
    }

    /// How many turns are taken if each lasts `turn_ms`, and costs 1 give or take `scatter`.
    fn turns_taken(turn_ms: u64, scatter: f64) -> (usize, Estimate) {
        let quota = Quota {
            frames: None,
            usual_turns: 20,
            usual_time: Duration::from_secs(1),
            budget: Duration::from_secs(2),
        };
        let (mut samples, mut rng) = (Samples::default(), fastrand::Rng::with_seed(1));
        while quota.wants_more(&samples) {
            let cost = 1.0 + scatter * (2.0 * rng.f64() - 1.0);
            samples.add_turn(cost, Duration::from_millis(turn_ms));
        }
        (samples.costs.len(), samples.cost())
    }

    #[test]
    fn timing_goes_on_until_the_noise_is_low_or_the_budget_is_spent() {
        assert_eq!(turns_taken(1, 0.01).0, 20);
        let (turns, cost) = turns_taken(1, 0.9);
        assert!((50..2000).contains(&turns), "{turns}");
        assert!(cost.noise.unwrap() < WANTED_NOISE);
        assert_eq!(turns_taken(50, 100.0).0, 40);
    }

    #[test]
    fn slow_turns_are_few() {
        assert_eq!(turns_taken(1000, 0.01).0, LEAST_TURNS);
        assert_eq!(turns_taken(20_000, 0.01).0, 1);
    }
}
