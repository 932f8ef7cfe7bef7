//! How many frames are timed, and what is kept of them.

use std::time::{Duration, Instant};

/// How long `work` takes.
pub fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The middle value in milliseconds, or 0 if there is none.
pub fn median_ms(times: impl IntoIterator<Item = Duration>) -> f64 {
    let mut times: Vec<Duration> = times.into_iter().collect();
    times.sort_unstable();
    let middle = &times[times.len().saturating_sub(1) / 2..times.len().min(times.len() / 2 + 1)];
    middle.iter().sum::<Duration>().as_secs_f64() * 1000.0 / middle.len().max(1) as f64
}

/// The times of one contender's frames.
#[derive(Default)]
pub struct Samples {
    frame_times: Vec<Duration>,
    frames: usize,
    total: Duration,
}

impl Samples {
    /// Adds the mean of `frames` frames that together took `time`.
    pub fn add(&mut self, time: Duration, frames: usize) {
        self.frame_times.push(time / frames as u32);
        self.frames += frames;
        self.total += time;
    }

    pub fn summary(&self) -> Timing {
        Timing {
            frames: self.frames,
            median_ms: median_ms(self.frame_times.iter().copied()),
            worst_ms: median_ms(self.frame_times.iter().copied().max()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Timing {
    pub frames: usize,
    pub median_ms: f64,
    pub worst_ms: f64,
}

/// Contenders take turns, so that a busy spell of the machine falls on all of them. This says
/// when one has had enough.
pub struct Quota {
    /// The `--frames` flag, which overrules the rest.
    pub frames: Option<usize>,
    pub most_frames: usize,
    /// A slow contender stops early, once its frames add up to this.
    pub budget: Duration,
}

impl Quota {
    /// The fewest that give a median which two disturbed frames cannot move.
    const LEAST_FRAMES: usize = 5;

    pub fn wants_more(&self, samples: &Samples) -> bool {
        let affordable = samples.total < self.budget || samples.frames < Self::LEAST_FRAMES;
        match self.frames {
            Some(frames) => samples.frames < frames,
            None => affordable && samples.frames < self.most_frames,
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
}
