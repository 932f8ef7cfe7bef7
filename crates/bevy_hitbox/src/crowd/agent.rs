//! An agent as the solver sees it.

use bevy::math::Vec2;

use crate::components::CrowdAgent;
use crate::geometry::world_shape::is_in_range;
use crate::shape::limits::MAX_MAGNITUDE;

/// Two agents are neighbors if they are nearer than this many times the sum of their radii. The
/// margin is for those who meet within the tick.
const REACH: f32 = 1.25;

/// Finite masses are brought within this factor of 1, so that their inverses can be added and divided.
const MASS_RANGE: f32 = 1e30;

/// Why an agent is skipped.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum InvalidAgent {
    #[error("its radius is {0:?}, which is not from 0 to {MAX_MAGNITUDE:e}")]
    Radius(f32),
    #[error("its mass is {0:?}, which is not 0 or more")]
    Mass(f32),
    #[error("its position is not finite, or is farther than {MAX_MAGNITUDE:e} from the origin")]
    Position,
    #[error("its step is not finite, or leads farther than {MAX_MAGNITUDE:e} from the origin")]
    Step,
    #[error("its parents form a loop")]
    ParentLoop,
    #[error("a parent's scale is zero, so no translation can move it")]
    FlatParent,
}

/// A valid agent, in world space.
#[derive(Clone, Copy, Debug)]
// They are gathered at random, so none may lie across two cache lines.
#[repr(align(32))]
pub(super) struct Agent {
    pub position: Vec2,
    pub step: Vec2,
    pub radius: f32,
    /// Finite, and zero for one that never gives way.
    pub inverse_mass: f32,
    pub groups: u32,
    pub space: u32,
}

const _: () = assert!(size_of::<Agent>() == 32);

impl Agent {
    #[inline(always)]
    pub fn new(agent: &CrowdAgent, position: Vec2, space: u32) -> Result<Self, InvalidAgent> {
        let CrowdAgent {
            step,
            radius,
            mass,
            groups,
            ..
        } = *agent;
        if !(0.0..=MAX_MAGNITUDE).contains(&radius) {
            Err(InvalidAgent::Radius(radius))
        } else if !(0.0..).contains(&mass) {
            Err(InvalidAgent::Mass(mass))
        } else if !is_in_range(position) {
            Err(InvalidAgent::Position)
        } else if !is_in_range(position + step) {
            Err(InvalidAgent::Step)
        } else {
            let inverse_mass =
                f32::from(mass.is_finite()) / mass.clamp(1.0 / MASS_RANGE, MASS_RANGE);
            Ok(Self {
                position,
                step,
                radius,
                inverse_mass,
                groups,
                space,
            })
        }
    }

    #[inline(always)]
    pub fn midpoint(&self) -> Vec2 {
        midpoint(self.position, self.step)
    }

    /// The radius of the disc about its midpoint that those of its neighbors overlap.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        self.radius * REACH
    }
}

/// Where an agent looks for neighbors: halfway along its step, which it may take in full or not at all.
#[inline(always)]
pub(super) fn midpoint(position: Vec2, step: Vec2) -> Vec2 {
    position + step * 0.5
}
