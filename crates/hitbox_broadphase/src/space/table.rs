//! The spaces that have boxes, by id.

use crate::{buffer::Buffer, grouping::Grouping, id::SpaceId, work};

/// In rising order of id. Groupings are boxed, so that a search or a removal touches little memory.
#[derive(Default)]
pub(crate) struct SpaceTable(Vec<(SpaceId, Box<Grouping>)>);

impl SpaceTable {
    #[inline]
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The position of a space, or else the one that it would have.
    #[inline(always)]
    pub fn find(&self, id: SpaceId) -> Result<usize, usize> {
        // Ids mostly count up from the first, and then need no search.
        let guess = self
            .0
            .first()
            .map_or(0, |first| id.0.wrapping_sub(first.0.0)) as usize;
        match self.0.get(guess) {
            Some(&(found, _)) if found == id => Ok(guess),
            _ => self.search(id),
        }
    }

    fn search(&self, id: SpaceId) -> Result<usize, usize> {
        self.0.binary_search_by_key(&id, |&(id, _)| id)
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> (SpaceId, &Grouping) {
        let (id, grouping) = &self.0[position];
        (*id, grouping)
    }

    pub fn get_mut(&mut self, position: usize) -> &mut Grouping {
        &mut self.0[position].1
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Grouping> {
        self.0.iter_mut().map(|(_, grouping)| &mut **grouping)
    }

    /// Adds spaces that it lacks. The `ids` may repeat.
    pub fn add(&mut self, mut ids: Vec<SpaceId>) {
        ids.sort_unstable();
        ids.dedup();
        self.0
            .extend(ids.into_iter().map(|id| (id, Box::new(Grouping::new()))));
        work::add(self.len());
        self.0.sort_by_key(|&(id, _)| id);
        debug_assert!(self.0.is_sorted_by(|a, b| a.0 < b.0));
    }

    pub fn remove(&mut self, position: usize) {
        self.0.remove(position);
        self.0.fit(self.len());
    }

    pub fn remove_empty(&mut self) {
        work::add(self.len());
        self.0.retain(|(_, grouping)| !grouping.is_empty());
        self.0.fit(self.len());
    }
}
