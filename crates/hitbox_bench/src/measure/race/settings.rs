//! Finds each contender's best settings for the case at hand, so that none has to be guessed.

use std::time::Duration;

use hitbox_broadphase::Aabb;
use hitbox_scenes::Scene;

use super::turn::{Finder, Turn};
use crate::{contender::Contender, pair::Pair};

/// One way to set a contender up.
pub struct Setting<'a> {
    pub name: String,
    build: Box<dyn Fn() -> Finder<'a> + 'a>,
}

impl<'a> Setting<'a> {
    pub fn new<F>(name: impl Into<String>, build: impl Fn() -> F + 'a) -> Self
    where
        F: FnMut(&[Aabb], &mut Vec<Pair>) + 'a,
    {
        Self {
            name: name.into(),
            build: Box::new(move || Box::new(build())),
        }
    }

    pub fn build(&self) -> Finder<'a> {
        (self.build)()
    }
}

/// Settings in the order of one parameter, along which the time falls and then rises.
pub struct Series<'a> {
    settings: Vec<Setting<'a>>,
    /// Where the search starts. The far ends may take hours, and are never tried.
    guess: usize,
}

impl<'a> Series<'a> {
    pub fn new(settings: impl IntoIterator<Item = Setting<'a>>, guess: usize) -> Self {
        let settings: Vec<Setting> = settings.into_iter().collect();
        let guess = guess.min(settings.len() - 1);
        Self { settings, guess }
    }
}

impl<'a> From<Setting<'a>> for Series<'a> {
    fn from(only: Setting<'a>) -> Self {
        Self::new([only], 0)
    }
}

/// A contender, and all the settings worth trying.
pub struct Entry<'a> {
    pub contender: Contender,
    series: Vec<Series<'a>>,
}

impl<'a> Entry<'a> {
    pub fn new(contender: Contender, series: impl IntoIterator<Item: Into<Series<'a>>>) -> Self {
        let series = series.into_iter().map(Into::into).collect();
        Self { contender, series }
    }
}

/// A setting this many times slower than the best is out, whatever the noise.
const HOPELESS: f64 = 1.5;
/// A climb ends after this many settings with no gain.
const PATIENCE: usize = 2;
/// A setting is tried on further turns, up to [`TRIAL_TURNS`], while it has used less than this.
const TRIAL_BUDGET: Duration = Duration::from_millis(60);
const TRIAL_TURNS: usize = 3;

/// The settings that go on to be timed in earnest. A short trial can be disturbed, so the
/// runners-up go too.
pub(super) fn tune<'a>(entries: Vec<Entry<'a>>, mut scene: Scene) -> Vec<(Contender, Setting<'a>)> {
    let mut turns: [Turn; 1 + TRIAL_TURNS] = std::array::from_fn(|_| Turn::next(&mut scene));
    let mut finalists = Vec::new();
    for Entry { contender, series } in entries {
        let has_choice = series.iter().flat_map(|one| &one.settings).count() > 1;
        let mut tried = Vec::new();
        for Series { settings, guess } in series {
            let times = hill_climb(settings.len(), guess, |index| match has_choice {
                true => trial(&settings[index], &mut turns),
                false => Duration::ZERO,
            });
            let timed = times.into_iter().zip(settings);
            tried.extend(timed.filter_map(|(time, setting)| Some((time?, setting))));
        }
        let places = match contender {
            Contender::FixedLevels => 4,
            _ => 2,
        };
        let mut times: Vec<Duration> = tried.iter().map(|&(time, _)| time).collect();
        times.sort_unstable();
        let cut = times[places.min(times.len()) - 1].min(times[0].mul_f64(HOPELESS));
        let kept = tried.into_iter().filter(|&(time, _)| time <= cut);
        finalists.extend(kept.map(|(_, setting)| (contender, setting)));
    }
    finalists
}

/// The fastest turn after one to warm up.
fn trial(setting: &Setting, [warm_up, turns @ ..]: &mut [Turn; 1 + TRIAL_TURNS]) -> Duration {
    let mut finder = setting.build();
    warm_up.run(&mut finder);
    let (mut best, mut spent) = (Duration::MAX, Duration::ZERO);
    for turn in turns {
        let time = turn.run(&mut finder);
        best = best.min(time);
        spent += time;
        if spent > TRIAL_BUDGET {
            break;
        }
    }
    best
}

/// Walks up and down from `guess` while that pays, and returns the time of each setting it tried.
fn hill_climb(
    settings: usize,
    guess: usize,
    mut trial: impl FnMut(usize) -> Duration,
) -> Vec<Option<Duration>> {
    let mut times = vec![None; settings];
    let mut best = trial(guess);
    times[guess] = Some(best);
    let up: Vec<usize> = (guess + 1..settings).collect();
    let down: Vec<usize> = (0..guess).rev().collect();
    for way in [up, down] {
        let mut in_vain = 0;
        for index in way {
            let time = trial(index);
            times[index] = Some(time);
            in_vain = if time < best { 0 } else { in_vain + 1 };
            best = best.min(time);
            if in_vain == PATIENCE || time > best.mul_f64(HOPELESS) {
                break;
            }
        }
    }
    times
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_climb_steps_over_a_bump_and_never_reaches_the_hopeless_ends() {
        let costs = [9000, 400, 50, 60, 110, 100, 200, 9000];
        let times = hill_climb(costs.len(), 5, |index| Duration::from_secs(costs[index]));
        let tried: Vec<usize> = (0..costs.len()).filter(|&i| times[i].is_some()).collect();
        assert_eq!(tried, [1, 2, 3, 4, 5, 6]);
    }
}
