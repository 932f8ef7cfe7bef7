//! The plugin.

use bevy::{asset::AssetTrackingSystems, prelude::*};
use bevy_ecs_tiled::prelude::{TiledPlugin, TiledPreUpdateSystems};
use bevy_hitbox::HitLayers;

use crate::rules::{Rule, Rules};
use crate::tileset_grids::{self, GridsByMap};
use crate::{loading, spawn};

/// Gives colliders to the layers that it is told of, in every map that `bevy_ecs_tiled` spawns.
///
/// A name may be that of a tile layer, an object layer or a group, in any letter case. A layer in a group
/// goes by its own name first. If a layer is named twice, the last call counts.
#[derive(Clone, Debug, Default)]
pub struct TiledCollidersPlugin(Rules);

impl TiledCollidersPlugin {
    /// Makes a layer solid.
    #[must_use]
    pub fn solid(self, layer: impl Into<String>, hit_layers: HitLayers) -> Self {
        self.with(layer.into(), hit_layers, false)
    }

    /// Makes a layer a [one-way platform](bevy_hitbox::OneWayCollider). That of an object turns with it.
    #[must_use]
    pub fn one_way(self, layer: impl Into<String>, hit_layers: HitLayers) -> Self {
        self.with(layer.into(), hit_layers, true)
    }

    fn with(mut self, layer: String, hit_layers: HitLayers, is_one_way: bool) -> Self {
        self.0.0.push(Rule {
            layer,
            hit_layers,
            is_one_way,
        });
        self
    }
}

impl Plugin for TiledCollidersPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.0.clone())
            .init_resource::<GridsByMap>()
            .add_observer(spawn::add_colliders);
    }

    // Only now is it certain whether the loader is there, in whatever order plugins were added.
    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TiledPlugin>() {
            warn!("TiledCollidersPlugin does nothing: it needs TiledPlugin, of bevy_ecs_tiled");
            return;
        }
        let refuse = loading::refuse_unsized_maps.run_if(tileset_grids::are_known);
        let checks = (loading::explain_failures, tileset_grids::look_up, refuse)
            .chain()
            .after(AssetTrackingSystems)
            .after(TiledPreUpdateSystems::ProcessLoadedWorlds)
            .before(TiledPreUpdateSystems::ProcessLoadedMaps);
        let spawning = TiledPreUpdateSystems::ProcessLoadedMaps.run_if(tileset_grids::are_known);
        app.add_systems(PreUpdate, checks)
            .configure_sets(PreUpdate, spawning);
    }
}
