//! Loads members, each with a collider, for the narrow phase.

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch};
use hitbox_broadphase::{BoxId, prefetch};

use super::context::SwarmContext;
use crate::bits::{BATCH, bits_of, first_bits, ones};
use crate::geometry::narrow_phase::{Loader, Sifted};
use crate::geometry::simd::circles::Circle;
use crate::geometry::simd::filter::Approximation;
use crate::geometry::simd::packed::PackedShape;
use crate::geometry::simd::tile_probe::{Patch, TileProbe};
use crate::geometry::simd::upright::UprightPairs;
use crate::geometry::turning::Operand;
use crate::shape::ColliderShape;
use crate::space::proxies::shape_cache::ShapeId;
use crate::space::{LinearQuadtree, to_aabb};
use crate::swarm::filter_queue::{FilterBuffers, FilterQueue};
use crate::swarm::screen::{margin, square_around};

#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub member: u32,
    pub other: BoxId,
}

/// What a loader keeps a batch in.
pub(super) struct Buffers {
    filter: FilterBuffers,
    upright: UprightPairs,
    patches: [Patch; BATCH],
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            filter: FilterBuffers::default(),
            upright: UprightPairs::default(),
            patches: [Patch::default(); BATCH],
        }
    }
}

pub(super) struct MemberLoader<'t, 'a> {
    context: &'t SwarmContext<'a>,
    buffers: &'t mut Buffers,
    /// The colliders', by partition.
    shapes: [&'a [PackedShape]; 3],
    /// The last tile map that was met, and a probe for these members.
    last_map: Option<(BoxId, TileProbe<'a>)>,
    /// Whether the members are [odd](crate::swarm::screen::Passed), or else have passed as near.
    are_odd: bool,
    may_share_owner: bool,
    may_have_moved: bool,
    /// The collider's, if the members are circles about their positions, and no turn is swept.
    radius: Option<f32>,
    /// How many pairs count toward the bound: not those in which a member is far from a collider's
    /// spine, since a search may or may not find these, nor those in empty cells.
    pub counted: usize,
}

impl Loader for MemberLoader<'_, '_> {
    type Pair = Pair;

    fn simd(&self) -> Level {
        self.context.simd
    }

    #[inline(always)]
    fn sift(&mut self, pairs: &[Pair], later: &[Pair]) -> Sifted {
        let (context, mut open) = (self.context, first_bits(pairs.len()));
        let mut sifted = Sifted {
            doubts: open,
            ..Sifted::default()
        };
        for pair in later.iter().take(BATCH) {
            let shapes = self.shapes[pair.other.partition() as usize];
            prefetch(shapes.as_ptr().wrapping_add(pair.other.slot()));
        }
        if self.may_have_moved {
            (later.iter().take(BATCH))
                .for_each(|it| context.tree.proxies.prefetch_motion(it.other));
        }
        let mut of_circles = None;
        if !self.are_odd {
            of_circles = self.radius.and_then(|radius| match self.may_have_moved {
                false => self.filter_circles::<false>(pairs, radius),
                true => self.filter_circles::<true>(pairs, radius),
            });
            let in_empty_cells;
            (sifted, in_empty_cells) = match (of_circles, self.may_have_moved) {
                (Some(sifted), _) => (sifted, 0),
                (None, false) => self.filter::<false>(pairs),
                (None, true) => self.filter::<true>(pairs),
            };
            open &= !in_empty_cells;
            if context.tree.index.has_spines() {
                open &= bits_of(pairs.iter().map(|&pair| is_near_spine(context, pair)));
            }
        }
        self.counted += open.count_ones() as usize;
        if self.may_share_owner {
            open &= bits_of(
                pairs
                    .iter()
                    .map(|it| context.tree.proxies.owner(it.other) != context.owner),
            );
        }
        (sifted.hits, sifted.doubts) = (sifted.hits & open, sifted.doubts & open);
        if self.may_have_moved && of_circles.is_none() {
            self.note_motions(pairs, &mut sifted);
        }
        sifted
    }

    #[inline]
    fn operands(&self, Pair { member, other }: Pair) -> Option<[Operand<'_>; 2]> {
        let LinearQuadtree { index, proxies, .. } = self.context.tree;
        let (own, bounds) = self.context.member(member).ok()?;
        let others = (proxies.shape(other)?, proxies.motion(other));
        (to_aabb(bounds).overlaps(&index.contents(other.partition()).boxes[other.slot()]))
            .then_some([own, others])
    }

    #[inline(always)]
    fn circles(&self, _: usize, pair: Pair) -> Option<([Circle; 2], bool)> {
        let (context, proxies) = (self.context, &self.context.tree.proxies);
        let own = (context.swarm).circle(pair.member as usize, context.travel(pair.member))?;
        let other = (proxies.packed_shape(pair.other)).circle(proxies.travel(pair.other))?;
        Some(([own, other], self.is_swapped(pair)))
    }

    #[inline(always)]
    fn is_swapped(&self, pair: Pair) -> bool {
        self.context.tree.proxies.order(pair.other) < self.context.order
    }
}

impl<'t, 'a> MemberLoader<'t, 'a> {
    pub fn new(context: &'t SwarmContext<'a>, buffers: &'t mut Buffers, are_odd: bool) -> Self {
        let proxies = &context.tree.proxies;
        let has_turns = !context.turns.is_empty() || proxies.has_turns();
        let collider = context.swarm.collider();
        let radius = match *collider.shape() {
            ColliderShape::Circle { radius } if collider.offset() == Vec2::ZERO && !has_turns => {
                Some(radius)
            }
            _ => None,
        };
        Self {
            radius,
            context,
            buffers,
            shapes: proxies.sets.each_ref().map(|set| &set.shapes[..]),
            last_map: None,
            are_odd,
            may_share_owner: proxies.has_owners() || proxies.find(context.owner).is_some(),
            may_have_moved: proxies.has_motions() || !context.travels.is_empty(),
            counted: 0,
        }
    }

    /// The quick filter, unless some pair is not for it.
    #[inline(never)]
    fn filter_circles<const MAY_HAVE_MOVED: bool>(
        &mut self,
        pairs: &[Pair],
        radius: f32,
    ) -> Option<Sifted> {
        let (context, upright, mut moved) = (self.context, &mut self.buffers.upright, 0);
        if !upright.is_worth_trying() {
            return None;
        }
        let (swarm, proxies) = (context.swarm, &context.tree.proxies);
        let (positions, scales, shapes) = (swarm.positions(), swarm.scales(), self.shapes);
        let rotations = &swarm.rotations()[..positions.len()];
        let verdicts = dispatch!(context.simd, simd => {
            for (number, &Pair { member, other }) in (0..BATCH).zip(pairs) {
                let (at, scale) = (member as usize, scales.map_or(1.0, |it| it[member as usize]));
                let own = PackedShape::of_circle(positions[at], radius * scale * rotations[at].length());
                upright.set(simd, number, [&own, &shapes[other.partition() as usize][other.slot()]]);
                if MAY_HAVE_MOVED {
                    let [own, other] = [context.travel(member), proxies.travel(other)];
                    upright.set_motion(number, own - other, positions[at]);
                    moved |= u64::from((own.cmpne(Vec2::ZERO) | other.cmpne(Vec2::ZERO)).any()) << number;
                }
            }
            upright.filter(simd, pairs.len(), moved)
        })?;
        Some(Sifted {
            hits: verdicts.hits,
            doubts: !verdicts.hits & !verdicts.misses,
            moved,
            turned: 0,
        })
    }

    /// Besides the filter's outcome, returns the pairs with a tile map that is empty there.
    #[inline(never)]
    fn filter<const MAY_HAVE_MOVED: bool>(&mut self, pairs: &[Pair]) -> (Sifted, u64) {
        let (context, proxies) = (self.context, &self.context.tree.proxies);
        let mut queue = FilterQueue::new(context.simd, context.swarm, &mut self.buffers.filter);
        let mut push = |number: usize, pair: Pair, mut other: Approximation| {
            if MAY_HAVE_MOVED {
                allow_for_motion(context, pair, &mut other);
            }
            queue.push(number, pair.member, other);
        };
        let (mut number, mut in_empty_cells) = (0, 0);
        while let Some(&pair @ Pair { other, .. }) = pairs.get(number) {
            let shape = proxies.packed_shape(other);
            let mut approximation = Approximation::fetch(shape);
            let is_plain = shape.kind_bits() == PackedShape::ROUNDED_BOX_BITS;
            let Some(probe) = (!is_plain)
                .then(|| probe(context, other, &mut self.last_map))
                .flatten()
            else {
                approximation.complete(|handle| proxies.set_of(other).cache.get(ShapeId(handle)));
                push(number, pair, approximation);
                number += 1;
                continue;
            };
            // Most cells are empty, and which are not is unpredictable.
            let (first, mut occupied) = (number, 0);
            while let Some(pair) = pairs.get(number).filter(|pair| pair.other == other) {
                let patch = probe.patch_at(context.centers[pair.member as usize]);
                occupied |= u64::from(!patch.is_empty()) << number;
                self.buffers.patches[number % BATCH] = patch;
                number += 1;
            }
            in_empty_cells |= first_bits(number) & !first_bits(first) & !occupied;
            for number in ones(occupied) {
                for cell in probe.approximate(self.buffers.patches[number]) {
                    push(number, pairs[number], cell);
                }
            }
        }
        (queue.finish(), in_empty_cells)
    }

    #[inline(never)]
    fn note_motions(&self, pairs: &[Pair], sifted: &mut Sifted) {
        let (context, proxies) = (self.context, &self.context.tree.proxies);
        for number in ones(sifted.hits | sifted.doubts) {
            let Pair { member, other } = pairs[number];
            let travels = [context.travel(member), proxies.travel(other)];
            let has_turned = proxies.turn(other).is_some()
                || (context.last_rotation(member).is_some()
                    && context
                        .member(member)
                        .is_ok_and(|((_, motion), _)| motion.turn.is_some()));
            let has_moved = has_turned || travels != [Vec2::ZERO; 2];
            sifted.moved |= u64::from(has_moved) << number;
            sifted.turned |= u64::from(has_turned) << number;
        }
    }
}

/// Makes the `other` of a pair hold all along their ways, as the member sees it.
#[inline(always)]
fn allow_for_motion(context: &SwarmContext, pair: Pair, other: &mut Approximation) {
    let motion = context.tree.proxies.motion(pair.other);
    let of_member = context
        .last_rotation(pair.member)
        .map_or(0.0, |_| 2.1 * context.extent);
    let max_displacement = of_member + motion.turn.map_or(0.0, |turn| turn.max_displacement);
    other.sweep(
        motion.travel - context.travel(pair.member),
        max_displacement,
    );
}

#[inline(always)]
fn is_near_spine(context: &SwarmContext, pair: Pair) -> bool {
    let square = square_around(context.centers[pair.member as usize], context.extent);
    context
        .tree
        .index
        .spine_touches(pair.other, &to_aabb(square))
}

/// `None` unless the collider is a tile map that has not swept.
#[inline(never)]
fn probe<'a>(
    context: &SwarmContext<'a>,
    id: BoxId,
    last: &mut Option<(BoxId, TileProbe<'a>)>,
) -> Option<TileProbe<'a>> {
    let proxies = &context.tree.proxies;
    if last.is_none_or(|(last, _)| last != id) {
        let probe = TileProbe::new(&proxies.shape(id)?, margin(context.extent, Vec2::ZERO));
        *last = Some((id, probe.filter(|_| proxies.motion(id).is_still())?));
    }
    last.map(|(_, probe)| probe)
}
