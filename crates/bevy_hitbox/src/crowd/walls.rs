//! Finds the walls near each agent, once a tick.
//!
//! A convex part lies wholly behind the plane at its nearest point, so an agent that keeps to the open
//! side of each cannot enter a wall or cross one. That holds for a short move from a clear place. Any
//! other is left to [`move_and_slide`](SpatialQuery::move_and_slide), which is exact but dearer.

use bevy::ecs::entity::Entity;
use bevy::math::{Rect, Vec2};
use hitbox_broadphase::{BoxId, Cast};

use super::agent::Agent;
use super::kernels::{Body, Place};
use super::nearby::{Nearby, skin};
use super::planes::WallPlanes;
use super::roster::Roster;
use crate::components::HitSpace;
use crate::geometry::simd::tile_probe::TileProbe;
use crate::geometry::world_shape::WorldShape;
use crate::mover::settings::SlideSettings;
use crate::query::colliders::Colliders;
use crate::query::{SpatialFilter, SpatialQuery};
use crate::shape::collider::Collider;
use crate::space::to_aabb;

/// Planes cover an agent's step and this share of its radius, which few are pushed farther than.
const SPARE_LEEWAY: f32 = 0.25;

/// The leeway of an agent whose every move is left to the mover.
const NO_LEEWAY: f32 = -1.0;

/// Up to so many colliders, a look at each is faster than a search of the index.
const MAX_SHORTLIST: usize = 16;

/// The level, and the agents by index.
pub(super) struct Walls<'a> {
    space: &'a SpatialQuery<'a, 'a>,
    agents: &'a [Agent],
    entities: &'a [Entity],
    layers: &'a [u32],
}

impl<'a> Walls<'a> {
    /// `None` if no agent minds any.
    pub fn of(space: &'a SpatialQuery<'a, 'a>, roster: &'a Roster) -> Option<Self> {
        (roster.walls.iter().fold(0, |all, it| all | it) != 0).then_some(Self {
            space,
            agents: &roster.agents,
            entities: &roster.entities,
            layers: &roster.walls,
        })
    }

    /// Finds the planes of the agents with these `indices`, and notes each one's leeway in its body:
    /// how far it may move by them alone.
    pub fn gather(&self, indices: &[u32], bodies: &mut [Body], planes: &mut WallPlanes) {
        let agent = |&index: &u32| &self.agents[index as usize];
        let (mut nearby, mut bodies) = (Nearby::new(), bodies.iter_mut().enumerate());
        for indices in indices.chunk_by(|a, b| agent(a).space == agent(b).space) {
            let mut shortlist = [const { None }; MAX_SHORTLIST];
            let is_complete = self.shortlist(indices, &mut shortlist);
            for (&index, (number, [.., leeway])) in indices.iter().zip(&mut bodies) {
                let (agent, entity) = (agent(&index), &self.entities[index as usize]);
                let layers = self.layers[index as usize];
                *leeway = usual_leeway(agent);
                if layers == 0 {
                    *leeway = f32::INFINITY;
                    continue;
                } else if *leeway == NO_LEEWAY {
                    continue;
                }
                nearby.restart(agent, *leeway);
                if is_complete {
                    let walls = shortlist.iter().map_while(Option::as_ref);
                    for wall in walls.filter(|wall| wall.may_stop(agent, entity, layers)) {
                        nearby.add_collider(self.colliders(index), wall.id, &wall.shape);
                    }
                } else {
                    let colliders = self.colliders(index);
                    for &id in colliders.list(&nearby.region()).iter() {
                        if let Some(shape) = self.space.tree.proxies.shape(id) {
                            nearby.add_collider(colliders, id, &shape);
                        }
                    }
                }
                if !nearby.finish(number, planes) {
                    *leeway = NO_LEEWAY;
                }
            }
        }
    }

