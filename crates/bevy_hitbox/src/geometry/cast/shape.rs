//! A cast of a shape that a game asks for.

use super::options::{Cast, Place, Stop};
use crate::geometry::composite::contact::depenetrate;
use crate::geometry::composite::overlap::overlaps_by;
use crate::geometry::composite::pair::PartHit;
use crate::geometry::composite::part::{Parts, Shapes};
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::world_shape::WorldShape;

/// The cast of `mover` along `path`, with its skin.
pub(crate) fn cast_of(mover: &WorldShape, path: Path) -> Cast<'static> {
    let hull = mover.hull();
    Cast {
        path,
        skin: Skin::of(&hull, f64::INFINITY),
        is_ray: mover.has_no_width(path.direction),
        magnitude: hull.center.abs().max_element() + hull.rough_size(),
        blocks: None,
    }
}

impl Cast<'_> {
    /// The [first stop](Self::first_stop) of a mover that may start anywhere. If it starts in the
    /// obstacle, the normal is the shortest way out.
    #[inline]
    pub fn first_stop_from_anywhere(
        &self,
        (mover, obstacle): (&WorldShape, &WorldShape),
        max_distance: f64,
    ) -> Option<Stop> {
        let shapes: Shapes = (mover, obstacle);
        let stop = self.first_stop(shapes, max_distance);
        // What starts in a polygon, or along a seam, may meet no part.
        let may_be_inside = stop.is_some_and(|stop| stop.hit.distance == 0.0)
            || obstacle.has_polygon()
            || mover.is_composite();
        if !(may_be_inside && overlaps_by(shapes, self.path.start, self.skin)) {
            return stop;
        }
        let (deepest, way_out) = depenetrate(mover, obstacle)?;
        let hit = PartHit {
            distance: 0.0,
            normal: way_out.normal,
            ..deepest
        };
        let (place, tolerance) = (Place::Inside, 0.0);
        Some(Stop {
            hit,
            place,
            tolerance,
        })
    }
}
