//! What a `SwarmSprite` remembers, and what it draws.

mod drawing;
mod members;
mod stage;
