//! What the tests share.

pub mod allocator;
mod game;
pub mod log;
mod scenes;

use bevy::prelude::*;
pub use game::{Events, Game, THREADS_VARIABLE, start_threads};
pub use scenes::{any_rotation, any_shape, any_spot, each_search, overlaps_one_by_one};

pub type Pair = (Entity, Entity);

/// A game's own disabling component. Its storage keeps Bevy from handing out whole tables.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Hidden;

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

/// Puts pairs in the order of events: by entity index.
pub fn in_order(pairs: impl IntoIterator<Item = Pair>) -> Vec<Pair> {
    let mut pairs: Vec<_> = pairs.into_iter().collect();
    pairs.sort_by_key(|(entity, other)| (entity.index_u32(), other.index_u32()));
    pairs
}

/// Both directions of a hit.
pub fn mutual(a: Entity, b: Entity) -> Vec<Pair> {
    in_order([(a, b), (b, a)])
}

pub trait InsertIf {
    fn insert_if(&mut self, bundle: impl Bundle, condition: bool) -> &mut Self;
}

impl InsertIf for EntityWorldMut<'_> {
    fn insert_if(&mut self, bundle: impl Bundle, condition: bool) -> &mut Self {
        if condition { self.insert(bundle) } else { self }
    }
}
