//! Stops the simulation, with a message, before a setting can hang the window.
//!
//! One pass of brute force on 200,000 actors takes seconds, so timing it would come too late.
//! The guard estimates the work from the settings alone.

use std::fmt;

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use crate::scenes::{Scene, SceneSettings, battle::Search, cavern, danmaku::FIREFLY_SIZE};

// Each limit is a few tenths of a second of work.
const MAX_OVERLAPS: f32 = 1.5e6;
const MAX_COVERAGE: f32 = 400.0;
const MAX_BOX_TESTS: f32 = 1.5e9;
const MAX_SCAN_TESTS: f32 = 4e8;
const MAX_QUERY_TESTS: f32 = 5e7;

/// Why some settings are not run, with the estimated work in a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Overdrawn { coverage: f32 },
    TooCrowded { overlaps: f32 },
    BruteForce { tests: f32 },
    ShallowLevel { tests: f32 },
    WideGridCell { tests: f32 },
    PlainScan { tests: f32 },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const ROOM: &str = "smaller ones, fewer of them or a larger field";
        let (cause, count, remedy) = match *self {
            Self::Overdrawn { coverage } => {
                return write!(
                    f,
                    "These actors would cover the field {coverage:.0} times. Choose {ROOM}."
                );
            }
            Self::TooCrowded { overlaps } => {
                return write!(
                    f,
                    "These actors would make {} overlaps. Choose {ROOM}.",
                    roughly(overlaps)
                );
            }
            Self::BruteForce { tests } => ("Brute force", tests, "the quadtree, the grid"),
            Self::ShallowLevel { tests } => ("This level", tests, "a deeper level"),
            Self::WideGridCell { tests } => ("This grid cell", tests, "a smaller cell"),
            Self::PlainScan { tests } => ("A plain scan", tests, "the quadtree search"),
        };
        write!(
            f,
            "{cause} would need {} tests a frame. Choose {remedy} or a smaller crowd.",
            roughly(count)
        )
    }
}

fn roughly(count: f32) -> String {
    match count {
        ..1e9 => format!("about {:.1} million", count / 1e6),
        _ => format!("about {:.1} billion", count / 1e9),
    }
}

/// The verdict on the current settings.
#[derive(Resource, Default)]
pub struct Guard {
    pub refusal: Option<Refusal>,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Guard>()
        .add_systems(FixedPreUpdate, judge);
}

pub fn allows(guard: Res<Guard>) -> bool {
    guard.refusal.is_none()
}

fn judge(
    scene: Res<State<Scene>>,
    settings: Res<SceneSettings>,
    collision: Res<CollisionSettings>,
    mut guard: ResMut<Guard>,
) {
    guard.refusal = check(**scene, &settings, &collision).err();
}

