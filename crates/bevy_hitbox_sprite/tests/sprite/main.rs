//! Colliders from sprites, what a `SwarmSprite` remembers, and what it draws.

#[path = "../../../bevy_hitbox/tests/support/log.rs"]
mod log;

mod colliders;
mod drawing;
mod members;
mod stage;
