//! bevy_hitbox.

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use hitbox_scenes::Actor;

use super::detector::{Components, Detector, Tally};
use crate::scenes::actors::collider;

#[derive(Resource, Clone, Copy)]
pub struct Hitbox {
    pub schedule: InternedScheduleLabel,
    pub parallel: bool,
}

impl Hitbox {
    /// With `parallel`, these are the default settings.
    pub fn new(parallel: bool) -> Self {
        let schedule = PostUpdate.intern();
        Self { schedule, parallel }
    }
}

impl Detector for Hitbox {
    fn install(self, app: &mut App) {
        app.add_plugins(CollisionPlugin::new(self.schedule))
            .add_systems(Last, read_events);
        app.world_mut().resource_mut::<CollisionSettings>().parallel = self.parallel;
    }

    fn collider(self, actor: Actor) -> impl Components {
        let layers = HitLayers::new(actor.role.member_of(), actor.role.detects());
        (collider(actor.shape, 0.0), layers)
    }

    fn scenery(self) -> impl Components {
        StaticCollider
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        world
            .resource::<Hits>()
            .iter()
            .map(|hit| [hit.entity, hit.other])
            .collect()
    }
}

pub fn read_events(
    mut ended: MessageReader<HitEnded>,
    mut started: MessageReader<HitStarted>,
    mut tally: ResMut<Tally>,
) {
    tally.read(ended.read().map(|hit| ([hit.entity, hit.other], false)));
    tally.read(started.read().map(|hit| ([hit.entity, hit.other], true)));
}
