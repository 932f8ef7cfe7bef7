//! The one pair of parts that decides a cast, a sweep or a contact.

use bevy::math::{DVec2, Vec2};

use super::depenetration::Planes;
use super::parts::{Part, Parts, for_each_pair};
use super::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::Convex;
use crate::geometry::convex::difference::{Difference, Separation, TILT};

/// Where a ray or a cast shape meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SurfaceHit {
    pub distance: f32,
    pub point: Vec2,
    pub normal: Vec2,
    pub part: u32,
}

/// Two parts at the start of a move, and how far the mover gets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartHit<'a> {
    pub mover: Convex<'a>,
    pub obstacle: Part<'a>,
    pub border: Separation,
}

impl PartHit<'_> {
    pub fn point(&self, direction: DVec2) -> DVec2 {
        let mover = self.mover.moved(direction * self.border.distance);
        contact_point(&mover, &self.obstacle.convex, self.border.normal)
    }

    pub fn surface_hit(&self, direction: DVec2) -> SurfaceHit {
        SurfaceHit {
            distance: self.border.distance as f32,
            point: self.point(direction).as_vec2(),
            normal: self.border.normal.as_vec2(),
            part: self.obstacle.index,
        }
    }
}

/// The pair that `stop` halts soonest along `path`. `stop` also says where the mover started.
#[inline]
pub(crate) fn first_meeting<'a>(
    mover: &impl Parts<'a>,
    obstacles: &impl Parts<'a>,
    path: Path,
    stop: impl Fn(&Part<'a>, &Part<'a>) -> Option<(Convex<'a>, Separation)>,
) -> Option<PartHit<'a>> {
    let (mut first, mut least) = (None, GO_ON);
    for_each_pair(mover, obstacles, path, |mover, obstacle| {
        if let Some((mover, border)) = stop(mover, obstacle).filter(|it| it.1.distance < least) {
            least = border.distance;
            first = Some(PartHit {
                mover,
                obstacle: *obstacle,
                border,
            });
        }
        least
    });
    first
}

/// Stops at `entry`. Parts that are past it stop at once, facing the shortest way out.
pub(crate) fn stop_at(entry: Separation, difference: &Difference) -> Separation {
    if entry.distance > difference.tolerance {
        entry
    } else if entry.distance >= -difference.tolerance {
        Separation {
            distance: 0.0,
            ..entry
        }
    } else {
        Separation {
            distance: 0.0,
            ..difference.separation(f64::INFINITY)
        }
    }
}

/// The deepest of the pairs that `counts` accepts, and the ways out of them.
pub(crate) fn deepest_pair<'a>(
    a: &impl Parts<'a>,
    b: &impl Parts<'a>,
    shift: DVec2,
    counts: impl Fn(&Part, &Part) -> bool,
) -> (Option<PartHit<'a>>, Planes) {
    let (mut deepest, mut planes) = (None::<PartHit>, Planes::default());
    for_each_pair(a, b, Path::staying_at(shift), |mover, obstacle| {
        if counts(mover, obstacle) {
            let border = Difference::new(mover.convex, obstacle.convex).separation(f64::INFINITY);
            planes.push(border);
            if deepest
                .as_ref()
                .is_none_or(|it| border.distance >= it.border.distance)
            {
                deepest = Some(PartHit {
                    mover: mover.convex,
                    obstacle: *obstacle,
                    border,
                });
            }
        }
        GO_ON
    });
    (deepest, planes)
}

/// The point of `obstacle`'s surface with this `normal` that faces `mover`. Where two flat sides
/// meet, it is the middle of what they share.
pub(crate) fn contact_point(mover: &Convex, obstacle: &Convex, normal: DVec2) -> DVec2 {
    let tangent = normal.perp();
    let side_of = |part: &Convex, facing: DVec2| {
        let center = part.center - obstacle.center;
        [-TILT, TILT].map(|tilt| (center + part.support(facing + tangent * tilt)).dot(tangent))
    };
    let ([a_start, a_end], [b_start, b_end]) = (side_of(mover, -normal), side_of(obstacle, normal));
    let along = a_start.max(b_start).midpoint(a_end.min(b_end));
    obstacle.center + normal * obstacle.support(normal).dot(normal) + tangent * along
}
