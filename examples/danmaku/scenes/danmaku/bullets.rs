//! The boss's bullets. Its volleys grow and shrink to keep the chosen number alive.

use std::fmt;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_hitbox::prelude::*;

use super::enemies::{Boss, boss_position};
use super::patterns::{Pattern, Volley};
use super::player::GRAZE_RADIUS;
use super::{Clock, IN_SCENE, Velocity, layer, swarm::Flight, z};
use crate::art::{self, Art};
use crate::scenes::{Crowd, Field, Player, STAGE, Scene, SceneSettings, facing};

pub const BULLET_LAYERS: HitLayers = HitLayers::new(layer::BULLET, layer::NOTHING);

/// The boss fires as if a bullet crossed the stage in this many ticks. Most take a little longer.
const FLIGHT_TICKS: f32 = 190.0;

/// A bullet that is laid out in mid-flight is at least this many ticks from the ship's graze ring.
const WARNING_TICKS: f32 = 10.0;

const COLORS: [Color; 4] = [art::RED, art::VIOLET, art::PINK, art::BLUE];

/// How the bullets are kept.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    /// An entity with a collider and a sprite for each
    #[default]
    Entities,
    /// A HitSwarm for each shape and color
    Swarm,
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Entities => "entities",
            Self::Swarm => "swarm",
        })
    }
}

/// A shape and a color.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Needle,
    Orb(Color),
    Card(Color),
}

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        let (orbs, cards) = (COLORS.map(Self::Orb), COLORS.map(Self::Card));
        orbs.into_iter().chain(cards).chain([Self::Needle])
    }

    fn of(volley: &Volley, settings: &SceneSettings) -> Self {
        let [red, violet, pink, blue] = COLORS;
        let alternating = |colors: [Color; 2]| colors[usize::from(volley.number % 2 == 0)];
        let color = match volley.pattern {
            Pattern::Fan => return Self::Needle,
            Pattern::Ring => alternating([red, violet]),
            Pattern::Flower => alternating([pink, blue]),
            Pattern::Spiral { clockwise: true } => blue,
            Pattern::Spiral { clockwise: false } => pink,
        };
        // The golden ratio spreads the round volleys evenly among the others.
        if (volley.number as f32 * 0.618_034).rem_euclid(1.0) < settings.circle_share {
            Self::Orb(color)
        } else {
            Self::Card(color)
        }
    }

    /// As the genre demands, a bullet's hit area is smaller than its picture.
    pub fn body(self, settings: &SceneSettings) -> (Collider, Sprite) {
        let size = settings.size(Scene::Danmaku);
        match self {
            Self::Needle => (
                Collider::ellipse(0.2 * size, 0.9 * size),
                Art::Orb.tinted(Vec2::new(0.55, 2.2) * size, art::GOLD),
            ),
            Self::Orb(color) => (
                Collider::circle(0.4 * size),
                Art::Orb.tinted(Vec2::splat(size), color),
            ),
            Self::Card(color) => (
                Collider::rectangle(0.6 * size, 0.8 * size),
                Art::Card.tinted(Vec2::new(0.75, 1.0) * size, color),
            ),
        }
    }
}

/// A bullet that is about to appear.
pub struct Bullet {
    pub position: Vec2,
    /// A unit vector.
    pub heading: Vec2,
    pub velocity: Vec2,
}

/// Where the patterns start counting their volleys, so that no two games open alike.
#[derive(Resource)]
pub struct FirstVolley(pub i64);

/// What decides the volleys of a tick.
#[derive(SystemParam)]
pub struct Gun<'w, 's> {
    commands: Commands<'w, 's>,
    settings: Res<'w, SceneSettings>,
    field: Res<'w, Field>,
    clock: Res<'w, Clock>,
    first_volley: Res<'w, FirstVolley>,
    boss: Single<'w, 's, &'static Boss>,
    player: Option<Single<'w, 's, &'static Transform, With<Player>>>,
    swarms: Query<'w, 's, (&'static mut HitSwarm, &'static mut Flight)>,
}

impl Gun<'_, '_> {
    /// Adds the volleys that were due `age` ticks ago, and takes their bullets out of `room`.
    fn fire(&mut self, age: u32, room: &mut usize) {
        let (tick, field) = (i64::from(self.clock.0) - i64::from(age), self.field.0);
        let origin = boss_position(field, tick as f32);
        let ship = self.player.as_ref().map(|ship| ship.translation.xy());
        let graze_distance = GRAZE_RADIUS + self.settings.size(Scene::Danmaku);
        let spares_ship = |bullet: &Bullet| {
            let clearance = graze_distance + WARNING_TICKS * bullet.velocity.length();
            age == 0 || ship.is_none_or(|ship| ship.distance(bullet.position) > clearance)
        };
        let patterns = self.boss.spell().patterns;
        let total_weight: f32 = patterns.map(Pattern::weight).iter().sum();
        for pattern in patterns
            .into_iter()
            .filter(|pattern| tick % pattern.period() == 0)
        {
            let alive = self.settings.actors as f32 * pattern.weight() / total_weight;
            let size = (alive * pattern.period() as f32 / FLIGHT_TICKS).ceil() as usize;
            let volley = Volley {
                pattern,
                number: self.first_volley.0 + tick / pattern.period(),
                size: size.min(*room),
                aim: (ship.unwrap_or_default() - origin).to_angle(),
            };
            let bullets = volley.courses().map(|(heading, speed)| {
                let velocity = heading * speed * (field.width() / STAGE.x);
                Bullet {
                    position: origin + velocity * age as f32,
                    heading,
                    velocity,
                }
            });
            let bullets =
                bullets.filter(|bullet| field.contains(bullet.position) && spares_ship(bullet));
            let kind = Kind::of(&volley, &self.settings);
            self.add(kind, bullets.inspect(|_| *room -= 1));
        }
    }

    /// Bullets join the swarm of their kind. Where there is none, each is an entity.
    fn add(&mut self, kind: Kind, bullets: impl Iterator<Item = Bullet>) {
        let swarm = (self.swarms.iter_mut()).find(|(_, flight)| flight.kind == kind);
        if let Some((mut swarm, mut flight)) = swarm {
            return flight.extend(&mut swarm, bullets);
        }
        let body = kind.body(&self.settings);
        let entities = bullets.map(|bullet| {
            (
                Crowd,
                Name::new("bullet"),
                body.clone(),
                BULLET_LAYERS,
                Velocity(bullet.velocity),
                facing(bullet.position, z::BULLET, bullet.heading),
                IN_SCENE,
            )
        });
        self.commands.spawn_batch(entities.collect::<Vec<_>>());
    }
}

pub fn fire(mut gun: Gun, entities: Query<(), (With<Crowd>, With<Collider>)>) {
    let members: usize = gun.swarms.iter().map(|(swarm, _)| swarm.len()).sum();
    let mut room = (gun.settings.actors).saturating_sub(entities.count() + members);
    gun.fire(0, &mut room);
}

/// Fills the field at once, as if the boss had long been firing.
pub fn fill_field(mut gun: Gun) {
    let mut room = gun.settings.actors;
    let mut room_before = usize::MAX;
    // Huge bullets on a small field may find no place that spares the ship.
    while room > 0 && room < room_before {
        room_before = room;
        for age in 1..2 * FLIGHT_TICKS as u32 {
            if room > 0 {
                gun.fire(age, &mut room);
            }
        }
    }
}
