//! `approx_length` beside `length` and `length_squared`.

use std::{hint::black_box, time::Duration};

use bevy::prelude::Vec2;
use bevy_hitbox::prelude::approx_length;
use serde::Serialize;

use super::{options::Options, timing::median_ms};
use crate::{clock::time, scenes::case::Case};

const CALLS_PER_TURN: usize = 1_000_000;
const TURNS: usize = 31;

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

/// The times of one function in the two kinds of loop.
#[derive(Default)]
struct Turns {
    each: Vec<Duration>,
    scan: Vec<Duration>,
}

impl Turns {
    /// It is generic so that `length` is inlined, as it would be in a game.
    fn take(&mut self, points: &[Vec2], repeats: usize, length: impl Fn(Vec2) -> f32) {
        let mut lengths = vec![0.0; points.len()];
        let seekers = || points.iter().cycle().take(repeats);
        self.each.push(time(|| {
            for &from in seekers() {
                for (slot, &to) in lengths.iter_mut().zip(points) {
                    *slot = length(to - from);
                }
                black_box(&mut lengths);
            }
        }));
        self.scan.push(time(|| {
            for &from in seekers() {
                let mut nearest = (f32::INFINITY, 0);
                for (index, &to) in points.iter().enumerate() {
                    let distance = length(to - from);
                    if distance < nearest.0 {
                        nearest = (distance, index);
                    }
                }
                black_box(nearest);
            }
        }));
    }
}

pub fn run(case: Case, options: &Options) -> Vec<LengthRun> {
    let scene = case.first_frame(options.seed);
    let points: Vec<Vec2> = scene.actors().iter().map(|actor| actor.position).collect();
    let repeats = CALLS_PER_TURN.div_ceil(points.len());
    let mut turns: [Turns; 3] = Default::default();
    for _ in 0..options.frames.unwrap_or(TURNS) {
        turns[0].take(&points, repeats, Vec2::length);
        turns[1].take(&points, repeats, Vec2::length_squared);
        turns[2].take(&points, repeats, approx_length);
    }
    let ns_per_call = |times| median_ms(times) * 1e6 / (repeats * points.len()) as f64;
    let named = ["length", "length_squared", "approx_length"]
        .into_iter()
        .zip(turns);
    let runs = named.map(|(function, turns)| LengthRun {
        points: points.len(),
        function,
        each_ns: ns_per_call(turns.each),
        scan_ns: ns_per_call(turns.scan),
    });
    runs.collect()
}
