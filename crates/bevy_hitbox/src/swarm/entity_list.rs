//! A list of things that can be found by number, or by entity.

use core::hash::BuildHasher;

use bevy::ecs::entity::{Entity, EntityHash};
use bevy::platform::collections::HashTable;
use hitbox_broadphase::Buffer;

#[derive(Clone)]
pub(super) struct EntityList<T> {
    /// No entity comes twice.
    pub items: Vec<(Entity, T)>,
    numbers: HashTable<u32>,
}

impl<T> Default for EntityList<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            numbers: HashTable::new(),
        }
    }
}

impl<T> EntityList<T> {
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<&T> {
        let is_it = |&number: &u32| self.items[number as usize].0 == entity;
        let &number = self.numbers.find(EntityHash.hash_one(entity), is_it)?;
        Some(&self.items[number as usize].1)
    }

    /// Returns its number.
    #[inline]
    pub fn push(&mut self, entity: Entity, item: T) -> u32 {
        let number = self.items.len() as u32;
        self.items.push((entity, item));
        let hash = |&number: &u32| EntityHash.hash_one(self.items[number as usize].0);
        self.numbers.insert_unique(hash(&number), number, hash);
        number
    }

    /// Empties it for about as many as it held.
    pub fn reuse(&mut self) {
        self.items.reuse();
        self.numbers.clear();
        // The table is empty, so nothing is hashed.
        let room = self.items.capacity();
        self.numbers.reserve(room, |_| 0);
        if self.numbers.capacity() > 4 * room + 64 {
            self.numbers.shrink_to(room, |_| 0);
        }
    }
}
