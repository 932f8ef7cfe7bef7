//! A game whose gizmos can be read back.

use bevy::gizmos::GizmoHandles;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::support::Game;

impl Game {
    pub fn with_gizmos() -> Self {
        let mut game = Self::new();
        let plugins = (AssetPlugin::default(), CollisionDebugPlugin);
        (game.app.add_plugins(plugins))
            .init_asset::<GizmoAsset>()
            .init_gizmo_group::<DefaultGizmoConfigGroup>();
        game
    }

    /// Runs a frame, and gives the corners of the outlines that it drew.
    pub fn draw(&mut self) -> Vec<Vec2> {
        self.pass();
        let assets = self.resource::<Assets<GizmoAsset>>();
        let handles = self.resource::<GizmoHandles>().handles().values().flatten();
        let points = handles.flat_map(|it| &assets.get(it).unwrap().buffer().strip_positions);
        Vec::from_iter(points.filter(|it| !it.is_nan()).map(|it| it.xy()))
    }
}
