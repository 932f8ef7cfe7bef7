//! Past `max_hits` a pass sheds hits inside piles, and nowhere else.

mod cost;
mod repeatability;
mod rule;
mod shedding;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;
use rule::assert_follows_the_rule;

/// The most hits that a pile's colliders keep on average: each may claim 16, and a hit has two sides.
const LARGEST_SHARE: usize = 32;

impl Game {
    fn with_max_hits(max_hits: usize) -> Self {
        let mut game = Self::new();
        game.settings().max_hits = max_hits;
        game
    }

    /// Spawns circles of radius 5 at the origin.
    fn pile(&mut self, count: usize, more: impl Bundle + Clone) -> Vec<Entity> {
        (0..count)
            .map(|_| self.add((Collider::circle(5.0), more.clone())))
            .collect()
    }
}

/// A place in whole numbers, at most `reach` from the origin on each axis.
fn whole_spot(rng: &mut Rng, reach: i16) -> Vec2 {
    let mut coordinate = || f32::from(rng.i16(-reach..=reach));
    Vec2::new(coordinate(), coordinate())
}
