//! A uniform grid over the colliders that some swarms can hit. One cell, that of a member's position,
//! lists all that the member may touch.
//!
//! The grid wraps round, as a spatial hash does. So its cells can suit the usual collider, however
//! far the others stray.

use core::ops::{Range, RangeInclusive};

use bevy::math::{DVec2, I64Vec2, Rect, UVec2, Vec2};
use hitbox_broadphase::{BoxId, Buffer, Index, Layers};

use crate::linear_quadtree::{to_aabb, to_rect};
use crate::swarm::screen::within_reach;

/// So many ids are copied at once, whether a cell has them or not.
pub(super) const CHUNK: usize = 8;

/// Searching the trees is faster than going through a list of more ids than this.
const CROWDED: usize = 48;

/// Entering a collider costs about as much as one search of the trees saves.
const MEMBERS_PER_COLLIDER: usize = 1;

const MEMBERS_PER_CELL: usize = 4;
const MAX_CELLS: usize = 1 << 18;

/// Adding this leaves the nearest whole number in the low bits, in two's complement.
const ROUNDING_SHIFT: f64 = (3_u64 << 51) as f64;

/// The members that share a grid.
#[derive(Clone, Copy)]
pub(super) struct Audience {
    pub layers: Layers,
    /// The greatest of their bounding radii.
    pub reach: f32,
    pub members: usize,
}

#[derive(Default)]
pub(super) struct Grid {
    /// A member whose position is not in here touches nothing.
    pub region: Rect,
    layout: Layout,
    /// Where each cell's list starts, and where the last ends. There are none if a grid does not pay.
    starts: Vec<u32>,
    /// The lists, and a [`CHUNK`] of padding.
    ids: Vec<BoxId>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    cells_per_unit: f64,
    /// How many columns and rows there are. Both are powers of two.
    size: UVec2,
}

/// Memory for building grids.
#[derive(Default)]
pub(super) struct GridBuilder {
    /// Each with the positions from which a member may touch it.
    colliders: Vec<(BoxId, Rect)>,
    widths: Vec<f32>,
}

impl Grid {
    /// The place in [`ids`](Self::ids) of what a member in the [`region`](Self::region) may touch, or
    /// `None` if it should search the trees.
    #[inline(always)]
    pub fn list_at(&self, position: Vec2) -> Option<Range<usize>> {
        let cell = self.layout.number(self.layout.cell_at(position));
        let &[start, end] = self.starts.get(cell as usize..)?.first_chunk()?;
        Some(start as usize..end as usize).filter(|list| list.len() <= CROWDED)
    }

    #[inline(always)]
    pub fn ids(&self) -> &[BoxId] {
        &self.ids
    }
}

impl Layout {
    /// It rises with the position, rounding and all, so a point of a box is in a cell of that box.
    #[inline(always)]
    fn cell_at(&self, position: Vec2) -> I64Vec2 {
        let shifted = position.as_dvec2() * self.cells_per_unit + ROUNDING_SHIFT;
        let whole = |it: f64| it.to_bits().wrapping_sub(ROUNDING_SHIFT.to_bits()) as i64;
        I64Vec2::new(whole(shifted.x), whole(shifted.y))
    }

    #[inline(always)]
    fn number(&self, cell: I64Vec2) -> u32 {
        let cell = cell.as_uvec2() & self.size.wrapping_sub(UVec2::ONE);
        cell.y * self.size.x + cell.x
    }

    /// Covers `region` with cells of this `width`, or wraps round at about `most` of them.
    fn new(region: Rect, width: f64, most: usize) -> Self {
        let mut layout = Self {
            cells_per_unit: width.recip(),
            size: UVec2::ONE,
        };
        let wanted = layout.cell_at(region.max) - layout.cell_at(region.min) + 1;
        let mut size =
            (wanted.min(I64Vec2::splat(most as i64)).as_u64vec2()).map(u64::next_power_of_two);
        while size.element_product() > most as u64 {
            let longer = usize::from(size.y > size.x);
            size[longer] /= 2;
        }
        layout.size = size.as_uvec2();
        layout
    }

    /// The columns and the rows of a box, each once, and whether it would have had more.
    #[inline]
    fn cells_of(&self, bounds: Rect) -> ([RangeInclusive<i64>; 2], bool) {
        let (first, end) = (self.cell_at(bounds.min), self.cell_at(bounds.max));
        let last = end.min(first + self.size.as_i64vec2() - 1);
        ([first.x..=last.x, first.y..=last.y], last != end)
    }

