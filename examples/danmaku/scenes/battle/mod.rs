//! Two armies and their bases. It shows nearest-enemy search and contacts, both from `par_iter`.

mod bases;
mod champion;
mod search;
#[cfg(test)]
mod tests;
mod units;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Scene, add_scene, sword};
use crate::art;
pub use search::Search;

/// The collision layers. Each faction has one too: see [`Faction::layer`].
mod layer {
    pub const BASE: u32 = 1 << 2;
    pub const CHAMPION: u32 = 1 << 3;
}

pub const LAYER_NAMES: &[(u32, &str)] = &[
    (Faction::Blue.layer(), "Blue"),
    (Faction::Red.layer(), "Red"),
    (layer::BASE, "bases"),
    (layer::CHAMPION, "champion"),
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

    /// On this faction's layer and on `extra`, and told of friend and foe.
    fn layers(self, extra: u32) -> HitLayers {
        HitLayers::new(self.layer() | extra, Self::Blue.layer() | Self::Red.layer())
    }

    fn enemy(self) -> Self {
        [Self::Red, Self::Blue][self as usize]
    }

    /// The sign of x on its half of the field.
    fn side(self) -> f32 {
        [-1.0, 1.0][self as usize]
    }

    fn is_hostile(self, hit: &Hit) -> bool {
        hit.other_layers.member_of & self.enemy().layer() != 0
    }
}

/// How the war stands, indexed by [`Faction`].
#[derive(Resource, Default)]
pub struct War {
    pub kills: [u32; 2],
    pub bases: [u32; 2],
}

impl War {
    pub fn winner(&self) -> Option<Faction> {
        let holds_a_base = |faction: Faction| self.bases[faction as usize] > 0;
        Faction::BOTH
            .into_iter()
            .find(|&faction| holds_a_base(faction) && !holds_a_base(faction.enemy()))
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<War>();
    let populate = (bases::spawn, units::spawn);
    let play = (
        champion::join,
        champion::steer,
        champion::swing,
        sword::turn,
        search::find_enemies,
        units::fight_and_march,
        bases::besiege,
        units::respawn,
        bases::start_next_war,
    );
    add_scene(app, Scene::Battle, populate.chain(), play.chain());
}
