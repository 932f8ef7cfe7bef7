//! Holds the vector code to its plain twins, and the search to a bound on its work.

use bevy::math::Vec2;
use fastrand::Rng;
use fearless_simd::{Level, dispatch, f32x8, prelude::*};
use hitbox_broadphase::{InstructionSet, Serial};

use super::agent::Agent;
use super::grid::Grids;
use super::kernels::{self, *};
use super::neighbors::{Candidates, Neighbors, PILE, interleave};
use super::planes::{Plane, nearest_move};
use super::solver::Solver;
use crate::components::CrowdAgent;
use crate::geometry::simd::lanes::LANES;
use crate::work::steps_of;

fn any_vector(rng: &mut Rng, size: f32) -> Vec2 {
    (Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0) * size
}

fn agent_at(position: Vec2, radius: f32) -> Agent {
    Agent::new(&CrowdAgent::new(radius, 0), position, 0).unwrap()
}

fn xy(record: [f32; 4]) -> Vec2 {
    Vec2::from_slice(&record)
}

fn inverse_length(vector: Vec2) -> f32 {
    vector.length() * (1.0 / vector.length_squared().max(TINY))
}

/// The twin of [`kernels::plan`]: the place, and the share for each neighbor.
fn plain_plan(
    (bodies, intents): (&[Body], &[Intent]),
    slot: usize,
    neighbors: &[usize],
) -> (Place, Vec<u16>) {
    let heading_of = |slot: usize| Vec2::from_slice(&intents[slot][2..]);
    let (position, [.., radius, inverse_mass]) = (xy(bodies[slot]), bodies[slot]);
    let (step, heading) = (xy(intents[slot]), heading_of(slot));
    let (mut blockage, mut queue, mut veer) = (0.0_f32, 0.0_f32, 0.0_f32);
    let shares = neighbors.iter().map(|&other| {
        let [.., other_radius, other_inverse_mass] = bodies[other];
        let offset = xy(bodies[other]) - position;
        let (distance, inverse) = (offset.length(), inverse_length(offset));
        let ahead = heading.dot(offset) * inverse;
        let other_ahead = -heading_of(other).dot(offset) * inverse;
        let by_mass = inverse_mass / (inverse_mass + other_inverse_mass).max(TINY);
        let give = (by_mass * 2.0).min(1.0);
        let overlap = (radius + other_radius - distance).max(0.0) * give;
        blockage = blockage.max(overlap * (ahead + 1.0).min(1.0));
        queue = queue.max(overlap * (ahead + ahead.min(-other_ahead)) * 0.5);
        let aside = heading.perp_dot(offset).abs() * inverse;
        let closing = (ahead + other_ahead).max(0.0) * ahead.max(0.0);
        veer = veer.max(closing * closing * (1.0 - aside / IN_LINE) * give);
        let evenness = by_mass * (1.0 - by_mass) * 4.0;
        let share = by_mass + (ahead - other_ahead) * (evenness * evenness) * YIELDING;
        (share.clamp(0.0, 1.0) * GAIN / SHARE_UNIT) as u16
    });
    let shares = shares.collect();
    let pace = (1.0 - blockage / (radius * FULL_STOP).max(TINY)).max(0.0);
    let end = position + (step * pace - step.perp() * (veer * SIDESTEP));
    let friction = queue.min(step.dot(heading) * FRICTION);
    ([end.x, end.y, radius, friction], shares)
}

/// The twin of [`kernels::push`].
fn plain_push(places: &[Place], slot: usize, neighbors: &[usize], shares: &[u16]) -> Place {
    let (position, [.., radius, friction]) = (xy(places[slot]), places[slot]);
    let (mut sum, mut total, mut greatest) = (Vec2::ZERO, 0.0_f32, 0.0_f32);
    for (&other, &share) in neighbors.iter().zip(shares) {
        let share = f32::from(share) * SHARE_UNIT;
        let offset = position - xy(places[other]);
        let push = (radius + places[other][2] - offset.length()).max(0.0) * share;
        sum += offset * inverse_length(offset) * push;
        (total, greatest) = (total + push, greatest.max(push));
    }
    let by_load = greatest * MAX_LOAD / total.max(TINY);
    let by_length = radius * MAX_PUSH * inverse_length(sum);
    let end = position + sum * by_load.min(by_length).min(1.0);
    [end.x, end.y, radius, friction]
}

