//! Where the agents start, where the hero runs, and how well the agents keep apart.

use std::fmt;

use bevy::prelude::*;
use fastrand::Rng;
use hitbox_scenes::{Cave, grouped};

use crate::scenes::caves::tunnels;

pub const RADIUS: f32 = 6.0;
/// In a tick.
pub const SPEED: f32 = 1.5;
pub const BOSS_MASS: f32 = 100.0;
const BOSS_RADIUS: f32 = 7.0 * RADIUS;
const BOSSES: usize = 8;

/// The agents start nearly packed, so that the pressure soon builds up.
const SPACING: f32 = 2.2 * RADIUS;
const CELLS_PER_AGENT: usize = 2;
/// The hero runs round a circle, a little faster than the horde.
const LAP_RADIUS: f32 = 200.0;
const HERO_SPEED: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Terrain {
    Field,
    /// Winding tunnels, in a tile map.
    Tiles,
    /// The field, with a few heavy agents seven times as wide.
    Bosses,
}

/// A chase at one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct CrowdCase {
    pub scene: Terrain,
    pub count: usize,
}

#[derive(Clone, Copy)]
pub struct Disc {
    pub center: Vec2,
    pub radius: f32,
}

pub struct Chase {
    pub agents: Vec<Disc>,
    pub cave: Option<Cave>,
    pub center: Vec2,
}

impl Chase {
    pub fn new(case: CrowdCase, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let cave =
            (case.scene == Terrain::Tiles).then(|| tunnels(CELLS_PER_AGENT * case.count, rng));
        let center = Vec2::splat(
            cave.as_ref()
                .map_or(0.0, |it| it.side() as f32 * Cave::CELL / 2.0),
        );
        let half_side = case.count.max(1000).isqrt() as i32;
        let bosses = if case.scene == Terrain::Bosses {
            BOSSES.min(case.count)
        } else {
            0
        };
        let mut agents = Vec::from_iter((0..bosses).map(|number| Disc {
            center: Vec2::from_angle(number as f32 * 2.4)
                * (0.3 + 0.04 * number as f32)
                * SPACING
                * half_side as f32
                * 0.8,
            radius: BOSS_RADIUS,
        }));

        let lattice = (-half_side..=half_side).flat_map(|row| {
            let shift = Vec2::new(0.5 * (row % 2) as f32, 0.866 * row as f32);
            (-half_side..=half_side).map(move |column| (shift + Vec2::X * column as f32) * SPACING)
        });
        let shape = hitbox_scenes::Shape::Circle { width: SPACING };
        let mut spots = Vec::from_iter(
            (lattice.map(|it| center + it + Vec2::new(rng.f32(), rng.f32()) - 0.5))
                .filter(|&it| {
                    cave.as_ref()
                        .is_none_or(|cave| !cave.buries(shape, it, 0.0))
                })
                .filter(|it| {
                    agents
                        .iter()
                        .all(|boss| it.distance(boss.center) > boss.radius + RADIUS)
                }),
        );
        spots.sort_by(|a, b| {
            a.distance_squared(center)
                .total_cmp(&b.distance_squared(center))
        });
        spots.truncate(case.count - bosses);
        let radius = RADIUS;
        agents.extend(spots.into_iter().map(|center| Disc { center, radius }));
        // A game's entities are in no order of place.
        rng.shuffle(&mut agents);
        Self {
            agents,
            cave,
            center,
        }
    }
}

/// Where the hero is, from the center of the chase.
pub fn hero(tick: u32) -> Vec2 {
    Vec2::from_angle(tick as f32 * HERO_SPEED / LAP_RADIUS) * LAP_RADIUS
}

/// Of each agent's deepest overlap with another, as a share of an ordinary agent's width.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Overlaps {
    pub mean: f32,
    pub percentile_99: f32,
    pub worst: f32,
}

impl Overlaps {
    /// The 99th percentile under which a crowd holds.
    pub const LIMIT: f64 = 0.2;

    pub fn of(mut discs: Vec<Disc>) -> Self {
        let left = |disc: &Disc| disc.center.x - disc.radius;
        discs.sort_by(|a, b| left(a).total_cmp(&left(b)));
        let mut deepest = vec![0.0_f32; discs.len()];
        for (a, disc) in discs.iter().enumerate() {
            let later = discs.iter().enumerate().skip(a + 1);
            for (b, other) in later.take_while(|(_, it)| left(it) < disc.center.x + disc.radius) {
                let reach = disc.radius + other.radius;
                if (disc.center.y - other.center.y).abs() < reach {
                    let depth = (reach - disc.center.distance(other.center)) / (2.0 * RADIUS);
                    (deepest[a], deepest[b]) = (deepest[a].max(depth), deepest[b].max(depth));
                }
            }
        }
        deepest.sort_by(f32::total_cmp);
        Self {
            mean: deepest.iter().sum::<f32>() / deepest.len() as f32,
            percentile_99: deepest[deepest.len() * 99 / 100],
            worst: deepest[deepest.len() - 1],
        }
    }
}

impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Field => "open field",
            Self::Tiles => "tile level",
            Self::Bosses => "bosses",
        })
    }
}

impl fmt::Display for CrowdCase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.scene, grouped(self.count))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_scene_starts_with_its_count_and_no_overlap() {
        for scene in [Terrain::Field, Terrain::Tiles, Terrain::Bosses] {
            for count in [10, 3000] {
                let agents = Chase::new(CrowdCase { scene, count }, 1).agents;
                assert_eq!(agents.len(), count, "{scene}");
                assert!(Overlaps::of(agents).worst < 0.01, "{scene}");
            }
        }
    }

    #[test]
    fn an_overlap_counts_for_both_agents() {
        let disc = |(x, radius)| Disc {
            center: Vec2::X * x,
            radius,
        };
        let discs = [(0.0, 6.0), (100.0, 6.0), (45.0, 42.0), (-50.0, 6.0)].map(disc);
        let overlaps = Overlaps::of(discs.into());
        assert_eq!((overlaps.mean, overlaps.worst), (0.125, 0.25));
    }
}
