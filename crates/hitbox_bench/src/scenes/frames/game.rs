//! A headless `App` that plays a scene, with or without a plugin that detects hits.

use bevy::{
    app::TaskPoolThreadAssignmentPolicy, ecs::bundle::NoBundleEffect, prelude::*,
    tasks::available_parallelism, time::TimeUpdateStrategy,
};
use hitbox_scenes::{Actor, Churn, Motion, Role, Scene};

/// A bundle that can be spawned in a batch.
pub trait Components: Bundle<Effect: NoBundleEffect> {}

impl<B: Bundle<Effect: NoBundleEffect>> Components for B {}

/// How one plugin is set up and read.
pub trait Detector: Resource + Copy {
    /// Adds the plugin, and a reader that passes every event to the [`Tally`].
    fn install(self, app: &mut App);

    /// What an actor needs to be detected.
    fn collider(self, actor: Actor) -> impl Components;

    /// What a tile needs besides.
    fn scenery(self) -> impl Components {}

    /// Whether an actor gets the [`sensor`](Self::sensor) components.
    fn is_sensor(self, _: &Actor) -> bool {
        true
    }

    /// What an actor needs besides to look for others, where that is set apart.
    fn sensor(self) -> impl Components {}

    /// One entry for each start event that no end has followed yet, from the plugin's own state.
    fn hits(world: &mut World) -> Vec<[Entity; 2]>;
}

/// No plugin: the bare frame only moves the actors and propagates their transforms.
#[derive(Resource, Clone, Copy)]
pub struct Bare;

impl Detector for Bare {
    fn install(self, _: &mut App) {}

    fn collider(self, _: Actor) -> impl Components {}

    fn hits(_: &mut World) -> Vec<[Entity; 2]> {
        Vec::new()
    }
}

/// What a reader keeps of the events.
#[derive(Resource, Clone, Copy, Default)]
pub struct Tally {
    pub started: usize,
    pub ended: usize,
    /// Of this frame's events, in their order.
    pub hash: u64,
}

impl Tally {
    /// Reads both entities of each event, and whether it is a start.
    pub fn read(&mut self, events: impl Iterator<Item = ([Entity; 2], bool)>) {
        *self = events.fold(*self, |tally, ([a, b], is_start)| {
            let event = a.to_bits() ^ b.to_bits().rotate_left(31) ^ u64::from(is_start);
            Self {
                started: tally.started + usize::from(is_start),
                ended: tally.ended + usize::from(!is_start),
                hash: tally.hash.rotate_left(5).wrapping_mul(9) ^ event,
            }
        });
    }
}

pub struct Game {
    pub app: App,
    hits: fn(&mut World) -> Vec<[Entity; 2]>,
}

/// The entity of each of the scene's actors, and the replacements to come.
#[derive(Resource)]
struct SpawnedActors {
    entities: Vec<Entity>,
    churn: Churn,
}

#[derive(Component)]
struct Spin {
    angle: f32,
    step: f32,
}

#[derive(Component)]
struct FacesAhead;

/// What decides an actor's components.
#[derive(PartialEq)]
enum Archetype {
    Tile,
    Upright,
    Spinning,
    FacingAhead,
}

impl Archetype {
    fn of(actor: &Actor) -> Self {
        match actor.role {
            Role::Tile => Self::Tile,
            _ if actor.faces_ahead => Self::FacingAhead,
            _ if actor.spin != 0.0 => Self::Spinning,
            _ => Self::Upright,
        }
    }
}

impl Game {
    /// Spawns the scene. Each [`update`](Self::update) then does what [`Scene::step`] does.
    pub fn new<D: Detector>(detector: D, scene: &Scene) -> Self {
        let mut app = App::new();
        app.add_plugins((MinimalPlugins.set(task_pools()), TransformPlugin))
            // One fixed step a frame, since Bevy only drops old messages after one.
            .insert_resource(TimeUpdateStrategy::ManualDuration(
                Time::<Fixed>::default().timestep(),
            ))
            .insert_resource(detector)
            .init_resource::<Tally>()
            .add_systems(
                Update,
                (travel, travel_facing_ahead, spin, replace::<D>).chain(),
            );
        detector.install(&mut app);
        app.finish();
        app.cleanup();

        let mut entities = Vec::with_capacity(scene.actors().len());
        spawn(detector, scene.actors(), app.world_mut(), &mut entities);
        let churn = scene.churn();
        app.insert_resource(SpawnedActors { entities, churn });
        Self { app, hits: D::hits }
    }

    pub fn update(&mut self) {
        self.app.world_mut().resource_mut::<Tally>().hash = 0;
        self.app.update();
    }

    pub fn tally(&self) -> Tally {
        *self.app.world().resource()
    }

