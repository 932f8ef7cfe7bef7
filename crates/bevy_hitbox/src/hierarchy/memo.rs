//! Works a value out from the root of a hierarchy down, once for each entity.

use bevy::ecs::entity::{Entity, EntityHashMap};
use hitbox_broadphase::Buffer;

/// The value `T` of each entity that has been met. An entity's own share of it is an `Own`.
pub(crate) struct Memo<T, Own> {
    known: EntityHashMap<T>,
    /// From an entity up to the first ancestor that is known.
    climbed: Vec<(Entity, Own)>,
}

impl<T, Own> Default for Memo<T, Own> {
    fn default() -> Self {
        Self {
            known: EntityHashMap::default(),
            climbed: Vec::new(),
        }
    }
}

impl<T: Copy, Own> Memo<T, Own> {
    pub fn clear(&mut self) {
        let roomy = 4 * self.known.len() + 64;
        self.known.clear();
        self.known.shrink_to(roomy);
        self.climbed.fit(0);
    }

    #[inline(always)]
    pub fn known(&self, entity: Entity) -> Option<T> {
        self.known.get(&entity).copied()
    }

    /// The value of an entity that is not known yet. `read` gives an entity's share and its parent.
    /// `descend` adds a share to the value above, which is `root` at the top, and `in_loop` if the
    /// parents form a loop.
    #[inline(never)]
    pub fn work_out(
        &mut self,
        mut entity: Entity,
        read: impl Fn(Entity) -> Option<(Own, Option<Entity>)>,
        [root, in_loop]: [T; 2],
        mut descend: impl FnMut(T, Entity, Own) -> T,
    ) -> T {
        // Brent's method: a loop comes back to a landmark that is moved ever more rarely.
        let mut landmark = entity;
        let mut value = loop {
            let Some((own, parent)) = read(entity) else {
                break root;
            };
            self.climbed.push((entity, own));
            let Some(parent) = parent else { break root };
            if let Some(above) = self.known(parent) {
                break above;
            } else if parent == landmark {
                break in_loop;
            } else if self.climbed.len().is_power_of_two() {
                landmark = parent;
            }
            entity = parent;
        };
        while let Some((entity, own)) = self.climbed.pop() {
            value = descend(value, entity, own);
            self.known.insert(entity, value);
        }
        value
    }
}
