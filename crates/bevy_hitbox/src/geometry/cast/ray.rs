//! What a ray meets.

use bevy::math::{DVec2, Vec2};

use crate::geometry::composite::overlap::overlaps;
use crate::geometry::composite::part_hit::{PartHit, SurfaceHit, first_meeting, stop_at};
use crate::geometry::composite::parts::{Part, Parts};
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::Convex;
use crate::geometry::convex::axis_aligned::AxisAlignedDifference;
use crate::geometry::convex::difference::{Difference, Separation};
use crate::geometry::world_shape::WorldShape;

/// Where a ray along a unit `direction` first meets a shape, its border included.
///
/// A ray that starts in the shape meets it at once, with a normal that points back. What lies
/// beyond `reach` may be left out.
pub(crate) fn cast_ray(
    origin: Vec2,
    direction: DVec2,
    reach: f32,
    shape: &WorldShape,
) -> Option<SurfaceHit> {
    let (start, path) = (WorldShape::point(origin), Path::along(direction, reach));
    let hit = |border: Separation, part| SurfaceHit {
        distance: border.distance as f32,
        point: (origin.as_dvec2() + direction * border.distance).as_vec2(),
        normal: border.normal.as_vec2(),
        part,
    };
    let from_inside = Separation {
        distance: 0.0,
        normal: -direction,
    };
    if let Some(part) = shape.polygon_around(origin.as_dvec2()) {
        return Some(hit(from_inside, part));
    }
    let meeting = first_meeting(
        &Convex::point(origin.as_dvec2()),
        shape,
        path,
        |start, obstacle| {
            if let Some(entry) = entry_through_a_side(&start.convex, obstacle, direction) {
                return Some((start.convex, entry));
            }
            let start = sidestep(start.convex, &obstacle.convex, direction);
            let difference = Difference::new(start, obstacle.convex);
            let line = difference.line(direction)?;
            let entry = line.entry();
            if obstacle.faces_away_from(direction) {
                // A ray meets an edge from behind only where it starts on it.
                if entry.distance > difference.tolerance {
                    return None;
                }
            } else if entry.distance >= -difference.tolerance {
                let entry = line.head_on_at_a_corner(entry, obstacle.convex.rounding());
                return Some((start, stop_at(entry, &difference)));
            }
            let is_inside = difference.separation(0.0).distance >= -difference.tolerance;
            is_inside.then_some((start, from_inside))
        },
    )?;
    if !shape.is_composite() {
        Some(hit(meeting.border, meeting.obstacle.index))
    } else if meeting.border.distance == 0.0 && overlaps(&start, shape) {
        Some(hit(from_inside, meeting.obstacle.index))
    } else {
        let PartHit {
            border, obstacle, ..
        } = without_seam(meeting, (&start, shape), path);
        Some(hit(border, obstacle.index))
    }
}

/// Where a ray enters an unturned rectangle, if no rounding could make that a matter of doubt.
#[inline]
fn entry_through_a_side(ray: &Convex, obstacle: &Part, direction: DVec2) -> Option<Separation> {
    let block =
        (obstacle.convex.as_axis_aligned()).filter(|it| it.radius == 0.0 && !obstacle.is_edge())?;
    let difference = AxisAlignedDifference::new(&ray.as_axis_aligned()?, &block);
    let (entry, rounding) = (difference.entry(direction), obstacle.convex.rounding());
    let is_plain = difference.depth(direction).min(entry.distance) > rounding
        && !difference.is_near_a_corner(direction, entry, rounding);
    is_plain.then_some(entry)
}

/// The corner of a part need not be one of its composite.
fn without_seam<'a>(
    mut meeting: PartHit<'a>,
    pair: (&impl Parts<'a>, &impl Parts<'a>),
    path: Path,
) -> PartHit<'a> {
    let rounding = meeting.obstacle.convex.rounding();
    if meeting.is_at_a_corner(path.direction, rounding)
        && let [Some(left), Some(right)] = meeting.open_faces(pair, path, rounding, |_, _| true)
    {
        if left.border.normal.abs_diff_eq(right.border.normal, 1e-3) {
            return meeting.or_most_glancing([Some(left), Some(right)], path.direction);
        }
        meeting.border.normal = -path.direction;
    }
    meeting
}

/// Moves a ray that would miss `obstacle` by a rounding error sideways, so that it grazes it.
/// Tiles that were meant to abut may be that far apart.
pub(crate) fn sidestep<'a>(ray: Convex<'a>, obstacle: &Convex, direction: DVec2) -> Convex<'a> {
    let toward = obstacle.center - ray.center;
    let near_misses = -obstacle.rounding()..0.0;
    for way in [direction.perp(), -direction.perp()] {
        let reach = (toward + obstacle.support(way) - ray.support(-way)).dot(way);
        if near_misses.contains(&reach) {
            return ray.moved(way * reach);
        }
    }
    ray
}
