//! A long scene with every shape and component, whose course depends on its own hits.
//!
//! Its own list of actors drives it, never the order of a query or an entity's id.

use bevy::ecs::{entity::EntityHashMap, entity_disabling::Disabled};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;

const PASSES: u32 = 200;
const ACTORS: usize = 300;
const FIELD: f32 = 200.0;

/// For two passes, a swarm gives each stage enough work to use threads.
const SWARM: u32 = 17_000;
const SWARM_ARRIVES: u32 = 100;

/// FNV-1a, a word at a time. The standard hasher may change with the compiler.
fn mix(hash: &mut u64, words: impl IntoIterator<Item = u64>) {
    for word in words {
        *hash = (*hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Digest {
    /// Of each pass's events by order of spawning, which is the same in every version of Bevy.
    pub portable: u64,
    /// Of the events as they came and of `Hits`, with entity ids and every bit of each impact.
    pub raw: u64,
}

#[derive(Component)]
struct Marker<const NUMBER: u8>;

struct Actor {
    entity: Entity,
    velocity: Vec2,
}

struct Chaos {
    game: Game,
    rng: Rng,
    actors: Vec<Actor>,
    /// By order of spawning.
    numbers: EntityHashMap<u64>,
    digest: Digest,
    reasons: Vec<EndReason>,
}

/// Plays the scene. Markers that come and go shuffle it among archetypes, if asked to.
pub fn play(settings: CollisionSettings, shuffles_archetypes: bool) -> Digest {
    let mut chaos = Chaos {
        game: Game::new(),
        rng: Rng::with_seed(6),
        actors: Vec::new(),
        numbers: default(),
        digest: default(),
        reasons: Vec::new(),
    };
    chaos.game.insert_resource(settings);
    let (mut swarm, mut shuffler) = (Vec::new(), Rng::with_seed(7));
    for pass in 0..PASSES {
        while chaos.actors.len() < ACTORS {
            chaos.spawn_actor();
        }
        chaos.stir();
        if pass == SWARM_ARRIVES {
            swarm.extend((0..SWARM).map(|_| chaos.spawn_gnat()));
        } else if pass == SWARM_ARRIVES + 2 {
            swarm
                .drain(..)
                .for_each(|gnat| _ = chaos.game.despawn(gnat));
        }
        if shuffles_archetypes {
            chaos.shuffle_archetypes(&mut shuffler);
        }
        let events = chaos.game.pass();
        assert!(pass != SWARM_ARRIVES || events.started.len() > SWARM as usize);
        chaos.digest_raw(&events);
        chaos.react(&events);
    }
    assert_eq!(chaos.reasons.len(), 7, "only {:?}", chaos.reasons);
    chaos.digest
}

impl Chaos {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.game.add(bundle);
        let number = self.numbers.len() as u64;
        self.numbers.insert(entity, number);
        entity
    }

    fn spawn_gnat(&mut self) -> Entity {
        let spot = any_spot(&mut self.rng, 3.0 * FIELD);
        let shape = [Collider::circle(3.0), Collider::rectangle(5.0, 5.0)];
        let shape = shape[usize::from(self.rng.bool())].clone();
        self.spawn((shape, at(spot.x, spot.y), HitLayers::new(8, 8 | 2)))
    }

    fn spawn_actor(&mut self) {
        let rng = &mut self.rng;
        let pose = Transform {
            translation: any_spot(rng, FIELD).extend(0.0),
            rotation: [Quat::IDENTITY, any_rotation(rng)][usize::from(rng.bool())],
            scale: [Vec3::ONE, any_spot(rng, 2.0).extend(1.0)][usize::from(rng.u8(..4) == 0)],
        };
        let layers = HitLayers::new(1 << rng.u32(..3), rng.u32(..8));
        let (shape, sword) = (any_shape(rng), any_shape(rng).with_offset(Vec2::X * 12.0));
        let (mut velocity, kind) = (any_spot(rng, 3.0), rng.u8(..100));
        let entity = self.spawn((shape, pose, layers));
        match kind {
            0..2 => {
                _ = self
                    .game
                    .entity_mut(entity)
                    .insert(Collider::capsule(2.0, 300.0))
            }
            2..12 => _ = self.spawn((sword, HitOwner(entity), ChildOf(entity))),
            12..25 => {
                velocity *= 15.0;
                self.game.entity_mut(entity).insert(Swept::default());
            }
            25..40 => {
                velocity = Vec2::ZERO;
                self.game.entity_mut(entity).insert(StaticCollider);
            }
            _ => {}
        }
        self.actors.push(Actor { entity, velocity });
    }

    /// Moves every actor, and does something else to a few.
    fn stir(&mut self) {
        for actor in &self.actors {
            let mut entity = self.game.entity_mut(actor.entity);
            let spot = entity.get::<Transform>().unwrap().translation.xy() + actor.velocity;
            if !spot.abs().cmple(Vec2::splat(FIELD)).all() {
                entity.get_mut::<Transform>().unwrap().translation =
                    any_spot(&mut self.rng, FIELD).extend(0.0);
                entity
                    .get_mut::<Swept>()
                    .into_iter()
                    .for_each(|mut swept| swept.teleport());
            } else if actor.velocity != Vec2::ZERO {
                entity.get_mut::<Transform>().unwrap().translation = spot.extend(0.0);
            }
            match self.rng.u32(..1000) {
                0 => _ = entity.insert(Disabled),
                1 => _ = entity.remove::<Collider>(),
                2 => _ = entity.insert(at(f32::NAN, 0.0)),
                3 => _ = entity.insert(HitLayers::new(1, self.rng.u32(..8))),
                4 => entity
                    .get_mut::<Collider>()
                    .into_iter()
                    .for_each(|mut it| it.restart()),
                5..15 => _ = entity.insert_if_new(any_shape(&mut self.rng)),
                15..60 => _ = entity.remove::<Disabled>(),
                _ => {}
            }
        }
    }

    fn shuffle_archetypes(&mut self, rng: &mut Rng) {
        for actor in &self.actors {
            let mut entity = self.game.entity_mut(actor.entity);
            match rng.u8(..20) {
                0 => _ = entity.insert(Marker::<0>),
                1 => _ = entity.insert(Marker::<1>),
                2 => _ = entity.insert_if_new(HitOwner::default()),
                3 => _ = entity.remove::<(Marker<0>, Marker<1>, HitOwner)>(),
                _ => {}
            }
        }
    }

    fn digest_raw(&mut self, events: &Events) {
        let ends = events.ended.iter().map(|it| (it.entity, it.other, None));
        let starts = events
            .started
            .iter()
            .map(|it| (it.entity, it.other, it.impact));
        let hits = self
            .game
            .hits()
            .iter()
            .map(|it| (it.entity, it.other, it.impact));
        for (entity, other, impact) in ends.chain(starts).chain(hits) {
            mix(&mut self.digest.raw, [entity.to_bits(), other.to_bits()]);
            if let Some(Impact {
                time,
                point,
                normal,
                ..
            }) = impact
            {
                let values = [time, point.x, point.y, normal.x, normal.y];
                mix(
                    &mut self.digest.raw,
                    values.map(|value| value.to_bits().into()),
                );
            }
        }
    }

    /// Takes the events by order of spawning: hashes them, and bounces or kills who starts a hit.
    fn react(&mut self, events: &Events) {
        let row = |entities: [Entity; 3], layers: HitLayers, detail: u64| {
            let [entity, other, owner] = entities.map(|entity| self.numbers[&entity]);
            [entity, other, owner, layers.member_of.into(), detail]
        };
        let mut ends: Vec<_> = (events.ended.iter())
            .map(|it| {
                row(
                    [it.entity, it.other, it.other_owner],
                    it.other_layers,
                    it.reason as u64,
                )
            })
            .collect();
        let mut starts: Vec<_> = (events.started.iter())
            .map(|it| {
                row(
                    [it.entity, it.other, it.other_owner],
                    it.other_layers,
                    it.impact.is_some().into(),
                )
            })
            .collect();
        for rows in [&mut ends, &mut starts] {
            rows.sort_unstable();
            mix(&mut self.digest.portable, [rows.len() as u64]);
            mix(
                &mut self.digest.portable,
                rows.as_flattened().iter().copied(),
            );
        }
        self.reasons.extend(events.ended.iter().map(|it| it.reason));
        self.reasons.sort_unstable();
        self.reasons.dedup();

        for [number, ..] in starts {
            let Ok(place) =
                (self.actors).binary_search_by_key(&number, |it| self.numbers[&it.entity])
            else {
                continue;
            };
            if self.rng.u8(..20) == 0 {
                self.game.despawn(self.actors.remove(place).entity);
            } else {
                self.actors[place].velocity = self.actors[place].velocity.perp();
            }
        }
    }
}
