//! A scene or a barrage at one size.

use hitbox_scenes::{BarrageKind, Scene, SceneKind, grouped};
use std::fmt;

/// A scene at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Case {
    pub scene: SceneKind,
    pub count: usize,
}

impl Case {
    pub const fn new(scene: SceneKind, count: usize) -> Self {
        Self { scene, count }
    }

    pub fn first_frame(self, seed: u64) -> Scene {
        Scene::new(self.scene, self.count, seed)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.scene, grouped(self.count))
    }
}

/// A barrage at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct SwarmCase {
    pub scene: BarrageKind,
    pub count: usize,
}

impl SwarmCase {
    pub const fn new(scene: BarrageKind, count: usize) -> Self {
        Self { scene, count }
    }
}

impl fmt::Display for SwarmCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.scene, grouped(self.count))
    }
}
