//! The impacts of a table's pairs. They stay in the order in which they were found.

use hitbox_broadphase::prefetch;

use super::pair::HitRef;
use crate::geometry::cast::sweep::Impact;

/// Where a pair's impact is, and whether that is as the second sees it.
#[derive(Clone, Copy)]
pub(crate) struct ImpactId(u32);

impl ImpactId {
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn new(index: usize, is_reversed: bool) -> Self {
        Self((index as u32) << 1 | u32::from(is_reversed))
    }
}

#[derive(Default)]
pub(crate) struct Impacts {
    pub list: Vec<Impact>,
    /// By pair. It is empty if none has one.
    pub ids: Vec<ImpactId>,
}

impl Impacts {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    #[inline(always)]
    pub fn of(&self, hit: HitRef) -> Option<Impact> {
        let &ImpactId(id) = self.ids.get(hit.position())?;
        let impact = self.list.get(id as usize >> 1)?;
        Some(impact.flipped_if(hit.is_reversed() != (id & 1 == 1)))
    }

    #[inline(always)]
    pub fn time_key(&self, hit: HitRef) -> u32 {
        Impact::time_key(self.of(hit))
    }

    #[inline(always)]
    pub fn prefetch(&self, hit: HitRef) {
        let index = self.ids[hit.position()].0 as usize >> 1;
        prefetch(self.list.as_ptr().wrapping_add(index));
    }
}
