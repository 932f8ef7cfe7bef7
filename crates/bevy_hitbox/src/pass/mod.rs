//! The pass. Data flows one way through its stages:
//!
//! | stage | makes | system |
//! | --- | --- | --- |
//! | [`pose`] | proxies and boxes in world space, from components | [`rebuild`] |
//! | [`broad_phase`] | a stream of pairs of boxes, or a share of them in [`piles`] | [`detect`] |
//! | [`narrow_phase`] | overlaps in no order | |
//! | [`diff`] | the sorted `Hits`, and their changes in the [`outbox`] | |
//! | [`swarms`] | `SwarmHits`, from the members and the same boxes | |
//! | [`notify`] | events | [`notify`] |
//!
//! A *proxy* is what a pass knows of one collider: its box, and its shape in world space. Proxies are made
//! eight at a time, however the colliders are rotated, scaled or parented. A shape of many points or parts
//! stays in its own coordinates with a tree of its own, and its proxy is a pose and a handle.
//!
//! Everything but the scenery is rebuilt from the components in each pass. When all things move, that is
//! faster than updating a tree, and nothing can go stale.
//!
//! The diff gives each collider that is in a hit a *rank*, its place in the order of events. A pair is then
//! one 64-bit number made of two ranks, and these are sorted. That sort is why neither the broad phase nor
//! the number of threads can change the order of events. The *roster* is what events say of the ranked
//! colliders. Where all are ranked, passes share one for as long as posing notes no change to it.

mod broad_phase;
pub(crate) mod detect;
mod diff;
mod narrow_phase;
pub(crate) mod new_level;
pub(crate) mod notify;
mod outbox;
mod piles;
mod pose;
pub(crate) mod rebuild;
pub(crate) mod refresh;
mod requests;
mod swarms;
pub(crate) mod threads;
pub(crate) mod warnings;

use bevy::ecs::world::World;

use crate::history::Hits;
use crate::settings::CollisionSettings;
use crate::space::LinearQuadtree;
use crate::stats::CollisionStats;
use crate::swarm::hits::SwarmHits;

/// Adds the resources of the systems.
///
/// Unit tests call it and run only the stages that they test. With the plugin, they would compile
/// all of the crate a second time.
pub(crate) fn init(world: &mut World) {
    pose::Poser::init(world);
    world.init_resource::<broad_phase::Search>();
    world.init_resource::<outbox::Outbox>();
    world.init_resource::<requests::Noticed>();
    world.init_resource::<CollisionSettings>();
    world.init_resource::<CollisionStats>();
    world.init_resource::<LinearQuadtree>();
    world.init_resource::<Hits>();
    world.init_resource::<SwarmHits>();
}
