//! A uniform grid over the colliders that some swarms can hit. A member looks at four cells: its own,
//! and those before it along x and y. So a collider is entered in every other cell that it covers, which
//! for most is one.
//!
//! The grid wraps round, as a spatial hash does. So its cells can suit the usual collider, however
//! far the others stray.

use bevy::math::{Rect, UVec2, Vec2, Vec4, Vec4Swizzles};
use fearless_simd::{f32x8, mask32x8, prelude::*, u32x8};
use hitbox_broadphase::{BoxId, Buffer, Index, Layers, Space, SpaceId, counting_sort};

use crate::pose::ROUNDING_SHIFT;
use crate::space::{to_aabb, to_rect};
use crate::swarm::screen::{square_around, within_reach};

/// So many entries are tested at once, whether a cell has them or not.
pub(super) const CHUNK: usize = 8;

/// Searching the trees is faster than going through a list of more entries than this.
pub(super) const CROWDED: usize = 64;

/// Entering so many colliders costs about as much as one search of the trees.
const COLLIDERS_PER_MEMBER: usize = 4;

const MEMBERS_PER_CELL: usize = 4;
/// With fewer, the lists grow long as the grid wraps. More would only take room in the caches.
const CELLS_PER_COLLIDER: [usize; 2] = [2, 2048];
const MAX_CELLS: usize = 1 << 18;

/// So that entries can be numbered in 32 bits.
const MAX_COLLIDERS: usize = 1 << 27;

/// Cells are counted to this far from the origin, and the last ones have no end.
const FARTHEST_CELL: f32 = (1 << 21) as f32;

/// How many colliders decide the width of a cell.
const SAMPLE: usize = 63;

/// The members that share a grid.
#[derive(Clone, Copy, Default)]
pub(super) struct SwarmGroup {
    pub space: SpaceId,
    pub layers: Layers,
    /// The greatest of how far each reaches from its center.
    pub extent: f32,
    pub members: usize,
}

#[derive(Default)]
pub(super) struct Grid {
    /// A member whose position is not in here touches nothing.
    pub region: Rect,
    group: SwarmGroup,
    layout: Layout,
    starts: Vec<u32>,
    /// By cell, with a [`CHUNK`] of padding.
    regions: [Vec<f32>; 4],
    ids: Vec<u32>,
    /// Each with its *region*: the centers from which a member may touch it, as the least and minus the
    /// greatest.
    colliders: Vec<(Vec4, BoxId)>,
    /// A cell and a collider each.
    unsorted: Vec<[u32; 2]>,
}

/// The colliders in the order of their cells.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a> {
    regions: [&'a [f32]; 4],
    ids: &'a [u32],
}

impl Entries<'_> {
    /// Of the first [`CHUNK`] of a run: which a member at `center` may touch, and the bits of their ids.
    #[inline(always)]
    pub fn near<S: Simd>(
        &self,
        simd: S,
        [start, end]: [u32; 2],
        center: Vec2,
    ) -> (mask32x8<S>, u32x8<S>) {
        let chunk = start as usize..start as usize + CHUNK;
        let mut is_near = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(end - start);
        for (sides, place) in self
            .regions
            .into_iter()
            .zip([center.x, center.y, -center.x, -center.y])
        {
            is_near &= f32x8::from_slice(simd, &sides[chunk.clone()]).simd_le(place);
        }
        (is_near, u32x8::from_slice(simd, &self.ids[chunk]))
    }
}

#[derive(Clone, Copy, Default)]
struct Layout {
    origin: Vec2,
    cells_per_unit: f32,
    /// How many columns and rows there are. Both are powers of two, and at least 2.
    size: UVec2,
}

impl Grid {
    /// The first of the two cells that a member looks at in each of its two rows. It has no branch, so a
    /// loop over it is vectorized.
    #[inline(always)]
    pub fn cells_at(&self, center: Vec2) -> [u32; 2] {
        let cell = self.layout.cell_at(center);
        [
            self.layout.number(cell.with_y(cell.y - 1)) - 1,
            self.layout.number(cell) - 1,
        ]
    }

    /// Where in the [`entries`](Self::entries) each cell's list starts, and where the last ends.
    /// `None` if the members should search the trees.
    #[inline(always)]
    pub fn starts(&self) -> Option<&[u32]> {
        (!self.starts.is_empty()).then_some(&self.starts)
    }

