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

    #[inline]
    pub fn push(&mut self, entity: Entity, item: T) {
        self.items.push((entity, item));
        self.enter(self.items.len() - 1);
    }

    /// Empties it for about as many as it held.
    pub fn reuse(&mut self) {
        self.items.reuse();
        self.clear_numbers();
    }

    #[inline]
    pub fn refill(&mut self, items: impl ExactSizeIterator<Item = (Entity, T)>) {
        self.items.clear();
        self.items.fit(items.len());
        self.items.extend(items);
        self.clear_numbers();
        (0..self.items.len()).for_each(|number| self.enter(number));
    }

    #[inline]
    fn enter(&mut self, number: usize) {
        let hash = |&number: &u32| EntityHash.hash_one(self.items[number as usize].0);
        (self.numbers).insert_unique(hash(&(number as u32)), number as u32, hash);
    }

    /// Leaves them as much room as the items have.
    fn clear_numbers(&mut self) {
        self.numbers.clear();
        // The table is empty, so nothing is hashed.
        let room = self.items.capacity();
        self.numbers.reserve(room, |_| 0);
        if self.numbers.capacity() > 4 * room + 64 {
            self.numbers.shrink_to(room, |_| 0);
        }
    }
}
