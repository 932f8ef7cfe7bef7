//! Values that some members of a swarm have in place of the shared one.

use bevy::{ecs::entity::EntityHash, platform::collections::HashMap, prelude::*};
use bevy_hitbox::{HitSwarm, MemberId};

/// Its cost follows the number of members that have a value, and not the size of the swarm.
// The hasher keeps consecutive ids side by side, so a walk over the map mostly reads memory in order.
#[derive(Clone, Debug, Default, Reflect)]
#[type_path = "bevy_hitbox_sprite"]
pub(crate) struct Overrides<T>(HashMap<u64, T, EntityHash>);

impl<T: Copy> Overrides<T> {
    pub fn get(&self, member: MemberId) -> Option<T> {
        self.0.get(&u64::from(member)).copied()
    }

    pub fn set(&mut self, member: MemberId, value: T) {
        self.0.insert(member.into(), value);
    }

    pub fn reset(&mut self, member: MemberId) {
        self.0.remove(&u64::from(member));
    }

    pub fn keep_members_of(&mut self, swarm: &HitSwarm) {
        self.0.retain(|&id, _| swarm.index_of(id.into()).is_some());
        // A walk over the map takes as long as it is large, so give back the room of a spike.
        if self.0.capacity() / 8 > self.0.len() {
            self.0.shrink_to(2 * self.0.len());
        }
    }

    /// Fills `column` with an item for each member of `swarm`, in its order. If no member has a
    /// value, it is left empty.
    pub fn write_column<U: Copy>(
        &self,
        swarm: &HitSwarm,
        shared: T,
        convert: impl Fn(T) -> U,
        column: &mut Vec<U>,
    ) {
        column.clear();
        if self.0.is_empty() {
            return;
        }
        column.resize(swarm.len(), convert(shared));
        for (&id, &value) in &self.0 {
            if let Some(index) = swarm.index_of(id.into()) {
                column[index] = convert(value);
            }
        }
    }
}
