//! Crowds, as a headless game sees them through the prelude.

mod bad_values;
#[cfg(feature = "debug")]
mod gizmos;
mod hordes;
mod memory;
mod parents;
mod rules;
mod same_bits;
mod spaces;
mod walls;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

const RADIUS: f32 = 6.0;
const SPEED: f32 = 1.5;

const WALL: u32 = 1 << 2;

fn grunt() -> CrowdAgent {
    CrowdAgent::new(RADIUS, WALL)
}

fn walking(step: Vec2) -> CrowdAgent {
    let mut agent = grunt();
    agent.step = step;
    agent
}

fn weighing(mass: f32, mut agent: CrowdAgent) -> CrowdAgent {
    agent.mass = mass;
    agent
}

/// The step at full speed from `position` to `goal`.
fn toward(goal: Vec2) -> impl Fn(Vec2) -> Vec2 {
    move |position| (goal - position).normalize_or_zero() * SPEED
}

/// Random places in a disc, which agents of [`RADIUS`] would fill by about two thirds.
fn scattered(rng: &mut Rng, count: usize, center: Vec2) -> Vec<Vec2> {
    let radius = (count as f32 * 55.0).sqrt();
    let spots = std::iter::repeat_with(|| any_spot(rng, radius)).filter(|it| it.length() < radius);
    spots.take(count).map(|it| it + center).collect()
}

impl Game {
    fn with_crowds() -> Self {
        let mut game = Self::new();
        game.app.add_systems(Update, move_crowds);
        game.on_this_thread()
    }

    fn agent(&mut self, agent: CrowdAgent, position: Vec2) -> Entity {
        self.add((agent, at(position.x, position.y)))
    }

    fn horde(&mut self, positions: impl IntoIterator<Item = Vec2>) -> Vec<Entity> {
        Vec::from_iter(positions.into_iter().map(|it| self.agent(grunt(), it)))
    }

    fn wall(&mut self, shape: Collider, transform: Transform) -> Entity {
        self.add((shape, transform, StaticCollider, HitLayers::new(WALL, 0)))
    }

    fn agent_mut(&mut self, entity: Entity) -> Mut<'_, CrowdAgent> {
        self.get_mut(entity).unwrap()
    }

    fn position(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).unwrap().translation.xy()
    }

    fn positions(&self, entities: &[Entity]) -> Vec<Vec2> {
        entities.iter().map(|&it| self.position(it)).collect()
    }

    fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.app.update());
    }

    /// Sets each agent's step by its position, and runs a tick.
    fn steer(&mut self, step: impl Fn(Vec2) -> Vec2) {
        let mut agents = self.query::<(&mut CrowdAgent, &Transform)>();
        for (mut agent, transform) in agents.iter_mut(self) {
            agent.step = step(transform.translation.xy());
        }
        self.ticks(1);
    }

    /// How far each of the `agents` moves in one such tick.
    fn moves(&mut self, agents: &[Entity], step: impl Fn(Vec2) -> Vec2) -> Vec<Vec2> {
        let before = self.positions(agents);
        self.steer(step);
        (self.positions(agents).iter().zip(before))
            .map(|(now, before)| now - before)
            .collect()
    }

    /// The deepest overlap of each agent as a share of the smaller one's width, least first.
    fn overlaps(&mut self) -> Vec<f32> {
        let mut agents = self.query::<(&CrowdAgent, &Transform)>();
        let mut discs = Vec::from_iter(
            agents
                .iter(self)
                .map(|(agent, it)| (it.translation.xy(), agent.radius)),
        );
        discs.sort_by(|a, b| (a.0.x - a.1).total_cmp(&(b.0.x - b.1)));
        let mut deepest = vec![0.0_f32; discs.len()];
        for (a, &(center, radius)) in discs.iter().enumerate() {
            let later = discs.iter().enumerate().skip(a + 1);
            for (b, other) in later.take_while(|(_, it)| it.0.x - it.1 < center.x + radius) {
                let depth =
                    (radius + other.1 - center.distance(other.0)) / (2.0 * radius.min(other.1));
                (deepest[a], deepest[b]) = (deepest[a].max(depth), deepest[b].max(depth));
            }
        }
        deepest.sort_by(f32::total_cmp);
        deepest
    }

    fn worst_overlap(&mut self) -> f32 {
        self.overlaps().pop().unwrap()
    }
}

fn mean_length(moves: &[Vec2]) -> f32 {
    moves.iter().map(|it| it.length()).sum::<f32>() / moves.len() as f32
}

fn longest(moves: &[Vec2]) -> f32 {
    moves.iter().map(|it| it.length()).fold(0.0, f32::max)
}
