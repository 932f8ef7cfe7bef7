//! bevy_hitbox.

use std::time::Duration;

use bevy::{
    ecs::schedule::{InternedScheduleLabel, ScheduleLabel},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Actor, Shape};

use super::game::{Components, Detector, Tally};
use crate::{measure::timing::median_ms, report::Stages};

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

/// The shape, with its outline moved outward by `margin`.
pub fn collider(shape: Shape, margin: f32) -> Collider {
    match shape {
        Shape::Circle { width } => Collider::circle(width / 2.0 + margin),
        Shape::Square { width } => Collider::rectangle(width + 2.0 * margin, width + 2.0 * margin),
        Shape::Capsule { radius, length } => Collider::capsule(radius + margin, length),
    }
}

fn read_events(
    mut ended: MessageReader<HitEnded>,
    mut started: MessageReader<HitStarted>,
    mut tally: ResMut<Tally>,
) {
    tally.read(ended.read().map(|hit| ([hit.entity, hit.other], false)));
    tally.read(started.read().map(|hit| ([hit.entity, hit.other], true)));
}

/// The medians over `passes`, if there are any.
pub fn stages(passes: &[CollisionStats]) -> Option<Stages> {
    let time = |stage: fn(&CollisionStats) -> Duration| median_ms(passes.iter().map(stage));
    let count = |counter: fn(&CollisionStats) -> usize| {
        let mut counts: Vec<usize> = passes.iter().map(counter).collect();
        counts.sort_unstable();
        counts.get(counts.len() / 2).copied()
    };
    Some(Stages {
        pose_ms: time(|pass| pass.pose_time),
        rebuild_ms: time(|pass| pass.rebuild_time),
        pair_ms: time(|pass| pass.pair_time),
        merge_ms: time(|pass| pass.merge_time),
        notify_ms: time(|pass| pass.notify_time),
        total_ms: time(|pass| pass.total_time()),
        candidate_pairs: count(|pass| pass.candidate_pairs)?,
        events: count(|pass| pass.started + pass.ended)?,
    })
}