/// The twin of [`kernels::drag`].
fn plain_drag(body: Body, place: Place) -> Place {
    let (motion, [.., radius, friction]) = (xy(place) - xy(body), place);
    let end = xy(place) - motion * (friction / motion.length().max(TINY)).min(1.0);
    [end.x, end.y, radius, friction]
}

#[inline(always)]
fn check_kernels<S: Simd>(simd: S, rng: &mut Rng) {
    // Few places and headings, so that many agents coincide or are in line.
    let bodies = [(); 16].map(|()| {
        let Vec2 { x, y } = (any_vector(rng, 2.0)).round() * 2.7;
        let radius = rng.choice([0.0, 2.0, 6.0, 6.0, 40.0]).unwrap();
        [
            x,
            y,
            radius,
            rng.choice([0.0, 0.01, 0.7, 1.0, 1.0, 1e30]).unwrap(),
        ]
    });
    let intents = [(); 16].map(|()| {
        let step = any_vector(rng, 2.0).round() * 1.1;
        let heading = step.normalize_or_zero();
        [step.x, step.y, heading.x, heading.y]
    });
    let slots: [u32; LANES] = core::array::from_fn(|lane| lane as u32);
    let lists = slots.map(|slot| {
        Vec::from_iter((0..16).filter(|&other| other != slot as usize && rng.u8(..4) == 0))
    });
    let mut contacts = Vec::from_iter((0..16).map(|number| Contacts {
        slots: slots.map(|slot| {
            lists[slot as usize]
                .get(number)
                .map_or(slot, |&it| it as u32)
        }),
        ..Contacts::default()
    }));

    let (planned, coincide) = kernels::plan(simd, (&bodies, &intents), 0, &mut contacts);
    let pushed = kernels::push(simd, &bodies, 0, &contacts);
    let dragged = kernels::drag(simd, &bodies, 0, planned);
    for (lane, list) in lists.iter().enumerate() {
        let of_lane = |fields: [f32x8<S>; 4]| fields.map(|field| field[lane]);
        let (place, shares) = plain_plan((&bodies, &intents), lane, list);
        assert_eq!(of_lane(planned), place);
        assert_eq!(of_lane(pushed), plain_push(&bodies, lane, list, &shares));
        assert_eq!(of_lane(dragged), plain_drag(bodies[lane], place));
        let shares_a_spot = list.iter().any(|&it| xy(bodies[it]) == xy(bodies[lane]));
        assert_eq!(coincide.test(lane), shares_a_spot);
    }
}

#[test]
fn the_kernels_give_what_their_twins_do() {
    for set in InstructionSet::available() {
        let rng = &mut Rng::with_seed(1);
        for _ in 0..300 {
            dispatch!(set.level(), simd => check_kernels(simd, rng));
        }
    }
}

/// A crowd of any shape, at any place, with a few sizes, groups and spaces.
fn any_crowd(rng: &mut Rng) -> Vec<Agent> {
    let count = rng.choice([1, 9, 17, 40, 300, 700]).unwrap();
    let (origin, stretch) = (
        rng.choice([0.0, -3e4]).unwrap(),
        rng.choice([0.02, 1.0, 50.0]).unwrap(),
    );
    let extent =
        Vec2::new(stretch, 1.0 / stretch) * (count as f32).sqrt() * (3.0 + 9.0 * rng.f32());
    let (sizes, kinds) = (rng.usize(1..=5), rng.u32(1..=3));
    Vec::from_iter((0..count).map(|number| {
        let radius = [6.0, 4.1, 0.0, 9.0, 2.0][rng.usize(..sizes)];
        let radius = if number % 150 == 16 { 70.0 } else { radius };
        Agent {
            step: any_vector(rng, 4.0),
            groups: (1 + rng.u32(..kinds * kinds)) % 8,
            space: rng.u32(..kinds) << 30,
            ..agent_at(origin + any_vector(rng, 1.0) * extent, radius)
        }
    }))
}

