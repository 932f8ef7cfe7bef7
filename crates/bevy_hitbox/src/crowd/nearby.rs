//! Turns the parts near one agent into planes.

use core::ops::ControlFlow;

use bevy::math::DVec2;
use hitbox_broadphase::BoxId;

use super::agent::Agent;
use super::planes::{Plane, WallPlanes};
use crate::geometry::composite::part::{Part, Parts, Probe};
use crate::geometry::composite::swept_aabb::{GO_ON, Path, SweptAabb};
use crate::geometry::convex::{Convex, Difference, Separation};
use crate::geometry::world_shape::WorldShape;
use crate::query::colliders::Colliders;

/// An agent keeps so many of the parts near it.
const MAX_PARTS: usize = 16;

/// A gap is a tight fit if it is less than this share of the agent's radius wider than the agent.
/// Planes would stop it at the mouth.
const TIGHT_FIT: f64 = 1.0 / 16.0;

/// The cosine of the angle within which two normals count as opposite, or as the same.
const ALIGNED: f64 = 0.9;

/// How far an agent is kept from a wall, so that rounding a coordinate this large cannot put it in.
#[inline(always)]
pub(super) fn skin(magnitude: f32) -> f32 {
    2.0 * f32::EPSILON * magnitude
}

/// The parts within one agent's reach.
pub(super) struct Nearby<'a> {
    center: DVec2,
    radius: f64,
    reach: f64,
    skin: f64,
    /// Each with the way out of it for the agent's center, whose length is minus the gap.
    parts: [(Separation, Convex<'a>); MAX_PARTS],
    len: usize,
    /// Whether planes cannot do it all.
    needs_mover: bool,
    /// Whether the center is in a wall, so that it has no open side.
    is_buried: bool,
}

impl<'a> Nearby<'a> {
    pub fn new() -> Self {
        Self {
            center: DVec2::ZERO,
            radius: 0.0,
            reach: 0.0,
            skin: 0.0,
            parts: [(Separation::default(), Convex::point(DVec2::ZERO)); _],
            len: 0,
            needs_mover: false,
            is_buried: false,
        }
    }

    #[inline(always)]
    pub fn restart(&mut self, agent: &Agent, leeway: f32) {
        let reach = agent.radius + leeway;
        self.center = agent.position.as_dvec2();
        self.radius = agent.radius.into();
        self.skin = skin(agent.position.abs().max_element() + reach).into();
        self.reach = f64::from(reach) + 2.0 * self.skin;
        (self.len, self.needs_mover, self.is_buried) = (0, false, false);
    }

    #[inline(always)]
    pub fn region(&self) -> SweptAabb {
        SweptAabb::new((self.center, DVec2::splat(self.reach)), Path::default())
    }

    pub fn add_collider(&mut self, colliders: Colliders<'a>, id: BoxId, shape: &WorldShape<'a>) {
        colliders.search_one(
            (id, shape),
            &self.region(),
            #[inline(always)]
            |part| {
                self.add_part(&part);
                GO_ON
            },
        );
        let probe = Probe::at(self.center, 0.0);
        self.is_buried |= shape
            .polygons_around(probe, &mut |_| ControlFlow::Break(()))
            .is_break();
    }

    #[inline(always)]
    fn add_part(&mut self, part: &Part<'a>) {
        let center = Convex::point(self.center);
        let way_out = Difference::new(&center, DVec2::ZERO, &part.convex).separation();
        let gap = -way_out.distance;
        if gap > self.reach {
            return;
        }
        let is_clear = gap >= self.radius - self.skin;
        self.needs_mover |= !is_clear;
        if let Some(top) = part.top_side() {
            // The mover decides. The plane only lets those on top bear the weight of the others.
            self.needs_mover = true;
            if !is_clear || way_out.normal.dot(top) < ALIGNED {
                return;
            }
        }
        self.is_buried |= gap <= self.skin;

        // Nearest first. Ties go by the normal, so the order in which parts come does not matter.
        let key = |it: &Separation| (-it.distance, it.normal.x, it.normal.y);
        self.needs_mover |= self.len == MAX_PARTS;
        let mut at = self.len;
        self.len = (at + 1).min(MAX_PARTS);
        while at > 0 && key(&way_out) < key(&self.parts[at - 1].0) {
            if at < MAX_PARTS {
                self.parts[at] = self.parts[at - 1];
            }
            at -= 1;
        }
        if at < MAX_PARTS {
            self.parts[at] = (way_out, part.convex);
        }
    }

    /// Adds the planes to those of its chunk, as `agent`'s. Returns whether they can do it all.
    #[inline(always)]
    pub fn finish(&mut self, agent: usize, planes: &mut WallPlanes) -> bool {
        self.drop_hidden_parts();
        if self.is_buried || self.is_in_tight_gap() {
            return false;
        }
        let plane = |(way_out, _): &(Separation, _)| Plane {
            normal: way_out.normal.as_vec2(),
            distance: ((way_out.distance + self.radius).min(0.0) + self.skin) as f32,
        };
        planes.add(agent, self.parts[..self.len].iter().map(plane));
        !self.needs_mover
    }

    /// Drops each part that lies behind the plane of a nearer one. Or else the corners of the cells
    /// of a flat wall would be bumps in it.
    #[inline(always)]
    fn drop_hidden_parts(&mut self) {
        let (center, mut kept) = (Convex::point(self.center), self.len.min(1));
        for number in 1..self.len {
            let part = Difference::new(&center, DVec2::ZERO, &self.parts[number].1);
            let is_hidden = (self.parts[..kept].iter())
                .any(|(nearer, _)| part.extent(nearer.normal) <= nearer.distance + self.skin / 4.0);
            if !is_hidden {
                self.parts[kept] = self.parts[number];
                kept += 1;
            }
        }
        self.len = kept;
    }

    #[inline(always)]
    fn is_in_tight_gap(&self) -> bool {
        let [(nearest, _), others @ ..] = &self.parts[..self.len] else {
            return false;
        };
        others.iter().any(|(other, _)| {
            let room = -(nearest.distance + other.distance) - 2.0 * self.radius;
            nearest.normal.dot(other.normal) < -ALIGNED
                && room < TIGHT_FIT * self.radius + 2.0 * self.skin
        })
    }
}
