//! A headless `App` that plays a scene, with or without a plugin that detects hits.

use bevy::prelude::*;
use hitbox_scenes::{Actor, Churn, Motion, Role, Scene};

use super::detector::{Components, Detector, Tally};
use crate::{
    pair::{Pair, sort},
    scenes::{
        actors::transform,
        app::headless_app,
        events::{Event, last_events},
    },
};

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
        let mut app = headless_app();
        app.insert_resource(detector)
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
    pub fn pairs(&mut self) -> Result<Vec<Pair>, String> {
        let hits = (self.hits)(self.app.world_mut());
        let Tally { started, ended, .. } = self.tally();
        if started != ended + hits.len() {
            return Err(format!(
                "has {} hits after {started} starts and {ended} ends",
                hits.len()
            ));
        }
        let actor = self.actor_of();
        let mut pairs: Vec<Pair> = (hits.iter())
            .map(|hit| hit.map(&actor))
            .map(|[a, b]| [a.min(b), a.max(b)])
            .collect();
        sort(&mut pairs);
        pairs.dedup();
        Ok(pairs)
    }

    /// The last frame's events, for a detector that writes our messages and a scene with no churn.
    pub fn events(&self) -> Vec<Event> {
        last_events(self.app.world(), self.actor_of())
    }

    /// Gives an entity's index among the scene's actors.
    fn actor_of(&self) -> impl Fn(Entity) -> u32 {
        let world = self.app.world();
        let mut actors = vec![0; world.entities().len() as usize];
        for (actor, entity) in (0..).zip(&world.resource::<SpawnedActors>().entities) {
            actors[entity.index_u32() as usize] = actor;
        }
        move |entity| actors[entity.index_u32() as usize]
    }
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
