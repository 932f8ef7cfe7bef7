//! The pass. Data flows one way through its stages:
//!
//! | system | stage | makes |
//! | --- | --- | --- |
//! | [`rebuild()`] | [`pose`] | shapes and boxes in world space, from components |
//! | | the broad phase | a quadtree or a grid of the boxes |
//! | [`detect()`] | [`narrow_phase`] | hits in no order, from the broad phase's candidate pairs |
//! | | [`diff`] | the sorted `Hits`, and what has started and ended |
//! | [`write_messages`], [`trigger_observers`] | [`notify`] | events |

mod detect;
mod diff;
mod narrow_phase;
mod notify;
mod pose;
mod rebuild;
mod threads;
mod warnings;

pub(crate) use detect::detect;
pub(crate) use notify::{Outbox, trigger_observers, write_messages};
pub(crate) use rebuild::{Search, rebuild};
