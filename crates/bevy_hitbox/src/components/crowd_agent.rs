//! The component that makes an entity one of a crowd.

use bevy::ecs::{component::Component, reflect::ReflectComponent};
use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
#[cfg(feature = "serialize")]
use bevy::reflect::{ReflectDeserialize, ReflectSerialize};
use bevy::transform::components::Transform;

/// A disc that [`move_crowds`](crate::move_crowds) moves, and keeps out of other agents and of walls.
///
/// It needs no [`Collider`](crate::Collider), and causes no hits. Its lengths are in world space,
/// whatever its parents and its scale. The [manual](crate::manual::crowds) shows how to use it.
///
/// If an ancestor is an agent too, its move does not carry this one along. An agent meets only the
/// agents and the walls of its own [`HitSpace`](crate::HitSpace).
///
/// An invalid agent neither moves nor pushes. A warning names it, and
/// [`skipped_agents`](crate::CollisionStats::skipped_agents) counts it. It is invalid if:
///
/// - its radius or its mass is NaN or negative;
/// - its radius, its position or the end of its step is not finite, or is beyond 10¹²;
/// - its parents form a loop, or one has a scale of zero.
///
/// ```
/// # use bevy::prelude::*;
/// # use bevy_hitbox::prelude::*;
/// const WALL: u32 = 1 << 2;
///
/// let mut boss = CrowdAgent::new(40.0, WALL);
/// boss.mass = 100.0;
/// boss.step = Vec2::new(1.5, 0.0);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[require(Transform)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[cfg_attr(
    feature = "serialize",
    derive(serde::Serialize, serde::Deserialize),
    serde(default),
    reflect(Serialize, Deserialize)
)]
#[non_exhaustive]
pub struct CrowdAgent {
    /// The move that it wants to make in a tick. It stays until the game sets another.
    pub step: Vec2,
    /// The radius of its disc.
    pub radius: f32,
    /// Of two agents, the lighter gives way more. One of infinite mass never does, not even to
    /// another such, so those two pass through each other. The default is 1.
    pub mass: f32,
    /// Two agents keep apart if they share a bit. With 0, only walls stop it. The default is 1.
    pub groups: u32,
    /// The [layers](crate::HitLayers::member_of) whose colliders stop it. Its own collider never
    /// does, nor one that it [owns](crate::HitOwner).
    pub walls: u32,
}

impl CrowdAgent {
    /// An agent that stands still.
    #[must_use]
    pub const fn new(radius: f32, walls: u32) -> Self {
        Self {
            step: Vec2::ZERO,
            radius,
            mass: 1.0,
            groups: 1,
            walls,
        }
    }
}

impl Default for CrowdAgent {
    /// One unit wide, and stopped by no wall.
    fn default() -> Self {
        Self::new(0.5, 0)
    }
}
