//! Whether two plugins found the same pairs of shapes.

use bevy::prelude::{Isometry2d, Rot2};
use hitbox_scenes::{Actor, Shape};

use crate::{contender::Contender, pair::Pair, scenes::actors::collider};

/// How far a peer may misplace an outline. The narrowest actor is 200 times as wide.
const SLACK: f32 = 0.02;
/// avian2d ignores a turn of less than this.
const IGNORED_TURN: f32 = 0.1f32.to_radians();

/// Demands the same pairs, but that a peer may go either way on shapes that only touch.
pub fn compare(
    actors: &[Actor],
    expected: &[Pair],
    found: &[Pair],
    by: Contender,
) -> Result<(), String> {
    if expected == found {
        return Ok(());
    }
    for (pairs, others, fault) in [(expected, found, "misses"), (found, expected, "also finds")] {
        for pair in pairs
            .iter()
            .filter(|pair| others.binary_search(pair).is_err())
        {
            let [a, b] = pair.map(|index| &actors[index as usize]);
            if !(by.is_peer() && only_touch(a, b)) {
                return Err(format!("{fault} {pair:?}, which are {a:?} and {b:?}"));
            }
        }
    }
    Ok(())
}

/// Whether they hit when grown a little, and not when shrunk. A fault in our own test cannot hide
/// here: it would have to give both answers for nearly the same shapes.
fn only_touch(a: &Actor, b: &Actor) -> bool {
    let overlap = |sign: f32| {
        let [own, other] = [a, b].map(|actor| collider(actor.shape, sign * slack(actor)));
        let pose = |actor: &Actor| Isometry2d::new(actor.position, Rot2::radians(actor.angle));
        own.overlaps(pose(a), &other, pose(b))
    };
    a.role.can_hit(b.role) && overlap(1.0) && !overlap(-1.0)
}

fn slack(actor: &Actor) -> f32 {
    let rounding = actor.position.abs().max_element() * f32::EPSILON;
    let swing = match actor.shape {
        Shape::Capsule { length, .. } => length / 2.0 * IGNORED_TURN,
        Shape::Circle { .. } | Shape::Square { .. } => 0.0,
    };
    SLACK + rounding + swing
}