    fn bounds_of(&self, cell: I64Vec2) -> Rect {
        let corner = |side: f64| (cell.as_dvec2() + DVec2::splat(side)) / self.cells_per_unit;
        Rect {
            min: corner(-0.501).as_vec2(),
            max: corner(0.501).as_vec2(),
        }
    }
}

impl GridBuilder {
    /// The work and the memory are in proportion to the members, however many colliders there are.
    pub fn build(&mut self, grid: &mut Grid, index: &Index, audience: Audience) {
        let Audience {
            layers,
            reach,
            members,
        } = audience;
        self.colliders.clear();
        let most = index.most_partners(layers);
        if most * MEMBERS_PER_COLLIDER > members {
            grid.region = Rect::from_corners(Vec2::MIN, Vec2::MAX);
        } else {
            if self.colliders.capacity() < most {
                self.colliders.fit(most);
            }
            index.partners(layers, |id, bounds| {
                (self.colliders).push((id, within_reach(to_rect(bounds), reach)));
            });
            let regions = self.colliders.iter().map(|&(_, region)| region);
            grid.region = regions.fold(Rect::EMPTY, |a, b| a.union(b));
        }
        if self.colliders.is_empty() {
            grid.starts.fit(0);
            grid.ids.fit(0);
            return;
        }
        grid.layout = self.choose_layout(grid.region, index, audience);

        // A counting sort. Each start is first the end of its list, which is filled from there.
        let Grid {
            layout,
            starts,
            ids,
            ..
        } = grid;
        starts.clear();
        starts.refit(layout.size.element_product() as usize + 1, 0);
        self.for_each_entry(layout, index, reach, |cell, _| starts[cell] += 1);
        let entries = starts.iter_mut().fold(0, |before, count| {
            *count += before;
            *count
        });
        ids.refit(entries as usize + CHUNK, BoxId::default());
        self.for_each_entry(layout, index, reach, |cell, id| {
            starts[cell] -= 1;
            ids[starts[cell] as usize] = id;
        });
    }

    fn choose_layout(&mut self, region: Rect, index: &Index, audience: Audience) -> Layout {
        let len = self.colliders.len();
        self.widths.clear();
        let sample = self.colliders.iter().step_by(len.div_ceil(256));
        self.widths.extend(sample.map(|&(id, region)| {
            let of_spine = index.spine_width(id).map(|it| it + 2.0 * audience.reach);
            of_spine.unwrap_or(region.size().max_element())
        }));
        let middle = self.widths.len() / 2;
        let usual = *self.widths.select_nth_unstable_by(middle, f32::total_cmp).1;

        // Finer cells turn more members away, and take longer to fill.
        let fineness = (audience.members / len).ilog2().clamp(4, 16) as f32 / 4.0;
        let magnitude = region.max.max(-region.min).max_element();
        let mut width = f64::from((usual / fineness).max(magnitude * 1e-12)).max(1e-30);
        let most_cells = (audience.members / MEMBERS_PER_CELL).next_power_of_two();
        loop {
            let layout = Layout::new(region, width, most_cells.min(MAX_CELLS));
            let entries = self.colliders.iter().map(|&(_, region)| {
                let [columns, rows] = layout.cells_of(region).0;
                columns.count() * rows.count()
            });
            // That leaves room for a few that cover everything, as a tile map does.
            let room = 16 * len + 4 * layout.size.element_product() as usize;
            let fits = |sum: usize, more| sum.checked_add(more).filter(|&sum| sum <= room);
            if { entries }.try_fold(0, fits).is_some() {
                return layout;
            }
            width *= 2.0;
        }
    }

    /// Visits each collider with the number of each cell that is to list it.
    #[inline]
    fn for_each_entry(
        &self,
        layout: &Layout,
        index: &Index,
        reach: f32,
        mut visit: impl FnMut(usize, BoxId),
    ) {
        for &(id, region) in &self.colliders {
            let ([columns, rows], wraps_onto_itself) = layout.cells_of(region);
            let follows_spine = !wraps_onto_itself && index.spine_width(id).is_some();
            for y in rows {
                for cell in columns.clone().map(|x| I64Vec2::new(x, y)) {
                    let reached = || to_aabb(within_reach(layout.bounds_of(cell), reach));
                    if !follows_spine || index.spine_touches(id, &reached()) {
                        visit(layout.number(cell) as usize, id);
                    }
                }
            }
        }
    }

    /// Gives back the memory of a spike, if these are all the `grids` of a pass.
    pub fn trim(&mut self, grids: &[Grid]) {
        // Each collider has at least one entry.
        let most = grids.iter().map(|grid| grid.ids.len()).max().unwrap_or(0);
        if self.colliders.capacity() > 8 * most + 1024 {
            *self = Self::default();
        }
    }
}