pub fn check(
    scene: Scene,
    settings: &SceneSettings,
    collision: &CollisionSettings,
) -> Result<(), Refusal> {
    let (count, size) = (settings.actors as f32, settings.size(scene));
    let field = settings.field(scene);
    let area = field.size().element_product();
    let coverage = count * size * size / area;
    if coverage > MAX_COVERAGE {
        return Err(Refusal::Overdrawn { coverage });
    }

    let (count, size) = match scene {
        // Bullets detect nothing, so even brute force tests each only against the ship and its ring.
        Scene::Danmaku => (settings.fireflies as f32, FIREFLY_SIZE),
        _ => (count, size),
    };
    let pairs = count * count / 2.0;
    let occupied_area = match scene {
        Scene::Danmaku | Scene::Actors => area,
        // The armies close ranks, but never start on more than half of the field.
        Scene::Battle => area * coverage.min(0.5),
        // Slimes keep near the floors, which are about four cells apart.
        Scene::Cavern => area * (size / (4.0 * cavern::CELL)).min(1.0),
    };
    let pairs_within = |distance: f32| pairs * (distance * distance / occupied_area).min(1.0);

    let overlaps = pairs_within(2.0 * size);
    if overlaps > MAX_OVERLAPS {
        return Err(Refusal::TooCrowded { overlaps });
    }

    let scans = scene == Scene::Battle && settings.search != Search::Quadtree;
    if scans && pairs > MAX_SCAN_TESTS {
        return Err(Refusal::PlainScan { tests: pairs });
    }

    let limit = |tests, refusal| {
        if tests > MAX_BOX_TESTS {
            Err(refusal)
        } else {
            Ok(())
        }
    };
    if collision.broad_phase == BroadPhase::BruteForce {
        limit(pairs, Refusal::BruteForce { tests: pairs })?;
    }
    if let (BroadPhase::Grid, Some(cell)) = (collision.broad_phase, collision.grid_cell_size) {
        let tests = pairs_within(cell + size);
        limit(tests, Refusal::WideGridCell { tests })?;
    }
    if let QuadtreeLevel::Fixed(level) = collision.level {
        let cell = field.width() / f32::from(level).exp2();
        let tests = pairs_within(cell + size);
        // Queries use the quadtree, whatever finds the pairs. They test one shape at a time.
        if scene == Scene::Battle && !scans && tests > MAX_QUERY_TESTS {
            return Err(Refusal::ShallowLevel { tests });
        }
        if collision.broad_phase == BroadPhase::Quadtree {
            limit(tests, Refusal::ShallowLevel { tests })?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{Game, parse};

    fn verdict(
        line: &str,
        change: impl FnOnce(&mut SceneSettings, &mut CollisionSettings),
    ) -> Result<(), Refusal> {
        let flags = parse(line).unwrap();
        let (mut settings, mut collision) = (flags.scene_settings(), flags.collision_settings());
        change(&mut settings, &mut collision);
        check(flags.scene, &settings, &collision)
    }

    #[test]
    fn workable_settings_pass() {
        for line in [
            "--scene danmaku --actors 200000 --broad-phase brute-force",
            "--scene danmaku --actors 2000000 --bullets swarm --level 0",
            "--scene danmaku --fireflies 100000",
            "--scene actors --actors 200000",
            "--scene actors --actors 200000 --broad-phase grid --level 0",
            "--scene actors --actors 20000 --broad-phase brute-force",
            "--scene battle --actors 200000",
            "--scene battle --actors 20000 --search exact-scan",
            "--scene battle --actors 0 --level 0",
            "--scene cavern --actors 200000",
        ] {
            assert_eq!(verdict(line, |_, _| {}), Ok(()), "{line}");
        }
    }

    #[test]
    fn each_way_to_hang_is_refused_with_its_cause() {
        let refusal = |flags: &str, change: fn(&mut SceneSettings, &mut CollisionSettings)| {
            verdict(&format!("--actors 200000 {flags}"), change)
                .unwrap_err()
                .to_string()
        };
        assert_eq!(
            refusal("--scene actors --broad-phase brute-force", |_, _| {}),
            "Brute force would need about 20.0 billion tests a frame. \
             Choose the quadtree, the grid or a smaller crowd."
        );
        assert!(refusal("--fireflies 100000 --level 0", |_, _| {}).contains("deeper level"));
        assert!(refusal("--scene actors --level 0", |_, _| {}).contains("deeper level"));
        assert!(
            refusal("--scene battle --level 1 --broad-phase grid", |_, _| {})
                .contains("deeper level")
        );
        assert!(refusal("--scene battle --search approx-scan", |_, _| {}).contains("plain scan"));
        let huge_cell = refusal("--scene actors --broad-phase grid", |_, collision| {
            collision.grid_cell_size = Some(5000.0);
        });
        assert!(huge_cell.contains("smaller cell"));
        let crowded = refusal("--scene actors", |settings, _| settings.actor_size = 40.0);
        assert!(crowded.contains("million overlaps"));
        for scene in [
            "--scene danmaku",
            "--scene actors",
            "--scene battle",
            "--scene cavern",
        ] {
            let piled_up = refusal(scene, |settings, _| {
                (settings.actor_size, settings.field_width) = (100.0, Some(400.0));
            });
            assert!(piled_up.contains("larger field"), "{scene}");
        }
    }

    #[test]
    fn a_refused_scene_waits_and_then_goes_on() {
        let mut game = Game::new("--scene actors --actors 100 --broad-phase brute-force");
        game.play(1);
        let before = game.crowd();

        game.resource::<SceneSettings>().actors = 200_000;
        game.play(2);
        assert!(game.resource::<Guard>().refusal.is_some());
        assert_eq!(game.crowd(), before);

        game.resource::<SceneSettings>().actors = 150;
        game.play(1);
        assert_eq!(game.resource::<Guard>().refusal, None);
        assert_eq!(game.crowd().len(), 150);
    }
}
