//! The walls, and the villagers who answer the hero.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::{IN_SCENE, layer};
use crate::art::{self, Art};
use crate::simulation::TICKS_PER_SECOND;

const TILE: f32 = 32.0;

/// Each wall's first tile, its step and its length, all in tiles.
const WALLS: [(Vec2, Vec2, u8); 6] = [
    (Vec2::new(-11.0, 7.0), Vec2::X, 7),
    (Vec2::new(-11.0, 6.0), Vec2::NEG_Y, 4),
    (Vec2::new(11.0, -6.0), Vec2::NEG_X, 7),
    (Vec2::new(11.0, -5.0), Vec2::Y, 4),
    (Vec2::new(6.0, 7.0), Vec2::NEG_Y, 5),
    (Vec2::new(-6.0, -6.0), Vec2::Y, 5),
];

/// Each stands far enough from the walls for the hero to pass between.
const VILLAGERS: [(Vec2, Color, Villager); 3] = [
    (
        Vec2::new(90.0, 0.0),
        art::GOLD,
        Villager::new(
            "Miller",
            &[
                "That swing was a turning sweep. It misses nothing on its arc.",
                "It never hits you, because you are its HitOwner.",
            ],
        ),
    ),
    (
        Vec2::new(-280.0, 140.0),
        art::VIOLET,
        Villager::new(
            "Mason",
            &[
                "I laid these walls tile by tile. Touching is not a hit, so they keep quiet.",
                "Slide along one. You won't catch on a single seam.",
            ],
        ),
    ),
    (
        Vec2::new(280.0, -108.0),
        art::CYAN,
        Villager::new(
            "Shepherd",
            &[
                "They go green whenever they bump into each other. I've stopped asking why.",
                "I once herded two hundred thousand. Try the slider.",
            ],
        ),
    ),
];

#[derive(Component)]
pub struct Villager {
    name: &'static str,
    lines: &'static [&'static str],
    lines_said: usize,
}

impl Villager {
    const fn new(name: &'static str, lines: &'static [&'static str]) -> Self {
        Self {
            name,
            lines,
            lines_said: 0,
        }
    }
}

/// What the message box shows.
#[derive(Resource, Default)]
pub struct Speech {
    pub speaker: &'static str,
    pub line: Option<&'static str>,
    ticks_left: u32,
}

pub fn spawn(mut commands: Commands) {
    commands.insert_resource(Speech::default());
    for (first, step, length) in WALLS {
        for index in 0..length {
            commands.spawn((
                Name::new("wall"),
                StaticCollider,
                Collider::rectangle(TILE, TILE),
                HitLayers::new(layer::WALL, layer::ACTOR),
                Art::Wall.sprite(Vec2::splat(TILE)),
                Transform::from_translation(((first + step * f32::from(index)) * TILE).extend(2.0)),
                IN_SCENE,
            ));
        }
    }
    for (position, color, villager) in VILLAGERS {
        commands.spawn((
            Name::new(villager.name),
            villager,
            StaticCollider,
            Collider::capsule(13.0, 14.0),
            HitLayers::new(layer::VILLAGER, layer::ACTOR),
            Art::Villager.tinted(Vec2::splat(38.0), color),
            Transform::from_translation(position.extend(2.0)),
            IN_SCENE,
        ));
    }
}

/// Observes the hero's sword.
pub fn answer(
    hit: On<HitStarted>,
    mut villagers: Query<&mut Villager>,
    mut speech: ResMut<Speech>,
) {
    if let Ok(mut villager) = villagers.get_mut(hit.other) {
        *speech = Speech {
            speaker: villager.name,
            line: Some(villager.lines[villager.lines_said % villager.lines.len()]),
            ticks_left: 5 * TICKS_PER_SECOND,
        };
        villager.lines_said += 1;
    }
}

pub fn fall_silent(mut speech: ResMut<Speech>) {
    match speech.ticks_left {
        0 => speech.line = None,
        _ => speech.ticks_left -= 1,
    }
}
