//! A platformer. It shows a tile map, slopes, one-way ledges, a lift, digging, and the mover from
//! `par_iter`.

mod autopilot;
mod body;
mod gems;
mod hero;
mod horde;
mod lift;
mod plan;
mod terrain;
#[cfg(test)]
mod tests;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Scene, add_scene, sword};
use crate::{controls::Autopilot, simulation::TICKS_PER_SECOND};
pub use horde::MAX_SLIME_SIZE;
pub use plan::{CELL, CHAMBER, Tile, cells, chambers_across};
pub use terrain::{Dug, Terrain};

/// The collision layers.
///
/// Nothing detects what is solid, so the pass makes no hits with it. Only the mover asks for it.
mod layer {
    pub const SOLID: u32 = 1 << 0;
    pub const HERO: u32 = 1 << 1;
    pub const SLIME: u32 = 1 << 2;
    pub const GEM: u32 = 1 << 3;

    pub const NOTHING: u32 = 0;
}

pub const LAYER_NAMES: &[(u32, &str)] = &[
    (layer::SOLID, "solids"),
    (layer::HERO, "hero"),
    (layer::SLIME, "slimes"),
    (layer::GEM, "gems"),
];

/// The drawing order.
mod z {
    pub const SLIME: f32 = 1.0;
    pub const TERRAIN: f32 = 2.0;
    pub const GEM: f32 = 3.0;
    pub const HERO: f32 = 4.0;
}

const IN_SCENE: DespawnOnExit<Scene> = DespawnOnExit(Scene::Cavern);

/// Goes when the level is laid out anew.
#[derive(Component)]
#[require(DespawnOnExit<Scene> = IN_SCENE)]
struct InLevel;

/// How the player is doing.
#[derive(Resource, Default)]
pub struct Expedition {
    pub hearts: u32,
    pub gems: usize,
    pub gems_in_level: usize,
    pub slimes_squashed: usize,
    /// The clock, which stops at the end.
    pub ticks: u32,
    ticks_since_end: u32,
}

impl Expedition {
    pub fn is_won(&self) -> bool {
        self.gems > 0 && self.gems == self.gems_in_level
    }

    pub fn is_lost(&self) -> bool {
        self.ticks > 0 && self.hearts == 0 && !self.is_won()
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Expedition>().add_message::<Dug>();
    let populate = (
        reset,
        terrain::spawn,
        lift::spawn,
        gems::spawn,
        hero::spawn,
        horde::spawn,
    );
    let decide = (
        autopilot::explore.run_if(resource_exists::<Autopilot>),
        hero::run_and_jump,
        hero::swing,
        sword::turn,
        hero::dig,
        hero::meet_slimes,
        horde::roam,
    );
    // Without the refresh, bodies would meet the lifts and the earth as they were a tick ago.
    let travel = (lift::travel, refresh_spatial_query, body::move_bodies);
    let conclude = (hero::faint, hero::animate, horde::respawn, keep_time);
    let play = (decide.chain(), travel.chain(), conclude.chain());
    add_scene(app, Scene::Cavern, populate.chain(), play.chain());
}

fn reset(mut commands: Commands, old_level: Query<Entity, With<InLevel>>) {
    old_level
        .iter()
        .for_each(|entity| commands.entity(entity).despawn());
    commands.insert_resource(autopilot::Progress::default());
    commands.insert_resource(Expedition {
        hearts: hero::HEARTS,
        ..default()
    });
}

/// Runs the clock, and starts again a moment after the end.
fn keep_time(mut expedition: ResMut<Expedition>, mut next: ResMut<NextState<Scene>>) {
    if expedition.is_won() || expedition.is_lost() {
        expedition.ticks_since_end += 1;
    } else {
        expedition.ticks += 1;
    }
    if expedition.ticks_since_end == 4 * TICKS_PER_SECOND {
        next.set(Scene::Cavern);
    }
}