    #[inline(always)]
    pub fn entries(&self) -> Entries<'_> {
        let ([a, b, c, d], ids) = (&self.regions, &self.ids[..]);
        let regions = [
            &a[..ids.len()],
            &b[..ids.len()],
            &c[..ids.len()],
            &d[..ids.len()],
        ];
        Entries { regions, ids }
    }

    /// Visits the very colliders that would be [near](Entries::near), for a member with no list.
    #[inline]
    pub fn search_trees(
        &self,
        (index, space): (&Index, Space),
        position: Vec2,
        mut visit: impl FnMut(BoxId),
    ) {
        let SwarmGroup { layers, extent, .. } = self.group;
        let generous = within_reach(square_around(position, extent), extent / 64.0);
        space.touching_partners(to_aabb(generous), layers, |id| {
            let bounds = to_rect(index.contents(id.partition()).boxes[id.slot()]);
            if within_reach(bounds, extent).contains(position) {
                visit(id);
            }
        });
    }

    /// The work and the memory are in proportion to the members, however many colliders there are.
    pub fn rebuild(&mut self, index: &Index, group: SwarmGroup) {
        let space = index.space(group.space);
        let most = space.most_partners(group.layers);
        let pays = most <= MAX_COLLIDERS && most.div_ceil(COLLIDERS_PER_MEMBER) <= group.members;
        self.colliders.clear();
        self.colliders.fit(if pays { most } else { 0 });
        let mut all = Vec4::NEG_INFINITY;
        if pays {
            space.partners(group.layers, |id, bounds| {
                let Rect { min, max } = within_reach(to_rect(bounds), group.extent);
                self.colliders.push((Vec4::from((min, -max)), id));
            });
            all = self
                .colliders
                .iter()
                .fold(Vec4::INFINITY, |all, it| all.min(it.0));
        }
        (self.region, self.group) = (unpacked(all), group);
        self.unsorted.reuse();
        self.starts.clear();
        if self.colliders.is_empty() {
            self.starts.fit(0);
        } else {
            self.choose_layout(index);
            self.starts.refit(self.layout.cells() + 1, 0);
        }
        self.fill();
    }

    /// Lists the entries too.
    fn choose_layout(&mut self, index: &Index) {
        let (group, len) = (self.group, self.colliders.len());
        let mut sample = [(0.0, Vec2::ZERO); SAMPLE];
        let sample = &mut sample[..len.min(SAMPLE)];
        let step = len / sample.len();
        for (&(region, id), place) in self.colliders.iter().step_by(step).zip(&mut *sample) {
            let (region, of_spine) = (
                unpacked(region),
                index.spine_width(id).map(|it| it + 2.0 * group.extent),
            );
            *place = (of_spine.unwrap_or(region.size().max_element()), region.min);
        }
        let middle = (sample.len() - 1) / 2;
        let (usual, origin) =
            *(sample.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0))).1;

        // Finer cells turn more members away, and take longer to fill.
        let fineness = (group.members.div_ceil(len)).ilog2().clamp(4, 16) as f32 / 2.0 - 1.001;
        let mut width = (usual / fineness).max(1e-24);
        let [least, most] = CELLS_PER_COLLIDER.map(|cells| cells.saturating_mul(len));
        let cells = (group.members / MEMBERS_PER_CELL).clamp(least, most);
        let most_cells = cells.clamp(4, MAX_CELLS).next_power_of_two();
        loop {
            self.layout = Layout::new(self.region, origin, width, most_cells);
            if self.list_entries(index) {
                return;
            }
            width *= 2.0;
        }
    }

    /// Returns false if they would be too many.
    fn list_entries(&mut self, index: &Index) -> bool {
        let (layout, has_spines) = (self.layout, index.has_spines());
        // That leaves room for a few that cover everything, as a tile map does.
        let mut room = 6 * self.colliders.len() + 2 * layout.cells();
        self.unsorted.clear();
        for (number, &(region, id)) in (0..).zip(&self.colliders) {
            let first = layout.cell_at(region.xy());
            let wanted = (layout.cell_at(-region.zw()) - first) / 2 + 1;
            if wanted == UVec2::ONE {
                layout.enter(first, number, &mut self.unsorted);
                continue;
            }
            let copies = wanted.min(layout.size / 2);
            let Some(left) = room.checked_sub(copies.element_product() as usize) else {
                return false;
            };
            room = left;
            // If it wraps onto itself, one cell stands for several places along it.
            let follows_spine = has_spines && copies == wanted && index.spine_width(id).is_some();
            for y in 0..copies.y {
                for cell in (0..copies.x).map(|x| first + 2 * UVec2::new(x, y)) {
                    if !follows_spine || layout.may_reach_spine(cell, self.group.extent, index, id)
                    {
                        layout.enter(cell, number, &mut self.unsorted);
                    }
                }
            }
        }
        true
    }

    fn fill(&mut self) {
        let len = self.unsorted.len() + CHUNK;
        self.ids.refit(len, 0);
        self.regions
            .iter_mut()
            .for_each(|sides| sides.refit(len, 0.0));
        let (ids, ends) = (
            &mut self.ids[..],
            self.starts.get_mut(1..).unwrap_or_default(),
        );
        let entries = self
            .unsorted
            .iter()
            .map(|&[cell, number]| (cell as usize, number));
        counting_sort(entries, ends, ids);
        // The colliders are gathered afterwards, since one random read is cheaper than five random writes.
        let [a, b, c, d] = &mut self.regions;
        let sides = a.iter_mut().zip(b).zip(c.iter_mut().zip(d));
        for (id, ((a, b), (c, d))) in ids[..len - CHUNK].iter_mut().zip(sides) {
            let (region, collider) = self.colliders[*id as usize];
            ([*a, *b, *c, *d], *id) = (region.to_array(), collider.to_bits());
        }
    }
}

