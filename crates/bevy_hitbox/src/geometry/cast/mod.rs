//! What a shape meets as it moves in a straight line.

pub(crate) mod faces;
pub(crate) mod ray;
pub(crate) mod sweep;

use bevy::math::DVec2;

use super::composite::contact::deepest_and_way_out;
use super::composite::overlap::overlap_when_moved;
use super::composite::part_hit::{PartHit, first_meeting};
use super::composite::parts::Part;
use super::composite::swept_aabb::Path;
use super::convex::axis_aligned::AxisAlignedDifference;
use super::convex::difference::{Difference, Separation};
use super::convex::{Convex, unit};
use super::world_shape::WorldShape;

/// A cast shape may have sunk into a surface by this share of its size, and still only touch it.
const SKIN: f64 = 1e-5;

/// A slide along a surface may be aimed into it by this angle, as rounding leaves it.
const GLANCING: f64 = 1e-3;

/// How far a cast shape may sink into a surface, and still only touch it. One that was put against a
/// wall is off by the rounding of `f32`, and so are tiles that were meant to be level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skin {
    for_its_size: f64,
    pub most: f64,
}

impl Skin {
    #[inline(always)]
    pub fn of(mover: &WorldShape) -> Self {
        Self {
            for_its_size: SKIN * mover.first_part().rough_size(),
            most: f64::INFINITY,
        }
    }

    #[inline(always)]
    pub fn against(&self, obstacle: &Convex) -> f64 {
        (self.for_its_size + 2.0 * obstacle.rounding()).min(self.most)
    }

    /// What becomes of one part that moves along `path` at another. The path's start is not read.
    #[inline]
    pub fn encounter(&self, mover: &Part, obstacle: &Part, path: Path) -> Encounter {
        let direction = path.direction;
        if obstacle.faces_away_from(direction) || mover.faces_away_from(-direction) {
            return Encounter::Passes;
        }
        let difference = Difference::new(mover.convex, obstacle.convex);
        let Some(line) = difference.line(direction) else {
            return Encounter::Passes;
        };
        let skin = self.against(&obstacle.convex).min(line.width() / 4.0);
        if line.depth() <= skin {
            return Encounter::Grazes;
        }
        let (mut entry, mut sunk) = (line.entry(), 0.0);
        if entry.distance <= difference.tolerance {
            let exit = line.exit().distance;
            if exit <= difference.tolerance {
                // What is flat and has sunk into a polygon is already past its edge.
                sunk = exit * entry.normal.dot(direction);
                let is_flat = |edge| mover.convex.width_across(edge) <= skin;
                if sunk > skin || !unit(obstacle.facing.perp()).is_some_and(is_flat) {
                    return Encounter::Passes;
                }
            } else if entry.distance < -difference.tolerance {
                entry = difference.separation(f64::INFINITY);
                sunk = entry.distance;
            }
            entry.distance = 0.0;
        }
        Encounter::at(entry, sunk, path, skin)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Encounter {
    Passes,
    /// It touches the obstacle somewhere on its line, and goes no deeper than the skin.
    Grazes,
    Stops(Separation),
    /// It starts deeper than the skin, and this is the shortest way out.
    Overlaps(Separation),
}

impl Encounter {
    /// The twin of [`Skin::encounter`], for a mover that is wider than its `skin`.
    #[inline]
    pub fn of_uprights(difference: &AxisAlignedDifference, path: Path, skin: f64) -> Self {
        if difference.depth(path.direction) <= skin {
            return Self::Passes;
        }
        let nearest = difference.separation();
        if nearest.distance >= 0.0 {
            let entry = Separation {
                distance: 0.0,
                ..nearest
            };
            Self::at(entry, nearest.distance, path, skin)
        } else if (nearest.normal.dot(path.direction) >= 0.0) | (-nearest.distance > path.length) {
            Self::Passes
        } else {
            let mut entry = difference.entry(path.direction);
            entry.distance = entry.distance.max(0.0);
            Self::at(entry, 0.0, path, skin)
        }
    }

    /// What becomes of a mover that gets to the obstacle at `entry`, and is `sunk` into it there.
    #[inline(always)]
    fn at(entry: Separation, sunk: f64, path: Path, skin: f64) -> Self {
        let approach = -entry.normal.dot(path.direction);
        if sunk > skin {
            Self::Overlaps(Separation {
                distance: sunk,
                ..entry
            })
        } else if approach <= 0.0
            || (approach < GLANCING && sunk + (path.length - entry.distance) * approach <= skin)
        {
            Self::Passes
        } else {
            Self::Stops(entry)
        }
    }
}

/// Where `mover` first runs into `obstacle` along `path`, and whether it overlaps that from the
/// start. What lies beyond `reach` may be left out.
///
/// A surface that it only touches stops it only if it moves into that surface.
pub(crate) fn cast_shape<'a>(
    mover: &WorldShape<'a>,
    path: Path,
    reach: f32,
    obstacle: &WorldShape<'a>,
) -> Option<(PartHit<'a>, bool)> {
    let (skin, direction) = (Skin::of(mover), path.direction);
    let has_seams = mover.is_composite() || obstacle.is_composite();
    if has_seams
        && overlap_when_moved(mover, obstacle, DVec2::ZERO)
        && let Some((deepest, way_out)) = deepest_and_way_out(mover, obstacle, DVec2::ZERO)
        && way_out.distance > skin.against(&deepest.obstacle.convex)
    {
        let border = Separation {
            distance: 0.0,
            ..way_out
        };
        return Some((PartHit { border, ..deepest }, true));
    }
    let searched = Path {
        length: reach.into(),
        ..path
    };
    let meeting = first_meeting(mover, obstacle, searched, |part, other| {
        let border = match skin.encounter(part, other, path) {
            Encounter::Stops(entry) => entry,
            Encounter::Overlaps(way_out) => Separation {
                distance: 0.0,
                ..way_out
            },
            Encounter::Grazes if has_seams => {
                let aside = 2.0 * skin.against(&other.convex);
                entry_of_seam((mover, obstacle), (part, other), direction, aside)?
            }
            Encounter::Grazes | Encounter::Passes => return None,
        };
        Some((part.convex, border))
    })?;
    let overlaps = || {
        let encounter = skin.encounter(&Part::new(meeting.mover, 0), &meeting.obstacle, path);
        matches!(encounter, Encounter::Overlaps(_))
    };
    Some((meeting, meeting.border.distance == 0.0 && overlaps()))
}

/// A point, or a line along its way, only grazes the parts on both sides of a seam. It is stopped
/// where it would be inside, to whichever side it were moved.
fn entry_of_seam(
    (mover, obstacle): (&WorldShape, &WorldShape),
    (part, other): (&Part, &Part),
    direction: DVec2,
    aside: f64,
) -> Option<Separation> {
    if part.convex.width_across(direction) > aside {
        return None;
    }
    let difference = Difference::new(part.convex, other.convex);
    let line = difference.line(direction)?;
    let (mut entry, exit) = (line.entry(), line.exit().distance);
    entry.distance = entry.distance.max(0.0);
    let ahead = direction * (entry.distance + 32.0 * aside);
    let is_buried = |side| overlap_when_moved(mover, obstacle, ahead + direction.perp() * side);
    (exit >= 0.0 && is_buried(aside) && is_buried(-aside)).then_some(entry)
}
