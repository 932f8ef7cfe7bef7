//! The boxes that something outside the index would pair with, as a member of a swarm is.

use super::Index;
use crate::{aabb::Aabb, group::Group, id::BoxId, layers::Layers, spine::band::Band};

impl Index {
    /// At least as many as [`partners`](Self::partners) visits. It looks at no box.
    pub fn most_partners(&self, layers: Layers) -> usize {
        self.partner_groups(layers).map(|group| group.len).sum()
    }

    /// Calls `visit` for each box that detects these `layers`, or that they detect.
    pub fn partners(&self, layers: Layers, mut visit: impl FnMut(BoxId, Aabb)) {
        for group in self.partner_groups(layers) {
            let members = self.members(group);
            for &id in members.ids {
                if self.layers_of(id).interacts_with(layers) {
                    visit(id, members.boxes[id.slot()]);
                }
            }
        }
    }

    /// Calls `visit` for each of those that overlaps or touches `region`, as its spine must too.
    pub fn touching_partners(&self, region: Aabb, layers: Layers, mut visit: impl FnMut(BoxId)) {
        for group in self.partner_groups(layers) {
            self.search_group(group, &region, &mut |id| {
                if self.layers_of(id).interacts_with(layers) && self.spine_touches(id, &region) {
                    visit(id);
                }
            });
        }
    }

    /// Whether any box has a spine.
    #[inline]
    pub fn has_spines(&self) -> bool {
        (self.partitions.iter()).any(|part| !part.contents.spines.is_empty())
    }

    /// Whether the box has no spine, or one that touches `region`.
    #[inline]
    pub fn spine_touches(&self, id: BoxId, region: &Aabb) -> bool {
        (self.spine_of(id)).is_none_or(|spine| Band::of(spine).touches(region))
    }

    /// How wide the box's spine is, if it has one.
    #[inline]
    pub fn spine_width(&self, id: BoxId) -> Option<f32> {
        Some(self.spine_of(id)?.start.extent())
    }

    fn partner_groups(&self, layers: Layers) -> impl Iterator<Item = &Group> {
        let groups = self.groups().map(|(_, group)| group);
        groups.filter(move |group| group.layers.interacts_with(layers))
    }
}
