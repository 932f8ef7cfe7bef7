//! The parts near a body. A move makes several casts, and they share one search of the level.

use bevy::ecs::entity::Entity;
use bevy::math::DVec2;
use hitbox_broadphase::BoxId;

use crate::geometry::parts::{Part, Parts};
use crate::geometry::window::{GO_ON, Path, Reach, Window};
use crate::query::colliders::Colliders;
use crate::query::results::{Scratch, pool};
use crate::query::{SpatialFilter, SpatialQuery};

pool!(NEARBY: Nearby<'static>);

struct Nearby<'a> {
    part: Part<'a>,
    corners: [DVec2; 2],
}

pub(super) struct Surroundings<'a> {
    space: &'a SpatialQuery<'a, 'a>,
    filter: SpatialFilter<'a>,
    drops_through: bool,
    /// The box of which all parts are known, if any.
    known: Option<[DVec2; 2]>,
    ids: Scratch<BoxId>,
    parts: Vec<Nearby<'a>>,
    /// Where the memory of the parts goes back to.
    spare: Scratch<Nearby<'static>>,
}

impl<'a> Surroundings<'a> {
    pub fn new(space: &'a SpatialQuery, filter: SpatialFilter<'a>, drops_through: bool) -> Self {
        let mut spare = Scratch::from(&NEARBY);
        Self {
            space,
            filter,
            drops_through,
            known: None,
            ids: Scratch::from(&crate::query::results::BOXES),
            parts: core::mem::take(&mut *spare),
            spare,
        }
    }

    /// Makes sure that a [search](Parts::search) of `window` misses nothing. If that takes a look at
    /// the level, it goes `slack` farther, for the searches to come.
    #[inline]
    pub fn cover(&mut self, window: Window, slack: f64) {
        let [min, max] = window.corners();
        if !(self.known).is_some_and(|[low, high]| (low.cmple(min) & max.cmple(high)).all()) {
            self.gather(window.grown(slack));
        }
    }

    fn gather(&mut self, mut window: Window) {
        // The box of a long way would hold much of the level.
        self.known =
            (window.length() <= 2.0 * window.half_size.max_element()).then(|| window.corners());
        if let Some(corners) = self.known {
            window = Window::between(corners, Path::default());
        }
        self.space
            .list_colliders(&window, self.filter, &mut self.ids);
        self.parts.clear();
        let colliders = Colliders {
            proxies: &self.space.tree.proxies,
            ids: &self.ids,
            are_solid: self.drops_through,
        };
        colliders.search(
            || window,
            |&part| {
                let (center, half_size) = part.convex.bounds();
                let corners = [center - half_size, center + half_size];
                self.parts.push(Nearby { part, corners });
                GO_ON
            },
        );
    }

    pub fn ids(&self) -> &[BoxId] {
        &self.ids
    }

    /// What is solid of some colliders, near the body or not.
    pub fn solids<'s>(&self, ids: &'s [BoxId]) -> Colliders<'s, 'a> {
        Colliders {
            proxies: &self.space.tree.proxies,
            ids,
            are_solid: true,
        }
    }

    pub fn entity(&self, part: &Part) -> Entity {
        (self.space.tree.proxies).entity(BoxId::from_bits(part.collider))
    }
}

impl<'a> Parts<'a> for Surroundings<'a> {
    #[inline]
    fn search(&self, window: impl FnOnce() -> Window, mut visit: impl FnMut(&Part<'a>) -> Reach) {
        let window = window();
        let [mut min, mut max] = window.corners();
        for nearby in &self.parts {
            let [low, high] = nearby.corners;
            if (low.cmple(max) & min.cmple(high)).all() {
                if window.shorten(visit(&nearby.part)).is_break() {
                    return;
                }
                [min, max] = window.corners();
            }
        }
    }

    fn window(&self, path: Path) -> Window {
        self.solids(&self.ids).window(path)
    }

    fn has_polygon(&self) -> bool {
        self.solids(&self.ids).has_polygon()
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.solids(&self.ids).surrounds(point)
    }
}

impl Drop for Surroundings<'_> {
    fn drop(&mut self) {
        // Collecting in place keeps the memory, and ends the borrow.
        *self.spare = (core::mem::take(&mut self.parts).into_iter())
            .filter_map(|_| None)
            .collect();
    }
}
