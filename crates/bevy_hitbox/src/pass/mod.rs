//! The pass. Data flows one way through its stages:
//!
//! | stage | makes | system |
//! | --- | --- | --- |
//! | [`pose`] | proxies and boxes in world space, from components | [`broad_phase::rebuild`] |
//! | [`broad_phase`] | a quadtree or a grid, which streams pairs of boxes | |
//! | [`narrow_phase`] | [`overlaps`] in no order | [`detect::detect`] |
//! | [`diff`] | the sorted `Hits`, and their [`changes`] | |
//! | [`notify`] | events | [`notify::notify`] |

mod bits;
pub(crate) mod broad_phase;
pub(crate) mod changes;
pub(crate) mod detect;
mod diff;
mod narrow_phase;
pub(crate) mod notify;
mod overlaps;
pub(crate) mod pose;
pub(crate) mod refresh;
mod threads;
mod warnings;
