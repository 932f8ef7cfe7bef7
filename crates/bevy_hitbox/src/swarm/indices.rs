//! Finds a member by its id.

use bevy::platform::collections::HashTable;

use crate::member_id::MemberId;

/// Where each of a list of ids is. The list is passed to each method.
#[derive(Default)]
pub(super) struct Indices(HashTable<u32>);

impl Indices {
    pub fn rebuild(&mut self, ids: &[MemberId]) {
        self.0.clear();
        if self.0.capacity() > 4 * ids.len() + 64 {
            self.0 = HashTable::new();
        }
        // The table is empty, so nothing is hashed.
        self.0.reserve(ids.len(), |_| 0);
        (0..ids.len()).for_each(|index| self.add(ids, index));
    }

    #[inline]
    pub fn find(&self, ids: &[MemberId], id: MemberId) -> Option<usize> {
        Some(*self.0.find(hash(id), |&index| ids[index as usize] == id)? as usize)
    }

    #[inline]
    pub fn add(&mut self, ids: &[MemberId], index: usize) {
        (self.0).insert_unique(hash(ids[index]), index as u32, |&it| hash(ids[it as usize]));
    }

    /// Call it before the list's own `swap_remove`.
    pub fn swap_remove(&mut self, ids: &[MemberId], index: usize) {
        if let Ok(entry) = self
            .0
            .find_entry(hash(ids[index]), |&it| it as usize == index)
        {
            entry.remove();
        }
        let last = ids.len() - 1;
        if let Some(moved) = self.0.find_mut(hash(ids[last]), |&it| it as usize == last) {
            *moved = index as u32;
        }
    }
}

/// Ids that follow each other lie side by side in the table, which also wants the top bits to differ.
#[inline(always)]
fn hash(id: MemberId) -> u64 {
    u64::from(id).wrapping_mul(0x9e37_79b9_0000_0001)
}
