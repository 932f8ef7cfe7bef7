//! How deep two shapes overlap.

use bevy::math::{DVec2, Vec2};
use bevy::reflect::Reflect;

use super::depenetration::Depenetration;
use super::overlap::{deepest_overlap, hits};
use super::pair::{PartHit, PartPair};
use super::part::Part;
use super::skin::Skin;
use crate::geometry::convex::{Separation, unit};
use crate::geometry::world_shape::WorldShape;

/// How two shapes overlap. Moving the first by `normal * depth` brings it clear of the second.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// How far the first shape must move. Between convex shapes, no shorter move will do. Out of a shape
    /// of many parts, it is the shortest move that a search finds, which starts in eight directions and
    /// slides along the border from there.
    pub depth: f32,
    /// The unit direction in which the first shape must move.
    pub normal: Vec2,
    /// A world position midway between the two surfaces, where they reach deepest.
    pub point: Vec2,
}

impl Contact {
    /// The same contact as the second shape sees it.
    pub(crate) fn flipped(self) -> Self {
        Self {
            normal: -self.normal,
            ..self
        }
    }
}

/// How to push `a` out of `b`, if they overlap.
#[inline]
pub(crate) fn contact(a: &WorldShape, b: &WorldShape) -> Option<Contact> {
    if !hits(a, b) {
        return None;
    }
    let (deepest, way_out) = depenetrate(a, b)?;
    Some(Contact {
        depth: way_out.distance.max(0.0) as f32,
        normal: way_out.normal.as_vec2(),
        point: (deepest.point - deepest.normal * (deepest.distance / 2.0)).as_vec2(),
    })
}

/// Of two that overlap: the pair of parts that does so deepest, and the way out of the whole.
pub(crate) fn depenetrate(a: &WorldShape, b: &WorldShape) -> Option<(PartHit, Separation)> {
    if let (Some(a), Some(b)) = (a.as_convex(), b.as_convex()) {
        let deepest = PartPair::new(&Part::new(a, 0), DVec2::ZERO, &Part::new(b, 0)).deepest();
        return Some((deepest, deepest.separation()));
    }
    let deepest = deepest_overlap((a, b), DVec2::ZERO)?;
    let [a_size, b_size] = [a, b].map(|shape| shape.hull().rough_size());
    let magnitude = a_size + b_size + deepest.point.abs().max_element();
    let search = Depenetration {
        shapes: (a, b),
        shift: DVec2::ZERO,
        skin: Skin::exactly(1e-8 * a_size.min(b_size) + 1e-12 * magnitude),
    };
    let first_distance = a_size.min(b_size) / 8.0 + 1e-6 * magnitude;
    let exit = search.shortest_exit([first_distance, 16.0 * magnitude], &|_| true);
    let push = exit.map_or(DVec2::ZERO, |exit| exit.push);
    let (distance, normal) = (push.length(), unit(push).unwrap_or(deepest.normal));
    Some((deepest, Separation { distance, normal }))
}
