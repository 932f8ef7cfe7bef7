//! `SpatialQuery`, picking and the debug gizmos, through the prelude.

mod against_oracle;
mod allocation;
mod bad_arguments;
mod crowds;
#[cfg(feature = "debug")]
mod gizmos;
mod in_systems;
#[cfg(feature = "picking")]
mod picking;
mod rules;
mod seams;
mod spaces;

use bevy::ecs::system::SystemState;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::oracle::{Body, KINDS, direction, point_within};

const ALL: SpatialFilter = SpatialFilter::layers(u32::MAX);
const FAR: f32 = f32::INFINITY;
const MEASURES: [DistanceTo; 2] = [DistanceTo::Surface, DistanceTo::Center];

/// An app with the plugin and nothing else.
#[derive(Deref, DerefMut)]
struct Level(App);

impl Level {
    fn new() -> Self {
        crate::support::start_threads();
        let mut app = App::new();
        app.add_plugins(CollisionPlugin::default());
        Self(app)
    }

    fn spawn(&mut self, place: Vec2, bundle: impl Bundle) -> Entity {
        let transform = Transform::from_translation(place.extend(0.0));
        self.world_mut().spawn((transform, bundle)).id()
    }

    /// Asks about the last pass.
    fn ask<T>(&mut self, question: impl FnOnce(&SpatialQuery) -> T) -> T {
        let mut state = SystemState::<SpatialQuery>::new(self.world_mut());
        question(&state.get(self.world()).unwrap())
    }

    /// Runs a pass, and asks about it.
    fn pass_and_ask<T>(&mut self, question: impl FnOnce(&SpatialQuery) -> T) -> T {
        self.update();
        self.ask(question)
    }

    /// Fills the square from `-reach` to `reach` with every shape on three layers. Some are scenery,
    /// some are long, and some swept a long way in the last pass.
    fn scatter(&mut self, rng: &mut Rng, count: usize, reach: f32) -> Vec<(Entity, u32, Body)> {
        let mut spawn = |number| {
            let position = point_within(rng, reach);
            let mut body = Body::random(rng, number % KINDS, position);
            if rng.u8(..8) == 0 {
                body.scale.y *= 10.0;
            }
            let layers = HitLayers::new(rng.u32(1..8), rng.u32(..2));
            let start =
                body.transform() * Transform::from_translation(direction(rng).extend(0.0) * 40.0);
            let mut entity = self
                .world_mut()
                .spawn((body.collider.clone(), layers, start));
            match rng.u8(..4) {
                0 => entity.insert(StaticCollider),
                1 => entity.insert(Swept::default()),
                _ => &mut entity,
            };
            (entity.id(), layers.member_of, body)
        };
        let bodies: Vec<_> = (0..count).map(&mut spawn).collect();
        self.update();
        for (entity, _, body) in &bodies {
            self.world_mut()
                .entity_mut(*entity)
                .insert(body.transform());
        }
        self.update();
        bodies
    }
}

/// The arguments of one query of each kind.
#[derive(Clone, Debug)]
struct Question {
    shape: Collider,
    pose: Transform,
    point: Vec2,
    direction: Vec2,
    range: f32,
    k: usize,
}

/// An entity that a query found, and the length, point and normal that came with it.
type Answer = (Entity, f32, Vec2, Vec2);

impl Question {
    fn random(rng: &mut Rng, reach: f32) -> Self {
        let (point, kind) = (point_within(rng, reach), rng.usize(..KINDS));
        let body = Body::random(rng, kind, point);
        Self {
            pose: body.transform(),
            shape: body.collider,
            point,
            direction: direction(rng),
            range: [2.0, 20.0, FAR][rng.usize(..3)],
            k: rng.usize(1..12),
        }
    }

    /// Runs every kind of query, and gives `take` each result with the query's name.
    fn put(
        &self,
        space: &SpatialQuery,
        filter: SpatialFilter,
        mut take: impl FnMut(&'static str, Answer),
    ) {
        let Self {
            ref shape,
            pose,
            point,
            direction,
            range,
            k,
        } = *self;
        let bare = |entity| (entity, 0.0, Vec2::ZERO, Vec2::X);
        let cast = |hit: CastHit| (hit.entity, hit.distance, hit.point, hit.normal);
        let near = |found: Neighbor| (found.entity, found.distance, found.center, Vec2::X);
        let deep = |(entity, found): (_, Contact)| (entity, found.depth, found.point, found.normal);
        let mut take_all = |name, answers: &mut dyn Iterator<Item = Answer>| {
            answers.for_each(|answer| take(name, answer))
        };

        take_all("at_point", &mut space.at_point(point, filter).map(bare));
        take_all(
            "overlapping",
            &mut space.overlapping(shape, pose, filter).map(bare),
        );
        take_all(
            "contacts",
            &mut space.contacts(shape, pose, filter).map(deep),
        );
        take_all(
            "cast_ray",
            &mut space
                .cast_ray(point, direction, range, filter)
                .into_iter()
                .map(cast),
        );
        take_all(
            "ray_hits",
            &mut space.ray_hits(point, direction, range, filter).map(cast),
        );
        take_all(
            "cast_shape",
            &mut space
                .cast_shape(shape, pose, direction, range, filter)
                .into_iter()
                .map(cast),
        );
        for to in MEASURES {
            take_all(
                "nearest",
                &mut space
                    .nearest(point, range, to, filter)
                    .into_iter()
                    .map(near),
            );
            take_all(
                "k_nearest",
                &mut space.k_nearest(point, k, range, to, filter).map(near),
            );
        }
    }

    fn answers(&self, space: &SpatialQuery, filter: SpatialFilter) -> Vec<(&'static str, Answer)> {
        let mut answers = Vec::new();
        self.put(space, filter, |name, answer| answers.push((name, answer)));
        answers
    }
}

impl Default for Question {
    /// Every query finds a small collider at the origin.
    fn default() -> Self {
        Self {
            shape: Collider::circle(1.0),
            pose: Transform::IDENTITY,
            point: Vec2::ZERO,
            direction: Vec2::X,
            range: 100.0,
            k: 3,
        }
    }
}
