//! Scenes in which nearly everything is a shot, so that a game could keep the shots in a swarm.

use std::{
    f32::consts::{FRAC_PI_2, TAU},
    fmt,
    ops::Range,
};

use bevy::prelude::Vec2;
use fastrand::Rng;

use super::{Actor, Cave, Motion, Role, SCREEN, Shape, centered, layout, random_point};

/// How many frames a shot flies before it is fired again.
pub const LIFETIME: usize = 120;
const ENEMIES: usize = 10_000;
const ENEMY_WIDTH: f32 = 24.0;
const BATTLEFIELD: Vec2 = Vec2::new(8192.0, 6144.0);
const CAVE_SIDE: u32 = 512;
const DART: Shape = Shape::Capsule {
    radius: 1.5,
    length: 5.0,
};
const SHOTS_PER_MONSTER: usize = 4;
const PELLET: Shape = Shape::Circle { width: 4.0 };
const PELLET_SPEED: f32 = 2.0;
/// How many shots a gun fires at once, all round.
const VOLLEY: usize = 100;

/// What the shots fly at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum BarrageKind {
    /// Capsules of 16 × 4 on 1920 × 1080, against a player 6 wide and a graze ring 48 wide.
    Curtain,
    /// Capsules of 8 × 3 against 10,000 roaming circles and squares, 24 wide, on 8192 × 6144.
    Enemies,
    /// Capsules of 8 × 3 in the tunnels of a tile map of 512 × 512 cells.
    Cave,
    /// Circles 4 wide, fired in rings of 100, that pierce a quarter as many roaming circles, 24
    /// wide, each with 70 × 70 of the field.
    Sparse,
    /// The same with 20 × 20 for each.
    Dense,
}

impl BarrageKind {
    /// Whether round shots pierce a horde of round enemies, and so only go when they expire.
    pub fn is_horde(self) -> bool {
        matches!(self, Self::Sparse | Self::Dense)
    }
}

impl fmt::Display for BarrageKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One of a pool. It goes back to its muzzle when it has hit something or [expires](Barrage::expiring).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shot {
    /// Where it is fired from.
    pub muzzle: Vec2,
    /// The distance covered in a frame.
    pub velocity: Vec2,
    /// Where it is in the first frame.
    pub start: Vec2,
}

impl Shot {
    /// The angle that makes it face where it flies.
    pub fn heading(&self) -> f32 {
        self.velocity.to_angle() - FRAC_PI_2
    }
}

/// The first frame of such a scene. But for a ring of them, the shots come in no spatial order.
#[derive(Clone, Debug)]
pub struct Barrage {
    /// Which scene it is.
    pub kind: BarrageKind,
    /// That of every shot.
    pub shape: Shape,
    /// The shots.
    pub shots: Vec<Shot>,
    /// They stop the shots that hit them, unless they are a [horde](BarrageKind::is_horde).
    pub targets: Vec<Actor>,
    /// It moves with the player, and lets shots pass.
    pub graze_ring: Option<Actor>,
    /// Its rock stops shots too.
    pub cave: Option<Cave>,
}

impl Barrage {
    /// The scene with `count` shots.
    pub fn new(kind: BarrageKind, count: usize, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let is_curtain = kind == BarrageKind::Curtain;
        let monsters = count.div_ceil(SHOTS_PER_MONSTER);
        let horde_field = |spacing: f32| Vec2::splat(spacing * (monsters as f32).sqrt());
        let (field, shape) = match kind {
            BarrageKind::Curtain => (SCREEN, layout::NEEDLE),
            BarrageKind::Enemies | BarrageKind::Cave => (BATTLEFIELD, DART),
            BarrageKind::Sparse => (horde_field(70.0), PELLET),
            BarrageKind::Dense => (horde_field(20.0), PELLET),
        };
        let field = centered(field);
        let cave = (kind == BarrageKind::Cave).then(|| Cave::new(CAVE_SIDE, Cave::TUNNELS, seed));
        let targets = match kind {
            BarrageKind::Curtain => vec![Actor {
                role: Role::Player,
                ..Actor::roaming(Shape::Circle { width: 6.0 }, centered(SCREEN / 2.0), rng)
            }],
            BarrageKind::Enemies => (0..ENEMIES)
                .map(|index| layout::roamer(index, ENEMY_WIDTH, field, rng))
                .collect(),
            BarrageKind::Cave => Vec::new(),
            BarrageKind::Sparse | BarrageKind::Dense => (0..monsters)
                .map(|_| Actor::roaming(Shape::Circle { width: ENEMY_WIDTH }, field, rng))
                .collect(),
        };
        let age = |index: usize| LIFETIME - index / count.div_ceil(LIFETIME);
        let mut gun = Vec2::ZERO;
        let shot = |index: usize| {
            let velocity = match kind.is_horde() {
                true => {
                    PELLET_SPEED * Vec2::from_angle(TAU * (index % VOLLEY) as f32 / VOLLEY as f32)
                }
                false => Motion::random(field, rng).velocity,
            };
            // Those in the open are part of their way along. A lone one passes its point at midlife.
            let (muzzle, age) = match &cave {
                Some(cave) => (cave.open_point(4.0, rng), 0),
                None if kind.is_horde() => {
                    if index.is_multiple_of(VOLLEY) {
                        gun = random_point(field, rng);
                    }
                    (gun, age(index))
                }
                None => (
                    random_point(field, rng) - velocity * (LIFETIME / 2) as f32,
                    age(index),
                ),
            };
            Shot {
                muzzle,
                velocity,
                start: muzzle + velocity * age as f32,
            }
        };
        Self {
            kind,
            shape,
            shots: (0..count).map(shot).collect(),
            graze_ring: is_curtain.then(|| Actor {
                shape: Shape::Circle { width: 48.0 },
                ..targets[0]
            }),
            targets,
            cave,
        }
    }

    /// Those of `count` shots whose time is up at the start of a `frame`.
    pub fn expiring(count: usize, frame: usize) -> Range<usize> {
        let bound = |slice: usize| (slice * count.div_ceil(LIFETIME)).min(count);
        bound(frame % LIFETIME)..bound(frame % LIFETIME + 1)
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn the_seed_decides_the_scene() {
        for &kind in BarrageKind::value_variants() {
            let shots = |seed| Barrage::new(kind, 50, seed).shots;
            assert!(shots(1) == shots(1) && shots(1) != shots(2), "{kind}");
        }
    }

    #[test]
    fn each_shot_expires_once_in_a_lifetime_when_it_has_flown_for_one() {
        for count in [7, 1000] {
            let shots = Barrage::new(BarrageKind::Curtain, count, 1).shots;
            let expiring = (0..LIFETIME)
                .flat_map(|frame| Barrage::expiring(count, frame).map(move |index| (frame, index)));
            assert!(expiring.clone().map(|(_, index)| index).eq(0..count));
            for (frame, index) in expiring {
                let shot = shots[index];
                let end = shot.muzzle + shot.velocity * LIFETIME as f32;
                assert!((shot.start + shot.velocity * frame as f32).distance(end) < 0.01);
            }
        }
    }
}
