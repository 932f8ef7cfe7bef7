//! A uniform grid over the colliders that some swarms can hit. One cell, that of a member's position,
//! lists all that the member may touch.
//!
//! The grid wraps round, as a spatial hash does. So its cells can suit the usual collider, however
//! far the others stray.

use bevy::math::{Rect, UVec2, Vec2, Vec4, Vec4Swizzles};
use hitbox_broadphase::{BoxId, Buffer, Index, Layers, Space, SpaceId, counting_sort, prefetch};

use crate::pose::ROUNDING_SHIFT;
use crate::space::{to_aabb, to_rect};
use crate::swarm::screen::{square_around, within_reach};

/// So many entries are copied at once, whether a cell has them or not.
pub(super) const CHUNK: usize = 8;

/// Searching the trees is faster than going through a list of more entries than this.
pub(super) const CROWDED: usize = 48;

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
    /// The lists, and a [`CHUNK`] of padding. An entry is the number of a collider.
    entries: Vec<u32>,
    ids: Vec<BoxId>,
    /// The positions from which a member may touch each collider: the least, and minus the greatest.
    regions: Vec<Vec4>,
}

#[derive(Clone, Copy, Default)]
struct Layout {
    origin: Vec2,
    cells_per_unit: f32,
    /// How many columns and rows there are. Both are powers of two.
    size: UVec2,
}

impl Grid {
    /// The number of the cell at a position. It has no branch, so a loop over it is vectorized.
    #[inline(always)]
    pub fn cell_at(&self, position: Vec2) -> u32 {
        self.layout.number(self.layout.cell_at(position))
    }

    /// Where in the [`entries`](Self::entries) each cell's list starts, and where the last ends.
    /// `None` if the members should search the trees.
    #[inline(always)]
    pub fn starts(&self) -> Option<&[u32]> {
        (!self.starts.is_empty()).then_some(&self.starts)
    }

    #[inline(always)]
    pub fn entries(&self) -> &[u32] {
        &self.entries
    }

    #[inline(always)]
    pub fn prefetch_entries(&self, start: u32) {
        prefetch(self.entries.as_ptr().wrapping_add(start as usize));
    }

    /// Whether a member at `position` may touch the box of an entry's collider.
    #[inline(always)]
    pub fn is_near(&self, entry: u32, position: Vec2) -> bool {
        (self.regions[entry as usize].cmple(Vec4::from((position, -position)))).all()
    }

    #[inline(always)]
    pub fn collider(&self, entry: u32) -> BoxId {
        self.ids[entry as usize]
    }

