//! What a game needs of a plugin that detects hits.

use bevy::{ecs::bundle::NoBundleEffect, prelude::*};
use hitbox_scenes::Actor;

/// A bundle that can be spawned in a batch.
pub trait Components: Bundle<Effect: NoBundleEffect> {}

impl<B: Bundle<Effect: NoBundleEffect>> Components for B {}

/// How one plugin is set up and read.
pub trait Detector: Resource + Copy {
    /// Adds the plugin, and a reader that passes every event to the [`Tally`].
    fn install(self, app: &mut App);

    /// What an actor needs to be detected.
    fn collider(self, actor: Actor) -> impl Components;

    /// What a tile needs besides.
    fn scenery(self) -> impl Components {}

    /// Whether an actor gets the [`sensor`](Self::sensor) components.
    fn is_sensor(self, _: &Actor) -> bool {
        true
    }

    /// What an actor needs besides to look for others, where that is set apart.
    fn sensor(self) -> impl Components {}

    /// One entry for each start event that no end has followed yet, from the plugin's own state.
    fn hits(world: &mut World) -> Vec<[Entity; 2]>;
}

/// No plugin: the bare frame only moves the actors and propagates their transforms.
#[derive(Resource, Clone, Copy)]
pub struct Bare;

impl Detector for Bare {
    fn install(self, _: &mut App) {}

    fn collider(self, _: Actor) -> impl Components {}

    fn hits(_: &mut World) -> Vec<[Entity; 2]> {
        Vec::new()
    }
}

/// What a reader keeps of the events.
#[derive(Resource, Clone, Copy, Default)]
pub struct Tally {
    pub started: usize,
    pub ended: usize,
    /// Of this frame's events, in their order.
    pub hash: u64,
}

impl Tally {
    /// Reads both entities of each event, and whether it is a start.
    pub fn read(&mut self, events: impl Iterator<Item = ([Entity; 2], bool)>) {
        *self = events.fold(*self, |tally, ([a, b], is_start)| {
            let event = a.to_bits() ^ b.to_bits().rotate_left(31) ^ u64::from(is_start);
            Self {
                started: tally.started + usize::from(is_start),
                ended: tally.ended + usize::from(!is_start),
                hash: tally.hash.rotate_left(5).wrapping_mul(9) ^ event,
            }
        });
    }
}
