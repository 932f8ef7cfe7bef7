//! The boss's bullet patterns. Their volleys grow and shrink to keep the chosen number alive.

use std::f32::consts::TAU;

use bevy::ecs::{bundle::NoBundleEffect, system::SystemParam};
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::enemies::{Boss, boss_position};
use super::{Clock, IN_SCENE, Velocity, layer, z};
use crate::art::{self, Art};
use crate::scenes::{Crowd, Field, Player, STAGE, SceneSettings, facing};

/// The boss fires as if a bullet crossed the stage in this many ticks. Most take a little longer.
const FLIGHT_TICKS: f32 = 190.0;

#[derive(Clone, Copy)]
pub enum Pattern {
    Ring,
    Flower,
    Spiral {
        clockwise: bool,
    },
    /// Needles aimed at the player.
    Fan,
}

impl Pattern {
    /// The ticks from one volley to the next.
    fn period(self) -> i64 {
        match self {
            Self::Ring => 22,
            Self::Flower => 34,
            Self::Spiral { .. } => 4,
            Self::Fan => 48,
        }
    }

    /// Its share of a spell's bullets, relative to the other pattern's.
    fn weight(self) -> f32 {
        if matches!(self, Self::Fan) { 1.0 } else { 4.0 }
    }
}

/// Where the patterns start counting their volleys, so that no two games open alike.
#[derive(Resource)]
pub struct FirstVolley(pub i64);

/// Bullets of one pattern that are fired together.
struct Volley {
    pattern: Pattern,
    /// Counts the pattern's volleys.
    number: i64,
    size: usize,
    origin: Vec2,
    /// The angle toward the player.
    aim: f32,
}

impl Volley {
    /// A volley is made of spokes, each with several rows of bullets if there are many.
    fn velocity(&self, index: usize) -> Vec2 {
        let root = self.size.isqrt();
        let spokes = match self.pattern {
            Pattern::Ring | Pattern::Flower => self.size.min(14 * root),
            Pattern::Spiral { .. } => 7.max(root),
            Pattern::Fan => root | 1,
        };
        let spoke = (index % spokes) as f32 / spokes as f32;
        let row = (index / spokes) as f32 / self.size.div_ceil(spokes) as f32;
        let number = self.number as f32;
        let (angle, speed) = match self.pattern {
            Pattern::Ring => (spoke * TAU + number * 0.4, 2.1 + 0.7 * row),
            Pattern::Flower => {
                let petal = (spoke * TAU * 3.0).cos().abs();
                (
                    spoke * TAU + number * TAU / 12.0,
                    1.7 + 0.55 * petal + 0.5 * row,
                )
            }
            Pattern::Spiral { clockwise } => {
                let turn = number * if clockwise { -0.075 } else { 0.075 };
                (spoke * TAU + turn, 2.0 + 0.6 * row)
            }
            Pattern::Fan => {
                let from_middle = spoke + 0.5 / spokes as f32 - 0.5;
                (self.aim + from_middle * 1.3, 2.6 + 1.6 * row)
            }
        };
        Vec2::from_angle(angle) * speed
    }

    /// The bullets as they are `age` ticks after being fired, but for those that have left.
    fn bullets(
        self,
        age: f32,
        settings: SceneSettings,
        field: Rect,
    ) -> impl Iterator<Item = impl Bundle<Effect: NoBundleEffect>> {
        (0..self.size).filter_map(move |index| {
            let velocity = self.velocity(index) * (field.width() / STAGE.x);
            let position = self.origin + velocity * age;
            field.contains(position).then(|| {
                (
                    Crowd,
                    self.body(&settings),
                    HitLayers::new(layer::BULLET, layer::NOTHING),
                    Velocity(velocity),
                    facing(position, z::BULLET, velocity),
                    IN_SCENE,
                )
            })
        })
    }

    /// As the genre demands, a bullet's hit area is smaller than its picture.
    fn body(&self, settings: &SceneSettings) -> (Collider, Sprite) {
        let size = settings.actor_size;
        let alternating = |colors: [Color; 2]| colors[usize::from(self.number % 2 == 0)];
        let color = match self.pattern {
            Pattern::Fan => {
                let sprite = Art::Orb.tinted(Vec2::new(0.55, 2.2) * size, art::GOLD);
                return (Collider::ellipse(0.2 * size, 0.9 * size), sprite);
            }
            Pattern::Ring => alternating([art::RED, art::VIOLET]),
            Pattern::Flower => alternating([art::PINK, art::BLUE]),
            Pattern::Spiral { clockwise: true } => art::BLUE,
            Pattern::Spiral { clockwise: false } => art::PINK,
        };
        // The golden ratio spreads the round volleys evenly among the others.
        if (self.number as f32 * 0.618_034).rem_euclid(1.0) < settings.circle_share {
            (
                Collider::circle(0.4 * size),
                Art::Orb.tinted(Vec2::splat(size), color),
            )
        } else {
            let card = Vec2::new(0.75, 1.0) * size;
            (
                Rectangle::from_size(0.8 * card).into(),
                Art::Card.tinted(card, color),
            )
        }
    }
}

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
}

impl Gun<'_, '_> {
    /// Spawns the volleys that were due `age` ticks ago, and takes their bullets out of `room`.
    fn fire(&mut self, age: u32, room: &mut usize) {
        let tick = i64::from(self.clock.0) - i64::from(age);
        let origin = boss_position(self.field.0, tick as f32);
        let target = self
            .player
            .as_ref()
            .map_or(Vec2::ZERO, |player| player.translation.xy());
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
                origin,
                aim: (target - origin).to_angle(),
            };
            let bullets: Vec<_> = volley
                .bullets(age as f32, *self.settings, self.field.0)
                .collect();
            *room -= bullets.len();
            self.commands.spawn_batch(bullets);
        }
    }
}

pub fn fire(mut gun: Gun, bullets: Query<(), With<Crowd>>) {
    let mut room = gun.settings.actors.saturating_sub(bullets.count());
    gun.fire(0, &mut room);
}

/// Fills the field at once, as if the boss had long been firing.
pub fn fill_field(mut gun: Gun) {
    let mut room = gun.settings.actors;
    for age in (1..2 * FLIGHT_TICKS as u32).cycle() {
        if room == 0 {
            break;
        }
        gun.fire(age, &mut room);
    }
}
