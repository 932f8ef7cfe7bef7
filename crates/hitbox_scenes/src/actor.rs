//! What a scene is made of, and how it moves.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::{Component, Rect, Vec2};
use fastrand::Rng;

/// The most that an actor moves along each axis in a frame.
pub const MAX_SPEED: f32 = 5.0;

/// One collider of a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Actor {
    /// Where its center is.
    pub position: Vec2,
    /// How it moves.
    pub motion: Motion,
    /// Its rotation in radians. In the scenes, only capsules have one.
    pub angle: f32,
    /// What is added to `angle` each frame.
    pub spin: f32,
    /// Whether `angle` follows [`Motion::heading`].
    pub faces_ahead: bool,
    /// Its outline.
    pub shape: Shape,
    /// What it is in the game, which decides its layers.
    pub role: Role,
}

impl Actor {
    /// An upright, plain actor that stays at `position`.
    pub fn still(shape: Shape, position: Vec2) -> Self {
        Self {
            position,
            motion: Motion::still(position),
            angle: 0.0,
            spin: 0.0,
            faces_ahead: false,
            shape,
            role: Role::Plain,
        }
    }

    /// An upright, plain actor that roams `area` from a random start.
    pub fn roaming(shape: Shape, area: Rect, rng: &mut Rng) -> Self {
        let position = random_point(area, rng);
        Self {
            motion: Motion::random(area, rng),
            ..Self::still(shape, position)
        }
    }

    /// The same actor, turned to face where it flies from now on.
    #[must_use]
    pub fn facing_ahead(self) -> Self {
        Self {
            angle: self.motion.heading(),
            faces_ahead: true,
            ..self
        }
    }

    /// Moves the actor on by one frame.
    pub fn step(&mut self) {
        let velocity = self.motion.velocity;
        self.position = self.motion.advance(self.position);
        self.angle += self.spin;
        if self.faces_ahead && self.motion.velocity != velocity {
            self.angle = self.motion.heading();
        }
    }

    /// The smallest box round the actor.
    pub fn bounds(&self) -> Rect {
        let half_size = match self.shape {
            Shape::Circle { width } | Shape::Square { width } => Vec2::splat(width / 2.0),
            Shape::Capsule { radius, length } => {
                Vec2::from_angle(self.angle).perp().abs() * (length / 2.0) + radius
            }
        };
        Rect::from_center_half_size(self.position, half_size)
    }
}

/// Straight travel that turns round at the edge of an area.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The distance covered in a frame.
    pub velocity: Vec2,
    /// The actor's center leaves this by one frame's travel at most.
    pub area: Rect,
}

impl Motion {
    /// A velocity that is uniform in ±[`MAX_SPEED`] on each axis.
    pub fn random(area: Rect, rng: &mut Rng) -> Self {
        let velocities = Rect::from_center_half_size(Vec2::ZERO, Vec2::splat(MAX_SPEED));
        let velocity = random_point(velocities, rng);
        Self { velocity, area }
    }

    /// Stays at `position`.
    pub fn still(position: Vec2) -> Self {
        Self {
            velocity: Vec2::ZERO,
            area: Rect::from_corners(position, position),
        }
    }

    /// The angle that turns an upright shape to face along the velocity.
    pub fn heading(&self) -> f32 {
        self.velocity.to_angle() - FRAC_PI_2
    }

    /// Returns where an actor at `position` is a frame later, and turns it round if it has left
    /// the area.
    #[inline]
    pub fn advance(&mut self, position: Vec2) -> Vec2 {
        let next = position + self.velocity;
        let speed = self.velocity.abs();
        self.velocity = Vec2::select(next.cmplt(self.area.min), speed, self.velocity);
        self.velocity = Vec2::select(next.cmpgt(self.area.max), -speed, self.velocity);
        next
    }
}

/// A point that is uniform in `area`.
pub fn random_point(area: Rect, rng: &mut Rng) -> Vec2 {
    area.min + area.size() * Vec2::new(rng.f32(), rng.f32())
}

/// The outline of an actor, centered on its position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// A circle.
    Circle {
        /// Its diameter.
        width: f32,
    },
    /// An unrotated square.
    Square {
        /// Its side.
        width: f32,
    },
    /// A capsule that is upright at angle 0.
    Capsule {
        /// Half its width.
        radius: f32,
        /// The distance between the centers of its ends.
        length: f32,
    },
}

/// What an actor is in the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Has the default layers.
    Plain,
    /// Has the default layers, and is static.
    Tile,
    /// Detects enemies and bullets.
    Player,
    /// Detects nothing.
    Enemy,
    /// Detects enemies.
    Shot,
    /// Detects nothing.
    Bullet,
    /// Detects everything, and looks for the nearest [`Role::Blue`].
    Red,
    /// Detects everything, and looks for the nearest [`Role::Red`].
    Blue,
}

impl Role {
    /// The layer that it is on, as a bit mask.
    pub const fn member_of(self) -> u32 {
        match self {
            Self::Plain | Self::Tile | Self::Player | Self::Red => 1 << 0,
            Self::Enemy | Self::Blue => 1 << 1,
            Self::Shot => 1 << 2,
            Self::Bullet => 1 << 3,
        }
    }

    /// The layers that it is told of, as a bit mask.
    pub const fn detects(self) -> u32 {
        match self {
            Self::Plain | Self::Tile | Self::Red | Self::Blue => u32::MAX,
            Self::Player => Self::Enemy.member_of() | Self::Bullet.member_of(),
            Self::Shot => Self::Enemy.member_of(),
            Self::Enemy | Self::Bullet => 0,
        }
    }

    /// Whether an overlap of the two is a hit in at least one direction.
    pub fn can_hit(self, other: Self) -> bool {
        let detected = self.detects() & other.member_of() | other.detects() & self.member_of();
        detected != 0 && (self, other) != (Self::Tile, Self::Tile)
    }
}