    /// Visits the very colliders that would be [near](Self::is_near), for a member with no list.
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
        self.ids.clear();
        self.regions.clear();
        self.ids.fit(if pays { most } else { 0 });
        self.regions.fit(if pays { most } else { 0 });
        let mut all = Vec4::NEG_INFINITY;
        if pays {
            space.partners(group.layers, |id, bounds| {
                let Rect { min, max } = within_reach(to_rect(bounds), group.extent);
                self.ids.push(id);
                self.regions.push(Vec4::from((min, -max)));
            });
            all = self.regions.iter().fold(Vec4::INFINITY, |a, &b| a.min(b));
        }
        (self.region, self.group) = (unpacked(all), group);
        if self.ids.is_empty() {
            self.starts.fit(0);
            self.entries.fit(0);
        } else {
            let most_entries;
            (self.layout, most_entries) = self.choose_layout(index, group);
            self.fill(index, most_entries);
        }
    }

    /// A layout, and at most how many entries it takes.
    fn choose_layout(&self, index: &Index, group: SwarmGroup) -> (Layout, usize) {
        let len = self.ids.len();
        let mut sample = [(0.0, Vec2::ZERO); SAMPLE];
        let sample = &mut sample[..len.min(SAMPLE)];
        let step = len / sample.len();
        for (number, place) in (0..).step_by(step).zip(&mut *sample) {
            let region = unpacked(self.regions[number]);
            let of_spine = (index.spine_width(self.ids[number])).map(|it| it + 2.0 * group.extent);
            *place = (of_spine.unwrap_or(region.size().max_element()), region.min);
        }
        let middle = (sample.len() - 1) / 2;
        let (usual, origin) =
            *(sample.select_nth_unstable_by(middle, |a, b| a.0.total_cmp(&b.0))).1;

        // Finer cells turn more members away, and take longer to fill.
        let fineness = (group.members.div_ceil(len)).ilog2().clamp(4, 16) as f32 / 4.0;
        let mut width = (usual / fineness).max(1e-24);
        let [least, most] = CELLS_PER_COLLIDER.map(|cells| cells.saturating_mul(len));
        let cells = (group.members / MEMBERS_PER_CELL).clamp(least, most);
        let most_cells = cells.min(MAX_CELLS).next_power_of_two();
        loop {
            let layout = Layout::new(self.region, origin, width, most_cells);
            let entries = self.regions.iter().map(|&region| {
                let (_, size) = layout.cells_of(region);
                u64::from(size.min(layout.size).element_product())
            });
            let entries: u64 = entries.sum();
            // That leaves room for a few that cover everything, as a tile map does.
            if entries <= 16 * len as u64 + 4 * layout.cells() as u64 {
                return (layout, entries as usize);
            }
            width *= 2.0;
        }
    }

    fn fill(&mut self, index: &Index, most_entries: usize) {
        let (layout, has_spines, radius) = (self.layout, index.has_spines(), self.group.extent);
        let colliders = self.regions.iter().zip(&self.ids).zip(0..);
        let entries = colliders.flat_map(|((&region, &id), entry)| {
            let (first, wanted) = layout.cells_of(region);
            let size = wanted.min(layout.size);
            // If it wraps onto itself, one cell stands for several places along it.
            let follows_spine = has_spines && size == wanted && index.spine_width(id).is_some();
            let row = move |y| (first.x..first.x + size.x).map(move |x| UVec2::new(x, y));
            ((first.y..first.y + size.y).flat_map(row))
                .filter(move |&cell| {
                    !follows_spine || layout.may_reach_spine(cell, radius, index, id)
                })
                .map(move |cell| (layout.number(cell) as usize, entry))
        });
        self.starts.clear();
        self.starts.refit(layout.cells() + 1, 0);
        self.entries.refit(most_entries + CHUNK, 0);
        let sorted = &mut self.entries[..];
        counting_sort(entries, &mut self.starts[1..], |at, entry| {
            sorted[at] = entry
        });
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
        let mut size = wanted.map(u32::next_power_of_two);
        while size.as_u64vec2().element_product() > most as u64 {
            let longer = usize::from(size.y > size.x);
            size[longer] /= 2;
        }
        layout.size = size;
        layout
    }

    fn cells(&self) -> usize {
        self.size.element_product() as usize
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

    #[inline(always)]
    fn number(&self, cell: UVec2) -> u32 {
        let cell = cell & self.size.wrapping_sub(UVec2::ONE);
        cell.y << (self.size.x.trailing_zeros() % u32::BITS) | cell.x
    }

    /// The first cell of a region, and how many columns and rows it has before they wrap.
    #[inline(always)]
    fn cells_of(&self, region: Vec4) -> (UVec2, UVec2) {
        let first = self.cell_at(region.xy());
        (first, self.cell_at(-region.zw()) - first + 1)
    }

    #[inline(never)]
    fn may_reach_spine(&self, cell: UVec2, extent: f32, index: &Index, id: BoxId) -> bool {
        let place = Vec2::new(f32::from_bits(cell.x), f32::from_bits(cell.y)) - ROUNDING_SHIFT;
        let half_size = place.abs() * (8.0 * f32::EPSILON) + 0.501;
        let [min, max] = [place - half_size, place + half_size];
        let [min, max] = [min, max].map(|corner| self.origin + corner / self.cells_per_unit);
        place.abs().max_element() >= FARTHEST_CELL
            || index.spine_touches(id, &to_aabb(within_reach(Rect { min, max }, extent)))
    }
}
