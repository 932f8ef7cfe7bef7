//! What is played: the seeded scenes of `hitbox_scenes`, set up as Bevy games.

pub mod actors;
pub mod app;
pub mod bodies;
pub mod case;
pub mod caves;
pub mod crowds;
pub mod events;
pub mod frames;
pub mod swarms;
pub mod variants;
