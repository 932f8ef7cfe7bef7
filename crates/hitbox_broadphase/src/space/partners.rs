//! The boxes that something outside the index would pair with, as a member of a swarm is.

use super::view::Space;
use crate::{aabb::Aabb, group::Group, id::BoxId, layers::Layers};

impl<'a> Space<'a> {
    /// At least as many as [`partners`](Self::partners) visits. It looks at no box.
    pub fn most_partners(&self, layers: Layers) -> usize {
        self.partner_groups(layers).map(|group| group.len).sum()
    }

    /// Calls `visit` for each box that detects these `layers`, or that they detect.
    pub fn partners(&self, layers: Layers, mut visit: impl FnMut(BoxId, Aabb)) {
        for group in self.partner_groups(layers) {
            let members = self.store.members(group);
            for &id in members.ids {
                if self.store.layers_of(id).interacts_with(layers) {
                    visit(id, members.boxes[id.slot()]);
                }
            }
        }
    }

    /// Calls `visit` for each of those that overlaps or touches `region`, as its spine must too.
    pub fn touching_partners(&self, region: Aabb, layers: Layers, mut visit: impl FnMut(BoxId)) {
        for group in self.partner_groups(layers) {
            self.search_group(group, &region, |id| {
                if self.store.layers_of(id).interacts_with(layers)
                    && self.store.spine_touches(id, &region)
                {
                    visit(id);
                }
            });
        }
    }

    fn partner_groups(self, layers: Layers) -> impl Iterator<Item = &'a Group> {
        self.groups()
            .filter(move |group| group.layers.interacts_with(layers))
    }
}
