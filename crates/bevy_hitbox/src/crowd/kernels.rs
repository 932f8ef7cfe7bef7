//! The rules of the crowd, for eight agents at a time. Their plain twins are in the tests.
//!
//! Each agent only reads its neighbors and moves itself, as in Jacobi's method. So no result depends on
//! who comes first, and a crowd at rest is a true fixed point, which does not shiver.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u16x8, u32x8};

use crate::geometry::simd::lanes::{LANES, gather};
use crate::stream::prefetch_ahead;

/// The share of an overlap that one round takes out. In a packed crowd, more would overshoot.
pub(super) const GAIN: f32 = 2.0 / 3.0;

/// Of two equal agents in single file, the one behind takes half of a correction plus twice this.
/// With plain halves, pressure would add up toward the front until the crowd collapsed.
pub(super) const YIELDING: f32 = 0.18;

/// An overlap of this share of its radius, ahead or to the side, leaves an agent none of its step.
pub(super) const FULL_STOP: f32 = 0.25;

/// An agent in a queue loses up to this share of its step from whatever move it makes. Since the
/// one behind yields more, a jam would otherwise keep circulating.
pub(super) const FRICTION: f32 = 0.05;

/// The share of its step by which an agent veers to its right, when it walks straight at one that
/// stands. It veers four times as much from one that comes head on.
pub(super) const SIDESTEP: f32 = 0.03;

/// The sine of the angle off its heading, beyond which a push alone turns an agent aside.
pub(super) const IN_LINE: f32 = 1.0 / 16.0;

/// Pushes that add up to more than this many times the greatest are scaled down to that, so that
/// a large agent among many small ones does not overshoot.
pub(super) const MAX_LOAD: f32 = 3.0;

/// The share of its radius by which one round can push an agent.
pub(super) const MAX_PUSH: f32 = 0.25;

/// Shares are stored in sixteen bits.
pub(super) const SHARE_UNIT: f32 = 1.0 / 65536.0;

/// Keeps a divisor from zero.
pub(super) const TINY: f32 = 1e-30;

/// `[x, y, radius, inverse mass]` at the start of the tick. Once all have planned, the
/// [walls](super::walls) put the agent's leeway in the place of its mass.
pub(super) type Body = [f32; 4];

/// The step, and then its direction.
pub(super) type Intent = [f32; 4];

/// `[x, y, radius, friction]` on the way.
pub(super) type Place = [f32; 4];

/// One neighbor for each of eight agents. An agent that has no more names itself.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contacts {
    pub slots: [u32; LANES],
    /// How much of an overlap with that neighbor the agent takes on itself in a round, in
    /// [units](SHARE_UNIT).
    pub shares: [u16; LANES],
}

/// Fills in the shares of the agents from slot `first` on. Returns their places after a step that is braked
/// and turned aside, and which of them are on the very spot of a neighbor.
#[inline(always)]
pub(super) fn plan<S: Simd>(
    simd: S,
    (bodies, intents): (&[Body], &[Intent]),
    first: usize,
    contacts: &mut [Contacts],
) -> ([f32x8<S>; 4], mask32x8<S>) {
    let [x, y, radius, inverse_mass] = load_block(simd, bodies, first);
    let [step_x, step_y, heading_x, heading_y] = load_block(simd, intents, first);
    let zero = f32x8::splat(simd, 0.0);
    let (mut blockage, mut queue, mut veer) = (zero, zero, zero);
    let mut coincide = mask32x8::splat(simd, false);
    let slots = u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first as u32;
    for contact in contacts {
        prefetch_ahead(contact);
        let is_other = u32x8::simd_from(simd, contact.slots).simd_ne(slots);
        let other = load(simd, bodies, &contact.slots);
        let [_, _, other_heading_x, other_heading_y] = load(simd, intents, &contact.slots);
        let (to_x, to_y) = (other[0] - x, other[1] - y);
        let (distance, inverse) = length_and_inverse(to_x, to_y);
        coincide |= is_other & distance.simd_eq(0.0);

        // How squarely each walks at the other.
        let ahead = (heading_x * to_x + heading_y * to_y) * inverse;
        let other_ahead = -(other_heading_x * to_x + other_heading_y * to_y) * inverse;

        // Between very unequal masses, mass alone decides, or a boss would stall in the horde.
        let by_mass = inverse_mass / (inverse_mass + other[3]).max(TINY);
        let evenness = by_mass * (-by_mass + 1.0) * 4.0;
        let share = by_mass + (ahead - other_ahead) * (evenness * evenness) * YIELDING;
        let share = is_other.select(share.max(0.0).min(1.0) * (GAIN / SHARE_UNIT), zero);
        let (low, high) = share.to_int::<i32x8<S>>().cast_unsigned().split();
        contact.shares = low.narrow(high).into();

        // Nor does a heavy agent mind a light one that is in its way.
        let give = is_other.select((by_mass * 2.0).min(1.0), zero);
        let overlap = (radius + other[2] - distance).max(0.0) * give;
        blockage = blockage.max(overlap * (ahead + 1.0).min(1.0));
        // Two that meet at a door are not in a queue, and friction between them would jam it.
        queue = queue.max(overlap * (ahead + ahead.min(-other_ahead)) * 0.5);

        let aside = (heading_x * to_y - heading_y * to_x).abs() * inverse;
        let closing = (ahead + other_ahead).max(0.0) * ahead.max(0.0);
        veer = veer.max(closing * closing * (aside * (-1.0 / IN_LINE) + 1.0) * give);
    }
    let pace = (-blockage / (radius * FULL_STOP).max(TINY) + 1.0).max(0.0);
    let veer = veer * SIDESTEP;
    let speed = step_x * heading_x + step_y * heading_y;
    let place = [
        x + (step_x * pace + step_y * veer),
        y + (step_y * pace - step_x * veer),
        radius,
        queue.min(speed * FRICTION),
    ];
    (place, coincide)
}

