//! One move while it is worked out, and the cast that all its steps use.

use bevy::math::{DVec2, Vec2};

use super::body::Body;
use super::result::SlideResult;
use super::settings::SlideSettings;
use super::slopes::Slopes;
use super::surroundings::Surroundings;
use crate::geometry::cast::{Cast, Touch};
use crate::geometry::composite::pair::{PartHit, PartPair};
use crate::geometry::composite::part::{Part, Parts, Shapes, break_if, try_each_pair};
use crate::geometry::composite::swept_aabb::Path;
use crate::query::CastHit;

pub(super) struct Mover<'s, 'a> {
    pub body: &'s mut Body<'a>,
    pub surroundings: &'s mut Surroundings<'a>,
    pub settings: &'s SlideSettings,
    pub slopes: Slopes,
    /// Relative to where the body started.
    pub position: DVec2,
    /// The length of its path so far.
    pub traveled: f64,
    /// Where it began to walk on a floor, if it does.
    pub walks_from: Option<DVec2>,
    pub result: SlideResult,
}

impl Mover<'_, '_> {
    /// Makes sure that all near `path` is gathered.
    #[inline(always)]
    pub fn cover(&mut self, path: Path) {
        let near = self.body.leeway();
        (self.surroundings).cover(&self.body.region(path).grown(near), near);
    }

    /// What first stops the body along `path`.
    #[inline(always)]
    pub fn cast(&mut self, path: Path) -> Option<PartHit> {
        self.cast_at(path, None)
    }

    /// The same, of only the parts that `counts` accepts.
    #[inline(never)]
    pub fn cast_at(
        &mut self,
        path: Path,
        counts: Option<&dyn Fn(&Part) -> bool>,
    ) -> Option<PartHit> {
        self.cover(path);
        let cast = Cast {
            path,
            skin: self.body.skin,
            is_ray: false,
            magnitude: self.body.center.abs().max_element() + self.body.size(),
            blocks: None,
        };
        let plain = (self.body.axis_aligned).zip(self.surroundings.as_blocks());
        let mut hit = match plain.filter(|_| counts.is_none()).map(
            #[inline(always)]
            |(body, blocks)| cast.among_blocks(body, blocks),
        ) {
            Some(Ok(hit)) => hit,
            _ => self.cast_among_any_parts(cast, counts),
        }?;
        // Rounding would open such a gap again, each time somewhere else, and the body would creep.
        let least_gap = 4.0 * self.body.rounding_along(hit.normal, Vec2::ZERO);
        if -hit.distance * hit.normal.dot(path.direction) <= least_gap
            && hit.distance <= self.body.size()
        {
            hit.distance = 0.0;
        }
        Some(hit)
    }

    #[inline(never)]
    fn cast_among_any_parts(
        &self,
        cast: Cast,
        counts: Option<&dyn Fn(&Part) -> bool>,
    ) -> Option<PartHit> {
        let path = cast.path;
        let cast = Cast {
            blocks: Some(&|part, touch| {
                counts.is_none_or(|counts| counts(part))
                    && match part.one_way {
                        // A body that is crushed may still move, but no deeper.
                        None => !touch.is_deep || touch.normal.dot(path.direction) < -1e-9,
                        Some(_) => self.lands_on(part, touch),
                    }
            }),
            ..cast
        };
        let shapes: Shapes = (&*self.body, &*self.surroundings);
        Some(cast.resolve(cast.first_stop(shapes, path.length)?, shapes))
    }

    /// Whether a face of a one-way part stops the body. It must be a top, and the body must not be
    /// part way through this part, nor through another that goes on from there.
    #[inline(never)]
    fn lands_on(&self, part: &Part, touch: Touch) -> bool {
        let is_top = part
            .top_side()
            .is_some_and(|side| self.slopes.is_top(touch.normal, side));
        let is_in_the_same_ledge = |own: &Part, other: &Part| {
            let skin = self.body.skin.against(&other.convex);
            let gap = || {
                -PartPair::new(&Part::point(touch.point), DVec2::ZERO, other)
                    .separation()
                    .distance
            };
            break_if(
                other.one_way.is_some()
                    && PartPair::new(own, touch.shift, other).overlaps(skin)
                    && gap() <= skin,
            )
        };
        is_top
            && !(touch.is_deep || self.settings.drop_through)
            && try_each_pair(
                (&*self.body, &*self.surroundings),
                touch.shift,
                0.0,
                is_in_the_same_ledge,
            )
            .is_continue()
    }

    #[inline(always)]
    pub fn advance(&mut self, direction: DVec2, distance: f64) {
        self.position += direction * distance;
        self.traveled += distance;
    }

    /// A surface that the body has come to.
    #[inline(always)]
    pub fn report(&self, hit: &PartHit) -> Option<CastHit> {
        Some(CastHit {
            entity: self.surroundings.level.space.entity_of(hit.collider),
            distance: self.traveled as f32,
            point: hit.point.as_vec2(),
            normal: hit.normal.as_vec2(),
            part: hit.parts[1],
        })
    }
}
