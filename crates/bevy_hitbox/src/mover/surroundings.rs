//! The parts near a body. A move makes several casts, and they share one search of the level.

use core::ops::ControlFlow;

use arrayvec::ArrayVec;
use bevy::math::DVec2;

use crate::geometry::cast::blocks::Block;
use crate::geometry::composite::part::{Part, Parts, Probe, Region, Search, Visit, break_if};
use crate::geometry::composite::swept_aabb::{GO_ON, MaxDistance, Path, SweptAabb};
use crate::geometry::convex::AxisAligned;
use crate::query::colliders::Colliders;
use crate::scratch::{Scratch, pool};

/// Among more parts than this, the level's own trees find some faster than a look at each.
const MAX_GATHERED: usize = 64;

pool!(NEARBY: Nearby<'static>);

struct Nearby<'a> {
    bounds: AxisAligned,
    part: Part<'a>,
}

pub(super) struct Surroundings<'a> {
    pub level: Colliders<'a>,
    /// The box of which all parts are known, if any.
    known: Option<[DVec2; 2]>,
    has_polygon: bool,
    /// The first parts, for as long as they are blocks.
    blocks: ArrayVec<Block, 16>,
    parts: Vec<Nearby<'a>>,
    /// Where the memory of the parts goes back to, once there are any.
    spare: Option<Scratch<Nearby<'static>>>,
}

impl<'a> Surroundings<'a> {
    #[inline(always)]
    pub fn new(level: Colliders<'a>) -> Self {
        Self {
            level,
            known: None,
            has_polygon: false,
            blocks: ArrayVec::new(),
            parts: Vec::new(),
            spare: None,
        }
    }

    /// Makes sure that a [search](Parts::search) of `region` misses nothing. If that takes a look at
    /// the level, it goes `slack` farther, for the searches to come.
    #[inline(always)]
    pub fn cover(&mut self, region: &SweptAabb, slack: f64) {
        let [min, max] = region.corners();
        if !(self.known).is_some_and(|[low, high]| (low.cmple(min) & max.cmple(high)).all()) {
            self.gather(region.clone().grown(slack));
        }
    }

    #[inline(never)]
    fn gather(&mut self, mut region: SweptAabb) {
        // The box of a long way would hold much of the level.
        self.known =
            (region.length() <= 4.0 * region.half_size.max_element()).then(|| region.corners());
        if let Some(corners) = self.known {
            region = SweptAabb::between(corners, Path::default());
        }
        self.blocks.clear();
        self.parts.clear();
        self.has_polygon = false;
        let level = self.level;
        for &id in level.list(&region).iter() {
            let Some(shape) = level.space.tree.proxies.shape(id) else {
                continue;
            };
            self.has_polygon |= shape.has_polygon();
            level.search_one(
                (id, &shape),
                &region,
                #[inline(always)]
                |part| match Block::of(&part).filter(|_| self.parts.is_empty()) {
                    Some(block) if self.blocks.try_push(block).is_ok() => GO_ON,
                    _ => self.add(part),
                },
            );
        }
    }

    #[inline(never)]
    fn add(&mut self, part: Part<'a>) -> MaxDistance {
        if self.spare.is_none() {
            self.parts = core::mem::take(&mut **self.spare.insert(Scratch::from(&NEARBY)));
        }
        let bounds = AxisAligned::rectangle(part.convex.bounds());
        self.parts.push(Nearby { bounds, part });
        SweptAabb::unless_broken(break_if(self.parts.len() > MAX_GATHERED))
    }

    /// All its parts, if they are blocks.
    #[inline(always)]
    pub fn as_blocks(&self) -> Option<&[Block]> {
        (self.parts.is_empty() && !self.has_polygon).then_some(&self.blocks)
    }

    /// Whether it is plain that nothing overlaps a shape in the region that it has covered.
    #[inline(always)]
    pub fn is_clear_of(&self, shape: &AxisAligned) -> bool {
        !(self.has_polygon
            || self.parts.len() > MAX_GATHERED
            || self.parts.iter().any(|it| it.bounds.boxes_touch(shape))
            || (self.blocks.iter()).fold(false, |any, it| any | it.shape().overlaps(shape)))
    }
}

impl Parts for Surroundings<'_> {
    #[inline(always)]
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>) {
        if self.parts.len() > MAX_GATHERED {
            return self.level.search(region, visit);
        }
        let region = region();
        let bounds = region.bounds();
        let blocks = self
            .blocks
            .iter()
            .filter(|it| it.shape().boxes_touch(&bounds));
        let mut parts = (self.parts.iter()).filter(|it| it.bounds.boxes_touch(&region.bounds()));
        let mut offer = |part: &Part<'s>| region.shorten(visit(part));
        if blocks
            .map(Block::part)
            .try_for_each(|part| offer(&part))
            .is_continue()
        {
            let _ = parts.try_for_each(|it| offer(&it.part));
        }
    }

    #[inline(always)]
    fn has_polygon(&self) -> bool {
        self.has_polygon
    }

    fn polygons_around(&self, probe: Probe, visit: Visit<Part<'static>>) -> ControlFlow<()> {
        if !self.has_polygon {
            return ControlFlow::Continue(());
        }
        self.level.polygons_around(probe, visit)
    }
}

impl Drop for Surroundings<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(spare) = &mut self.spare {
            // Collecting in place keeps the memory, and ends the borrow.
            let parts = core::mem::take(&mut self.parts).into_iter();
            **spare = parts.map_while(|_| None).collect();
        }
    }
}

/// All of some parts but the one-way ones.
pub(super) struct Solid<'s>(pub &'s dyn Parts);

impl Parts for Solid<'_> {
    #[inline]
    fn search<'s>(&'s self, region: Region, visit: Search<'_, 's>) {
        self.0.search(region, &mut |part| {
            if part.one_way.is_none() {
                visit(part)
            } else {
                GO_ON
            }
        });
    }

    #[inline(always)]
    fn has_polygon(&self) -> bool {
        self.0.has_polygon()
    }

    fn polygons_around(&self, probe: Probe, visit: Visit<Part<'static>>) -> ControlFlow<()> {
        self.0
            .polygons_around(probe, &mut |part| match part.one_way {
                None => visit(part),
                Some(_) => ControlFlow::Continue(()),
            })
    }
}
