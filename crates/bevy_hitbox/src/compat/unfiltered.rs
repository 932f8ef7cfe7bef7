//! A query that also sees disabled entities, whichever component disables them.

use bevy::ecs::query::{QueryEntityError, ROQueryItem, ReadOnlyQueryData};
use bevy::ecs::{entity_disabling::DefaultQueryFilters, prelude::*, system::SystemParam};

/// `Allow` must name each disabling component, and a game may register its own. So the default
/// filters are set aside while the query is made. The fields are initialized in order.
#[derive(SystemParam)]
pub(crate) struct Unfiltered<'w, 's, D: ReadOnlyQueryData + 'static> {
    _set_aside: Local<'s, FilterSwap>,
    query: Query<'w, 's, D>,
    _put_back: Local<'s, FilterSwap>,
}

impl<'s, D: ReadOnlyQueryData> Unfiltered<'_, 's, D> {
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<ROQueryItem<'_, 's, D>, QueryEntityError> {
        self.query.get(entity)
    }

    pub fn iter(&self) -> impl Iterator<Item = ROQueryItem<'_, 's, D>> {
        self.query.iter()
    }
}

/// Making one swaps the world's default filters with the [`SpareFilters`].
pub(crate) struct FilterSwap;

#[derive(Resource)]
struct SpareFilters(DefaultQueryFilters);

impl FromWorld for FilterSwap {
    fn from_world(world: &mut World) -> Self {
        let spare = world.remove_resource::<SpareFilters>();
        if let Some(mut filters) = world.get_resource_mut::<DefaultQueryFilters>() {
            let spare = spare.map_or_else(DefaultQueryFilters::empty, |spare| spare.0);
            let replaced = core::mem::replace(&mut *filters, spare);
            world.insert_resource(SpareFilters(replaced));
        }
        Self
    }
}
