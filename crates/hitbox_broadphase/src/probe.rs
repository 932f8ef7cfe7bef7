//! One box that is tested against many.

use fearless_simd::Simd;

use crate::{
    aabb::Aabb,
    id::BoxId,
    layers::Layers,
    simd::{Floats, LaneSet, Wide},
    spine::band::Band,
};

/// A box, with all that can spare it a test.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub id: BoxId,
    pub bounds: Aabb,
    pub layers: Layers,
    pub band: Option<Band>,
}

impl Probe {
    /// The `boxes` that it overlaps, less most of those that its spine misses.
    #[inline(always)]
    pub fn meets<S: Simd, V: Floats<S>>(&self, boxes: &Wide<V>) -> LaneSet {
        let overlapping = boxes.overlapping(&self.bounds);
        match &self.band {
            Some(band) => overlapping & band.crossing(boxes),
            None => overlapping,
        }
    }
}
