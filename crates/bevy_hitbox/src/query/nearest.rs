//! The colliders nearest to a point.

use bevy::ecs::entity::Entity;
use bevy::math::Vec2;
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use hitbox_broadphase::{Anchor, BoxId, Measure, NearestQuery, Partition, Shapes};

use super::filter::SpatialFilter;
use super::param::SpatialQuery;
use super::results::SpatialResults;
use crate::geometry::world_shape::is_in_range;
use crate::scratch::{Scratch, pool};
use crate::space::proxies::Proxies;

pool!(NEAR_BOXES: hitbox_broadphase::Neighbor);
pool!(NEIGHBORS: Neighbor);

/// What the distance to a collider is measured to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq, Hash)]
#[non_exhaustive]
pub enum DistanceTo {
    /// The nearest point of its shape. From inside, the distance is zero.
    #[default]
    Surface,
    /// Its [`center`](Neighbor::center). This is the faster.
    Center,
}

/// A collider near a point.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor {
    /// Whose collider it is.
    pub entity: Entity,
    /// How far away it is, by the measure that was asked for.
    pub distance: f32,
    /// Where its entity stood in the world at the last pass, with the collider's offset added.
    /// For a segment, it is the midpoint.
    pub center: Vec2,
}

impl SpatialQuery<'_, '_> {
    /// The collider nearest to `point`, no farther than `range`, which may be infinite. Of two that
    /// are equally near, it is the first in [order](crate::manual::hits#order).
    #[must_use]
    pub fn nearest(
        &self,
        point: Vec2,
        range: f32,
        to: DistanceTo,
        filter: SpatialFilter,
    ) -> Option<Neighbor> {
        self.neighbor(self.near_boxes(point, 1, range, to, filter).first()?)
    }

    /// Up to `k` colliders, nearest first. The rules are those of [`nearest`](Self::nearest).
    pub fn k_nearest(
        &self,
        point: Vec2,
        k: usize,
        range: f32,
        to: DistanceTo,
        filter: SpatialFilter,
    ) -> SpatialResults<Neighbor> {
        let boxes = self.near_boxes(point, k, range, to, filter);
        let mut neighbors = Scratch::from(&NEIGHBORS);
        neighbors.extend(boxes.iter().filter_map(|found| self.neighbor(found)));
        SpatialResults::new(neighbors)
    }

    #[inline]
    fn near_boxes(
        &self,
        point: Vec2,
        count: usize,
        range: f32,
        to: DistanceTo,
        filter: SpatialFilter,
    ) -> Scratch<hitbox_broadphase::Neighbor> {
        let measure = match to {
            DistanceTo::Surface => Measure::Surface,
            DistanceTo::Center => Measure::Center,
        };
        let query = NearestQuery {
            point: point.into(),
            // A tile map with no tiles is infinitely far.
            range: if range == f32::INFINITY {
                f32::MAX
            } else {
                range
            },
            mask: filter.mask,
            count,
            measure,
            partition: None,
        };
        let (proxies, mut found) = (&self.tree.proxies, Scratch::from(&NEAR_BOXES));
        if is_in_range(point) {
            let search = |query: NearestQuery, found: &mut Vec<_>| {
                (self.tree.space(filter.space)).nearest(
                    &query,
                    proxies,
                    |id| self.admits(id, filter),
                    found,
                );
            };
            if proxies.has_keys() {
                search_with_keys(query, proxies, search, &mut found);
            } else {
                search(query, &mut found);
            }
        }
        found
    }

    #[inline]
    fn neighbor(&self, found: &hitbox_broadphase::Neighbor) -> Option<Neighbor> {
        let proxies = &self.tree.proxies;
        Some(Neighbor {
            entity: proxies.entity(found.id),
            distance: found.distance,
            center: proxies.shape(found.id)?.center(),
        })
    }
}

/// A [tie break](crate::space::proxies::ProxySet::tie_break) holds within one partition, so each is
/// searched on its own.
fn search_with_keys(
    query: NearestQuery,
    proxies: &Proxies,
    search: impl Fn(NearestQuery, &mut Vec<hitbox_broadphase::Neighbor>),
    found: &mut Vec<hitbox_broadphase::Neighbor>,
) {
    let mut more = Scratch::from(&NEAR_BOXES);
    let is_in_use = |&it: &Partition| !proxies.sets[it as usize].entities.is_empty();
    for partition in Partition::ALL.into_iter().filter(is_in_use).map(Some) {
        if found.is_empty() {
            search(NearestQuery { partition, ..query }, found);
        } else {
            search(NearestQuery { partition, ..query }, &mut more);
            found.append(&mut more);
            found.sort_unstable_by_key(|it| (it.score.to_bits(), proxies.order(it.id)));
        }
    }
    found.truncate(query.count);
}

impl Shapes for Proxies {
    #[inline]
    fn anchor(&self, id: BoxId) -> Anchor {
        let radius = self.packed_shape(id).circle_radius();
        Anchor {
            center: self
                .shape(id)
                .map_or(Vec2::ZERO, |shape| shape.center())
                .into(),
            bounding_radius: radius.unwrap_or(f32::INFINITY),
            rank: self.set_of(id).tie_break(id.slot()),
        }
    }

    fn distance(&self, id: BoxId, point: [f32; 2]) -> Option<f32> {
        let shape = self.shape(id)?;
        let is_its_box = shape.as_axis_aligned().is_some() && self.motion(id).is_still();
        (!is_its_box).then(|| shape.distance_to(point.into()))
    }
}
