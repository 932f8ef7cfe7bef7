//! Where the members go that are swept or scaled, so that the search can treat them as any other.

use core::ops::Range;

use bevy::math::{Rot2, Vec2};
use hitbox_broadphase::Buffer;

use crate::shape::limits::MAX_MAGNITUDE;
use crate::swarm::HitSwarm;
use crate::swarm::sweeps::{Sweepers, Travels};

/// So many members tell how far the usual one reaches.
const SAMPLE: usize = 32;

/// Those of all swarms, one after another.
#[derive(Default)]
pub(super) struct Ways {
    pub centers: Vec<Vec2>,
    pub travels: Vec<Vec2>,
    pub turns: Vec<Rot2>,
}

/// Where one swarm's are. Those that it has no need of are empty.
#[derive(Clone, Default)]
pub(super) struct Spans {
    pub centers: Range<usize>,
    pub travels: Range<usize>,
    pub turns: Range<usize>,
}

impl Ways {
    pub fn clear(&mut self) {
        self.centers.reuse();
        self.travels.reuse();
        self.turns.reuse();
    }

    pub fn add_travels(
        &mut self,
        swarm: &mut HitSwarm,
        is_turning: bool,
        sweepers: Sweepers,
    ) -> Spans {
        let (travels, turns) = (&mut self.travels, &mut self.turns);
        let firsts = (travels.len(), turns.len());
        swarm.take_travels(is_turning, sweepers, Travels { travels, turns });
        Spans {
            centers: 0..0,
            travels: firsts.0..travels.len(),
            turns: firsts.1..turns.len(),
        }
    }

    /// Returns how far the members reach from their centers. A few that reach much farther than the
    /// others would make the search coarse for all, so they get no center, and are searched one by one.
    pub fn add_centers(
        &mut self,
        swarm: &HitSwarm,
        bounding_radius: f32,
        spans: &mut Spans,
    ) -> f32 {
        let (travels, positions) = (&self.travels[spans.travels.clone()], swarm.positions());
        let of_travel = |travel: &Vec2| travel.abs().max_element() / 2.0;
        let of_scale = |scale: &f32| bounding_radius * scale.abs();
        let way = usual_most(travels, of_travel);
        let size = swarm
            .scales()
            .map_or((bounding_radius, true), |it| usual_most(it, of_scale));
        if !(travels.is_empty() && size.1) {
            let first = self.centers.len();
            self.centers.extend_from_slice(positions);
            let centers = &mut self.centers[first..];
            for (center, travel) in centers.iter_mut().zip(travels) {
                *center = if of_travel(travel) <= way.0 {
                    *center - travel / 2.0
                } else {
                    Vec2::NAN
                };
            }
            for (center, scale) in centers.iter_mut().zip(swarm.scales().unwrap_or_default()) {
                *center = if of_scale(scale) <= size.0 {
                    *center
                } else {
                    Vec2::NAN
                };
            }
            spans.centers = first..self.centers.len();
        }
        way.0 + size.0
    }
}

/// The greatest `size` of the items, unless that is far above the usual, and whether all keep within it.
#[inline(always)]
fn usual_most<T>(items: &[T], size: impl Fn(&T) -> f32) -> (f32, bool) {
    // Sizes that are not negative sort as their bits do, and NaN comes last.
    let bits = |item: &T| size(item).to_bits();
    let Some(most) = items.iter().map(bits).max() else {
        return (0.0, true);
    };
    let mut sample: [u32; SAMPLE] =
        core::array::from_fn(|at| bits(&items[at * items.len() / SAMPLE]));
    let usual = f32::from_bits(*sample.select_nth_unstable(SAMPLE - SAMPLE / 8).1);
    let limit = (2.0 * usual).min(MAX_MAGNITUDE).to_bits();
    (f32::from_bits(most.min(limit)), most <= limit)
}
