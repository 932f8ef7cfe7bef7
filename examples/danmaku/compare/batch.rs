//! Times what is shorter than the clock's step, as the mean of many ticks.
//!
//! A browser's clock moves in steps of 0.1 ms or 1 ms, so it reads a short pass as zero or as one
//! step. How often it reads a step is in proportion to the pass's time, so the mean is right.

use std::{mem, time::Duration};

use bevy::platform::time::Instant;
use bevy_hitbox::prelude::*;

use crate::timings::{GameTimes, Sample};

/// A batch lasts this many of the clock's steps. On a desktop, that is less than one tick.
const CLOCK_STEPS: u32 = 100;

/// A batch holds up its frame, so it ends at these limits, however coarse the clock.
const MAX_DURATION: Duration = Duration::from_millis(50);
pub const MAX_TICKS: usize = 5000;

/// The least time by which the clock is seen to move.
pub fn clock_step() -> Duration {
    let step = |_| {
        let start = Instant::now();
        let mut readings = (0..1_000_000).map(|_| start.elapsed());
        readings.find(|time| !time.is_zero())
    };
    (0..3).map_while(step).min().unwrap_or(MAX_DURATION)
}

/// Ticks that ran back to back, in one frame. There is at least one.
pub struct Batch(pub Vec<Sample>);

impl Batch {
    pub fn mean(&self, read: fn(&Sample) -> Duration) -> Duration {
        self.0.iter().map(read).sum::<Duration>() / self.0.len() as u32
    }
}

/// Gathers ticks into batches.
pub struct Batcher {
    duration: Duration,
    ticks: Vec<Sample>,
    /// When the first tick of this batch began.
    start: Instant,
    /// When the last batch ended.
    last_end: Instant,
}

impl Batcher {
    pub fn new(clock_step: Duration, now: Instant) -> Self {
        Self {
            duration: (clock_step * CLOCK_STEPS).min(MAX_DURATION),
            ticks: Vec::new(),
            start: now,
            last_end: now,
        }
    }

    /// Whether a batch has begun, and needs more ticks.
    pub fn is_open(&self) -> bool {
        !self.ticks.is_empty()
    }

    pub fn begin_tick(&mut self, now: Instant) {
        if !self.is_open() {
            self.start = now;
        }
    }

    /// Returns the batch, if this tick completes it.
    pub fn end_tick(
        &mut self,
        stats: CollisionStats,
        game: GameTimes,
        now: Instant,
    ) -> Option<Batch> {
        let (elapsed, frame) = (now - self.start, Duration::ZERO);
        self.ticks.push(Sample { stats, game, frame });
        if elapsed < self.duration && self.ticks.len() < MAX_TICKS {
            return None;
        }
        // As long as the frame would have been with one tick.
        let frame = (self.start - self.last_end) + elapsed / self.ticks.len() as u32;
        self.ticks.iter_mut().for_each(|tick| tick.frame = frame);
        self.last_end = now;
        Some(Batch(mem::take(&mut self.ticks)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timings::FRAME;

    /// The first batch of ticks of `tick` each, which begins 16 ms into its frame.
    fn first_batch(clock_step: Duration, tick: Duration) -> Batch {
        let mut now = Instant::now();
        let mut batcher = Batcher::new(clock_step, now);
        now += Duration::from_millis(16);
        loop {
            batcher.begin_tick(now);
            now += tick;
            if let Some(batch) = batcher.end_tick(Default::default(), Default::default(), now) {
                return batch;
            }
        }
    }

    #[test]
    fn a_coarser_clock_gets_more_ticks_within_limits() {
        let ticks = |step, tick| {
            let batch = first_batch(Duration::from_nanos(step), Duration::from_micros(tick));
            batch.0.len()
        };
        assert_eq!(ticks(100, 50), 1);
        assert_eq!(ticks(100_000, 50), 200);
        assert_eq!(ticks(100_000_000, 50), 1000);
        assert_eq!(ticks(100_000, 0), MAX_TICKS, "a clock that stands still");
    }

    #[test]
    fn a_frame_counts_only_one_of_its_ticks() {
        let batch = first_batch(Duration::from_micros(100), Duration::from_millis(1));
        assert_eq!(batch.mean(FRAME.read), Duration::from_millis(17));
    }
}
