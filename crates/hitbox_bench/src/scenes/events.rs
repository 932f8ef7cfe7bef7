//! The messages of a pass, in a form that two games can compare.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::pair::Pair;

/// The start or the end of a hit, for the first of the pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub pair: Pair,
    pub is_start: bool,
}

/// This frame's ends and then its starts, each in the order written. `number` names an entity.
pub fn last_events(world: &World, number: impl Fn(Entity) -> u32) -> Vec<Event> {
    let ends = (world.resource::<Messages<HitEnded>>()).iter_current_update_messages();
    let starts = (world.resource::<Messages<HitStarted>>()).iter_current_update_messages();
    (ends.map(|hit| ([hit.entity, hit.other], false)))
        .chain(starts.map(|hit| ([hit.entity, hit.other], true)))
        .map(|(entities, is_start)| Event {
            pair: entities.map(&number),
            is_start,
        })
        .collect()
}
