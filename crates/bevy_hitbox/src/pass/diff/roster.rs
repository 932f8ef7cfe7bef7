//! Takes the snapshots of the ranked colliders, or keeps those of the last pass.

use std::sync::Arc;

use super::ranks::Ranks;
use crate::history::colliders::Colliders;
use crate::history::overwrite;
use crate::history::places::KeySort;
use crate::space::LinearQuadtree;

#[derive(Default)]
pub(super) struct Roster {
    colliders: Arc<Colliders>,
    /// The ones before, as memory for the next.
    spare: Arc<Colliders>,
    key_sort: KeySort,
}

impl Roster {
    /// Takes them anew if the `ranks` are new, and shares them with a table.
    pub fn update(
        &mut self,
        tree: &LinearQuadtree,
        (ranks, are_new): (&Ranks, bool),
        of_table: &mut Arc<Colliders>,
    ) {
        let snapshots = tree.snapshots();
        let all = ranks.ids().map(|id| snapshots.get(id));
        let keys = (ranks.ids()).map(|id| tree.proxies.set_of(id).key(id.slot()));
        // The table is that of two passes ago, and must first let go of the spare.
        *of_table = Arc::clone(&self.colliders);
        if are_new {
            core::mem::swap(&mut self.colliders, &mut self.spare);
            let colliders = overwrite(&mut self.colliders);
            colliders.refill(all.clone(), snapshots.are_plain());
            if tree.proxies.has_keys() {
                colliders.places.refill(keys.clone(), &mut self.key_sort);
            } else {
                (colliders.places, self.key_sort) = Default::default();
            }
            *of_table = Arc::clone(&self.colliders);
        } else if self.spare.len() > 2 * self.colliders.len() {
            self.spare = Arc::clone(&self.colliders);
        }
        debug_assert!(of_table.iter().eq(all));
        debug_assert!(keys.zip(of_table.places.keys()).all(|(a, b)| a == b));
    }
}
