//! What lies at a point or under a shape, and how deep.

use core::ops::ControlFlow;

use bevy::ecs::entity::Entity;
use bevy::math::{DVec2, Rect, Vec2};
use hitbox_broadphase::{Aabb, BoxId, Cast};

use super::filter::SpatialFilter;
use super::param::SpatialQuery;
use super::results::SpatialResults;
use super::shape::QueryShape;
use crate::geometry::composite::contact::{Contact, contact};
use crate::geometry::composite::overlap::{boxes_overlap, for_each_overlap, overlaps};
use crate::geometry::composite::skin::Skin;
use crate::geometry::world_shape::{WorldShape, is_in_range};
use crate::pose::Pose;
use crate::scratch::{Pool, Scratch, pool};
use crate::shape::collider::Collider;
use crate::space::to_aabb;

pool!(ENTITIES: Entity);
pool!(PARTS: u32);
pool!(PART_PAIRS: (u32, u32));
pool!(CONTACTS: (Entity, Contact));

impl SpatialQuery<'_, '_> {
    /// The colliders that have `point` inside them or on their border, in [order](crate::manual::hits#order).
    pub fn at_point(&self, point: Vec2, filter: SpatialFilter) -> SpatialResults<Entity> {
        if !is_in_range(point) {
            return SpatialResults::none(&ENTITIES);
        }
        // Unlike a search for touching boxes, a cast allows for rounding.
        let standing = Cast {
            start: Aabb {
                min: point.into(),
                max: point.into(),
            },
            direction: [0.0; 2],
            max_distance: 0.0,
        };
        let search = |visit: &mut dyn FnMut(BoxId)| self.visit_along(standing, filter, visit);
        let test = |_, entity, other: &WorldShape| other.contains(point).then_some(entity);
        SpatialResults::new(self.test_each(&ENTITIES, filter, search, test))
    }

    /// The colliders that `shape` would hit at `pose`, in [order](crate::manual::hits#order). As in a pass,
    /// touching is not enough.
    pub fn overlapping(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        filter: SpatialFilter,
    ) -> SpatialResults<Entity> {
        self.test_under(
            &ENTITIES,
            QueryShape::new(shape).at(pose.into()),
            filter,
            |shape, entity, other| overlaps(shape, other).then_some(entity),
        )
    }

    /// The [parts](crate::CastHit::part) of `entity`'s collider that `shape` would hit at `pose`, in
    /// rising order: the cells that a bomb blasts, or the limbs that a blow strikes.
    pub fn parts(
        &self,
        entity: Entity,
        shape: &Collider,
        pose: impl Into<Pose>,
    ) -> SpatialResults<u32> {
        let shape = QueryShape::new(shape);
        let shapes = (shape.with_bounds_at(pose.into())).zip(self.shape_with_bounds_of(entity));
        overlapping_parts(&PARTS, shapes, |_, part| part)
    }

    /// Each [part](crate::CastHit::part) of `entity`'s collider with each of `other`'s that it overlapped
    /// at the last pass, in rising order and whatever their layers: was it the head or the body?
    ///
    /// A swept hit may be over by then. Its [`Impact`](crate::Impact) names the parts that met first.
    pub fn hit_parts(&self, entity: Entity, other: Entity) -> SpatialResults<(u32, u32)> {
        let [own, others] = [entity, other].map(|it| self.shape_with_bounds_of(it));
        let shapes = own.zip(others).filter(|_| self.can_meet(entity, other));
        overlapping_parts(&PART_PAIRS, shapes, |part, other_part| (part, other_part))
    }

    /// How to push `shape`, at `pose`, out of each collider that it overlaps, in
    /// [order](crate::manual::hits#order).
    ///
    /// The first [excluded](SpatialFilter::excluding) entity, or else the excluded owner, is taken to
    /// be the shape's own. Two entities that ask this way get opposite normals, even when they stand
    /// on one spot.
    pub fn contacts(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        filter: SpatialFilter,
    ) -> SpatialResults<(Entity, Contact)> {
        let asker = (filter.excluded.first().copied()).or(filter.excluded_owner);
        self.test_under(
            &CONTACTS,
            QueryShape::new(shape).at(pose.into()),
            filter,
            |shape, entity, other| {
                let contact =
                    self.mutual_contact((asker.unwrap_or(entity), shape), (entity, other))?;
                Some((entity, contact))
            },
        )
    }