    /// Takes each agent that has gone beyond its leeway from its start again, with the mover.
    pub fn slide_the_rest(&self, indices: &[u32], bodies: &[Body], places: &mut [Place]) {
        for ((&index, &[x, y, radius, leeway]), place) in indices.iter().zip(bodies).zip(places) {
            let start = Vec2::new(x, y);
            let motion = Vec2::from_slice(place) - start;
            if motion.length_squared() > leeway * leeway.abs() {
                // Rounding could carry a smaller disc across a line.
                let least_radius = 8.0 * skin((start.abs() + motion.abs()).max_element());
                let shape = Collider::circle(radius.max(least_radius));
                let (settings, filter) = (SlideSettings::top_down(), self.colliders(index).filter);
                let slide = self
                    .space
                    .move_and_slide(&shape, start, motion, &settings, filter);
                (start + slide.motion).write_to_slice(place);
            }
        }
    }

    fn colliders(&self, index: u32) -> Colliders<'a> {
        let (agent, entity) = (&self.agents[index as usize], &self.entities[index as usize]);
        let filter = SpatialFilter::layers(self.layers[index as usize])
            .in_space(HitSpace(agent.space))
            .excluding(core::slice::from_ref(entity))
            .excluding_owner(*entity);
        let space = self.space;
        Colliders { space, filter }
    }

    /// Lists the colliders that may stop any of these agents of one space. Returns whether all fit.
    fn shortlist(&self, indices: &[u32], list: &mut [Option<Wall<'a>>; MAX_SHORTLIST]) -> bool {
        let (mut bounds, mut layers, mut reach) = (Rect::EMPTY, 0, 0.0_f32);
        let space = HitSpace(self.agents[indices[0] as usize].space);
        for &index in indices {
            let agent = &self.agents[index as usize];
            bounds = bounds.union_point(agent.position);
            layers |= self.layers[index as usize];
            reach = reach.max(agent.radius + usual_leeway(agent));
        }
        let farthest = bounds.max.max(-bounds.min).max_element();
        reach += 4.0 * skin(farthest + reach);
        let (tree, filter, mut len) = (&self.space.tree, SpatialFilter::layers(layers), 0);
        // A cast that stays in place, since a cast can end early.
        let cast = Cast {
            start: to_aabb(bounds.inflate(reach)),
            direction: [0.0; 2],
            max_distance: 0.0,
        };
        tree.space(space).cast(cast, layers, |id| {
            if let Some(shape) = tree
                .proxies
                .shape(id)
                .filter(|_| self.space.admits(id, filter))
            {
                if let Some(free) = list.get_mut(len) {
                    let member = tree.snapshot(id);
                    *free = Some(Wall {
                        id,
                        entity: member.entity,
                        owner: member.owner,
                        layers: member.layers.member_of,
                        bounds: shape.bounds().inflate(reach),
                        probe: TileProbe::new(&shape, Vec2::splat(reach)),
                        shape,
                    });
                }
                len += 1;
            }
            if len > MAX_SHORTLIST { -1.0 } else { 0.0 }
        });
        len <= MAX_SHORTLIST
    }
}

/// A long step has none, since the planes of far parts would turn it aside.
#[inline(always)]
fn usual_leeway(agent: &Agent) -> f32 {
    let step = agent.step.length();
    if step < agent.radius {
        step + SPARE_LEEWAY * agent.radius
    } else {
        NO_LEEWAY
    }
}

/// A collider on the shortlist.
struct Wall<'a> {
    id: BoxId,
    entity: Entity,
    owner: Entity,
    layers: u32,
    /// Where an agent may be that is near it.
    bounds: Rect,
    probe: Option<TileProbe<'a>>,
    shape: WorldShape<'a>,
}

impl Wall<'_> {
    #[inline(always)]
    fn may_stop(&self, agent: &Agent, entity: &Entity, layers: u32) -> bool {
        self.bounds.contains(agent.position)
            && self.layers & layers != 0
            && (self.probe.as_ref()).is_none_or(|it| !it.patch_at(agent.position).is_empty())
            && ![self.entity, self.owner].contains(entity)
    }
}
