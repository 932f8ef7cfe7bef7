//! The limit to measure the plugin against: a pass written for the bounce scene alone, on one thread.
//!
//! It reads the plugin's components, and writes the same messages in the same order. It knows only
//! upright squares and circles with default layers, and no despawning, queries or snapshots.

mod diff;
mod grid;
mod keys;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fearless_simd::{Level, dispatch};
use hitbox_scenes::Actor;

use super::{
    detector::{Components, Detector},
    ours::{Hitbox, read_events},
};
use crate::clock::time;
use diff::Diff;
use grid::{Grid, Shape};
use keys::{Key, split};

#[derive(Resource, Clone, Copy)]
pub struct HandWritten;

impl Detector for HandWritten {
    fn install(self, app: &mut App) {
        app.add_message::<HitStarted>()
            .add_message::<HitEnded>()
            .init_resource::<State>()
            .init_resource::<CollisionStats>()
            .add_systems(PostUpdate, pass.before(TransformSystems::Propagate))
            .add_systems(Last, read_events);
    }

    fn collider(self, actor: Actor) -> impl Components {
        Hitbox::new(false).collider(actor)
    }

    fn hits(world: &mut World) -> Vec<[Entity; 2]> {
        let state = world.resource::<State>();
        let pairs = state.diff.pairs.iter().map(|&pair| state.entities_of(pair));
        pairs.flat_map(|[a, b]| [[a, b], [b, a]]).collect()
    }
}

#[derive(Resource, Default)]
struct State {
    /// By index, which is the id of an entity's shape and the order of its events.
    entities: Vec<Entity>,
    shapes: Vec<Shape>,
    grid: Grid,
    pairs: Vec<Key>,
    diff: Diff,
}

type Colliders<'w, 's> = Query<
    'w,
    's,
    (
        Entity,
        &'static Transform,
        &'static Collider,
        &'static HitLayers,
    ),
>;

impl State {
    fn load(&mut self, colliders: &Colliders) {
        self.shapes.clear();
        colliders
            .iter()
            .for_each(|(entity, transform, collider, layers)| {
                assert!(*layers == HitLayers::default(), "bounce has no layers");
                let size = match *collider.shape() {
                    ColliderShape::Circle { radius } => -radius,
                    ColliderShape::Rectangle { width, .. } => width / 2.0,
                    _ => unreachable!("bounce has only circles and squares"),
                };
                let (center, id) = (transform.translation.xy().into(), entity.index_u32());
                self.shapes.push(Shape { center, size, id });
                if self.entities.len() <= id as usize {
                    self.entities.resize(id as usize + 1, entity);
                }
                self.entities[id as usize] = entity;
            });
    }

    fn entities_of(&self, pair: Key) -> [Entity; 2] {
        split(pair).map(|id| self.entities[id as usize])
    }
}

fn pass(
    colliders: Colliders,
    mut state: ResMut<State>,
    mut ended: MessageWriter<HitEnded>,
    mut started: MessageWriter<HitStarted>,
    mut stats: ResMut<CollisionStats>,
) {
    let (state, stats, level) = (&mut *state, &mut *stats, Level::new());
    stats.pose_time = time(|| state.load(&colliders));
    let State {
        entities,
        shapes,
        grid,
        pairs,
        diff,
    } = state;
    stats.rebuild_time = time(|| dispatch!(level, simd => grid.rebuild(simd, shapes)));
    stats.pair_time = time(|| {
        stats.candidate_pairs = dispatch!(level, simd => grid.find_pairs(simd, pairs));
    });
    // It has no vectors, but gains from the newer shift instructions.
    stats.merge_time = time(|| dispatch!(level, _simd => diff.update(pairs, entities.len())));
    // Copying a template saves a call into the plugin for each message.
    let nobody = Entity::PLACEHOLDER;
    let end = HitEnded::new(nobody, nobody, EndReason::Separated);
    let start = HitStarted::new(nobody, nobody);
    stats.notify_time = time(|| {
        ended.write_batch(state.diff.ended.iter().map(|&pair| {
            let mut hit = end;
            [hit.entity, hit.other] = state.entities_of(pair);
            (hit.owner, hit.other_owner) = (hit.entity, hit.other);
            hit
        }));
        started.write_batch(state.diff.started.iter().map(|&pair| {
            let mut hit = start;
            [hit.entity, hit.other] = state.entities_of(pair);
            (hit.owner, hit.other_owner) = (hit.entity, hit.other);
            hit
        }));
    });
    (stats.ended, stats.started) = (state.diff.ended.len(), state.diff.started.len());
}
