//! Reads the agents from their components, and writes their moves back.

use bevy::ecs::{entity::EntityHashMap, prelude::*, system::SystemParam};
use bevy::math::{Mat2, Vec2};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use super::agent::{Agent, InvalidAgent};
use crate::components::{CrowdAgent, HitOrder, HitSpace, Order};
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};
use crate::stream::prefetch_ahead;

type Traits = (
    Entity,
    &'static CrowdAgent,
    Option<&'static HitOrder>,
    Option<&'static HitSpace>,
);

type Roots<'w, 's> = Query<'w, 's, (Traits, &'static mut Transform), Without<ChildOf>>;
type Children<'w, 's> = Query<'w, 's, (Traits, &'static Transform, &'static ChildOf)>;
type Movables<'w, 's> = Query<'w, 's, &'static mut Transform, With<CrowdAgent>>;

/// An agent may be another's parent, so these take turns.
type Access<'w, 's> = (
    Roots<'w, 's>,
    (Children<'w, 's>, Hierarchy<'w, 's>),
    Movables<'w, 's>,
);

#[derive(SystemParam)]
pub(super) struct Components<'w, 's> {
    access: ParamSet<'w, 's, Access<'static, 'static>>,
    spaces: Spaces<'w, 's>,
    all: Query<'w, 's, (), With<CrowdAgent>>,
}

/// The agents of a tick. The valid ones are by index, and those that have parents come last.
#[derive(Default)]
pub(super) struct Roster {
    pub agents: Vec<Agent>,
    pub entities: Vec<Entity>,
    /// The layers that stop each.
    pub walls: Vec<u32>,
    /// It ends with the last agent that has a key.
    keys: Vec<Option<HitOrder>>,
    children: Vec<Child>,
    pub skipped: Vec<(Entity, InvalidAgent)>,
    poses: ParentPoses,
    spaces: KnownSpaces,
    /// The index of each agent. It is filled only if one is an ancestor of another.
    indices: EntityHashMap<usize>,
}

/// An agent that has a parent.
struct Child {
    index: usize,
    parent: Entity,
    /// In its parent's space.
    motion: Vec2,
}

impl Roster {
    pub fn read(&mut self, components: &mut Components) {
        let count = components.all.count();
        self.agents.clear();
        self.agents.fit(count);
        self.entities.clear();
        self.entities.fit(count);
        self.walls.clear();
        self.walls.fit(count);
        self.keys.reuse();
        self.children.reuse();
        self.skipped.reuse();
        self.poses.clear();
        self.spaces.clear(&components.spaces);

        components.access.p0().iter().for_each(
            #[inline(always)]
            |((entity, agent, key, space), transform)| {
                let HitSpace(space) = space.copied().unwrap_or_default();
                prefetch_ahead(agent);
                prefetch_ahead(transform);
                self.add(
                    (entity, key, agent.walls),
                    Agent::new(agent, transform.translation.truncate(), space),
                );
            },
        );
        let (children, hierarchy) = components.access.p1();
        for ((entity, agent, key, space), transform, &ChildOf(parent)) in &children {
            let HitSpace(space) =
                (space.copied()).unwrap_or_else(|| self.spaces.of(&components.spaces, parent));
            let walls = agent.walls;
            let agent = position_under(&mut self.poses, &hierarchy, parent, transform)
                .and_then(|position| Agent::new(agent, position, space));
            if agent.is_ok() {
                let (index, motion) = (self.agents.len(), Vec2::ZERO);
                self.children.push(Child {
                    index,
                    parent,
                    motion,
                });
            }
            self.add((entity, key, walls), agent);
        }
    }

    #[inline(always)]
    fn add(
        &mut self,
        (entity, key, walls): (Entity, Option<&HitOrder>, u32),
        agent: Result<Agent, InvalidAgent>,
    ) {
        match agent {
            Ok(agent) => {
                if key.is_some() {
                    self.keys.resize(self.agents.len(), None);
                    self.keys.push(key.copied());
                }
                self.walls.push(walls);
                self.agents.push(agent);
                self.entities.push(entity);
            }
            Err(fault) => self.skipped.push((entity, fault)),
        }
    }

    /// An agent's place in the order of events.
    #[inline(always)]
    pub fn order(&self, index: u32) -> Order {
        let key = self.keys.get(index as usize).copied().flatten();
        Order::new(key, self.entities[index as usize])
    }

    /// Puts each agent at the `end` of its index. One that stays is not marked as changed.
    pub fn write(&mut self, components: &mut Components, end: impl Fn(usize) -> Vec2) {
        self.find_local_motions(components, &end);
        // The query lists them as it did before.
        let mut index = 0;
        components.access.p0().iter_mut().for_each(
            #[inline(always)]
            |((entity, ..), mut transform)| {
                if self.entities.get(index) == Some(&entity) {
                    prefetch_ahead(&*transform);
                    let place = end(index);
                    if place != transform.translation.truncate() {
                        transform.translation = place.extend(transform.translation.z);
                    }
                    index += 1;
                }
            },
        );
        debug_assert_eq!(index + self.children.len(), self.agents.len());

        let mut transforms = components.access.p2();
        for child in self.children.iter().filter(|it| it.motion != Vec2::ZERO) {
            if let Ok(mut transform) = transforms.get_mut(self.entities[child.index]) {
                transform.translation.x += child.motion.x;
                transform.translation.y += child.motion.y;
            }
        }
    }

    /// An ancestor that is an agent carries its descendants along, perhaps into a wall. So its own
    /// move is taken off theirs.
    fn find_local_motions(&mut self, components: &mut Components, end: &impl Fn(usize) -> Vec2) {
        let (_, hierarchy) = components.access.p1();
        self.indices.clear();
        let motion = |index: usize| end(index) - self.agents[index].position;
        for siblings in self.children.chunk_by_mut(|a, b| a.parent == b.parent) {
            let parent = siblings[0].parent;
            let above = |&entity: &Entity| Some(hierarchy.get(entity).ok()?.1?.parent());
            let carrier = core::iter::successors(Some(parent), above)
                .filter(|&ancestor| components.all.contains(ancestor))
                .find_map(|ancestor| {
                    if self.indices.is_empty() {
                        self.indices.extend(self.entities.iter().copied().zip(0..));
                    }
                    self.indices.get(&ancestor).copied()
                });
            let carried = carrier.map_or(Vec2::ZERO, motion);
            let to_local = to_local(&mut self.poses, &hierarchy, parent).unwrap_or(Mat2::ZERO);
            for child in siblings {
                child.motion = to_local * (motion(child.index) - carried);
            }
        }
    }
}

fn position_under(
    poses: &mut ParentPoses,
    hierarchy: &Hierarchy,
    parent: Entity,
    transform: &Transform,
) -> Result<Vec2, InvalidAgent> {
    let pose = poses.pose(hierarchy, parent, transform);
    let position = pose.ok_or(InvalidAgent::ParentLoop)?.translation;
    if position.is_finite() && to_local(poses, hierarchy, parent).is_none() {
        return Err(InvalidAgent::FlatParent);
    }
    Ok(position)
}

/// What turns a move in world space into one in the space of `parent`, if anything can.
fn to_local(poses: &mut ParentPoses, hierarchy: &Hierarchy, parent: Entity) -> Option<Mat2> {
    let matrix = poses
        .pose(hierarchy, parent, &Transform::IDENTITY)?
        .matrix2
        .as_dmat2();
    let inverse = (matrix.determinant().abs() > 0.0).then(|| matrix.inverse().as_mat2());
    inverse.filter(Mat2::is_finite)
}
