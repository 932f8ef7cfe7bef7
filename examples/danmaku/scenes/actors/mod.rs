//! A village square full of bouncing shapes. It shows hit messages, static walls, contacts and a
//! sword.

mod crowd;
mod hero;
#[cfg(test)]
mod tests;
mod village;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{Scene, add_scene, sword};
pub use village::Speech;

/// The collision layers.
mod layer {
    pub const ACTOR: u32 = 1 << 0;
    pub const WALL: u32 = 1 << 1;
    pub const HERO: u32 = 1 << 2;
    pub const VILLAGER: u32 = 1 << 3;

    pub const NOTHING: u32 = 0;
    pub const SOLID: u32 = WALL | VILLAGER;
}

pub const LAYER_NAMES: &[(u32, &str)] = &[
    (layer::ACTOR, "actors"),
    (layer::WALL, "walls"),
    (layer::HERO, "hero"),
    (layer::VILLAGER, "villagers"),
];

const IN_SCENE: DespawnOnExit<Scene> = DespawnOnExit(Scene::Actors);

pub fn plugin(app: &mut App) {
    app.init_resource::<Speech>()
        .add_systems(
            OnEnter(Scene::Actors),
            (village::spawn, hero::spawn).chain(),
        )
        .add_systems(
            FixedPostUpdate,
            crowd::show_hits
                .after(CollisionSystems::Notify)
                .run_if(in_state(Scene::Actors)),
        );
    let play = (
        crowd::bounce_off_solids,
        crowd::roam,
        hero::walk,
        hero::swing,
        sword::turn,
        village::fall_silent,
    );
    add_scene(app, Scene::Actors, crowd::spawn, play.chain());
}