#[test]
fn the_search_finds_each_neighbor_once_or_a_pile() {
    let (mut listed, mut piles) = (0, 0);
    for (seed, set) in (0..120).zip(Vec::from_iter(InstructionSet::available()).iter().cycle()) {
        let (mut grids, agents) = (Grids::default(), any_crowd(&mut Rng::with_seed(seed)));
        grids.rebuild(&agents, |index| index, &Serial);
        let agents = Vec::from_iter(grids.indices.iter().map(|&it| agents[it as usize]));
        let padded = || agents.iter().chain([&agents[0]; LANES]);
        let column = |field: usize| padded().map(move |it| Candidates::fields_of(it)[field]);
        let columns = Vec::from_iter((0..4).flat_map(column));
        let candidates = Candidates::in_columns(&columns);
        for (slot, agent) in agents.iter().enumerate() {
            let expected = Vec::from_iter((0..agents.len() as u32).filter(|&it| {
                let other = &agents[it as usize];
                let reach = agent.reach() + other.reach();
                (it as usize != slot && agent.space == other.space)
                    && agent.groups & other.groups != 0
                    && agent.midpoint().distance_squared(other.midpoint()) < reach * reach
            }));
            let (mut lists, around) = ([Neighbors::EMPTY; LANES], grids.around(slot));
            let (lane, mut found) = (slot % LANES, Vec::new());
            let is_listed = dispatch!(set.level(), simd => {
                let is_listed = lists[lane].find(simd, (&grids, &candidates), around, slot);
                let rows = ((slot - lane) as u32, lists[lane].list(simd) + 1);
                interleave(simd, &lists, rows, |slots| found.push(slots[lane]));
                is_listed
            });
            assert_eq!(found.pop(), Some(slot as u32));
            let no_smaller = expected
                .iter()
                .filter(|&&it| it as usize >= around.0.slots.start);
            assert_eq!(is_listed, no_smaller.count() <= PILE, "seed {seed}");
            if is_listed && expected.len() <= 256 {
                found.sort_unstable();
                assert_eq!(found, expected, "seed {seed}");
                listed += found.len();
            }
            piles += usize::from(!is_listed);
        }
    }
    assert!(listed > 10_000 && piles > 10, "{listed}, {piles}");
}

#[test]
fn the_nearest_move_is_allowed_and_no_allowed_one_is_nearer() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..500 {
        let planes = Vec::from_iter((0..rng.usize(..5)).map(|_| Plane {
            normal: any_vector(rng, 2.0).round().normalize_or(Vec2::X),
            distance: -rng.f32(),
        }));
        let is_allowed = |slack: f32, motion: Vec2| {
            (planes.iter()).all(|it| it.normal.dot(motion) >= it.distance - slack)
        };
        let wish = any_vector(rng, 3.0);
        let best = nearest_move(&planes, wish).unwrap();
        assert!(is_allowed(1e-5, best));
        for other in [(); 100].map(|()| best + any_vector(rng, 0.3)) {
            assert!(!is_allowed(0.0, other) || other.distance(wish) >= best.distance(wish) - 1e-5);
        }
    }
}

/// Runs a tick, and returns the steps of work for each agent.
fn tick(solver: &mut Solver, agents: &mut [Agent]) -> f32 {
    let (steps, ()) = steps_of(|| solver.solve(agents, |it| it, None, (Level::new(), &Serial)));
    for (index, agent) in agents.iter_mut().enumerate() {
        agent.position = solver.position(index);
    }
    steps as f32 / agents.len() as f32
}

fn lattice(columns: usize, rows: usize) -> Vec<Agent> {
    let place = |it: usize| Vec2::new((it % columns) as f32, (it / columns) as f32) * 12.0;
    Vec::from_iter((0..columns * rows).map(|it| agent_at(place(it), 6.0)))
}

#[test]
fn the_work_for_an_agent_follows_neither_the_count_nor_the_shape_nor_an_outlier_nor_a_boss() {
    let work = |mut agents: Vec<Agent>| tick(&mut Solver::default(), &mut agents);
    let usual = work(lattice(50, 50));
    let with = |extra: Agent| [lattice(50, 50), vec![extra]].concat();
    for (name, agents) in [
        ("many", lattice(200, 200)),
        ("wide", lattice(4000, 3)),
        ("tall", lattice(3, 4000)),
        ("outlier", with(agent_at(Vec2::splat(1e11), 6.0))),
        ("boss", with(agent_at(Vec2::splat(300.0), 42.0))),
    ] {
        let work = work(agents);
        assert!(work < 1.3 * usual, "{name}: {work} against {usual}");
    }
}

#[test]
fn a_hundred_thousand_on_one_spot_take_bounded_work_and_spread_out() {
    let (solver, mut agents) = (
        &mut Solver::default(),
        vec![agent_at(Vec2::ZERO, 6.0); 100_000],
    );
    for number in 0..40 {
        let work = tick(solver, &mut agents);
        // All pairs would take 12,500.
        assert!(work < 250.0, "{work} in tick {number}");
    }
    // A random walk would get half as far.
    let spread = agents.iter().map(|it| it.position.length()).sum::<f32>() / agents.len() as f32;
    assert!(spread > 65.0, "{spread}");
}
