//! The parts near a body. A move makes several casts, and they share one search of the level.

use bevy::ecs::entity::Entity;
use bevy::math::DVec2;
use hitbox_broadphase::BoxId;

use super::body::Body;
use crate::geometry::cast::Skin;
use crate::geometry::composite::overlap::boxes_overlap;
use crate::geometry::composite::parts::{Part, Parts};
use crate::geometry::composite::swept_aabb::{GO_ON, Path, Reach, SweptAabb};
use crate::geometry::convex::axis_aligned::Envelope;
use crate::query::colliders::Colliders;
use crate::query::results::{Scratch, pool};
use crate::query::{SpatialFilter, SpatialQuery};

pool!(NEARBY: Nearby<'static>);

pub(super) struct Nearby<'a> {
    pub envelope: Envelope,
    /// How deep the body may be in it, and only touch it.
    pub skin: f64,
    pub part: Part<'a>,
}

pub(super) struct Surroundings<'a> {
    space: &'a SpatialQuery<'a, 'a>,
    filter: SpatialFilter<'a>,
    drops_through: bool,
    skin: Skin,
    /// The box of which all parts are known, if any.
    known: Option<[DVec2; 2]>,
    ids: Scratch<BoxId>,
    has_polygon: bool,
    parts: Vec<Nearby<'a>>,
    /// Where the memory of the parts goes back to.
    spare: Scratch<Nearby<'static>>,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn new(
        space: &'a SpatialQuery,
        filter: SpatialFilter<'a>,
        drops_through: bool,
        skin: Skin,
    ) -> Self {
        let mut spare = Scratch::from(&NEARBY);
        Self {
            space,
            filter,
            drops_through,
            skin,
            known: None,
            ids: Scratch::from(&crate::query::results::BOXES),
            has_polygon: false,
            parts: core::mem::take(&mut *spare),
            spare,
        }
    }

    /// Makes sure that a [search](Parts::search) of `window` misses nothing. If that takes a look at
    /// the level, it goes `slack` farther, for the searches to come.
    #[inline]
    pub fn cover(&mut self, window: SweptAabb, slack: f64) {
        let [min, max] = window.corners();
        if !(self.known).is_some_and(|[low, high]| (low.cmple(min) & max.cmple(high)).all()) {
            self.gather(window.grown(slack));
        }
    }

    fn gather(&mut self, mut window: SweptAabb) {
        // The box of a long way would hold much of the level.
        self.known =
            (window.length() <= 2.0 * window.half_size.max_element()).then(|| window.corners());
        if let Some(corners) = self.known {
            window = SweptAabb::between(corners, Path::default());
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
            #[inline(always)]
            |&part| {
                self.parts.push(Nearby {
                    envelope: Envelope::of(&part.convex),
                    skin: self.skin.against(&part.convex),
                    part,
                });
                GO_ON
            },
        );
        self.has_polygon = self.solids(&self.ids).has_polygon();
    }

    /// Starts anew, for a body with another skin.
    pub fn forget(&mut self, skin: Skin) {
        (self.known, self.skin) = (None, skin);
    }

    /// All that was gathered last.
    pub fn parts(&self) -> &[Nearby<'a>] {
        &self.parts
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

    /// Whether the boxes of a body and of a part's collider overlap in `f32`. If not, they do not
    /// hit, even if `f64` finds them a hair into each other.
    pub fn is_in_box(&self, body: &Body, nearby: &Nearby) -> bool {
        let collider = (self.space.tree.proxies).shape(BoxId::from_bits(nearby.part.collider));
        collider.is_some_and(|shape| boxes_overlap(shape.bounds(), body.rounded_bounds()))
    }

    /// Whose [`Part::collider`] this is.
    pub fn entity(&self, collider: u32) -> Entity {
        (self.space.tree.proxies).entity(BoxId::from_bits(collider))
    }
}

impl<'a> Parts<'a> for Surroundings<'a> {
    #[inline]
    fn search(
        &self,
        window: impl FnOnce() -> SweptAabb,
        mut visit: impl FnMut(&Part<'a>) -> Reach,
    ) {
        let window = window();
        let [mut min, mut max] = window.corners();
        for nearby in &self.parts {
            let [low, high] = nearby.envelope.shape.corners();
            if (low.cmple(max) & min.cmple(high)).all() {
                if window.shorten(visit(&nearby.part)).is_break() {
                    return;
                }
                [min, max] = window.corners();
            }
        }
    }

    fn window(&self, path: Path) -> SweptAabb {
        self.solids(&self.ids).window(path)
    }

    fn has_polygon(&self) -> bool {
        self.has_polygon
    }

    fn surrounds(&self, point: DVec2) -> bool {
        self.solids(&self.ids).surrounds(point)
    }
}

impl Drop for Surroundings<'_> {
    fn drop(&mut self) {
        // Collecting in place keeps the memory, and ends the borrow.
        *self.spare = (core::mem::take(&mut self.parts).into_iter())
            .map_while(|_| None)
            .collect();
    }
}
