//! A headless `App` in which the pass and the queries have schedules of their own, to be timed.

use std::time::Duration;

use bevy::{
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::{
    clock::time,
    pair::{Pair, sort},
    scenes::{
        actors::advance,
        app::Pass,
        events::{Event, last_events},
    },
};

/// Which of the twins to build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Variant,
    Twin,
}

impl Side {
    pub fn choose<T>(self, variant: T, twin: T) -> T {
        match self {
            Self::Variant => variant,
            Self::Twin => twin,
        }
    }
}

/// Where a scene puts the systems that make spatial queries. It runs after the pass.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Queries;

/// What the last frame's queries found.
#[derive(Resource, Default)]
pub struct Answers {
    /// How far each ray came, if it hit. Other queries put a number of their own here.
    pub rays: Vec<Option<f32>>,
    pub in_region: usize,
}

impl Answers {
    pub fn count(&self) -> usize {
        self.rays.iter().flatten().count() + self.in_region
    }
}

/// Names a thing alike in both twins, whose entities differ. Its parts share it.
#[derive(Component, Clone, Copy)]
pub struct Id(u32);

pub struct Game {
    pub app: App,
    pub side: Side,
    /// How many there are of whatever the scene has most of.
    pub count: usize,
    pub rng: Rng,
    /// How many frames the scene needs to reach the state that is to be timed.
    pub run_in: usize,
    ids: u32,
}

impl Game {
    pub fn new(side: Side, count: usize, seed: u64, build: fn(&mut Self)) -> Self {
        let mut app = App::new();
        app.add_plugins(CollisionPlugin::new(Pass))
            .init_schedule(Queries)
            .init_resource::<Answers>()
            .add_systems(Update, advance);
        app.world_mut().resource_mut::<CollisionSettings>().parallel = false;
        let mut game = Self {
            app,
            side,
            count,
            rng: Rng::with_seed(seed),
            run_in: 0,
            ids: 0,
        };
        build(&mut game);
        game.app.finish();
        game.app.cleanup();
        // Moving on another thread would leave the transforms in another core's cache.
        for (_, schedule) in game.world().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        game
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn next_id(&mut self) -> Id {
        self.ids += 1;
        Id(self.ids)
    }

    /// Spawns a thing that has an [`Id`] of its own.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let id = self.next_id();
        self.world().spawn((id, bundle)).id()
    }

    /// Plays a frame, and returns the times of its pass and of its queries.
    pub fn update(&mut self) -> [Duration; 2] {
        self.app.update();
        [Pass.intern(), Queries.intern()].map(|label| time(|| self.world().run_schedule(label)))
    }

    pub fn stats(&self) -> &CollisionStats {
        self.app.world().resource()
    }

    pub fn answers(&self) -> &Answers {
        self.app.world().resource()
    }

    /// Who detects whom, by [`Id`], each pair once and sorted.
    pub fn pairs(&self) -> Vec<Pair> {
        let id = |entity| self.id(entity);
        let hits = self.app.world().resource::<Hits>().iter();
        let mut pairs: Vec<Pair> = hits.map(|hit| [hit.entity, hit.other].map(id)).collect();
        sort(&mut pairs);
        pairs.dedup();
        pairs
    }

    /// The last pass's events, by [`Id`].
    pub fn events(&self) -> Vec<Event> {
        last_events(self.app.world(), |entity| self.id(entity))
    }

    fn id(&self, collider: Entity) -> u32 {
        let id = self.app.world().get::<Id>(collider);
        id.expect("every collider has one").0
    }
}
