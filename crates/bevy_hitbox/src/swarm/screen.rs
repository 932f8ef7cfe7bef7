//! Turns away, in vectors, the members that are too far from a region to reach into it.
//!
//! It is all that most members cost, and reads nothing but their positions. Its plain twin is in the
//! tests below.

use core::ops::Range;

use bevy::math::{Rect, Vec2};
use fearless_simd::{f32x16, prelude::*};

use super::HitSwarm;
use super::shape::STRETCH;
use crate::bits::first_bits;
use crate::shape::limits::MAX_MAGNITUDE;

const LANES: usize = 16;

/// More than placing a shape can move a coordinate by, relative to its size.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// One bit for each member of a batch. None is in both sets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Passed {
    /// These are valid, and lie within [`margin`] of their positions, which are in the region.
    pub near: u64,
    /// These have so odd a position or a rotation that they may be anywhere, or invalid.
    pub odd: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Screen {
    /// The positions that pass. It may be empty.
    region: Rect,
    /// A member that is no farther out than this is wholly in range.
    range: f32,
}

/// How far from its position a member with this bounding radius may reach, along each axis, if
/// that is no farther from the origin than about `magnitude`.
#[inline(always)]
pub(crate) fn margin(bounding_radius: f32, magnitude: Vec2) -> Vec2 {
    magnitude * ROUNDING + (bounding_radius * (STRETCH * STRETCH) + f32::MIN_POSITIVE)
}

/// A square that holds a member with this bounding radius.
#[inline(always)]
pub(crate) fn square_around(position: Vec2, bounding_radius: f32) -> Rect {
    within_reach(Rect::from_corners(position, position), bounding_radius)
}

/// Where a member must stand to touch `bounds`.
#[inline(always)]
pub(crate) fn within_reach(bounds: Rect, bounding_radius: f32) -> Rect {
    Rect {
        min: bounds.min - margin(bounding_radius, bounds.min.abs()),
        max: bounds.max + margin(bounding_radius, bounds.max.abs()),
    }
}

impl Screen {
    /// For members with the bounding radius `bounding_radius`, whose positions pass if they are in `region`.
    #[inline]
    pub fn new(region: Rect, bounding_radius: f32) -> Self {
        let range = MAX_MAGNITUDE / 2.0 - bounding_radius;
        Self { region, range }
    }

    /// For those that may touch `bounds`.
    pub fn around(bounds: Rect, bounding_radius: f32) -> Self {
        Self::new(within_reach(bounds, bounding_radius), bounding_radius)
    }

    /// Screens up to a batch of `members`, which lie around their `centers`.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        (swarm, centers): (&HitSwarm, &[Vec2]),
        members: Range<usize>,
    ) -> Passed {
        let (all, mut near, mut odd) = (first_bits(members.len()), 0, 0);
        for_each_vector(
            simd,
            &centers[members.clone()],
            |position| position.to_array(),
            #[inline(always)]
            |lane, x, y| {
                let Rect { min, max } = self.region;
                let is_in = x.simd_ge(min.x) & x.simd_le(max.x) & y.simd_ge(min.y);
                near |= (is_in & y.simd_le(max.y)).to_bitmask() << lane;
                // NaN fails this too.
                odd |= (!(x.abs() + y.abs()).simd_le(self.range)).to_bitmask() << lane;
            },
        );
        if swarm.has_unchecked_rotations() {
            for_each_vector(
                simd,
                &swarm.rotations()[members],
                |turn| [turn.cos, turn.sin],
                #[inline(always)]
                |lane, cos, sin| {
                    let is_plain = (cos * cos + sin * sin).simd_le(STRETCH * STRETCH);
                    odd |= (!is_plain).to_bitmask() << lane;
                },
            );
        }
        Passed {
            near: all & near & !odd,
            odd: all & odd,
        }
    }
}

/// Gives the place of each sixteen items, and their two `fields`. The last few are padded.
#[inline(always)]
fn for_each_vector<S: Simd, T: Copy>(
    simd: S,
    items: &[T],
    fields: impl Fn(T) -> [f32; 2] + Copy,
    mut visit: impl FnMut(usize, f32x16<S>, f32x16<S>),
) {
    let (whole, rest) = items.as_chunks();
    for (number, items) in whole.iter().enumerate() {
        let (first, second) = load(simd, items, fields);
        visit(number * LANES, first, second);
    }
    if let Some(&last) = rest.last() {
        let mut padded = [last; LANES];
        padded[..rest.len()].copy_from_slice(rest);
        let (first, second) = load(simd, &padded, fields);
        visit(whole.len() * LANES, first, second);
    }
}

#[inline(always)]
fn load<S: Simd, T: Copy>(
    simd: S,
    items: &[T; LANES],
    fields: impl Fn(T) -> [f32; 2],
) -> (f32x16<S>, f32x16<S>) {
    let mut numbers = [[0.0; 2]; LANES];
    for (numbers, &item) in numbers.iter_mut().zip(items) {
        *numbers = fields(item);
    }
    let (front, back) = numbers.as_flattened().split_at(LANES);
    f32x16::from_slice(simd, front).deinterleave(f32x16::from_slice(simd, back))
}

#[cfg(test)]
mod tests {
    use bevy::math::Rot2;
    use fearless_simd::dispatch;
    use hitbox_broadphase::InstructionSet;

    use super::*;
    use crate::swarm::shape::is_plain_turn;

    fn plain_twin(screen: &Screen, swarm: &HitSwarm, members: Range<usize>) -> Passed {
        let mut passed = Passed::default();
        for (lane, index) in members.enumerate() {
            let (position, rotation) = (swarm.positions()[index], swarm.rotations()[index]);
            if position.abs().element_sum() <= screen.range && is_plain_turn(rotation) {
                passed.near |= u64::from(screen.region.contains(position)) << lane;
            } else {
                passed.odd |= 1 << lane;
            }
        }
        passed
    }

    #[test]
    fn screening_in_vectors_equals_screening_one_by_one() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let screen = Screen::new(Rect::new(-1.0, -2.0, 3.0, 0.0), 1.0);
        for set in InstructionSet::available().flat_map(|set| [set; 200]) {
            let mut swarm = HitSwarm::default();
            let (len, rarity) = (rng.usize(..200), rng.usize(5..2000));
            let mut number = |most: i8| {
                let oddities = [f32::NAN, f32::INFINITY, -1e12, 1.02];
                *(oddities.get(rng.usize(..rarity))).unwrap_or(&rng.i8(-most..=most).into())
            };
            for _ in 0..len {
                let (cos, sin) = (number(1), number(0));
                swarm.push(Vec2::new(number(4), number(4)), Rot2 { cos, sin });
            }
            let members = len.saturating_sub(rng.usize(..=64))..len;
            let found = dispatch!(set.level(), simd => screen.apply(simd, (&swarm, swarm.positions()), members.clone()));
            assert_eq!(found, plain_twin(&screen, &swarm, members), "{set}");
        }
    }
}
