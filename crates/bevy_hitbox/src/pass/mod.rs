//! The pass. Data flows one way through its stages:
//!
//! | stage | makes | system |
//! | --- | --- | --- |
//! | [`pose`] | proxies and boxes in world space, from components | [`broad_phase::rebuild`] |
//! | [`broad_phase`] | a quadtree or a grid, which streams pairs of boxes | |
//! | [`narrow_phase`] | [`overlaps`] in no order | [`detect::detect`] |
//! | [`swarms`] | `SwarmHits`, from the members and the same boxes | |
//! | [`diff`] | the sorted `Hits`, and their changes in the [`outbox`] | |
//! | [`notify`] | events | [`notify::notify`] |

pub(crate) mod detect;
mod diff;
mod narrow_phase;
pub(crate) mod new_level;
pub(crate) mod notify;
pub(crate) mod outbox;
mod overlaps;
pub(crate) mod pose;
pub(crate) mod rebuild;
pub(crate) mod refresh;
mod swarms;
mod threads;
mod warnings;
