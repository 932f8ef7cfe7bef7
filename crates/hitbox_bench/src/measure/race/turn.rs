//! The frames of boxes that a contender is timed on.

use hitbox_broadphase::Aabb;
use hitbox_scenes::{Actor, Scene};
use std::time::Duration;

use crate::{clock::time, pair::Pair};

/// Appends the answer for one frame. It may keep what it likes for the next frame.
pub type Finder<'a> = Box<dyn FnMut(&[Aabb], &mut Vec<Pair>) + 'a>;

/// A small scene runs as many frames in a turn as make this many boxes. The turn is then long
/// enough to time, and, unlike one frame repeated, too long for a branch predictor to learn.
const BOXES_PER_TURN: usize = 20_000;

pub fn aabb(actor: &Actor) -> Aabb {
    let bounds = actor.bounds();
    Aabb {
        min: bounds.min.to_array(),
        max: bounds.max.to_array(),
    }
}

/// The consecutive frames of one turn, and the place where everyone's answers go.
pub struct Turn {
    pub frames: Vec<Vec<Aabb>>,
    pub answers: Vec<Vec<Pair>>,
}

impl Turn {
    pub fn next(scene: &mut Scene) -> Self {
        let length = (BOXES_PER_TURN / scene.actors().len()).clamp(1, 200);
        let mut turn = Self {
            frames: vec![Vec::new(); length],
            answers: vec![Vec::new(); length],
        };
        turn.advance(scene);
        turn
    }

    pub fn advance(&mut self, scene: &mut Scene) {
        for boxes in &mut self.frames {
            scene.step();
            boxes.clear();
            boxes.extend(scene.actors().iter().map(aabb));
        }
    }

    pub fn run(&mut self, finder: &mut Finder) -> Duration {
        self.answers.iter_mut().for_each(Vec::clear);
        time(|| {
            for (boxes, answer) in self.frames.iter().zip(&mut self.answers) {
                finder(boxes, answer);
            }
        })
    }
}
