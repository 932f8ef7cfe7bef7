//! The bodies, what they wish, and how they fare.

use std::f32::consts::TAU;

use bevy::prelude::Vec2;
use fastrand::Rng;
use hitbox_scenes::{Cave, Shape};

const WIDTH: f32 = 12.0;
/// Every other body has each.
pub const SHAPES: [Shape; 2] = [
    Shape::Circle { width: WIDTH },
    Shape::Square { width: WIDTH },
];
/// A body picks a new heading once in this many frames, on average.
const PATIENCE: u32 = 60;
/// The least and the most, in a frame.
const SPEEDS: [f32; 2] = [1.0, 4.0];
const GRAVITY: f32 = 0.4;
const JUMP_SPEED: f32 = 6.0;
/// A body that is no deeper than this in the rock is only touching it.
const SLACK: f32 = 0.1;

#[derive(Clone, Copy, Default)]
pub struct Body {
    /// Which of [`SHAPES`] it has.
    pub shape: usize,
    pub position: Vec2,
    /// How far it wants to go in this frame. A mover leaves what the surfaces did not take of it.
    pub wish: Vec2,
    /// Set by a mover that knows of floors.
    pub on_floor: bool,
    heading: Vec2,
    /// Its position and its wish before the mover had it.
    before: (Vec2, Vec2),
    was_buried: bool,
}

/// Moves each body by as much of its wish as the level allows.
pub type Mover = Box<dyn FnMut(&mut [Body])>;

/// How the bodies fared in the timed frames.
#[derive(Clone, Copy, Debug, Default, serde::Serialize)]
pub struct Conduct {
    /// The share of the moves that did not go as wished.
    pub hindered: f64,
    /// The distance moved, as a share of the distance wished.
    pub covered: f64,
    /// How many bodies ended a frame in the rock.
    pub buried: usize,
}

/// Without gravity, the wishes do not depend on what became of the last ones.
#[derive(Clone)]
pub struct Crowd {
    pub bodies: Vec<Body>,
    pub has_gravity: bool,
    rng: Rng,
    moves: usize,
    hindered: usize,
    wished: f64,
    covered: f64,
}

impl Crowd {
    /// Bodies all over the air of `cave`, at least `margin` from the rock.
    pub fn new(count: usize, cave: &Cave, margin: f32, rng: &mut Rng) -> Self {
        let body = |index| Body {
            shape: index % SHAPES.len(),
            position: cave.open_point(WIDTH / 2.0 + margin, rng),
            heading: random_heading(rng),
            ..Body::default()
        };
        Self {
            bodies: (0..count).map(body).collect(),
            has_gravity: false,
            rng: rng.fork(),
            moves: 0,
            hindered: 0,
            wished: 0.0,
            covered: 0.0,
        }
    }

    /// Gives each body its wish for the next frame. With gravity, it runs to the side that it heads
    /// for, and jumps from a floor if it heads steeply up.
    pub fn wish(&mut self) {
        for body in &mut self.bodies {
            if self.rng.u32(..PATIENCE) == 0 {
                body.heading = random_heading(&mut self.rng);
            }
            let Vec2 { x, y } = body.heading;
            body.wish = match self.has_gravity {
                false => body.heading,
                true if body.on_floor && y > x.abs() => Vec2::new(x, JUMP_SPEED),
                true => Vec2::new(x, body.wish.y - GRAVITY),
            };
            body.before = (body.position, body.wish);
        }
    }

    /// Notes what came of the wishes.
    pub fn record(&mut self, cave: &Cave) {
        for body in &mut self.bodies {
            let (start, wish) = body.before;
            let motion = body.position - start;
            self.wished += f64::from(wish.length());
            self.covered += f64::from(motion.length());
            self.hindered += usize::from(motion.distance(wish) > SLACK);
            body.was_buried |= cave.buries(SHAPES[body.shape], body.position, SLACK);
        }
        self.moves += self.bodies.len();
    }

    pub fn conduct(&self) -> Conduct {
        Conduct {
            hindered: self.hindered as f64 / self.moves as f64,
            covered: self.covered / self.wished,
            buried: self.bodies.iter().filter(|body| body.was_buried).count(),
        }
    }
}

fn random_heading(rng: &mut Rng) -> Vec2 {
    let [least, most] = SPEEDS;
    (least + (most - least) * rng.f32()) * Vec2::from_angle(TAU * rng.f32())
}