/// One round: the places of the agents from slot `first` on, pushed out of their neighbors.
#[inline(always)]
pub(super) fn push<S: Simd>(
    simd: S,
    places: &[Place],
    first: usize,
    contacts: &[Contacts],
) -> [f32x8<S>; 4] {
    let [x, y, radius, friction] = load_block(simd, places, first);
    let zero = f32x8::splat(simd, 0.0);
    let (mut push_x, mut push_y, mut total, mut greatest) = (zero, zero, zero, zero);
    for contact in contacts {
        crate::work::step();
        prefetch_ahead(contact);
        let other = load(simd, places, &contact.slots);
        let (from_x, from_y) = (x - other[0], y - other[1]);
        let (distance, inverse) = length_and_inverse(from_x, from_y);
        let overlap = (radius + other[2] - distance).max(0.0);
        let (low, high) = u16x8::simd_from(simd, contact.shares).widen();
        let share: f32x8<S> = low.combine(high).cast_signed().to_float();
        let push = overlap * (share * SHARE_UNIT);
        push_x += from_x * inverse * push;
        push_y += from_y * inverse * push;
        total += push;
        greatest = greatest.max(push);
    }
    let (_, inverse) = length_and_inverse(push_x, push_y);
    let scale = (greatest * MAX_LOAD / total.max(TINY))
        .min(radius * MAX_PUSH * inverse)
        .min(1.0);
    [x + push_x * scale, y + push_y * scale, radius, friction]
}

/// Shortens the moves of the agents from slot `first` on by their friction.
#[inline(always)]
pub(super) fn drag<S: Simd>(
    simd: S,
    bodies: &[Body],
    first: usize,
    [x, y, radius, friction]: [f32x8<S>; 4],
) -> [f32x8<S>; 4] {
    let [start_x, start_y, ..] = load_block(simd, bodies, first);
    let (move_x, move_y) = (x - start_x, y - start_y);
    let length = (move_x * move_x + move_y * move_y).sqrt();
    let lost = (friction / length.max(TINY)).min(1.0);
    [x - move_x * lost, y - move_y * lost, radius, friction]
}

#[inline(always)]
fn load<S: Simd>(simd: S, records: &[[f32; 4]], slots: &[u32; LANES]) -> [f32x8<S>; 4] {
    gather(
        simd,
        #[inline(always)]
        |lane| records[slots[lane] as usize],
    )
}

#[inline(always)]
fn load_block<S: Simd>(simd: S, records: &[[f32; 4]], first: usize) -> [f32x8<S>; 4] {
    let block = &records[first..first + LANES];
    gather(
        simd,
        #[inline(always)]
        |lane| block[lane],
    )
}

/// The length of a vector, and its inverse or else zero. The root and the division do not wait for
/// each other.
#[inline(always)]
fn length_and_inverse<S: Simd>(x: f32x8<S>, y: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let squared = x * x + y * y;
    let length = squared.sqrt();
    (
        length,
        length * (f32x8::splat(x.simd, 1.0) / squared.max(TINY)),
    )
}
