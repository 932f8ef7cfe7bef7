//! A headless app that runs one pass at a time.

use std::ops::{Deref, DerefMut};

use bevy::ecs::message::MessageCursor;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy::time::TimeUpdateStrategy;
use bevy_hitbox::prelude::*;

use super::{Pair, at, log, mutual};

/// Names the size of the compute pool, which is two by default.
pub const THREADS_VARIABLE: &str = "HITBOX_TEST_THREADS";

/// The pool is global, so every test that may make it must make the same.
pub fn start_threads() {
    ComputeTaskPool::get_or_init(|| {
        let threads = std::env::var(THREADS_VARIABLE)
            .map_or(2, |count| count.parse().expect("a number of threads"));
        TaskPoolBuilder::new().num_threads(threads).build()
    });
}

/// Dereferences to its world.
pub struct Game {
    pub app: App,
    ends: MessageCursor<HitEnded>,
    starts: MessageCursor<HitStarted>,
}

impl Game {
    pub fn new() -> Self {
        Self::with(CollisionPlugin::default())
    }

    pub fn fixed() -> Self {
        Self::with(CollisionPlugin::new(FixedPostUpdate))
    }

    pub fn in_each_schedule() -> impl Iterator<Item = Self> {
        let schedules: [(_, fn() -> Self); 2] =
            [("PostUpdate", Self::new), ("FixedPostUpdate", Self::fixed)];
        schedules.into_iter().map(|(name, game)| {
            println!("in {name}");
            game()
        })
    }

    /// A game whose every frame is one fixed step long.
    pub fn with(plugin: CollisionPlugin) -> Self {
        log::capture();
        start_threads();
        let mut app = App::new();
        let step = Time::<Fixed>::default().timestep();
        app.add_plugins((MinimalPlugins, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(step));
        // Starts the clock, without which the first frame would run no fixed step.
        app.world_mut().run_schedule(First);
        Self {
            app,
            ends: default(),
            starts: default(),
        }
    }

    /// Keeps all work on the test's thread, whose log and allocations are recorded.
    pub fn on_this_thread(mut self) -> Self {
        for (_, schedule) in self.resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
        self.settings().parallel = false;
        self
    }

    /// Runs a frame, and so a pass.
    pub fn pass(&mut self) -> Events {
        self.app.update();
        self.new_events()
    }

    /// Runs `PostUpdate` without the rest of a frame.
    pub fn pass_alone(&mut self) {
        self.resource_mut::<Messages<HitEnded>>().update();
        self.resource_mut::<Messages<HitStarted>>().update();
        self.run_schedule(PostUpdate);
    }

    pub fn new_events(&mut self) -> Events {
        let world = self.app.world();
        Events {
            ended: self.ends.read(world.resource()).copied().collect(),
            started: self.starts.read(world.resource()).copied().collect(),
        }
    }

    pub fn add(&mut self, bundle: impl Bundle) -> Entity {
        self.spawn(bundle).id()
    }

    /// Spawns a circle of radius 5.
    pub fn ball(&mut self, x: f32, y: f32) -> Entity {
        self.add((Collider::circle(5.0), at(x, y)))
    }

    /// Spawns two balls, and runs the pass in which they start to hit.
    pub fn hitting_pair(&mut self) -> Pair {
        let (a, b) = (self.ball(0.0, 0.0), self.ball(4.0, 0.0));
        assert_eq!(self.pass().starts(), mutual(a, b));
        (a, b)
    }

    pub fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.get_mut(entity).unwrap()
    }

    pub fn collider(&mut self, entity: Entity) -> Mut<'_, Collider> {
        self.get_mut(entity).unwrap()
    }

    pub fn move_to(&mut self, entity: Entity, x: f32, y: f32) {
        self.transform(entity).translation = Vec3::new(x, y, 0.0);
    }

    pub fn settings(&mut self) -> Mut<'_, CollisionSettings> {
        self.resource_mut()
    }

    pub fn stats(&self) -> &CollisionStats {
        self.resource()
    }

    pub fn hits(&self) -> &Hits {
        self.resource()
    }

    pub fn hit_list(&self) -> Vec<Pair> {
        let hits = self.hits().iter();
        hits.map(|hit| (hit.entity, hit.other)).collect()
    }

    /// Runs a pass with a point at each of the `spots`, and says which of them hit `entity`.
    pub fn probe<const N: usize>(&mut self, entity: Entity, spots: [(f32, f32); N]) -> [bool; N] {
        let points = spots.map(|(x, y)| self.add((Collider::point(), at(x, y))));
        self.pass();
        points.map(|point| {
            self.despawn(point);
            self.hits().contains(point, entity)
        })
    }
}

impl Deref for Game {
    type Target = World;

    fn deref(&self) -> &World {
        self.app.world()
    }
}

impl DerefMut for Game {
    fn deref_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }
}

/// The messages of one pass.
#[derive(Debug, Default, PartialEq)]
pub struct Events {
    pub ended: Vec<HitEnded>,
    pub started: Vec<HitStarted>,
}

impl Events {
    pub fn starts(&self) -> Vec<Pair> {
        let started = self.started.iter();
        started.map(|hit| (hit.entity, hit.other)).collect()
    }

    /// The ends, which must all be for one `reason`.
    #[track_caller]
    pub fn ends(&self, reason: EndReason) -> Vec<Pair> {
        let odd_one = self.ended.iter().find(|hit| hit.reason != reason);
        assert_eq!(odd_one, None, "expected {reason:?}");
        let ended = self.ended.iter();
        ended.map(|hit| (hit.entity, hit.other)).collect()
    }

    #[track_caller]
    pub fn assert_none(&self) {
        assert_eq!(*self, Self::default());
    }
}
