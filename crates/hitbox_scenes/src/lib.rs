//! Seeded scenes: the same kind, count and seed give the same frames.
//!
//! Unless a [`SceneKind`] says otherwise, velocity is uniform in ±5 a frame on each axis, actors
//! turn round at the field's edge, half are circles and half are squares, and layers are the
//! default. Sizes are given for n actors, with k = √(n / 1000).
//!
//! ```
//! use hitbox_scenes::{Scene, SceneKind};
//!
//! let mut scene = Scene::new(SceneKind::Bounce, 1000, 7);
//! scene.step();
//! assert_eq!(scene.actors().len(), 1000);
//! ```

mod actor;
mod barrage;
mod cave;
mod island;
mod layout;
#[cfg(test)]
mod tests;

use std::fmt;

use fastrand::Rng;

pub use actor::{Actor, MAX_SPEED, Motion, Role, Shape, random_point};
pub use barrage::{Barrage, BarrageKind, LIFETIME, Shot};
pub use cave::Cave;
pub use island::Island;
pub use layout::{ACTOR_WIDTH, SCREEN, bounce_field, centered, laser};

/// Which scene to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SceneKind {
    /// Actors 10 wide on 512k × 384k: about one overlap an actor.
    Bounce,
    /// On 1024k × 768k: 0.1% are 400 wide, 1% 100, 10% 30, and the rest 4 to 10.
    Mixed,
    /// Bounce's actors on a field 30 times as wide and high, 90% in 16 patches of 128k × 96k.
    Clustered,
    /// Bounce's actors at its density in two bands 40 wide along the axes, and one at 1e9.
    Axes,
    /// On 1920 × 1080: a player against 50 enemies and the bullets, and 200 shots against the
    /// enemies. The rest are bullets, which detect nothing.
    Danmaku,
    /// Danmaku, whose bullets are capsules of 16 × 4 that face where they fly.
    Needles,
    /// Danmaku, with the oldest 2% of the bullets replaced each frame.
    Churn,
    /// n abutting static squares 16 wide, and n / 100 moving actors over them.
    Tiles,
    /// Bounce, and 100 rotating capsules 8 wide and as long as the field is high.
    Lasers,
    /// Bounce in two factions, where every actor looks for its nearest enemy.
    Horde,
}

impl fmt::Display for SceneKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The actors of a scene at one frame.
#[derive(Clone, Debug)]
pub struct Scene {
    actors: Vec<Actor>,
    churn: Churn,
}

impl Scene {
    /// The first frame of a scene for n = `count`.
    pub fn new(kind: SceneKind, count: usize, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let actors = layout::actors(kind, count, &mut rng);
        let bullets = match kind {
            SceneKind::Churn => count.saturating_sub(layout::FIRST_BULLET),
            _ => 0,
        };
        let churn = Churn {
            bullets,
            oldest: 0,
            rng,
        };
        Self { actors, churn }
    }

    /// Every actor. One that is replaced leaves its index to the new one.
    pub fn actors(&self) -> &[Actor] {
        &self.actors
    }

    /// The replacements still to come, for those who move the actors themselves.
    pub fn churn(&self) -> Churn {
        self.churn.clone()
    }

    /// Goes to the next frame: moves every actor, then replaces those that are due.
    pub fn step(&mut self) {
        self.actors.iter_mut().for_each(Actor::step);
        for (index, actor) in self.churn.next_frame() {
            self.actors[index] = actor;
        }
    }
}

/// The bullets that a scene despawns and spawns. Only [`SceneKind::Churn`] has any.
#[derive(Clone, Debug)]
pub struct Churn {
    bullets: usize,
    oldest: usize,
    rng: Rng,
}

impl Churn {
    /// One frame's replacements: the index of an actor that goes, and the actor that comes.
    pub fn next_frame(&mut self) -> impl Iterator<Item = (usize, Actor)> {
        (0..self.bullets.div_ceil(50)).map(|_| {
            let index = layout::FIRST_BULLET + self.oldest;
            self.oldest = (self.oldest + 1) % self.bullets;
            (index, layout::danmaku_actor(index, &mut self.rng))
        })
    }
}

/// A count with commas between its thousands, as the benchmark and the example show it.
pub fn grouped(number: usize) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