fn unpacked(region: Vec4) -> Rect {
    Rect {
        min: region.xy(),
        max: -region.zw(),
    }
}

impl Layout {
    /// Covers `region` with cells of this `width`, or wraps round at `most` of them.
    fn new(region: Rect, origin: Vec2, width: f32, most: usize) -> Self {
        let mut layout = Self {
            origin,
            cells_per_unit: width.recip(),
            size: UVec2::ONE,
        };
        let wanted = layout.cell_at(region.max) - layout.cell_at(region.min) + 1;
        let mut size = wanted.max(UVec2::splat(2)).map(u32::next_power_of_two);
        while size.as_u64vec2().element_product() > most as u64 {
            let longer = usize::from(size.y > size.x);
            size[longer] /= 2;
        }
        layout.size = size;
        layout
    }

    fn cells(&self) -> usize {
        ((self.size.x + 1) * self.size.y) as usize
    }

    /// A column and a row, before they wrap. They rise with the position, rounding and all, so a
    /// point of a box is in a cell of that box.
    #[inline(always)]
    fn cell_at(&self, position: Vec2) -> UVec2 {
        let place = (position - self.origin) * self.cells_per_unit;
        let shifted =
            place.clamp(Vec2::splat(-FARTHEST_CELL), Vec2::splat(FARTHEST_CELL)) + ROUNDING_SHIFT;
        UVec2::new(shifted.x.to_bits(), shifted.y.to_bits())
    }

    /// Each row starts with a copy of its last cell, so that any cell lies right after the one before it.
    #[inline(always)]
    fn number(&self, cell: UVec2) -> u32 {
        let cell = cell & self.size.wrapping_sub(UVec2::ONE);
        cell.y.wrapping_mul(self.size.x + 1) + cell.x + 1
    }

    #[inline(always)]
    fn enter(&self, cell: UVec2, collider: u32, entries: &mut Vec<[u32; 2]>) {
        entries.push([self.number(cell), collider]);
        if (cell.x + 1) & (self.size.x - 1) == 0 {
            entries.push([self.number(cell) - self.size.x, collider]);
        }
    }

    /// From this cell, or from one of the three that look at it.
    #[inline(never)]
    fn may_reach_spine(&self, cell: UVec2, extent: f32, index: &Index, id: BoxId) -> bool {
        let place = Vec2::new(f32::from_bits(cell.x), f32::from_bits(cell.y)) - ROUNDING_SHIFT;
        let half_size = place.abs() * (8.0 * f32::EPSILON) + 0.501;
        let [min, max] = [place - half_size, place + 1.0 + half_size];
        let [min, max] = [min, max].map(|corner| self.origin + corner / self.cells_per_unit);
        place.abs().max_element() >= FARTHEST_CELL - 1.0
            || index.spine_touches(id, &to_aabb(within_reach(Rect { min, max }, extent)))
    }
}
