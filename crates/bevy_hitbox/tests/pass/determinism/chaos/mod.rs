//! A long scene with every shape, component and query, whose course depends on its own hits.
//!
//! Its own lists drive it, never an entity's id, and it uses none of the platform's trigonometry.

mod crowds;
mod level;
mod questions;
mod record;
mod rooms;
mod shapes;
mod swarms;

use bevy::ecs::{entity_disabling::Disabled, system::SystemState};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use crate::support::*;
use level::Level;
pub use record::Digest;
use record::Record;
use rooms::{Rooms, any_once, any_space};
use shapes::{any_pose, every_shape};

const PASSES: u32 = 200;
const ACTORS: usize = 300;
const FIELD: f32 = 200.0;
const QUESTIONS_PER_PASS: usize = 4;

/// For two passes, these give each stage enough work to use threads.
const GNATS: u32 = 17_000;
const GNATS_ARRIVE: u32 = 100;

/// Over these passes, every collider gets a `HitOrder`. Until then no entity's index is used again,
/// since Bevy's versions differ in which they would take, and the order of events would follow.
const KEYS_ARRIVE: core::ops::Range<u32> = 120..140;

#[derive(Component)]
struct Marker<const NUMBER: u8>;

struct Actor {
    entity: Entity,
    velocity: Vec2,
    /// The cosine and the sine of half its turn in a pass.
    spin: Option<Vec2>,
}

struct Chaos {
    game: Game,
    rng: Rng,
    pass: u32,
    actors: Vec<Actor>,
    swarms: Vec<Entity>,
    level: Level,
    rooms: Rooms,
    /// All that were ever spawned, in that order.
    spawned: Vec<Entity>,
    record: Record,
    reasons: Vec<EndReason>,
}

/// Plays the scene. Markers that come and go shuffle it among archetypes, if asked to.
pub fn play(settings: CollisionSettings, shuffles_archetypes: bool) -> Digest {
    let mut chaos = Chaos {
        game: Game::new(),
        rng: Rng::with_seed(6),
        pass: 0,
        actors: Vec::new(),
        swarms: Vec::new(),
        level: default(),
        rooms: default(),
        spawned: Vec::new(),
        record: default(),
        reasons: Vec::new(),
    };
    chaos.game.insert_resource(settings.clone());
    chaos.build_level();
    chaos.spawn_swarms();
    chaos.fill_pool();
    let (mut gnats, mut shuffler) = (Vec::new(), Rng::with_seed(7));
    for pass in 0..PASSES {
        chaos.pass = pass;
        while chaos.actors.len() < ACTORS {
            chaos.spawn_actor();
        }
        chaos.hand_out_keys();
        chaos.stir();
        chaos.stir_swarms();
        chaos.change_level();
        chaos.fire_from_pool();
        chaos.stir_pile();
        if pass == GNATS_ARRIVE {
            gnats.extend((0..GNATS).map(|_| chaos.spawn_gnat()));
        } else if pass == GNATS_ARRIVE + 2 {
            gnats.drain(..).for_each(|gnat| chaos.despawn(gnat));
        }
        if shuffles_archetypes {
            chaos.shuffle_archetypes(&mut shuffler);
        }
        chaos.ask();
        let events = chaos.game.pass();
        assert!(pass != GNATS_ARRIVE || events.started.len() > GNATS as usize);
        chaos.record_pass(&events);
        chaos.record_swarms();
        chaos.react(&events);
    }
    assert_eq!(chaos.reasons.len(), 8, "only {:?}", chaos.reasons);
    crowds::play(settings, shuffles_archetypes, &mut chaos.record);
    chaos.record.digest()
}

