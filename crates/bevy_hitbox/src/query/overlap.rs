//! What lies at a point or under a shape, and how deep.

use bevy::ecs::entity::Entity;
use bevy::math::{Rect, Vec2};
use hitbox_broadphase::{Aabb, BoxId, Cast};

use super::results::{CONTACTS, ENTITIES, Pool};
use super::{SpatialFilter, SpatialQuery, SpatialResults, is_in_range};
use crate::geometry::{self, WorldShape};
use crate::linear_quadtree::to_aabb;
use crate::{Collider, Contact, Pose};

/// A long, slanted shape is looked up as this many boxes at most.
const MAX_PIECES: usize = 16;

impl SpatialQuery<'_, '_> {
    /// The colliders that have `point` inside them or on their border, in order of entity index.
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
        let test = |entity, figure: &WorldShape<&[Vec2]>| figure.contains(point).then_some(entity);
        SpatialResults::new(self.test_each(&ENTITIES, filter, search, test))
    }

    /// The colliders that `shape` would hit at `pose`, in order of entity index. As in a pass,
    /// touching is not enough.
    pub fn overlapping(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        filter: SpatialFilter,
    ) -> SpatialResults<Entity> {
        self.test_under(
            &ENTITIES,
            shape.world_shape(pose.into()),
            filter,
            |shape, entity, figure| geometry::hits(shape, figure).then_some(entity),
        )
    }

    /// How to push `shape`, at `pose`, out of each collider that it overlaps, in order of entity
    /// index.
    ///
    /// The first [excluded](SpatialFilter::excluding) entity is taken to be the shape's own. Two
    /// entities that ask this way get opposite normals, even when they stand on one spot.
    pub fn contacts(
        &self,
        shape: &Collider,
        pose: impl Into<Pose>,
        filter: SpatialFilter,
    ) -> SpatialResults<(Entity, Contact)> {
        let asker = filter.excluded.first().copied();
        self.test_under(
            &CONTACTS,
            shape.world_shape(pose.into()),
            filter,
            |shape, entity, figure| {
                let contact = mutual_contact((asker.unwrap_or(entity), shape), (entity, figure))?;
                Some((entity, contact))
            },
        )
    }

    /// How to push `entity` out of `other`, if they overlapped at the last pass, whatever their
    /// layers. With the two swapped, the normal is exactly opposite.
    #[must_use]
    pub fn contact(&self, entity: Entity, other: Entity) -> Option<Contact> {
        let figure_of = |entity| {
            let (_, figure) = self.collider(self.tree.proxies.find(entity)?)?;
            self.live.contains(entity).then_some(figure)
        };
        if entity == other {
            return None;
        }
        mutual_contact((entity, &figure_of(entity)?), (other, &figure_of(other)?))
    }

    /// Puts each collider that may overlap a valid `shape` to `test`.
    fn test_under<T>(
        &self,
        pool: &'static Pool<T>,
        shape: Option<WorldShape<&[Vec2]>>,
        filter: SpatialFilter,
        test: impl Fn(&WorldShape<&[Vec2]>, Entity, &WorldShape<&[Vec2]>) -> Option<T>,
    ) -> SpatialResults<T> {
        let Some(shape) = shape else {
            return SpatialResults::none(pool);
        };
        let search = |visit: &mut dyn FnMut(BoxId)| {
            let mut look_in = |piece: Rect| {
                self.tree
                    .index
                    .touching(to_aabb(piece), filter.mask, &mut *visit)
            };
            match shape {
                WorldShape::Upright(simple) => look_in(simple.bounds()),
                _ => shape.cover(Vec2::ZERO, MAX_PIECES, 0.0, look_in),
            }
        };
        let test = |entity, figure: &WorldShape<&[Vec2]>| test(&shape, entity, figure);
        SpatialResults::new(self.test_each(pool, filter, search, test))
    }
}

/// Works the contact out from the side of the lower index, so that both sides break a tie between
/// equally short ways out alike.
fn mutual_contact(
    (entity, figure): (Entity, &WorldShape<&[Vec2]>),
    (other, other_figure): (Entity, &WorldShape<&[Vec2]>),
) -> Option<Contact> {
    if entity.index_u32() <= other.index_u32() {
        geometry::contact(figure, other_figure)
    } else {
        geometry::contact(other_figure, figure).map(Contact::flipped)
    }
}
