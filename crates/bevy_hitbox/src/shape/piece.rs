//! A shape within another: a part of a compound, or what a tile holds.

use std::sync::Arc;

use bevy::math::{DVec2, Rect, Vec2};

use super::definition::{ColliderShape, Piece};
use super::error::InvalidShape;
use super::outline::{Outline, PreparedOutline};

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
            let supports = [DVec2::X, DVec2::Y].map(|axis| self.support(axis * sign) as f32);
            Vec2::from(supports.map(f32::next_up)) * sign as f32
        };
        Rect {
            min: corner(-1.0),
            max: corner(1.0),
        }
    }
}
