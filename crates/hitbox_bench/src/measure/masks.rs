//! The time to trace a collider from a mask, beside that for a tenth of the pixels, on one core.

use std::time::Duration;

use bevy::math::{UVec2, Vec2};
use bevy_hitbox::prelude::*;
use fastrand::Rng;
use serde::Serialize;

use super::{
    options::Options,
    timing::{Estimate, Quota, Samples},
};
use crate::clock::{milliseconds, time};

pub const PIXELS: usize = 1 << 20;
const TOLERANCES: [f32; 2] = [0.0, 1.0];
const USUAL_TURNS: usize = 20;
const USUAL_TIME: Duration = Duration::from_millis(500);
const BUDGET: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Picture {
    /// One island with a wavy outline and a hole, drawn at either size.
    Boss,
    /// Random blocks of 8 pixels, so that its corners grow with its area.
    Cave,
}

impl Picture {
    fn draw(self, side: u32, seed: u64) -> Vec<bool> {
        let pixels = (0..side * side).map(|index| UVec2::new(index % side, index / side));
        let is_solid = |pixel: UVec2| match self {
            Self::Boss => {
                let at = 2.0 * pixel.as_vec2() / side as f32 - Vec2::ONE;
                (0.2..0.8 + 0.15 * (9.0 * at.to_angle()).sin()).contains(&at.length())
            }
            Self::Cave => Rng::with_seed(seed ^ u64::from(pixel.y / 8 * side + pixel.x / 8)).bool(),
        };
        pixels.map(is_solid).collect()
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct MaskRun {
    pub picture: Picture,
    pub pixels: usize,
    pub tolerance: f32,
    pub time_ms: Estimate,
    /// For a tenth of the pixels.
    pub tenth_ms: Estimate,
}

/// Fails if a mask is refused.
pub fn run(pixels: usize, options: &Options) -> Result<Vec<MaskRun>, String> {
    let quota = Quota {
        frames: options.frames,
        usual_turns: USUAL_TURNS,
        usual_time: USUAL_TIME,
        budget: BUDGET,
    };
    let mut runs = Vec::new();
    for picture in [Picture::Boss, Picture::Cave] {
        let sides = [pixels, pixels / 10].map(|count| (count as f64).sqrt().round() as u32);
        let masks = sides.map(|side| (side, picture.draw(side, options.seed)));
        for tolerance in TOLERANCES {
            let mut samples = [Samples::default(), Samples::default()];
            while quota.wants_more(&samples[0]) {
                for ((side, mask), samples) in masks.iter().zip(&mut samples) {
                    let is_solid = |pixel: UVec2| mask[(pixel.y * side + pixel.x) as usize];
                    let mut traced = Ok(Collider::empty());
                    let spent = time(|| {
                        traced = Collider::from_mask(UVec2::splat(*side), is_solid, tolerance)
                    });
                    traced.map_err(|error| error.to_string())?;
                    samples.add_frames(spent, 1);
                    samples.add_turn(milliseconds(spent), spent);
                }
            }
            let [time_ms, tenth_ms] = samples.map(|it| it.cost());
            runs.push(MaskRun {
                picture,
                pixels,
                tolerance,
                time_ms,
                tenth_ms,
            });
        }
    }
    Ok(runs)
}
