//! Finds where an entity is in a list, without hashing.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::OnceLock;

use bevy::ecs::entity::Entity;

const PAGE_LEN: usize = 4096;

type Page = Box<[AtomicU32; PAGE_LEN]>;

/// A sparse set: a number for each entity index. It has pages only where it was written, so other
/// entities cost nothing. Threads may write to it, each for its own entities.
///
/// Nothing clears an entry, so the caller must check what it finds.
#[derive(Default)]
pub(crate) struct Directory(Vec<OnceLock<Page>>);

impl Directory {
    /// Makes room for every entity whose index is less than `index_bound`.
    pub fn cover(&mut self, index_bound: u32) {
        let pages = (index_bound as usize).div_ceil(PAGE_LEN);
        self.0.resize_with(pages.max(self.0.len()), OnceLock::new);
    }

    /// The entity must be [covered](Self::cover).
    #[inline(always)]
    pub fn set(&self, entity: Entity, number: u32) {
        let index = entity.index_u32() as usize;
        let new_page = || Box::new([const { AtomicU32::new(0) }; PAGE_LEN]);
        self.0[index / PAGE_LEN].get_or_init(new_page)[index % PAGE_LEN].store(number, Relaxed);
    }

    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<u32> {
        let index = entity.index_u32() as usize;
        Some(self.0.get(index / PAGE_LEN)?.get()?[index % PAGE_LEN].load(Relaxed))
    }
}
