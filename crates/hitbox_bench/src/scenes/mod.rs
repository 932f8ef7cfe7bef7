//! What is played: the seeded scenes of `hitbox_scenes`, set up as Bevy games.

pub mod bodies;
pub mod caves;
pub mod frames;
pub mod swarms;
pub mod variants;
