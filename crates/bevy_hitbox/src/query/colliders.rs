//! The colliders of the last pass that a filter allows, as one union of parts.

use core::ops::ControlFlow;

use bevy::math::DVec2;
use hitbox_broadphase::BoxId;

use super::filter::SpatialFilter;
use super::param::SpatialQuery;
use crate::geometry::composite::part::{Part, Parts, Probe, Region, Search, Visit};
use crate::geometry::composite::swept_aabb::{MaxDistance, Path, SweptAabb};
use crate::geometry::world_shape::WorldShape;
use crate::scratch::{Scratch, pool};

pool!(pub(crate) BOXES: BoxId);

/// A [`Part::collider`] of these is the bits of a [`BoxId`]. They come in the order of events.
#[derive(Clone, Copy)]
pub(crate) struct Colliders<'a> {
    pub space: &'a SpatialQuery<'a, 'a>,
    pub filter: SpatialFilter<'a>,
}

impl<'a> Colliders<'a> {
    /// Those whose boxes a region may touch.
    #[inline(always)]
    pub fn list(&self, region: &SweptAabb) -> Scratch<BoxId> {
        let mut ids = Scratch::from(&BOXES);
        self.space.list_colliders(region, self.filter, &mut ids);
        ids
    }

    /// Visits the parts of one of them.
    #[inline(always)]
    pub fn search_one(
        &self,
        (id, shape): (BoxId, &WorldShape<'a>),
        region: &SweptAabb,
        mut visit: impl FnMut(Part<'a>) -> MaxDistance,
    ) {
        let one_way = self.space.tree.proxies.one_way(id);
        shape.search_parts(
            &|| region.clone(),
            #[inline(always)]
            |part| {
                visit(Part {
                    collider: id.to_bits(),
                    one_way: one_way.or(part.one_way),
                    ..*part
                })
            },
        );
    }
}

impl Parts for Colliders<'_> {
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>) {
        let (region, mut max_distance) = (region(), MaxDistance::INFINITY);
        for &id in self.list(&region).iter() {
            let Some(shape) = self.space.tree.proxies.shape(id) else {
                continue;
            };
            self.search_one((id, &shape), &region, |part| {
                max_distance = visit(&part);
                max_distance
            });
            if region.shorten(max_distance).is_break() {
                return;
            }
        }
    }

    fn has_polygon(&self) -> bool {
        true
    }

    fn polygons_around(&self, probe: Probe, visit: Visit<Part<'static>>) -> ControlFlow<()> {
        let proxies = &self.space.tree.proxies;
        let region = SweptAabb::new((probe.point, DVec2::ZERO), Path::default());
        let ids = self.list(&region);
        (ids.iter().filter_map(|&id| Some((id, proxies.shape(id)?)))).try_for_each(|(id, shape)| {
            shape.polygons_around(probe, &mut |&part| {
                visit(&Part {
                    collider: id.to_bits(),
                    one_way: proxies.one_way(id),
                    ..part
                })
            })
        })
    }
}