/// Distinct, and in an order that is not that of spawning.
fn key_of(number: usize) -> HitOrder {
    HitOrder((number as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

impl Chaos {
    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        let number = self.spawned.len();
        let entity = (self.game.spawn(bundle))
            .insert_if(key_of(number), self.pass >= KEYS_ARRIVE.start)
            .id();
        self.spawned.push(entity);
        self.record.numbers.insert(entity, number as u64);
        entity
    }

    fn despawn(&mut self, entity: Entity) {
        if self.pass > KEYS_ARRIVE.end {
            self.game.despawn(entity);
            return;
        }
        let children = self.game.get::<Children>(entity).map(|it| it.to_vec());
        (children.into_iter().flatten()).for_each(|child| self.despawn(child));
        self.game.despawn_no_free(entity);
    }

    fn hand_out_keys(&mut self) {
        if !KEYS_ARRIVE.contains(&self.pass) {
            return;
        }
        let first = (self.pass - KEYS_ARRIVE.start) as usize;
        let due = self.spawned.iter().enumerate().skip(first);
        for (number, &entity) in due.step_by(KEYS_ARRIVE.len()) {
            if let Ok(mut entity) = self.game.get_entity_mut(entity) {
                entity.insert(key_of(number));
            }
        }
    }

    fn spawn_gnat(&mut self) -> Entity {
        let spot = any_spot(&mut self.rng, 3.0 * FIELD);
        let shape = [Collider::circle(3.0), Collider::rectangle(5.0, 5.0)];
        let shape = shape[usize::from(self.rng.bool())].clone();
        self.spawn((shape, at(spot.x, spot.y), HitLayers::new(8, 8 | 2)))
    }

    fn spawn_actor(&mut self) {
        let rng = &mut self.rng;
        let (pose, layers) = (
            any_pose(rng, FIELD),
            HitLayers::new(1 << rng.u32(..3), rng.u32(..8)),
        );
        let [shape, sword, tassel] = [0.0, 12.0, 5.0].map(|x| {
            let shape = every_shape(rng);
            let offset = shape.offset() + Vec2::X * x;
            shape.with_offset(offset)
        });
        let (grip, turn) = (any_pose(rng, 5.0), vec2(1.0, any_spot(rng, 0.4).x));
        let (mut velocity, mut spin, kind) = (any_spot(rng, 3.0), None, rng.u8(..100));
        let (space, once) = (any_space(rng), any_once(rng));
        let entity = self.spawn((shape, pose, layers));
        (self.game.entity_mut(entity)).insert_if(space, space != HitSpace(0));
        let (owner, hand) = (HitOwner(entity), ChildOf(entity));
        match kind {
            0..2 => {
                _ = self
                    .game
                    .entity_mut(entity)
                    .insert(Collider::capsule(2.0, 300.0))
            }
            2..8 => {
                let sword = self.spawn((sword, grip, owner, hand));
                self.spawn((tassel, grip, owner, ChildOf(sword), Swept::default()));
            }
            8..12 => {
                spin = Some(turn);
                self.spawn((sword, owner, hand, Swept::turning(), once));
            }
            12..25 => {
                velocity *= 15.0;
                let swept = Swept::default().starting_from(pose.translation.xy());
                (self.game.entity_mut(entity).insert(swept)).insert_if(once, kind < 16);
            }
            25..40 => {
                velocity = Vec2::ZERO;
                self.game.entity_mut(entity).insert(StaticCollider);
            }
            40..44 => {
                spin = Some(turn);
                self.game.entity_mut(entity).insert(Swept::turning());
            }
            44..48 => {
                _ = self
                    .game
                    .entity_mut(entity)
                    .insert(OneWayCollider::default())
            }
            48..54 => _ = self.game.entity_mut(entity).insert(once),
            _ => {}
        }
        self.actors.push(Actor {
            entity,
            velocity,
            spin,
        });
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
            if let Some(spin) = actor.spin {
                // Bevy's product of quaternions adds its terms in another order on each platform.
                let rotation = &mut entity.get_mut::<Transform>().unwrap().into_inner().rotation;
                let half = spin.rotate(vec2(rotation.w, rotation.z)).normalize();
                *rotation = Quat::from_xyzw(0.0, 0.0, half.y, half.x);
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
                5..15 => _ = entity.insert_if_new(every_shape(&mut self.rng)),
                15..60 => _ = entity.remove::<Disabled>(),
                60..63 => _ = entity.insert(any_space(&mut self.rng)),
                63..70 => entity.get_mut::<Transform>().unwrap().scale.x *= -1.0,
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

    /// Queries and moves, which in every other pass see the colliders as they are now.
    fn ask(&mut self) {
        if self.pass.is_multiple_of(2) {
            self.game.run_system_cached(refresh_spatial_query).unwrap();
        }
        let (hits, rng, record) = (self.game.hit_list(), &mut self.rng, &mut self.record);
        let mut state = SystemState::<SpatialQuery>::new(&mut self.game);
        let space = state.get(&self.game).unwrap();
        for _ in 0..QUESTIONS_PER_PASS {
            questions::ask_the_space(&space, rng, record);
            questions::ask_lone_colliders(rng, record);
            if let Some(&hit) = hits.get(rng.u32(..=hits.len() as u32) as usize) {
                questions::ask_about_a_hit(&space, hit, record);
            }
        }
        self.level.move_bodies(&space, rng, record);
    }

    fn record_pass(&mut self, events: &Events) {
        let (hits, record) = (self.game.hits(), &mut self.record);
        record.add("HitEnded", events.ended.iter().copied());
        record.add("HitStarted", events.started.iter().copied());
        record.add("Hits::iter", hits.iter());
        record.add(
            "Hits::of",
            self.actors.iter().flat_map(|actor| hits.of(actor.entity)),
        );
        let impacts = events.started.iter().filter_map(|hit| hit.impact);
        record.add(
            "impacts on later parts",
            impacts.filter(|it| it.time > 0.0 && it.part > 0),
        );
        self.reasons.extend(events.ended.iter().map(|it| it.reason));
        self.reasons.sort_unstable();
        self.reasons.dedup();
    }

    /// Bounces or kills who starts a hit.
    fn react(&mut self, events: &Events) {
        for hit in &events.started {
            let number = |entity| self.record.numbers[&entity];
            let found =
                (self.actors).binary_search_by_key(&number(hit.entity), |it| number(it.entity));
            let Ok(place) = found else {
                continue;
            };
            if self.rng.u8(..20) == 0 {
                let actor = self.actors.remove(place);
                self.despawn(actor.entity);
            } else {
                self.actors[place].velocity = self.actors[place].velocity.perp();
            }
        }
    }
}
