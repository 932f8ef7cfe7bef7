//! Gets a body out of what it starts in, and never through anything solid.

use core::ops::ControlFlow;

use bevy::math::DVec2;

use super::state::Mover;
use super::surroundings::Solid;
use crate::geometry::cast::{Cast, Stop};
use crate::geometry::composite::depenetration::{Depenetration, Exit, compass};
use crate::geometry::composite::overlap::{for_each_overlap, overlaps_by};
use crate::geometry::composite::pair::PartPair;
use crate::geometry::composite::part::{Part, Shapes};
use crate::geometry::composite::skin::Skin;
use crate::geometry::composite::swept_aabb::Path;
use crate::geometry::convex::{Convex, Margin, unit};
use crate::scratch::{Scratch, pool};

/// Two surfaces that squeeze a body out more than this many times as fast as they close crush it.
const MAX_LEVERAGE: f64 = 8.0;

/// A way out that crosses one surface by more than this many times the depth leads around what
/// holds the body: along a tunnel, or out from under a press.
const MAX_DETOUR: f64 = 2.0;

pool!(HOLDERS: u32);

impl Mover<'_, '_> {
    /// Whether the body is deeper than its skin in something solid.
    #[inline(always)]
    pub fn is_in_anything(&mut self) -> bool {
        self.cover(Path::staying_at(self.position));
        !(self.surroundings).is_clear_of(&self.body.enclosed_at(self.position))
            && overlaps_by(
                (&*self.body, &Solid(&*self.surroundings)),
                self.position,
                self.body.skin,
            )
    }

    /// Pushes the body out, if there is a way. One that is partly in the open keeps to that space, and
    /// only one that is buried takes the shortest way. Returns whether it is clear.
    #[cold]
    pub fn push_out(&mut self, wish: DVec2) -> bool {
        let (level, skin, start) = (self.surroundings.level, self.body.skin, self.position);
        let (level, anchor) = (&Solid(&level), self.open_point());
        let (mut holders, mut depth) = (Scratch::from(&HOLDERS), 0.0_f64);
        let _ = for_each_overlap((&*self.body, level), start, skin, &mut |pair| {
            if !holders.contains(&pair.obstacle.collider) {
                holders.push(pair.obstacle.collider);
            }
            depth = depth.max(depth_toward(pair, anchor));
            ControlFlow::Continue(())
        });

        if self.is_carried(wish, &holders) {
            self.position += wish;
            return true;
        }
        let is_free = |Exit { push, normal }| {
            let keeps_to_its_space = |anchor| {
                push.dot(normal) <= MAX_DETOUR * depth
                    && has_room((&self.probe(), level), Path::by(anchor, push), skin, &[])
            };
            anchor.is_none_or(keeps_to_its_space)
                && has_room((&*self.body, level), Path::by(start, push), skin, &holders)
        };
        let search = Depenetration {
            shapes: (&*self.body, level),
            shift: start,
            skin,
        };
        let max_distance = anchor.map_or(f64::INFINITY, |_| MAX_LEVERAGE * depth);
        let distances = [self.body.size(), max_distance];
        // Rock may be made of many colliders, and then every way out of it crosses some.
        let buried = || {
            anchor
                .is_none()
                .then(|| search.shortest_exit(distances, &|_| true))?
        };
        let Some(exit) = search.shortest_exit(distances, &is_free).or_else(buried) else {
            // So it slides along what crushes it, whatever that is made of.
            self.body.skin = skin.deepened(depth);
            return false;
        };
        self.position += exit.push;
        true
    }

    /// Whether `wish` sets the body exactly on top of what holds it. That is a platform which has
    /// risen into its rider, and the way that it went is the way out.
    fn is_carried(&mut self, wish: DVec2, holders: &[u32]) -> bool {
        let (path, skin) = (Path::by(self.position, wish), self.body.skin);
        let (end, level) = (self.position + wish, self.surroundings.level);
        wish.dot(self.slopes.up) > 0.0
            && !overlaps_by((&*self.body, &Solid(&level)), end, skin)
            && has_room((&*self.body, &Solid(&level)), path, skin, holders)
            && (self.floor_below(end, self.body.contact_distance()))
                .is_some_and(|floor| holders.contains(&floor.collider))
    }

    /// A disc at the origin, just large enough to fit in no seam.
    fn probe(&self) -> Part<'static> {
        let radius = self.body.contact_distance() / 8.0;
        let (center, margin) = (DVec2::ZERO, Margin::Round(radius));
        Part::new(
            Convex {
                margin,
                ..Convex::point(center)
            },
            0,
        )
    }

    /// The place in the body and in the open that is nearest to its center, as far as rays from
    /// there can tell.
    fn open_point(&self) -> Option<DVec2> {
        let (center, probe) = (self.position + self.body.center, self.probe());
        let search = Depenetration {
            shapes: (&probe, &Solid(&*self.surroundings)),
            shift: center,
            skin: Skin::exactly(probe.convex.rough_size() / 8.0),
        };
        let shortest = search.shortest_exit([self.body.size(); 2], &|_| true);
        let ways = shortest
            .and_then(|exit| unit(exit.push))
            .into_iter()
            .chain(compass());
        let exits = ways.filter_map(|way| {
            let path = Path::by(DVec2::ZERO, self.body.support(way) - self.body.center);
            Some(
                search
                    .follow(
                        DVec2::ZERO,
                        unit(path.direction).unwrap_or(way),
                        path.length,
                    )?
                    .push,
            )
        });
        let nearest = exits.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        Some(center + nearest)
    }
}

/// How deep the body is in a part, by the shortest way out that has `anchor` on its side.
fn depth_toward(pair: PartPair, anchor: Option<DVec2>) -> f64 {
    let (nearest, obstacle) = (pair.separation(), &pair.obstacle.convex);
    let Some(anchor) = anchor else {
        return nearest.distance;
    };
    let (difference, mut least) = (pair.difference(), f64::INFINITY);
    let mut offer = |normal: DVec2| {
        if (anchor - obstacle.center - obstacle.support(normal)).dot(normal) >= 0.0 {
            least = least.min(difference.extent(normal));
        }
    };
    offer(nearest.normal);
    let toward_anchor = PartPair::new(&Part::point(anchor), DVec2::ZERO, pair.obstacle)
        .separation()
        .normal;
    offer(toward_anchor);
    difference.face_normals(toward_anchor, offer);
    if least.is_finite() {
        least
    } else {
        nearest.distance
    }
}

/// Whether a mover gets to the end of `path`, if the `ignored` colliders are not there.
fn has_room(shapes: Shapes, path: Path, skin: Skin, ignored: &[u32]) -> bool {
    let cast = Cast {
        path,
        skin,
        is_ray: false,
        magnitude: 0.0,
        blocks: Some(&|part, _| !ignored.contains(&part.collider)),
    };
    let is_at_the_end = |stop: Stop| {
        (stop.hit.distance - path.length) * stop.hit.normal.dot(path.direction) <= stop.tolerance
    };
    path.length == 0.0
        || cast
            .first_stop(shapes, path.length)
            .is_none_or(is_at_the_end)
}
