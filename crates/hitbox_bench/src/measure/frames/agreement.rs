//! Whether two plugins found the same pairs of shapes, and wrote the same events.

use bevy::prelude::{Isometry2d, Rot2};
use hitbox_scenes::{Actor, Shape};

use crate::{
    contender::Contender,
    pair::{Pair, differences},
    scenes::{actors::collider, events::Event},
};

/// How far a peer may misplace an outline. The narrowest actor is 200 times as wide.
const SLACK: f32 = 0.02;
/// avian2d ignores a turn of less than this.
const IGNORED_TURN: f32 = 0.1f32.to_radians();

/// Demands the same pairs, but that another shape test than ours may go either way on shapes that
/// only touch.
pub fn compare(
    actors: &[Actor],
    expected: &[Pair],
    found: &[Pair],
    by: Contender,
) -> Result<(), String> {
    for (pair, fault) in differences(expected, found) {
        let [a, b] = pair.map(|index| &actors[index as usize]);
        if !(by.rounds_differently() && only_touch(a, b)) {
            return Err(format!("{fault} {pair:?}, which are {a:?} and {b:?}"));
        }
    }
    Ok(())
}

/// Demands the same events in the same order, but for those of shapes that only touch in one of
/// `frames`: that of the events, and the one before.
pub fn compare_events(
    frames: [&[Actor]; 2],
    expected: &[Event],
    found: &[Event],
) -> Result<(), String> {
    let [sorted_expected, sorted_found] = [expected, found].map(|events| {
        let mut events = events.to_vec();
        events.sort();
        events
    });
    let mut excused = Vec::new();
    for (event, fault) in differences(&sorted_expected, &sorted_found) {
        let [a, b] = event.pair.map(|index| index as usize);
        if !(frames.iter()).any(|actors| only_touch(&actors[a], &actors[b])) {
            return Err(format!("{fault} {event:?}"));
        }
        excused.push(event);
    }
    let counts = |event: &&Event| !excused.contains(event);
    match (expected.iter().filter(counts)).eq(found.iter().filter(counts)) {
        true => Ok(()),
        false => Err(String::from("repeats events, or has them in another order")),
    }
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