    /// The pairs of actors that hit, each once and sorted. It fails if the events tell of others.
    pub fn pairs(&mut self) -> Result<Vec<[u32; 2]>, String> {
        let hits = (self.hits)(self.app.world_mut());
        let Tally { started, ended, .. } = self.tally();
        if started != ended + hits.len() {
            return Err(format!(
                "has {} hits after {started} starts and {ended} ends",
                hits.len()
            ));
        }
        let world = self.app.world();
        let mut actors = vec![0; world.entities().len() as usize];
        for (actor, entity) in (0..).zip(&world.resource::<SpawnedActors>().entities) {
            actors[entity.index_u32() as usize] = actor;
        }
        let mut pairs: Vec<[u32; 2]> = (hits.iter())
            .map(|hit| hit.map(|entity| actors[entity.index_u32() as usize]))
            .map(|[a, b]| [a.min(b), a.max(b)])
            .collect();
        crate::measure::race::sort(&mut pairs);
        pairs.dedup();
        Ok(pairs)
    }
}

/// A compute thread for each core. By default Bevy makes only one on two cores.
pub fn task_pools() -> TaskPoolPlugin {
    let defaults = TaskPoolOptions::default();
    let compute = TaskPoolThreadAssignmentPolicy {
        min_threads: available_parallelism(),
        ..defaults.compute.clone()
    };
    let task_pool_options = TaskPoolOptions {
        compute,
        ..defaults
    };
    TaskPoolPlugin { task_pool_options }
}

/// Spawns in batches, which size Bevy's tables exactly.
fn spawn(detector: impl Detector, actors: &[Actor], world: &mut World, spawned: &mut Vec<Entity>) {
    let kind = |actor: &Actor| (Archetype::of(actor), detector.is_sensor(actor));
    for batch in actors.chunk_by(|a, b| kind(a) == kind(b)) {
        if detector.is_sensor(&batch[0]) {
            spawn_batch(detector, batch, || detector.sensor(), world, spawned);
        } else {
            spawn_batch(detector, batch, || (), world, spawned);
        }
    }
}

/// Spawns actors of one [`Archetype`], each with the components from `extra` too.
fn spawn_batch<C: Components>(
    detector: impl Detector,
    batch: &[Actor],
    extra: impl Fn() -> C,
    world: &mut World,
    spawned: &mut Vec<Entity>,
) {
    let placed = |actor: &Actor| (transform(actor), detector.collider(*actor), extra());
    let moving = |actor: &Actor| (placed(actor), actor.motion);
    let actors = batch.iter();
    match Archetype::of(&batch[0]) {
        Archetype::Tile => {
            spawned
                .extend(world.spawn_batch(actors.map(|tile| (placed(tile), detector.scenery()))));
        }
        Archetype::Upright => spawned.extend(world.spawn_batch(actors.map(moving))),
        Archetype::Spinning => spawned.extend(world.spawn_batch(actors.map(|actor| {
            let (angle, step) = (actor.angle, actor.spin);
            (moving(actor), Spin { angle, step })
        }))),
        Archetype::FacingAhead => {
            spawned.extend(world.spawn_batch(actors.map(|actor| (moving(actor), FacesAhead))));
        }
    }
}

/// Where an actor is, and how it is turned.
pub fn transform(actor: &Actor) -> Transform {
    Transform::from_translation(actor.position.extend(0.0))
        .with_rotation(Quat::from_rotation_z(actor.angle))
}

fn advance(transform: &mut Transform, motion: &mut Motion) {
    transform.translation = motion.advance(transform.translation.truncate()).extend(0.0);
}

fn travel(actors: Query<(&mut Transform, &mut Motion), Without<FacesAhead>>) {
    for (mut transform, mut motion) in actors {
        advance(&mut transform, &mut motion);
    }
}

fn travel_facing_ahead(actors: Query<(&mut Transform, &mut Motion), With<FacesAhead>>) {
    for (mut transform, mut motion) in actors {
        let velocity = motion.velocity;
        advance(&mut transform, &mut motion);
        if motion.velocity != velocity {
            transform.rotation = Quat::from_rotation_z(motion.heading());
        }
    }
}

fn spin(actors: Query<(&mut Transform, &mut Spin)>) {
    for (mut transform, mut spin) in actors {
        spin.angle += spin.step;
        transform.rotation = Quat::from_rotation_z(spin.angle);
    }
}

fn replace<D: Detector>(world: &mut World) {
    let (indices, actors): (Vec<usize>, Vec<Actor>) = world
        .resource_mut::<SpawnedActors>()
        .churn
        .next_frame()
        .unzip();
    for &index in &indices {
        world.despawn(world.resource::<SpawnedActors>().entities[index]);
    }
    let mut spawned = Vec::with_capacity(actors.len());
    spawn(*world.resource::<D>(), &actors, world, &mut spawned);
    let mut known = world.resource_mut::<SpawnedActors>();
    for (index, entity) in indices.into_iter().zip(spawned) {
        known.entities[index] = entity;
    }
}
