//! The figures that the boss's volleys draw as they spread.
//!
//! More bullets add detail to a figure, and do not fill it in: it splits into strands, and opens
//! lanes to fly through.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

/// Up to this many bullets a tick, the ship fits between those of a pattern.
const SPARSE_RATE: f32 = 4.0;

#[derive(Clone, Copy)]
pub enum Pattern {
    Ring,
    Flower,
    Spiral {
        clockwise: bool,
    },
    /// Needles aimed at the player.
    Fan,
}

impl Pattern {
    /// The ticks from one volley to the next.
    pub fn period(self) -> i64 {
        match self {
            Self::Ring => 22,
            Self::Flower => 34,
            Self::Spiral { .. } => 4,
            Self::Fan => 48,
        }
    }

    /// Its share of a spell's bullets, relative to the other pattern's.
    pub fn weight(self) -> f32 {
        if matches!(self, Self::Fan) { 1.0 } else { 4.0 }
    }
}

/// Bullets of one pattern that are fired together.
pub struct Volley {
    pub pattern: Pattern,
    /// Counts the pattern's volleys.
    pub number: i64,
    pub size: usize,
    /// The angle toward the player.
    pub aim: f32,
}

impl Volley {
    /// The direction and the speed of each bullet.
    pub fn courses(&self) -> impl Iterator<Item = (Vec2, f32)> {
        let density = (self.size as f32 / self.pattern.period() as f32 / SPARSE_RATE).max(1.0);
        let (strands, detail) = (density.cbrt() as usize, 1.0 - density.recip());
        let (length, number) = (self.size.div_ceil(strands), self.number as f32);
        let spokes = match self.pattern {
            Pattern::Ring | Pattern::Flower => 1,
            Pattern::Spiral { .. } => 7,
            Pattern::Fan => (length.isqrt() | 1).min(11),
        };
        (0..self.size).map(move |index| {
            // Each of these runs from 0 to 1.
            let share = |part: usize, whole: usize| part as f32 / whole as f32;
            let strand = share(index % strands, strands);
            let spoke = share(index / strands % spokes, spokes);
            let along = share(index / strands / spokes, length.div_ceil(spokes));

            let (angle, speed) = match self.pattern {
                // Nested arches, like scales.
                Pattern::Ring => {
                    let arch = ((along * 20.0).fract() * PI).sin();
                    let angle = with_lanes(along, 20.0, 0.3 * detail) * TAU + number * 0.4;
                    (angle, 2.1 + (0.06 * detail + 0.2 * strand) * arch)
                }
                // Nested petals.
                Pattern::Flower => {
                    let angle = with_lanes(along, 18.0, 0.2 * detail) * TAU;
                    let petal = (3.0 * angle).sin().abs() * (1.0 - 0.6 * strand);
                    (angle + number * TAU / 12.0, 1.7 + 0.55 * petal)
                }
                // Rows of bubbles.
                Pattern::Spiral { clockwise } => {
                    let turn = number * if clockwise { -0.075 } else { 0.075 };
                    let (sin, cos) = (along * TAU).sin_cos();
                    let across = 0.045 * strand * strands as f32 + 0.012 * detail * sin;
                    let speed = 2.2 + 0.15_f32.lerp(0.025, detail) * cos;
                    (spoke * TAU + turn + across, speed)
                }
                // Braids.
                Pattern::Fan => {
                    let from_middle = spoke + 0.5 / spokes as f32 - 0.5;
                    let twist = ((3.0 * along + strand) * TAU).sin() * (along * PI).sin();
                    let angle = self.aim + 1.3 * from_middle + 0.02 * detail * twist;
                    (angle, 2.6 + 1.6 * along)
                }
            };
            (Vec2::from_angle(angle), speed)
        })
    }
}

/// Squeezes the range from 0 to 1 into some stretches, so that the `open` share of it stays empty.
fn with_lanes(along: f32, lanes: f32, open: f32) -> f32 {
    let place = along * lanes;
    (place + open * (0.5 - place.fract())) / lanes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenes::danmaku::player::HIT_RADIUS;

    #[test]
    fn however_large_a_volley_the_ship_can_slip_through_it() {
        const RANGE: f32 = 400.0;
        let spiral = Pattern::Spiral { clockwise: true };
        for pattern in [Pattern::Ring, Pattern::Flower, spiral] {
            for size in [10, 100, 300, 3000, 30_000] {
                let volley = Volley {
                    pattern,
                    number: 3,
                    size,
                    aim: 0.0,
                };
                let mut angles: Vec<_> = volley.courses().map(|it| it.0.to_angle()).collect();
                assert_eq!(angles.len(), size);
                angles.sort_by(f32::total_cmp);
                let gaps = angles.array_windows().map(|[a, b]| (b - a) * RANGE);
                let lanes = gaps.filter(|&gap| gap > 6.0 * HIT_RADIUS).count();
                assert!(lanes >= 6, "{lanes} lanes among {size}");
            }
        }
    }
}
