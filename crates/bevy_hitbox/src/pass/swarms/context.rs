//! A valid swarm as one pass sees it, and what it is tested against.

use bevy::ecs::entity::Entity;
use bevy::math::{Isometry2d, Rect, Rot2, Vec2};
use fearless_simd::Level;
use hitbox_broadphase::{Layers, Space};

use crate::components::Order;
use crate::geometry::bounds::swept_bounds;
use crate::geometry::turning::{Motion, Operand, Turn};
use crate::pose::Pose;
use crate::shape::error::InvalidShape;
use crate::space::LinearQuadtree;
use crate::swarm::{HitSwarm, shape::is_plain_turn};

pub(super) struct SwarmContext<'a> {
    pub swarm: &'a HitSwarm,
    pub order: Order,
    pub owner: Entity,
    pub layers: Layers,
    /// By member: the middle of its way. It is NaN for one that does not keep within the `extent`.
    pub centers: &'a [Vec2],
    /// How far a member reaches from its center along x and y, all along its way.
    pub extent: f32,
    /// By member, if the swarm is swept.
    pub travels: &'a [Vec2],
    /// By member, if it sweeps its turns: the last rotation, or NaN.
    pub turns: &'a [Rot2],
    pub tree: &'a LinearQuadtree,
    pub space: Space<'a>,
    pub simd: Level,
}

impl<'a> SwarmContext<'a> {
    #[inline(always)]
    pub fn travel(&self, member: u32) -> Vec2 {
        self.travels
            .get(member as usize)
            .copied()
            .unwrap_or_default()
    }

    /// The last rotation of a member that has turned since.
    #[inline(always)]
    pub fn last_rotation(&self, member: u32) -> Option<Rot2> {
        let last = *self.turns.get(member as usize)?;
        (last.is_finite() && last != self.swarm.rotations()[member as usize]).then_some(last)
    }

    /// Whether any of some valid `members` would pass the screen as [odd](crate::swarm::screen::Passed).
    pub fn has_odd(&self, members: impl Iterator<Item = u32>) -> bool {
        let is_odd = |index: usize| {
            self.centers[index].is_nan() || !is_plain_turn(self.swarm.rotations()[index])
        };
        members.map(|member| member as usize).any(is_odd)
    }

    /// A member, and the box of all its way.
    #[inline]
    pub fn member(&self, member: u32) -> Result<(Operand<'a>, Rect), InvalidShape> {
        let (index, travel) = (member as usize, self.travel(member));
        let (shape, mut bounds) = self.swarm.member(index)?;
        let turn = self.last_rotation(member).and_then(|last| {
            let scale = self.swarm.scale(index)?;
            let [last, now] = [last, self.swarm.rotations()[index]]
                .map(|it| Pose::from(Isometry2d::from(it)).0.matrix2 * scale);
            let turn;
            (turn, bounds) = Turn::between([last, now], self.swarm.positions()[index], &shape)?;
            Some(turn)
        });
        let motion = Motion { travel, turn };
        if !motion.is_still() {
            bounds = swept_bounds(bounds, travel);
        }
        Ok(((shape, motion), bounds))
    }
}
