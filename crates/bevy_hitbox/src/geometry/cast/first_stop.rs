//! The first step of a cast: the pair of parts that stops the mover first.

use bevy::math::DVec2;

use super::options::{Cast, Place, Stop, Touch};
use crate::geometry::composite::pair::PartPair;
use crate::geometry::composite::part::{Part, Parts, Probe, Shapes, break_if, for_each_pair};
use crate::geometry::composite::seams::{Lines, PROBE_DISTANCE, is_interior};
use crate::geometry::composite::swept_aabb::{GO_ON, Path};
use crate::geometry::convex::{Convex, Separation};

/// A slide along a surface may be aimed into it by this angle, as rounding leaves it.
const GLANCING: f64 = 1e-3;

/// A ray that is within this angle of a face runs along it.
const PARALLEL: f64 = 1e-6;

/// What becomes of one part on its way to another, unless it passes.
pub(super) enum Encounter {
    /// It goes no deeper than the skin, and has no width. So it may be on a seam.
    Grazes(Separation),
    Stops(Separation),
    /// It starts deeper than the skin, and this is the normal of the way out.
    Overlaps(DVec2),
}

impl Cast<'_> {
    /// Where the mover first gets into the obstacles. What lies beyond `max_distance` may be left
    /// out. Unless it is a ray, it must not start wholly inside a polygon, or around one.
    // Inlined, so that each caller searches its own kinds of parts with no call through `dyn`.
    #[inline(always)]
    pub fn first_stop(
        &self,
        shapes @ (mover, obstacles): Shapes,
        max_distance: f64,
    ) -> Option<Stop> {
        let mut first = None;
        if self.is_ray && obstacles.has_polygon() {
            first = self.start_in_a_polygon(mover, obstacles);
        }
        let mut length = if first.is_some() {
            0.0
        } else {
            max_distance.min(self.path.length)
        };
        // An edge that has sunk by the skin has left the box of what it lies on.
        let margin = if mover.has_polygon() || obstacles.has_polygon() {
            (self.skin).against(&Convex::point(DVec2::splat(self.magnitude)))
        } else {
            0.0
        };
        let path = Path {
            length,
            ..self.path
        };
        for_each_pair(shapes, path, margin, |part, obstacle| {
            let pair = PartPair::new(part, self.path.start, obstacle);
            if let Some(stop) = self.stop_of(pair, shapes, length) {
                length = length.min(self.keep_first(&mut first, stop, |_, _| false));
            }
            length
        });
        first
    }

    /// A ray has no part to meet there. From a border, it counts if it leads in.
    fn start_in_a_polygon(&self, ray: &dyn Parts, obstacles: &dyn Parts) -> Option<Stop> {
        let (
            Path {
                start, direction, ..
            },
            mut found,
        ) = (self.path, None);
        ray.search(
            &|| obstacles.region(Path::staying_at(-start)),
            &mut |part| {
                let point = part.convex.center + part.convex.support(direction) + start;
                let (_, tolerance) = self.margins(&Convex::point(point));
                let probe = Probe {
                    point,
                    tolerance: self.skin.against(&Convex::point(point)),
                    direction,
                };
                let _ = obstacles.polygons_around(probe, &mut |polygon| {
                    let (distance, normal) = (0.0, -direction);
                    let hit = PartPair::new(part, start, polygon)
                        .hit(Separation { distance, normal }, point);
                    let place = Place::Corner;
                    found = Some(Stop {
                        hit,
                        place,
                        tolerance,
                    });
                    break_if(true)
                });
                GO_ON
            },
        );
        found
    }

    #[inline(never)]
    fn stop_of(&self, pair: PartPair, shapes: Shapes, max_distance: f64) -> Option<Stop> {
        let direction = self.path.direction;
        // An edge is met only from outside.
        let is_behind = |facing: DVec2| {
            let margin = if self.is_ray {
                PARALLEL * facing.abs().element_sum()
            } else {
                0.0
            };
            facing != DVec2::ZERO && facing.dot(direction) >= margin
        };
        if is_behind(pair.obstacle.facing) || is_behind(-pair.mover.facing) {
            return None;
        }
        let (skin, tolerance) = self.margins(&pair.obstacle.convex);
        let encounter = if self.is_ray {
            self.ray_encounter(pair, skin, max_distance)?
        } else {
            self.shape_encounter(pair, (skin, tolerance), max_distance)?
        };
        let (mut entry, mut place) = match encounter {
            Encounter::Stops(entry) => (entry, Place::Face),
            Encounter::Grazes(entry) => (
                self.enters_a_seam(pair, entry, shapes, tolerance)?,
                Place::Corner,
            ),
            Encounter::Overlaps(normal) => (
                Separation {
                    distance: 0.0,
                    normal,
                },
                Place::Inside,
            ),
        };

        let pair = pair.moved(direction * entry.distance);
        let tolerance = self.corner_size(&pair.obstacle.convex);
        let sides = pair.sides(entry.normal);
        let blocks = |normal: DVec2| {
            let touch = Touch {
                shift: pair.shift,
                point: sides.point(),
                normal,
                is_deep: place == Place::Inside,
            };
            self.blocks
                .is_none_or(|blocks| blocks(pair.obstacle, touch))
        };
        let is_corner = (sides.is_at_a_point() || sides.room_to_slide() <= tolerance)
            && !pair.obstacle.convex.is_rounded();
        if !blocks(entry.normal) {
            let faces = is_corner.then(|| pair.faces(entry.normal, tolerance))?;
            entry.normal = (faces.into_iter()).find(|&it| it.dot(direction) < 0.0 && blocks(it))?;
        }
        // A ray that starts on a border may start on a seam.
        if is_corner || (self.is_ray && entry.distance == 0.0) {
            place = place.min(Place::Corner);
        }
        let hit = pair.hit(entry, sides.point());
        Some(Stop {
            hit,
            place,
            tolerance,
        })
    }

    /// A shape must get deeper than the skin.
    #[inline(always)]
    pub(super) fn shape_encounter(
        &self,
        pair: PartPair,
        (skin, tolerance): (f64, f64),
        max_distance: f64,
    ) -> Option<Encounter> {
        let (
            Path {
                direction, length, ..
            },
            difference,
        ) = (self.path, pair.difference());
        let (line, zero) = (difference.line(direction, tolerance)?, difference.tolerance);
        let (is_exact, skin) = (skin == 0.0, skin.min(line.width() / 4.0).max(zero));
        if line.depth() <= skin {
            let has_no_width =
                |part: &Part| part.is_thin() && part.convex.width_across(direction) <= tolerance;
            let may_enter = (has_no_width(pair.mover) || has_no_width(pair.obstacle))
                && line.entry().distance < max_distance.min(length - zero)
                && line.exit().distance >= -zero;
            return may_enter.then(|| Encounter::Grazes(line.entry()));
        }
        let (mut entry, mut sunk) = (line.entry(), 0.0);
        if entry.distance > max_distance + zero {
            return None;
        }
        let is_flat = || pair.flat_normal(direction, skin).is_some();
        if entry.distance <= zero {
            let exit = line.exit().distance;
            if exit <= zero {
                // What lies flat on a polygon's edge is already past it, and has the inside ahead.
                sunk = exit * entry.normal.dot(direction);
                (sunk <= skin && pair.facing() != DVec2::ZERO && is_flat()).then_some(())?;
            } else if entry.distance < -zero {
                entry = pair.separation_beyond(skin);
                sunk = entry.distance;
                if sunk > skin {
                    return Some(Encounter::Overlaps(entry.normal));
                }
            }
            entry.distance = 0.0;
        }
        let approach = -entry.normal.dot(direction);
        let stays_shallow = sunk + (length - entry.distance) * approach <= skin;
        // Arriving on a line with no thickness counts, because leaving it does not.
        let may_stay =
            approach < GLANCING || (is_exact && !(pair.facing() == DVec2::ZERO && is_flat()));
        (approach > 0.0 && !(stays_shallow && may_stay)).then_some(Encounter::Stops(entry))
    }

    /// A ray need only touch, unless it starts on the border and leads away.
    #[inline(always)]
    fn ray_encounter(&self, pair: PartPair, skin: f64, max_distance: f64) -> Option<Encounter> {
        let (direction, difference) = (self.path.direction, pair.difference());
        let line = difference.line(direction, pair.obstacle.convex.rounding())?;
        let (entry, skin) = (line.entry(), skin.max(difference.tolerance));
        if entry.distance > max_distance + difference.tolerance {
            return None;
        }
        if entry.distance <= difference.tolerance || line.depth() <= skin {
            return Self::ray_near_a_border(pair, direction, entry, skin, line.exit().distance);
        }
        Some(Encounter::Stops(entry))
    }

    #[inline(never)]
    fn ray_near_a_border(
        pair: PartPair,
        direction: DVec2,
        entry: Separation,
        skin: f64,
        exit: f64,
    ) -> Option<Encounter> {
        let difference = pair.difference();
        let nearest = difference.separation();
        if nearest.distance > skin {
            return Some(Encounter::Overlaps(-direction));
        } else if nearest.distance < -skin {
            return (entry.distance > 0.0).then_some(Encounter::Stops(entry));
        }
        let mut leads_away = exit <= skin || nearest.normal.dot(direction) > PARALLEL;
        difference.face_normals(nearest.normal, |face| {
            leads_away |= face.dot(direction) > PARALLEL && difference.extent(face) <= skin;
        });
        let (distance, normal) = if entry.distance > difference.tolerance {
            (entry.distance, entry.normal)
        } else {
            (0.0, nearest.normal)
        };
        (!leads_away).then_some(Encounter::Stops(Separation { distance, normal }))
    }

    /// A point, or a line along the path, only grazes the parts on both sides of a seam or a joint.
    /// It stops at `entry` if it is in their interior just after, or crosses their lines.
    #[cold]
    fn enters_a_seam(
        &self,
        pair: PartPair,
        mut entry: Separation,
        (mover, obstacles): Shapes,
        tolerance: f64,
    ) -> Option<Separation> {
        fn is_flanked(tip: DVec2, direction: DVec2, shape: &dyn Parts, tolerance: f64) -> bool {
            let ahead = tip + direction * (4.0 * PROBE_DISTANCE * tolerance);
            is_interior(ahead, shape, tolerance)
                || Lines::along(direction).cross(&Lines::at(tip, shape, tolerance))
        }
        entry.distance = entry.distance.max(0.0);
        let (shift, direction) = (self.path.at(entry.distance), self.path.direction);
        let tip = |part: &Part, way: DVec2| {
            let has_no_width = part.is_thin() && part.convex.width_across(way) <= tolerance;
            has_no_width.then(|| part.convex.center + part.convex.support(way))
        };
        let enters = (tip(pair.mover, direction))
            .is_some_and(|tip| is_flanked(tip + shift, direction, obstacles, tolerance))
            || (tip(pair.obstacle, -direction))
                .is_some_and(|tip| is_flanked(tip - shift, -direction, mover, tolerance));
        enters.then_some(entry)
    }
}
