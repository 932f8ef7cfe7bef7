//! The chase as a headless game. The contender's systems have a schedule to themselves.

use std::time::Duration;

use bevy::{
    ecs::{bundle::NoBundleEffect, component::Mutable},
    prelude::*,
    time::TimeUpdateStrategy,
};

use super::chase::{Chase, Disc, Overlaps, SPEED, hero};
use crate::scenes::app::{Pass, task_pools};

pub const TICKS_PER_SECOND: f32 = 60.0;

/// What moves a crowd.
pub trait Solver {
    /// What the game steers an agent by.
    type Control: Component<Mutability = Mutable>;

    /// Adds its systems to [`Pass`], and its level.
    fn install(&self, app: &mut App, chase: &Chase);

    fn agent(&self, radius: f32) -> impl Bundle<Effect: NoBundleEffect>;

    /// `step` is the move that the agent wants in a tick.
    fn steer(control: &mut Self::Control, step: Vec2);
}

#[derive(Component)]
struct Radius(f32);

pub struct Game {
    app: App,
}

impl Game {
    pub fn new<S: Solver + 'static>(solver: S, chase: &Chase) -> Self {
        let (mut app, center) = (App::new(), chase.center);
        let tick = Duration::from_secs_f32(1.0 / TICKS_PER_SECOND);
        let steer = move |agents: Query<(&mut S::Control, &Transform)>, mut tick: Local<u32>| {
            let hero = center + hero(*tick);
            *tick += 1;
            for (mut control, transform) in agents {
                let step = (hero - transform.translation.xy()).normalize_or_zero() * SPEED;
                S::steer(&mut control, step);
            }
        };
        app.add_plugins((MinimalPlugins.set(task_pools()), TransformPlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(tick))
            .add_systems(Update, steer);
        solver.install(&mut app, chase);
        app.finish();
        app.cleanup();
        // The first frame only starts the clock.
        app.update();
        app.world_mut().spawn_batch(chase.agents.iter().map(|disc| {
            let transform = Transform::from_translation(disc.center.extend(0.0));
            (solver.agent(disc.radius), Radius(disc.radius), transform)
        }));
        Self { app }
    }

    /// Steers and propagates transforms, and gives `watch` the rest of the tick to run.
    pub fn tick<T>(&mut self, watch: impl FnOnce(&mut dyn FnMut()) -> T) -> T {
        self.app.update();
        watch(&mut || self.app.world_mut().run_schedule(Pass))
    }

    pub fn discs(&mut self) -> Vec<Disc> {
        let world = self.app.world_mut();
        let mut agents = world.query::<(&Transform, &Radius)>();
        let disc = |(transform, radius): (&Transform, &Radius)| Disc {
            center: transform.translation.xy(),
            radius: radius.0,
        };
        agents.iter(world).map(disc).collect()
    }

    pub fn overlaps(&mut self) -> Overlaps {
        Overlaps::of(self.discs())
    }
}

/// Turns an engine's velocity, in units a second, a tenth of the way toward a step. Set outright, it
/// would undo the solver's work in every tick.
#[cfg(feature = "peers")]
pub fn blend(velocity: &mut Vec2, step: Vec2) {
    *velocity = velocity.lerp(step * TICKS_PER_SECOND, 0.1);
}
