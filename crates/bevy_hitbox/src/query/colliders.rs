//! Some of the colliders of the last pass, as one union of parts.

use bevy::math::DVec2;
use hitbox_broadphase::BoxId;

use crate::geometry::composite::parts::{Part, Parts};
use crate::geometry::composite::swept_aabb::{Path, Reach, STOP, SweptAabb};
use crate::geometry::world_shape::WorldShape;
use crate::proxies::Proxies;

/// A [`Part::collider`] of these is the bits of a [`BoxId`].
#[derive(Clone, Copy)]
pub(crate) struct Colliders<'s, 'a> {
    pub proxies: &'a Proxies,
    /// In an order that no setting changes.
    pub ids: &'s [BoxId],
    /// Whether what is one-way is left out.
    pub are_solid: bool,
}

impl<'a> Colliders<'_, 'a> {
    /// The shapes that count whole, but for their one-way tiles.
    fn shapes(&self) -> impl Iterator<Item = (BoxId, WorldShape<'a>)> {
        let counts = |id: &&BoxId| !self.are_solid || self.proxies.one_way(**id).is_none();
        (self.ids.iter().filter(counts)).filter_map(|&id| Some((id, self.proxies.shape(id)?)))
    }
}

impl<'a> Parts<'a> for Colliders<'_, 'a> {
    #[inline]
    fn search(
        &self,
        window: impl FnOnce() -> SweptAabb,
        mut visit: impl FnMut(&Part<'a>) -> Reach,
    ) {
        let (window, mut reach) = (window(), Reach::INFINITY);
        for (id, shape) in self.shapes() {
            let one_way = self.proxies.one_way(id);
            shape.search(
                || window.clone(),
                #[inline(always)]
                |part| {
                    if !(self.are_solid && part.one_way.is_some()) {
                        reach = visit(&Part {
                            collider: id.to_bits(),
                            one_way: one_way.or(part.one_way),
                            ..*part
                        });
                    }
                    reach
                },
            );
            if reach == STOP {
                return;
            }
        }
    }

    fn window(&self, path: Path) -> SweptAabb {
        let corners = (self.shapes()).map(|(_, shape)| shape.window(Path::default()).corners());
        let union = corners.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
        SweptAabb::between(union.unwrap_or_default(), path)
    }

    fn has_polygon(&self) -> bool {
        self.shapes().any(|(_, shape)| shape.has_polygon())
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.shapes().any(|(_, shape)| shape.surrounds(point))
    }
}
