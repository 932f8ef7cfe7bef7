//! Reads the agents from their components, and writes their moves back.

use bevy::ecs::{entity::EntityHashMap, prelude::*, system::SystemParam};
use bevy::math::{Mat2, Vec2};
use bevy::transform::components::Transform;
use hitbox_broadphase::Buffer;

use super::agent::{Agent, InvalidAgent};
use crate::components::{CrowdAgent, HitOrder, HitSpace, Order};
use crate::hierarchy::{Hierarchy, KnownSpaces, ParentPoses, Spaces};

type Row = (
    Entity,
    &'static CrowdAgent,
    &'static Transform,
    Option<&'static ChildOf>,
    Option<&'static HitOrder>,
    Option<&'static HitSpace>,
);

type Reader<'w, 's> = (Query<'w, 's, Row>, Hierarchy<'w, 's>);
type Writer<'w, 's> = Query<'w, 's, &'static mut Transform, With<CrowdAgent>>;

/// An agent may be another's parent, so reading and writing take turns.
#[derive(SystemParam)]
pub(super) struct Components<'w, 's> {
    access: ParamSet<'w, 's, (Reader<'static, 'static>, Writer<'static, 'static>)>,
    spaces: Spaces<'w, 's>,
}

/// The agents of a tick. The valid ones are by index.
#[derive(Default)]
pub(super) struct Roster {
    pub agents: Vec<Agent>,
    pub entities: Vec<Entity>,
    /// It ends with the last agent that has a key.
    keys: Vec<Option<HitOrder>>,
    /// By rising index.
    children: Vec<Child>,
    pub skipped: Vec<(Entity, InvalidAgent)>,
    poses: ParentPoses,
    spaces: KnownSpaces,
    /// The index of each agent. It is filled only if one is an ancestor of another.
    indices: EntityHashMap<usize>,
}

/// An agent that has a parent.
struct Child {
    index: u32,
    parent: Entity,
    /// In its parent's space.
    motion: Vec2,
}

impl Roster {
    pub fn read(&mut self, components: &mut Components) {
        self.keys.reuse();
        self.children.reuse();
        self.skipped.reuse();
        self.poses.clear();
        self.spaces.clear(&components.spaces);
        let (query, hierarchy) = components.access.p0();
        self.agents.clear();
        self.agents.fit(query.count());
        self.entities.clear();
        self.entities.fit(query.count());
        query
            .iter()
            .for_each(|(entity, agent, transform, child_of, key, space)| {
                let position = match child_of {
                    None => Ok(transform.translation.truncate()),
                    Some(child_of) => {
                        position_under(&mut self.poses, &hierarchy, child_of.parent(), transform)
                    }
                };
                let inherited = || Some(self.spaces.of(&components.spaces, child_of?.parent()));
                let HitSpace(space) = space.copied().or_else(inherited).unwrap_or_default();
                let agent = match position.and_then(|position| Agent::new(agent, position, space)) {
                    Ok(agent) => agent,
                    Err(fault) => return self.skipped.push((entity, fault)),
                };
                if key.is_some() {
                    self.keys.resize(self.agents.len(), None);
                    self.keys.push(key.copied());
                }
                if let Some(child_of) = child_of {
                    self.children.push(Child {
                        index: self.agents.len() as u32,
                        parent: child_of.parent(),
                        motion: Vec2::ZERO,
                    });
                }
                self.agents.push(agent);
                self.entities.push(entity);
            });
    }

    /// An agent's place in the order of events.
    #[inline(always)]
    pub fn order(&self, index: u32) -> Order {
        let key = self.keys.get(index as usize).copied().flatten();
        Order::new(key, self.entities[index as usize])
    }

    /// Puts each agent at the `end` of its index. One that stays is not marked as changed.
    pub fn write(&mut self, components: &mut Components, end: impl Fn(usize) -> Vec2) {
        self.find_local_motions(components.access.p0(), &end);
        let (mut transforms, mut children) =
            (components.access.p1(), self.children.iter().peekable());
        for (index, (agent, &entity)) in self.agents.iter().zip(&self.entities).enumerate() {
            let child = children.next_if(|child| child.index as usize == index);
            let has_moved =
                child.map_or(end(index) != agent.position, |it| it.motion != Vec2::ZERO);
            if has_moved && let Ok(mut transform) = transforms.get_mut(entity) {
                let translation = &mut transform.translation;
                let place = child.map_or(end(index), |it| translation.truncate() + it.motion);
                *translation = place.extend(translation.z);
            }
        }
    }

    /// An ancestor that is an agent carries its descendants along, perhaps into a wall. So its own
    /// move is taken off theirs.
    fn find_local_motions(&mut self, (query, hierarchy): Reader, end: &impl Fn(usize) -> Vec2) {
        self.indices.clear();
        let motion = |index: usize| end(index) - self.agents[index].position;
        for siblings in self.children.chunk_by_mut(|a, b| a.parent == b.parent) {
            let parent = siblings[0].parent;
            let above = |&entity: &Entity| Some(hierarchy.get(entity).ok()?.1?.parent());
            let carrier = core::iter::successors(Some(parent), above)
                .filter(|&ancestor| query.contains(ancestor))
                .find_map(|ancestor| {
                    if self.indices.is_empty() {
                        self.indices.extend(self.entities.iter().copied().zip(0..));
                    }
                    self.indices.get(&ancestor).copied()
                });
            let carried = carrier.map_or(Vec2::ZERO, motion);
            let to_local = to_local(&mut self.poses, &hierarchy, parent).unwrap_or(Mat2::ZERO);
            for child in siblings {
                child.motion = to_local * (motion(child.index as usize) - carried);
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
