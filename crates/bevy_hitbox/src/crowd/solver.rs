//! One tick of all crowds: sort, list, plan, push, and see that nobody has crossed a wall.

use bevy::math::Vec2;
use fearless_simd::{Level, dispatch};
use hitbox_broadphase::{Buffer, Executor};

use super::agent::Agent;
use super::chunk::{CHUNK, Chunk};
use super::grid::Grids;
use super::kernels::{Body, Intent, Place};
use super::neighbors::Candidates;
use super::walls::Walls;
use crate::geometry::simd::lanes::LANES;

/// How many times in a tick the agents are pushed apart.
const ROUNDS: usize = 4;

/// With fewer agents, waking threads costs more than it saves: for a search, and for a lighter stage.
const PARALLEL_SEARCH: usize = 2 * CHUNK;
const PARALLEL_STAGE: usize = 6 * CHUNK;

/// Memory that is reused. Nothing in it carries over from one tick to the next.
#[derive(Default)]
pub(super) struct Solver {
    grids: Grids,
    chunks: Vec<Chunk>,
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
        order: impl Fn(u32) -> K,
        walls: Option<&Walls>,
        (level, executor): (Level, &dyn Executor),
    ) {
        let for_searches = executor.only_if(agents.len() >= PARALLEL_SEARCH);
        let for_stages = executor.only_if(agents.len() >= PARALLEL_STAGE);
        self.grids.rebuild(agents, order);
        self.load(agents, for_stages);
        self.list(level, for_searches);
        self.plan(level, for_stages);
        if let Some(walls) = walls {
            self.gather(walls, for_searches);
        }
        for round in 1..=ROUNDS {
            self.push(round == ROUNDS, level, for_stages);
        }
        if let Some(walls) = walls {
            self.slide_the_rest(walls, for_searches);
        }
    }

    /// Where the agent with this index has ended.
    #[inline(always)]
    pub fn position(&self, index: usize) -> Vec2 {
        Vec2::from_slice(&self.places[self.grids.slots[index] as usize])
    }

    /// Copies the agents in the order of their slots.
    fn load(&mut self, agents: &[Agent], executor: &dyn Executor) {
        // Each column of the candidates has room for a vector past its end.
        for records in [&mut self.bodies, &mut self.intents, &mut self.places] {
            records.refit(agents.len() + LANES, [0.0; 4]);
        }
        self.chunks.truncate(agents.len().div_ceil(CHUNK));
        (self.chunks).extend((self.chunks.len()..agents.len().div_ceil(CHUNK)).map(Chunk::new));

        let mut columns = self
            .places
            .as_flattened_mut()
            .chunks_mut(agents.len() + LANES);
        let [x, y, reach, groups] =
            [(); 4].map(|()| columns.next().expect("there are four").chunks_mut(CHUNK));
        let records = (self.bodies.chunks_mut(CHUNK)).zip(self.intents.chunks_mut(CHUNK));
        let tasks =
            (self.grids.indices.chunks(CHUNK).zip(records)).zip(x.zip(y).zip(reach.zip(groups)));
        executor.for_each(
            tasks,
            |((indices, (bodies, intents)), ((x, y), (reach, groups)))| {
                for (slot, &index) in indices.iter().enumerate() {
                    let agent = &agents[index as usize];
                    let Agent { position, step, .. } = *agent;
                    let heading = step / step.length().max(f32::MIN_POSITIVE.sqrt());
                    bodies[slot] = [position.x, position.y, agent.radius, agent.inverse_mass];
                    intents[slot] = [step.x, step.y, heading.x, heading.y];
                    [x[slot], y[slot], reach[slot], groups[slot]] = Candidates::fields_of(agent);
                }
            },
        );
    }

    fn list(&mut self, level: Level, executor: &dyn Executor) {
        let candidates = Candidates::in_columns(self.places.as_flattened());
        executor.for_each(self.chunks.iter_mut(), |chunk| {
            dispatch!(level, simd => chunk.list(simd, &self.grids, &candidates));
        });
    }

    fn plan(&mut self, level: Level, executor: &dyn Executor) {
        let places = self.places[..self.grids.indices.len()].chunks_mut(CHUNK);
        executor.for_each(self.chunks.iter_mut().zip(places), |(chunk, places)| {
            let records = (&self.bodies[..], &self.intents[..]);
            dispatch!(level, simd => chunk.plan(simd, &self.grids, records, places));
            chunk.planes.clear();
        });
    }

    fn gather(&mut self, walls: &Walls, executor: &dyn Executor) {
        let records = (self.bodies.chunks_mut(CHUNK)).zip(self.places.chunks_mut(CHUNK));
        let tasks = (self.chunks.iter_mut().zip(self.grids.indices.chunks(CHUNK))).zip(records);
        executor.for_each(tasks, |((chunk, indices), (bodies, places))| {
            walls.gather(indices, bodies, &mut chunk.planes);
            chunk.planes.confine(bodies, places);
        });
    }

    fn push(&mut self, is_last: bool, level: Level, executor: &dyn Executor) {
        let next = self.intents[..self.grids.indices.len()].chunks_mut(CHUNK);
        let tasks = self.chunks.iter().zip(self.bodies.chunks(CHUNK)).zip(next);
        executor.for_each(tasks, |((chunk, bodies), next)| {
            let starts = is_last.then_some(&self.bodies[..]);
            dispatch!(level, simd => chunk.push(simd, &self.places, starts, next));
            chunk.planes.confine(bodies, next);
        });
        core::mem::swap(&mut self.places, &mut self.intents);
    }

    fn slide_the_rest(&mut self, walls: &Walls, executor: &dyn Executor) {
        let records = self.bodies.chunks(CHUNK).zip(self.places.chunks_mut(CHUNK));
        executor.for_each(
            self.grids.indices.chunks(CHUNK).zip(records),
            |(indices, (bodies, places))| {
                walls.slide_the_rest(indices, bodies, places);
            },
        );
    }
}
