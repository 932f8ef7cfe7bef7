//! Why the tree's level makes no difference, where it makes none.

use bevy_hitbox::prelude::*;

use crate::scenes::{Scene, SceneSettings};

/// Up to about this many colliders, every level is fast.
const FEW_ACTORS: usize = 100;

const FEW_AGAINST_MANY: &str = "The level makes no difference: only the ship looks for bullets, \
    so they need no tree. Add fireflies, which do.";
const NO_TREE: &str = "The level makes no difference to this broad phase. \
    Only spatial queries still use the tree.";
const FEW: &str = "The level hardly matters: \
    so few colliders are paired in microseconds at any level.";

pub fn level_note(
    scene: Scene,
    settings: &SceneSettings,
    collision: &CollisionSettings,
) -> Option<&'static str> {
    if collision.broad_phase != BroadPhase::Quadtree {
        Some(NO_TREE)
    } else if scene == Scene::Danmaku {
        (settings.fireflies <= FEW_ACTORS).then_some(FEW_AGAINST_MANY)
    } else {
        (settings.actors <= FEW_ACTORS).then_some(FEW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::parse;

    #[test]
    fn the_note_names_the_cause_and_is_absent_where_the_level_counts() {
        for (line, note) in [
            ("", None),
            ("--actors 50000 --fireflies 0", Some(FEW_AGAINST_MANY)),
            ("--scene actors --broad-phase grid", Some(NO_TREE)),
            ("--scene battle --broad-phase brute-force", Some(NO_TREE)),
            ("--scene actors --actors 20", Some(FEW)),
            ("--scene actors", None),
            ("--scene battle --level 3", None),
            ("--scene cavern --actors 5000", None),
        ] {
            let flags = parse(line).unwrap();
            let (settings, collision) = (flags.scene_settings(), flags.collision_settings());
            let found = level_note(flags.scene, &settings, &collision);
            assert_eq!(found, note, "{line}");
        }
    }
}
