//! The order of events in 32 bits, which is all that a search for neighbors has room for.

use bevy::ecs::entity::Entity;
use hitbox_broadphase::Buffer;

use super::partial_column::PartialColumn;
use crate::components::{HitOrder, Order};

/// The colliders with a key are counted off, and the others follow by their entity index.
#[derive(Default)]
pub(crate) struct TieBreaks {
    keyed: Vec<(Order, usize)>,
    places: PartialColumn<Option<u32>>,
}

impl TieBreaks {
    pub(super) fn rebuild(&mut self, keys: &PartialColumn<Option<HitOrder>>, entities: &[Entity]) {
        self.keyed.reuse();
        let keyed = keys.iter().filter(|(_, key)| key.is_some());
        (self.keyed).extend(keyed.map(|(slot, &key)| (Order::new(key, entities[slot]), slot)));
        self.keyed.sort_unstable();
        self.places
            .refill(self.keyed.iter().map(|it| it.1).zip(0..));
    }

    #[inline(always)]
    pub(super) fn of(&self, slot: usize, entity: Entity) -> u32 {
        let place = self.places.get(slot).copied().flatten();
        place.unwrap_or(entity.index_u32().saturating_add(self.keyed.len() as u32))
    }
}
