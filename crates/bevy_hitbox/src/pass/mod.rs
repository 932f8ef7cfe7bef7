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

/// Adds what the systems share.
pub(crate) fn init(world: &mut bevy::ecs::world::World) {
    pose::Poser::init(world);
    world.init_resource::<broad_phase::Search>();
    world.init_resource::<outbox::Outbox>();
    world.init_resource::<requests::Noticed>();
}
