//! bevy_hitbox's `move_crowds`.

use bevy::{
    ecs::{bundle::NoBundleEffect, schedule::SingleThreadedExecutor},
    prelude::*,
};
use bevy_hitbox::prelude::*;

use super::{
    chase::{BOSS_MASS, Chase, RADIUS},
    game::Solver,
};
use crate::scenes::{app::Pass, caves::tile_map};

pub struct Ours {
    pub parallel: bool,
    pub has_walls: bool,
}

impl Solver for Ours {
    type Control = CrowdAgent;

    fn install(&self, app: &mut App, chase: &Chase) {
        app.add_plugins(CollisionPlugin::default())
            .add_systems(Pass, move_crowds);
        let world = app.world_mut();
        world.resource_mut::<CollisionSettings>().parallel = self.parallel;
        if let Some(cave) = &chase.cave {
            world.spawn((Collider::tiles(tile_map(cave)), StaticCollider));
        }
        if !self.parallel {
            app.edit_schedule(Pass, |it| {
                _ = it.set_executor(SingleThreadedExecutor::new())
            });
        }
    }

    fn agent(&self, radius: f32) -> impl Bundle<Effect: NoBundleEffect> {
        let mut agent = CrowdAgent::new(radius, self.has_walls.into());
        agent.mass = if radius > RADIUS { BOSS_MASS } else { 1.0 };
        agent
    }

    fn steer(agent: &mut CrowdAgent, step: Vec2) {
        agent.step = step;
    }
}