    /// How to push `entity` out of `other`, if they overlapped at the last pass, whatever their
    /// layers. With the two swapped, the normal is exactly opposite. Two entities in different spaces
    /// have no contact, and no [`hit_parts`](Self::hit_parts).
    #[must_use]
    pub fn contact(&self, entity: Entity, other: Entity) -> Option<Contact> {
        if !self.can_meet(entity, other) {
            return None;
        }
        self.mutual_contact(
            (entity, &self.shape_of(entity)?),
            (other, &self.shape_of(other)?),
        )
    }

    /// Whether they are two, and in one space.
    fn can_meet(&self, entity: Entity, other: Entity) -> bool {
        let space_of = |entity| Some(self.tree.space_of(self.tree.proxies.find(entity)?));
        entity != other && space_of(entity) == space_of(other)
    }

    fn shape_with_bounds_of(&self, entity: Entity) -> Option<(WorldShape<'_>, Rect)> {
        let (id, shape) = (self.tree.proxies.find(entity)?, self.shape_of(entity)?);
        Some((shape, self.tree.bounds_of(id, &shape)))
    }

    /// Puts each collider that may overlap a valid `shape` to `test`.
    fn test_under<T>(
        &self,
        pool: &'static Pool<T>,
        shape: Option<WorldShape>,
        filter: SpatialFilter,
        test: impl Fn(&WorldShape, Entity, &WorldShape) -> Option<T>,
    ) -> SpatialResults<T> {
        let Some(shape) = shape else {
            return SpatialResults::none(pool);
        };
        let bounds = shape.bounds();
        let search = |visit: &mut dyn FnMut(BoxId)| match shape.spine(Vec2::ZERO) {
            Some(spine) => {
                let cast = Cast {
                    start: to_aabb(spine.start),
                    direction: spine.travel.into(),
                    max_distance: 1.0,
                };
                self.visit_along(cast, filter, visit);
            }
            None => (self.tree.space(filter.space)).touching(to_aabb(bounds), filter.mask, visit),
        };
        let test = |id, entity, other: &WorldShape| {
            boxes_overlap(bounds, self.tree.bounds_of(id, other))
                .then(|| test(&shape, entity, other))?
        };
        SpatialResults::new(self.test_each(pool, filter, search, test))
    }

    /// Works the contact out from the side of the first in order, so that both sides break a tie between
    /// equally short ways out alike.
    fn mutual_contact(
        &self,
        (entity, shape): (Entity, &WorldShape),
        (other, other_shape): (Entity, &WorldShape),
    ) -> Option<Contact> {
        if self.tree.proxies.order_of(entity) <= self.tree.proxies.order_of(other) {
            contact(shape, other_shape)
        } else {
            contact(other_shape, shape).map(Contact::flipped)
        }
    }
}

/// What `name` makes of each pair of parts that overlaps, once and in rising order.
fn overlapping_parts<T: Ord>(
    pool: &'static Pool<T>,
    shapes: Option<((WorldShape, Rect), (WorldShape, Rect))>,
    name: impl Fn(u32, u32) -> T,
) -> SpatialResults<T> {
    let mut found = Scratch::from(pool);
    if let Some(((a, _), (b, _))) = shapes.filter(|(a, b)| boxes_overlap(a.1, b.1)) {
        let _ = for_each_overlap((&a, &b), DVec2::ZERO, Skin::NONE, &mut |pair| {
            found.push(name(pair.mover.index, pair.obstacle.index));
            ControlFlow::Continue(())
        });
    }
    found.sort_unstable();
    found.dedup();
    SpatialResults::new(found)
}
