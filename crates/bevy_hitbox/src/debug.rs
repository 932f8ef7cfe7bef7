//! Draws the colliders as the last pass saw them, their hits, and the quadtree's cells.

use core::ops::ControlFlow;

use bevy::app::{App, Last, Plugin};
use bevy::color::Color;
use bevy::ecs::{prelude::*, system::SystemChangeTick};
use bevy::gizmos::{GizmoMeshSystems, gizmos::Gizmos};
use bevy::log::warn_once;
use bevy::math::{Rect, Vec2};
use bevy::reflect::{Reflect, std_traits::ReflectDefault};
use bevy::transform::components::Transform;
use hitbox_broadphase::BoxId;

use crate::components::{CrowdAgent, HitSpace};
use crate::events::Hit;
use crate::geometry::world_shape::WorldShape;
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::history::Hits;
use crate::plugin::CollisionSystems;
use crate::query::shape::QueryShape;
use crate::shape::collider::Collider;
use crate::space::proxies::Proxies;
use crate::space::{LinearQuadtree, to_rect};
use crate::swarm::{HitSwarm, hits::SwarmHits};

const MOVING: Color = Color::srgb(0.3, 0.9, 1.0);
const STATIC: Color = Color::srgb(0.6, 0.6, 0.7);
const HIT: Color = Color::srgb(1.0, 0.3, 0.3);
const PATH: Color = Color::srgb(1.0, 0.85, 0.3);
const AGENT: Color = Color::srgb(0.4, 1.0, 0.5);
const CELL: Color = Color::srgba(0.6, 0.5, 1.0, 0.4);

/// Marks are this share of the quadtree's width, since the world's unit may be anything.
const MARK_SHARE: f32 = 1.0 / 200.0;

/// Draws every shape as the last pass tested it, with Bevy's default gizmos. [`CollisionDebug`]
/// says what to draw.
///
/// Moving colliders are blue, scenery is gray, hits are red and the paths of sweeps are yellow.
/// Each [`CrowdAgent`] is a green circle, with a radius in the direction of its step.
/// The members of a [`HitSwarm`] are drawn where they are now, and so are red only if the swarm has
/// not changed since the pass. Without Bevy's `GizmoPlugin`, it warns and draws nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct CollisionDebugPlugin;

impl Plugin for CollisionDebugPlugin {
    fn build(&self, app: &mut App) {
        let draw = draw
            .after(CollisionSystems::Notify)
            .before(GizmoMeshSystems);
        app.register_type::<CollisionDebug>()
            .init_resource::<CollisionDebug>()
            .add_systems(Last, draw);
    }
}

/// What [`CollisionDebugPlugin`] draws. The default is colliders and hits.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Reflect)]
#[reflect(Resource, Clone, Debug, Default, PartialEq)]
#[type_path = "bevy_hitbox"]
#[non_exhaustive]
pub struct CollisionDebug {
    /// The outline of each collider, member and agent, and the path of each sweep. That of a turn is its outer end's arc.
    pub colliders: bool,
    /// The outlines of colliders that hit, a line between them, and the normal at an impact.
    pub hits: bool,
    /// The occupied cells of the quadtree.
    pub cells: bool,
    /// The most lines that each of the three may take in a frame, so that a huge scene cannot hang
    /// the window. The rest is left out, with a warning. The default is 100,000.
    pub max_lines: usize,
    /// The one space that is drawn.
    #[reflect(default)]
    pub space: HitSpace,
}

impl Default for CollisionDebug {
    fn default() -> Self {
        Self {
            colliders: true,
            hits: true,
            cells: false,
            max_lines: 100_000,
            space: HitSpace::default(),
        }
    }
}

type AgentRow<'a> = (Entity, &'a CrowdAgent, &'a Transform, Option<&'a ChildOf>);

