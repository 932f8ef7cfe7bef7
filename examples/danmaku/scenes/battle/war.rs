//! How a war goes, and how it ends.

use std::cmp::Ordering;

use bevy::prelude::*;

use super::Faction;
use crate::scenes::{Crowd, Scene};
use crate::simulation::TICKS_PER_SECOND;

/// For so long, the fallen return.
pub const REINFORCED_TICKS: u32 = 60 * TICKS_PER_SECOND;
/// A war that has not ended by then goes to the larger army.
pub const MAX_TICKS: u32 = 120 * TICKS_PER_SECOND;
/// From the end of a war to the start of the next.
pub const TRUCE_TICKS: u32 = 4 * TICKS_PER_SECOND;

/// How the war stands. The arrays are indexed by [`Faction`].
#[derive(Resource, Default)]
pub struct War {
    pub kills: [u32; 2],
    pub bases: [u32; 2],
    pub units: [u32; 2],
    /// Since the war started, or since it ended.
    pub ticks: u32,
    /// Once set, it stands until the next war.
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won(Faction),
    Draw,
}

impl War {
    pub fn has_reinforcements(&self) -> bool {
        self.outcome.is_none() && self.ticks < REINFORCED_TICKS
    }

    /// A side wins by holding every base, or by outlasting the other.
    fn verdict(&self) -> Option<Outcome> {
        let lead = |[blue, red]: [u32; 2]| blue.cmp(&red);
        let is_routed = !self.has_reinforcements() && self.units.contains(&0);
        let blue_to_red = if self.bases.contains(&0) {
            lead(self.bases)
        } else if is_routed || self.ticks >= MAX_TICKS {
            lead(self.units).then(lead(self.bases))
        } else {
            return None;
        };
        Some(match blue_to_red {
            Ordering::Greater => Outcome::Won(Faction::Blue),
            Ordering::Less => Outcome::Won(Faction::Red),
            Ordering::Equal => Outcome::Draw,
        })
    }
}

pub fn is_undecided(war: Res<War>) -> bool {
    war.outcome.is_none()
}

/// Ends the war once it is decided, and starts the next after a truce.
pub fn judge(
    mut war: ResMut<War>,
    units: Query<&Faction, With<Crowd>>,
    mut next: ResMut<NextState<Scene>>,
) {
    war.ticks += 1;
    war.units = [0; 2];
    for &faction in &units {
        war.units[faction as usize] += 1;
    }
    if war.outcome.is_some() {
        if war.ticks == TRUCE_TICKS {
            next.set(Scene::Battle);
        }
    } else if let Some(outcome) = war.verdict() {
        (war.outcome, war.ticks) = (Some(outcome), 0);
    }
}
