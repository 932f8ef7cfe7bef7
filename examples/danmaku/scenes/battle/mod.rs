//! Two armies and their bases. It shows crowd agents, and a nearest-enemy search from `par_iter`.

mod bases;
mod champion;
mod fence;
mod search;
#[cfg(test)]
mod tests;
mod units;
mod war;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Scene, add_scene, sword};
use crate::art;
pub use search::Search;
pub use units::Unit;
pub use war::{MAX_TICKS, Outcome, REINFORCED_TICKS, War};

/// The collision layers. Each faction has one too: see [`Faction::layer`].
mod layer {
    pub const BASE: u32 = 1 << 2;
    pub const CHAMPION: u32 = 1 << 3;
    pub const FENCE: u32 = 1 << 4;
}

pub const LAYER_NAMES: &[(u32, &str)] = &[
    (Faction::Blue.layer(), "Blue"),
    (Faction::Red.layer(), "Red"),
    (layer::BASE, "bases"),
    (layer::CHAMPION, "champion"),
    (layer::FENCE, "fence"),
];

const IN_SCENE: DespawnOnExit<Scene> = DespawnOnExit(Scene::Battle);

/// The side of a unit or a base.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Faction {
    Blue,
    Red,
}

impl Faction {
    pub const BOTH: [Self; 2] = [Self::Blue, Self::Red];

    pub fn color(self) -> Color {
        [art::BLUE, art::RED][self as usize]
    }

    const fn layer(self) -> u32 {
        1 << self as u32
    }

    /// On this faction's layer and on `extra`, and detecting the enemy.
    fn layers(self, extra: u32) -> HitLayers {
        HitLayers::new(self.layer() | extra, self.enemy().layer())
    }

    fn enemy(self) -> Self {
        [Self::Red, Self::Blue][self as usize]
    }

    /// The sign of x on its half of the field.
    fn side(self) -> f32 {
        [-1.0, 1.0][self as usize]
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<War>();
    let populate = (bases::spawn, fence::spawn, units::spawn);
    let play = (
        champion::join,
        champion::steer,
        champion::swing,
        sword::turn,
        search::find_enemies,
        move_crowds,
        units::time_the_crowd,
        units::face_ahead,
        units::fight,
        bases::besiege.run_if(war::is_undecided),
        units::respawn,
        war::judge,
    );
    add_scene(app, Scene::Battle, populate.chain(), play.chain());
}
