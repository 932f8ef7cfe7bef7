//! A shape within another: a part of a compound, or what a tile holds.

use core::cell::Cell;
use std::sync::Arc;

use bevy::math::{DVec2, Rect, Vec2};
use serde::{Deserialize, Deserializer, Serialize, de::Error};

use super::ColliderShape;
use super::invalid::InvalidShape;
use super::outline::{Outline, PreparedOutline};

/// A compound may hold a tile map, whose tiles may hold compounds. Nothing lies deeper.
const MAX_NESTING: u8 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Piece {
    #[serde(deserialize_with = "deserialize_nested")]
    pub shape: ColliderShape,
    pub translation: Vec2,
    /// The cosine and the sine.
    pub rotation: Vec2,
    /// Of an outline with many points.
    #[serde(skip)]
    prepared: Option<Arc<PreparedOutline>>,
}

impl Piece {
    pub(super) fn new(shape: ColliderShape, translation: Vec2, rotation: Vec2) -> Self {
        Self {
            shape,
            translation,
            rotation,
            prepared: None,
        }
    }

    /// Changes no answer, only its cost.
    pub(super) fn prepare(&mut self) {
        self.prepared = PreparedOutline::of(self.shape.outline()).map(Arc::new);
    }

    #[inline]
    pub fn outline(&self) -> Option<Outline<'_>> {
        match &self.prepared {
            Some(prepared) => Some(prepared.outline()),
            None => self.shape.outline(),
        }
    }

    pub(super) fn validate(&self) -> Result<(), InvalidShape> {
        if !(self.translation.is_finite() && self.rotation.is_finite()) {
            return Err(InvalidShape::NonFinitePart);
        }
        self.shape.validate()
    }

    pub(super) fn support(&self, direction: DVec2) -> f64 {
        let turned_back = self.rotation.as_dvec2() * DVec2::new(1.0, -1.0);
        let own_direction = turned_back.rotate(direction);
        let own = match self.outline() {
            Some(outline) => outline.support(own_direction),
            None => self.shape.support(own_direction),
        };
        self.translation.as_dvec2().dot(direction) + own
    }

    pub(super) fn bounds(&self) -> Rect {
        let corner = |sign: f64| {
            let reaches = [DVec2::X, DVec2::Y].map(|axis| self.support(axis * sign) as f32);
            Vec2::from(reaches.map(f32::next_up)) * sign as f32
        };
        Rect {
            min: corner(-1.0),
            max: corner(1.0),
        }
    }
}

impl PartialEq for Piece {
    fn eq(&self, other: &Self) -> bool {
        (self.translation, self.rotation) == (other.translation, other.rotation)
            && self.shape == other.shape
    }
}

/// Some formats set no limit to recursion, and would overflow the stack.
fn deserialize_nested<'de, D: Deserializer<'de>>(input: D) -> Result<ColliderShape, D::Error> {
    thread_local!(static DEPTH: Cell<u8> = const { Cell::new(0) });
    let depth = DEPTH.get();
    if depth == MAX_NESTING {
        return Err(Error::custom("compounds and tile maps are nested too deep"));
    }
    DEPTH.set(depth + 1);
    let shape = ColliderShape::deserialize(input);
    DEPTH.set(depth);
    shape
}
