//! What the last pass did, and how long it took.

use core::time::Duration;

use bevy::ecs::{reflect::ReflectResource, resource::Resource};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};

use crate::settings::InstructionSet;

/// The timings and counts of the last pass. They are complete after
/// [`CollisionSystems::Notify`](crate::CollisionSystems::Notify).
#[derive(Resource, Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct CollisionStats {
    /// Turning components into shapes and boxes in world space.
    pub pose_time: Duration,
    /// Building the quadtree or the grid that finds the pairs. Trees that only spatial queries
    /// need count as [`query_build_time`](Self::query_build_time).
    pub rebuild_time: Duration,
    /// Finding the pairs of overlapping boxes, and testing their shapes.
    pub pair_time: Duration,
    /// Finding what the members of each [`HitSwarm`](crate::HitSwarm) hit.
    #[reflect(default)]
    pub swarm_time: Duration,
    /// Sorting the hits, and comparing them with the last pass's.
    pub merge_time: Duration,
    /// Writing messages and running observers.
    pub notify_time: Duration,
    /// What spatial queries and the methods of [`LinearQuadtree`](crate::LinearQuadtree) spent
    /// building trees between the pass before and this one. It is spent in the systems that asked,
    /// so it is no part of [`total_time`](Self::total_time).
    #[reflect(default)]
    pub query_build_time: Duration,
    /// The last run of [`move_crowds`](crate::move_crowds). It is the game's own system, so it is no
    /// part of [`total_time`](Self::total_time) either.
    #[reflect(default)]
    pub crowd_time: Duration,
    /// How many colliders took part.
    pub colliders: usize,
    /// How many members of swarms took part.
    #[reflect(default)]
    pub swarm_members: usize,
    /// How many agents took part in the last run of [`move_crowds`](crate::move_crowds).
    #[reflect(default)]
    pub crowd_agents: usize,
    /// How many more colliders, members and agents were left out as invalid. The log names them.
    pub skipped: usize,
    /// How many of those were agents.
    #[reflect(default)]
    pub skipped_agents: usize,
    /// How many pairs of boxes overlapped and had layers that match. A member of a swarm counts once
    /// for each collider whose box is within its bounding radius, unless that is a tile map which is
    /// empty there. In a space with a pile, it is how many pairs were tested.
    pub candidate_pairs: usize,
    /// The length of [`Hits`](crate::Hits), which counts each direction.
    pub hits: usize,
    /// The length of [`SwarmHits`](crate::SwarmHits).
    #[reflect(default)]
    pub swarm_hits: usize,
    /// How many hits started.
    pub started: usize,
    /// How many hits ended.
    pub ended: usize,
    /// Whether the pass shed hits in a pile, being past [`max_hits`](crate::CollisionSettings::max_hits).
    /// Pairs that it left untested, under that setting's rules for bounding boxes, count as shed.
    pub overflowed: bool,
    /// The vector instructions that were used.
    pub instruction_set: InstructionSet,
}

impl CollisionStats {
    /// The time of all stages together.
    #[must_use]
    pub fn total_time(&self) -> Duration {
        [
            self.pose_time,
            self.rebuild_time,
            self.pair_time,
            self.swarm_time,
            self.merge_time,
            self.notify_time,
        ]
        .into_iter()
        .fold(Duration::ZERO, Duration::saturating_add)
    }
}