fn draw(
    settings: Res<CollisionDebug>,
    tree: Option<Res<LinearQuadtree>>,
    (hits, swarm_hits): (Option<Res<Hits>>, Option<Res<SwarmHits>>),
    (swarms, ticks): (Query<(Entity, Ref<HitSwarm>)>, SystemChangeTick),
    (spaces, mut known): (Spaces, Local<KnownSpaces>),
    (agents, hierarchy, mut parents): (Query<AgentRow>, Hierarchy, Local<ParentPoses>),
    (gizmos, mut points): (Option<Gizmos>, Local<Vec<Vec2>>),
) {
    let (Some(tree), Some((hits, swarm_hits)), Some(mut gizmos)) =
        (tree, hits.zip(swarm_hits), gizmos)
    else {
        warn_once!(
            "CollisionDebugPlugin draws nothing: it needs CollisionPlugin and Bevy's GizmoPlugin"
        );
        return;
    };
    if !gizmos.config.enabled || !(settings.cells || settings.colliders || settings.hits) {
        return;
    }
    known.clear(&spaces);
    let is_shown = |&id: &BoxId| tree.space_of(id) == settings.space.for_index();
    let shown = |entity| tree.proxies.find(entity).filter(is_shown);
    let width = (tree.space(settings.space).bounds().map(to_rect))
        .map_or(0.0, |bounds| bounds.size().max_element());
    let mut painter = Painter {
        gizmos: &mut gizmos,
        proxies: &tree.proxies,
        points: &mut points,
        mark: if width > 0.0 { width * MARK_SHARE } else { 1.0 },
        max_lines: settings.max_lines,
        lines: 0,
    };
    if settings.cells {
        painter.each(tree.space(settings.space).cells(), |painter, cell| {
            painter.rectangle(to_rect(cell.bounds), CELL)
        });
    }
    if settings.colliders {
        painter.lines = 0;
        painter.each(tree.proxies.ids().filter(is_shown), Painter::collider);
        for (_, swarm) in (swarms.iter()).filter(|it| known.of(&spaces, it.0) == settings.space) {
            painter.each(0..swarm.len(), |it, index| it.member(&swarm, index, MOVING));
        }
        parents.clear();
        let agents = agents
            .iter()
            .filter(|it| known.of(&spaces, it.0) == settings.space);
        let agents = agents.filter_map(|(_, agent, transform, child_of)| {
            let position = match child_of {
                Some(it) => {
                    parents
                        .pose(&hierarchy, it.parent(), transform)?
                        .translation
                }
                None => transform.translation.truncate(),
            };
            Some((agent, position))
        });
        painter.each(agents, Painter::agent);
    }
    if settings.hits {
        painter.lines = 0;
        painter.each(
            hits.pairs().filter(|hit| shown(hit.entity).is_some()),
            Painter::hit,
        );
        let others = swarm_hits.others().filter_map(shown);
        painter.each(others, |painter, id| painter.shape(id, HIT));
        // A change may have given a member's index to another.
        let is_as_tested = |swarm: &Ref<HitSwarm>| {
            !(swarm.last_changed()).is_newer_than(swarm_hits.last_changed(), ticks.this_run())
        };
        let members =
            (swarm_hits.iter().filter(|hit| shown(hit.other).is_some())).filter_map(|hit| {
                Some((
                    Some(swarms.get(hit.swarm).ok()?.1).filter(is_as_tested)?,
                    hit.index,
                ))
            });
        painter.each(members, |it, (swarm, index)| it.member(&swarm, index, HIT));
    }
}

struct Painter<'a, 'w, 's> {
    gizmos: &'a mut Gizmos<'w, 's>,
    proxies: &'a Proxies,
    points: &'a mut Vec<Vec2>,
    /// The size of a point, and of what else has none of its own.
    mark: f32,
    max_lines: usize,
    lines: usize,
}

impl Painter<'_, '_, '_> {
    /// Paints items until there are `max_lines`.
    fn each<T>(&mut self, items: impl Iterator<Item = T>, paint: impl Fn(&mut Self, T)) {
        for item in items {
            if self.lines >= self.max_lines {
                warn_once!(
                    "CollisionDebugPlugin leaves out what does not fit in CollisionDebug::max_lines"
                );
                return;
            }
            paint(self, item);
        }
    }

    fn collider(&mut self, id: BoxId) {
        self.shape(
            id,
            if id.partition().is_static() {
                STATIC
            } else {
                MOVING
            },
        );
        let motion = self.proxies.motion(id);
        match (self.proxies.shape(id), motion.turn) {
            (Some(shape), Some(turn)) => {
                let points = turn.arc(&shape, motion.travel).inspect(|_| self.lines += 1);
                self.gizmos.linestrip_2d(points, PATH);
            }
            (Some(shape), None) if !motion.is_still() => {
                self.line(shape.center() - motion.travel, shape.center(), PATH);
            }
            _ => {}
        }
    }

    fn hit(&mut self, hit: Hit) {
        let centers = [hit.entity, hit.other].map(|entity| {
            let id = self.proxies.find(entity)?;
            self.shape(id, HIT);
            Some(self.proxies.shape(id)?.center())
        });
        if let Some(impact) = hit.impact {
            self.line(
                impact.point,
                impact.point + impact.normal * 3.0 * self.mark,
                HIT,
            );
        } else if let [Some(start), Some(end)] = centers {
            self.line(start, end, HIT);
        }
    }

    fn shape(&mut self, id: BoxId, color: Color) {
        if let Some(shape) = self.proxies.shape(id) {
            self.outline(&shape, color);
        }
    }

    fn member(&mut self, swarm: &HitSwarm, index: usize, color: Color) {
        if let Some(Ok((shape, _))) = (index < swarm.len()).then(|| swarm.member(index)) {
            self.outline(&shape, color);
        }
    }

    fn agent(&mut self, (agent, position): (&CrowdAgent, Vec2)) {
        let circle = Collider::circle(agent.radius);
        if let Some(shape) = QueryShape::unprepared(&circle).at(position.into()) {
            self.outline(&shape, AGENT);
            if let Some(heading) = agent.step.try_normalize() {
                self.line(position, position + heading * agent.radius, AGENT);
            }
        }
    }

    fn outline(&mut self, shape: &WorldShape, color: Color) {
        shape.tessellate(self.mark, self.points, |corners| {
            // One shape can have any number of parts.
            if self.lines >= self.max_lines {
                return ControlFlow::Break(());
            }
            self.gizmos.lineloop_2d(corners.iter().copied(), color);
            self.lines += corners.len();
            ControlFlow::Continue(())
        });
    }

    fn rectangle(&mut self, rect: Rect, color: Color) {
        self.gizmos.rect_2d(rect.center(), rect.size(), color);
        self.lines += 4;
    }

    fn line(&mut self, start: Vec2, end: Vec2, color: Color) {
        self.gizmos.line_2d(start, end, color);
        self.lines += 1;
    }
}
