//! One tick of all crowds: sort, list, plan, push, and see that nobody has crossed a wall.

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch};
use hitbox_broadphase::{Buffer, Executor, prefetch};

use super::agent::Agent;
use super::chunk::Chunk;
use super::grid::Grids;
use super::kernels::{Body, Intent, Place, TINY};
use super::neighbors::Candidates;
use super::walls::Walls;
use crate::geometry::simd::lanes::LANES;
use crate::stream::prefetch_ahead;

/// How many times in a tick the agents are pushed apart.
const ROUNDS: usize = 4;

/// A thread is given no fewer agents than this, or waking it would cost more than it saves.
const LEAST_CHUNK: usize = 2048;

/// An agent's place in its chunk has sixteen bits.
const MAX_CHUNK: usize = 1 << 16;

/// How far ahead agents are prefetched, on their way into the order of slots and out of it.
const AGENTS_AHEAD: usize = 40;

/// Memory that is reused. Nothing in it carries over from one tick to the next.
#[derive(Default)]
pub(super) struct Solver {
    grids: Grids,
    chunks: Vec<Chunk>,
    /// How many slots each has, but for the last.
    chunk_len: usize,
    /// By slot, as are the two below.
    bodies: Vec<Body>,
    /// Once all have planned, it holds every other round's places.
    intents: Vec<Intent>,
    /// Until all have listed their neighbors, it holds the [`Candidates`].
    places: Vec<Place>,
}

impl Solver {
    /// Finds where each agent ends. Agents in one cell go by the `order` of their indices.
    pub fn solve<K: Ord>(
        &mut self,
        agents: &[Agent],
        order: impl Fn(u32) -> K + Send + Sync,
        walls: Option<&Walls>,
        (level, executor): (Level, &dyn Executor),
    ) {
        // With one chunk for each thread, most data stays in one cache from stage to stage.
        let threads = executor.threads().min(agents.len() / LEAST_CHUNK).max(1);
        let chunks = agents.len().div_ceil(MAX_CHUNK).next_multiple_of(threads);
        self.chunk_len = agents
            .len()
            .div_ceil(chunks.max(1))
            .max(1)
            .next_multiple_of(LANES);
        self.chunks
            .resize_with(agents.len().div_ceil(self.chunk_len), Chunk::default);

        // The others wake while the grids are laid out.
        executor.with_team(threads, |executor| {
            self.grids.rebuild(agents, order, executor);
            self.load(agents, executor);
            self.list(level, executor);
            self.plan(level, executor);
            if let Some(walls) = walls {
                self.gather(walls, executor);
            }
            for round in 1..=ROUNDS {
                self.push(round == ROUNDS, level, executor);
            }
            if let Some(walls) = walls {
                self.slide_the_rest(walls, executor);
            }
        });
    }

    /// Where the agent with this index has ended.
    #[inline(always)]
    pub fn position(&self, index: usize) -> Vec2 {
        if let Some(&later) = self.grids.slots.get(index + AGENTS_AHEAD) {
            prefetch(self.places.as_ptr().wrapping_add(later as usize));
        }
        Vec2::from_slice(&self.places[self.grids.slots[index] as usize])
    }

    /// Copies the agents in the order of their slots.
    fn load(&mut self, agents: &[Agent], executor: &dyn Executor) {
        let len = self.chunk_len;
        // A vector may start at the last slot.
        for records in [&mut self.bodies, &mut self.intents, &mut self.places] {
            records.refit(agents.len() + LANES, [0.0; 4]);
        }

        let mut columns = self
            .places
            .as_flattened_mut()
            .chunks_mut(agents.len() + LANES);
        let [x, y, reach, groups] =
            [(); 4].map(|()| columns.next().expect("there are four").chunks_mut(len));
        let records = (self.bodies.chunks_mut(len)).zip(self.intents.chunks_mut(len));
        let tasks =
            (self.grids.indices.chunks(len).zip(records)).zip(x.zip(y).zip(reach.zip(groups)));
        executor.for_each(
            tasks,
            |((indices, (bodies, intents)), ((x, y), (reach, groups)))| {
                for (slot, &index) in indices.iter().enumerate() {
                    if let Some(&later) = indices.get(slot + AGENTS_AHEAD) {
                        prefetch(agents.as_ptr().wrapping_add(later as usize));
                    }
                    let agent = &agents[index as usize];
                    let Agent { position, step, .. } = *agent;
                    prefetch_ahead(&bodies[slot]);
                    prefetch_ahead(&intents[slot]);
                    bodies[slot] = [position.x, position.y, agent.radius, agent.inverse_mass];
                    intents[slot] = [step.x, step.y, 0.0, 0.0];
                    [x[slot], y[slot], reach[slot], groups[slot]] = Candidates::fields_of(agent);
                }
                // Apart, so that no root holds up the loads above, which mostly miss the cache.
                for [x, y, heading @ ..] in intents {
                    let step = Vec2::new(*x, *y);
                    *heading = (step / step.length_squared().max(TINY).sqrt()).to_array();
                }
            },
        );
    }

    fn list(&mut self, level: Level, executor: &dyn Executor) {
        let len = self.chunk_len;
        let candidates = Candidates::in_columns(self.places.as_flattened());
        let tasks = self.chunks.iter_mut().zip(self.grids.indices.chunks(len));
        executor.for_each(tasks.enumerate(), |(number, (chunk, indices))| {
            let slots = number * len..number * len + indices.len();
            dispatch!(level, simd => chunk.list(simd, slots, &self.grids, &candidates));
        });
    }

    fn plan(&mut self, level: Level, executor: &dyn Executor) {
        let len = self.chunk_len;
        let places = self.places.chunks_mut(len);
        executor.for_each(self.chunks.iter_mut().zip(places), |(chunk, places)| {
            let records = (&self.bodies[..], &self.intents[..]);
            dispatch!(level, simd => chunk.plan(simd, &self.grids, records, places));
            chunk.planes.clear();
        });
    }

    fn gather(&mut self, walls: &Walls, executor: &dyn Executor) {
        let len = self.chunk_len;
        let records = (self.bodies.chunks_mut(len)).zip(self.places.chunks_mut(len));
        let tasks = (self.chunks.iter_mut().zip(self.grids.indices.chunks(len))).zip(records);
        executor.for_each(tasks, |((chunk, indices), (bodies, places))| {
            walls.gather(indices, bodies, &mut chunk.planes);
            chunk.planes.confine(bodies, places);
        });
    }

    fn push(&mut self, is_last: bool, level: Level, executor: &dyn Executor) {
        let len = self.chunk_len;
        let next = self.intents.chunks_mut(len);
        let tasks = self.chunks.iter().zip(self.bodies.chunks(len)).zip(next);
        executor.for_each(tasks, |((chunk, bodies), next)| {
            let starts = is_last.then_some(&self.bodies[..]);
            dispatch!(level, simd => chunk.push(simd, &self.places, starts, next));
            chunk.planes.confine(bodies, next);
        });
        core::mem::swap(&mut self.places, &mut self.intents);
    }

    fn slide_the_rest(&mut self, walls: &Walls, executor: &dyn Executor) {
        let len = self.chunk_len;
        let records = self.bodies.chunks(len).zip(self.places.chunks_mut(len));
        executor.for_each(
            self.grids.indices.chunks(len).zip(records),
            |(indices, (bodies, places))| {
                walls.slide_the_rest(indices, bodies, places);
            },
        );
    }
}
