//! The shortest move that ends outside several surfaces.

use bevy::math::DVec2;

use crate::geometry::convex::Separation;

const MAX_PLANES: usize = 8;

/// Half-planes that a move must end in: `normal.dot(move) >= distance`. It keeps the most urgent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Planes {
    planes: [Separation; MAX_PLANES],
    len: usize,
}

impl Planes {
    pub fn push(&mut self, plane: Separation) {
        let planes = &mut self.planes[..self.len];
        let slot = match planes.iter_mut().find(|it| it.normal == plane.normal) {
            Some(parallel) => parallel,
            None if self.len < MAX_PLANES => {
                self.planes[self.len] = plane;
                self.len += 1;
                return;
            }
            None => (self.planes.iter_mut())
                .min_by(|a, b| a.distance.total_cmp(&b.distance))
                .expect("it is full"),
        };
        if plane.distance > slot.distance {
            *slot = plane;
        }
    }

    /// The shortest move that ends in all, if there is one. It ends on one plane, or on two.
    pub fn least_move(&self) -> Option<DVec2> {
        let planes = &self.planes[..self.len];
        let onto_one = planes.iter().map(|plane| plane.normal * plane.distance);
        let onto_two = planes.iter().enumerate().flat_map(|(number, a)| {
            planes[..number].iter().map(move |b| {
                (a.normal * b.distance - b.normal * a.distance).perp() / a.normal.perp_dot(b.normal)
            })
        });
        let is_allowed = |push: &DVec2| {
            let slack = 1e-9 * push.abs().element_sum();
            push.is_finite()
                && (planes.iter()).all(|it| it.normal.dot(*push) >= it.distance - slack)
        };
        (core::iter::once(DVec2::ZERO)
            .chain(onto_one)
            .chain(onto_two))
        .filter(is_allowed)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}
