//! Scenes in which nearly everything is a shot, so that a game could keep the shots in a swarm.

use std::{f32::consts::FRAC_PI_2, fmt, ops::Range};

use bevy::prelude::Vec2;
use fastrand::Rng;

use super::{Actor, Cave, Motion, Role, SCREEN, Shape, centered, layout, random_point};

/// How many frames a shot flies before it is fired again.
const LIFETIME: usize = 120;
const ENEMIES: usize = 10_000;
const ENEMY_WIDTH: f32 = 24.0;
const BATTLEFIELD: Vec2 = Vec2::new(8192.0, 6144.0);
const CAVE_SIDE: u32 = 512;
const DART: Shape = Shape::Capsule {
    radius: 1.5,
    length: 5.0,
};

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

/// The first frame of such a scene. The shots come in no spatial order.
#[derive(Clone, Debug)]
pub struct Barrage {
    /// That of every shot.
    pub shape: Shape,
    /// The shots.
    pub shots: Vec<Shot>,
    /// Those that stop the shots that hit them.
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
        let field = centered(if is_curtain { SCREEN } else { BATTLEFIELD });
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
        };
        let shot = |index: usize| {
            let velocity = Motion::random(field, rng).velocity;
            // Those in the open are part of their way along, and pass the field's point at midlife.
            let (muzzle, age) = match &cave {
                Some(cave) => (cave.open_point(4.0, rng), 0),
                None => (
                    random_point(field, rng) - velocity * (LIFETIME / 2) as f32,
                    LIFETIME - index / count.div_ceil(LIFETIME),
                ),
            };
            Shot {
                muzzle,
                velocity,
                start: muzzle + velocity * age as f32,
            }
        };
        Self {
            shape: if is_curtain { layout::NEEDLE } else { DART },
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
