//! Which timings differ by more than their noise.

use std::{fmt, time::Duration};

use bevy_hitbox::prelude::*;

use super::Method;
use crate::timings::milliseconds;

/// Medians that differ by less than this share are a tie, however steady the passes were.
const MARGIN: f64 = 0.05;

/// The quartiles of some times. The middle half lie from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub low: Duration,
    pub median: Duration,
    pub high: Duration,
}

impl Spread {
    pub fn of(times: &[Duration]) -> Option<Self> {
        let mut times = times.to_vec();
        times.sort_unstable();
        let (last, quarter) = (times.len().checked_sub(1)?, times.len() / 4);
        Some(Self {
            low: times[quarter],
            median: times[times.len() / 2],
            high: times[last - quarter],
        })
    }

    /// Whether this is faster than `other` beyond doubt.
    pub fn beats(self, other: Self) -> bool {
        self.high < other.low && self.median.mul_f64(1.0 + MARGIN) < other.median
    }
}

/// The fastest method, and those that it does not beat.
#[derive(Debug)]
pub struct Verdict {
    fastest: Method,
    time: Duration,
    /// The fastest is among them.
    pub winners: Vec<Method>,
}

impl Verdict {
    pub fn of(timed: impl Iterator<Item = (Method, Spread)> + Clone) -> Option<Self> {
        let (fastest, best) = timed.clone().min_by_key(|(_, spread)| spread.median)?;
        let unbeaten = timed.filter(|&(_, spread)| !best.beats(spread));
        Some(Self {
            fastest,
            time: best.median,
            winners: unbeaten.map(|(method, _)| method).collect(),
        })
    }

    /// The winner to offer. A tie is no reason to change, nor to give up a level that adapts.
    pub fn choice(&self, in_use: Method) -> Method {
        [in_use, Method::Quadtree(QuadtreeLevel::Auto)]
            .into_iter()
            .find(|method| self.winners.contains(method))
            .unwrap_or(self.fastest)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let time = milliseconds(self.time);
        if let [winner] = self.winners[..] {
            return write!(f, "Fastest: {winner}, {time:.3} ms");
        }
        let is_next_level = |a: &Method, b: &Method| {
            (a.fixed_level().zip(b.fixed_level())).is_some_and(|(a, b)| a + 1 == b)
        };
        let names = self.winners.chunk_by(is_next_level).map(|run| {
            match (run[0], run[0].fixed_level(), run.len() as u8 - 1) {
                (_, Some(level), 0) => format!("level {level}"),
                (_, Some(level), more) => format!("levels {level} to {}", level + more),
                (Method::Quadtree(_), ..) => "automatic level".into(),
                (method, ..) => method.to_string(),
            }
        });
        let names = names.collect::<Vec<_>>().join(", ");
        write!(f, "A tie at about {time:.3} ms: {names}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AUTO: Method = Method::Quadtree(QuadtreeLevel::Auto);

    fn level(level: u8) -> Method {
        Method::Quadtree(QuadtreeLevel::Fixed(level))
    }

    fn spread(micros: &[u64]) -> Spread {
        let times: Vec<_> = micros.iter().copied().map(Duration::from_micros).collect();
        Spread::of(&times).unwrap()
    }

    fn verdict(timed: &[(Method, &[u64])]) -> Verdict {
        Verdict::of(timed.iter().map(|&(method, times)| (method, spread(times)))).unwrap()
    }

    #[test]
    fn a_spread_is_the_middle_half_so_a_hitch_does_not_widen_it() {
        let Spread { low, median, high } = spread(&[14, 9000, 11, 13, 1, 12, 15, 10]);
        assert_eq!([low, median, high].map(|it| it.as_micros()), [11, 13, 14]);
        assert_eq!(spread(&[7]).low, spread(&[7]).high);
        assert_eq!(Spread::of(&[]), None);
    }

    #[test]
    fn a_clear_lead_names_one_winner() {
        let verdict = verdict(&[(level(5), &[100, 105, 110]), (AUTO, &[120, 125, 130])]);
        assert_eq!(verdict.to_string(), "Fastest: quadtree, level 5, 0.105 ms");
        assert_eq!(verdict.choice(AUTO), level(5));
    }

    #[test]
    fn spreads_that_overlap_tie_though_the_medians_differ_by_a_fifth() {
        let verdict = verdict(&[(level(5), &[90, 100, 115]), (level(7), &[110, 120, 130])]);
        assert_eq!(
            verdict.to_string(),
            "A tie at about 0.100 ms: level 5, level 7"
        );
    }

    #[test]
    fn steady_times_tie_if_they_are_close_or_below_the_clocks_step() {
        assert!(!spread(&[100; 4]).beats(spread(&[104; 4])));
        assert!(spread(&[100; 4]).beats(spread(&[106; 4])));
        assert!(!spread(&[0; 4]).beats(spread(&[0; 4])));
    }

    #[test]
    fn a_tie_keeps_the_method_in_use_or_else_offers_the_automatic_level() {
        let (even, slow): (&[u64], &[u64]) = (&[100, 101], &[300, 301]);
        let verdict = verdict(&[
            (Method::BruteForce, slow),
            (level(3), even),
            (level(4), &[99, 100]),
            (level(5), even),
            (level(6), slow),
            (AUTO, even),
            (Method::Grid, even),
        ]);
        assert_eq!(
            verdict.to_string(),
            "A tie at about 0.100 ms: levels 3 to 5, automatic level, grid"
        );
        assert_eq!(verdict.choice(Method::Grid), Method::Grid);
        assert_eq!(verdict.choice(level(6)), AUTO);
    }
}
