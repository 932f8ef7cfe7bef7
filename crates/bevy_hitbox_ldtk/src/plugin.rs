//! The plugin.

use bevy::prelude::*;
use bevy_ecs_ldtk::{LdtkPlugin, systems::process_ldtk_levels};
use bevy_hitbox::{Collider, HitLayers};

use crate::rules::{LdtkCells, Rule, Rules, Surface};
use crate::spawn::{add_colliders, check_rules, despawn_old_maps};

/// Gives colliders to the layers that it is told of, in every level that `bevy_ecs_ldtk` spawns.
///
/// A call that names a value of an IntGrid counts before one that names its whole layer. Otherwise the
/// last call counts.
#[derive(Clone, Debug, Default)]
pub struct LdtkCollidersPlugin(Rules);

impl LdtkCollidersPlugin {
    /// Makes a layer, or some values of it, solid.
    #[must_use]
    pub fn solid(self, cells: impl Into<LdtkCells>, hit_layers: HitLayers) -> Self {
        self.with(cells.into(), Surface::Solid, hit_layers)
    }

    /// Makes them [one-way platforms](bevy_hitbox::OneWayCollider).
    #[must_use]
    pub fn one_way(self, cells: impl Into<LdtkCells>, hit_layers: HitLayers) -> Self {
        self.with(cells.into(), Surface::OneWay, hit_layers)
    }

    /// Gives them a solid `shape`, such as a slope. It is in pixels about the center of a cell, and must
    /// fit in one. An entity gets it about its own center, scaled by the `Transform` that the loader
    /// gives it.
    #[must_use]
    pub fn shaped(
        self,
        cells: impl Into<LdtkCells>,
        shape: impl Into<Collider>,
        hit_layers: HitLayers,
    ) -> Self {
        self.with(cells.into(), Surface::Shaped(shape.into()), hit_layers)
    }

    fn with(mut self, cells: LdtkCells, surface: Surface, hit_layers: HitLayers) -> Self {
        self.0.0.push(Rule {
            cells,
            surface,
            hit_layers,
        });
        self
    }
}

impl Plugin for LdtkCollidersPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.0.clone());
    }

    // Only now is it certain whether the loader is there, in whatever order plugins were added.
    fn finish(&self, app: &mut App) {
        if app.is_plugin_added::<LdtkPlugin>() {
            let systems = (check_rules, despawn_old_maps, add_colliders).chain();
            app.add_systems(PreUpdate, systems.after(process_ldtk_levels));
        } else {
            warn!("LdtkCollidersPlugin does nothing: it needs LdtkPlugin, of bevy_ecs_ldtk");
        }
    }
}
