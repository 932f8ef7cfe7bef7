//! Runs the pass after Bevy's animations, unless the game asks for the other order.
//!
//! A game that starts animations from this frame's hits runs the pass before them. A plain
//! `.after(AnimationSystems)` would give it a cycle, so the order is added while the schedule is built.

use bevy::app::AnimationSystems;
use bevy::ecs::schedule::graph::{DiGraph, GraphNodeId};
use bevy::ecs::schedule::{
    FlattenedDependencies, InternedSystemSet, NodeId, ScheduleBuildError, ScheduleBuildPass,
    ScheduleGraph, SystemKey, SystemSet, SystemSetKey,
};
use bevy::ecs::world::World;
use bevy::platform::hash::FixedHasher;
use indexmap::IndexSet;

/// Holds the set that is to come after them.
#[derive(Debug)]
pub(crate) struct AfterAnimations(pub InternedSystemSet);

impl ScheduleBuildPass for AfterAnimations {
    type EdgeOptions = ();

    fn build(
        &mut self,
        _: &mut World,
        graph: &mut ScheduleGraph,
        mut order: FlattenedDependencies<'_>,
    ) -> Result<(), ScheduleBuildError> {
        let animations = systems_in(graph, AnimationSystems.intern());
        for own in systems_in(graph, self.0) {
            let later = reachable(order.graph(), own);
            for &animation in animations.iter().filter(|it| !later.contains(*it)) {
                order.add_edge(animation, own);
            }
        }
        Ok(())
    }

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &IndexSet<SystemKey, FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        core::iter::empty()
    }
}

/// The graph's own method for this answers only once the schedule is built.
fn systems_in(graph: &ScheduleGraph, set: InternedSystemSet) -> Vec<SystemKey> {
    let set = graph.system_sets.get_key(set).map(NodeId::Set);
    let members = set.map(|set| reachable(graph.hierarchy().graph(), set));
    let members = members.iter().flatten();
    members.filter_map(NodeId::as_system).collect()
}

/// The `start` is among them.
fn reachable<N: GraphNodeId>(graph: &DiGraph<N>, start: N) -> IndexSet<N, FixedHasher> {
    let (mut found, mut visited) = (IndexSet::from_iter([start]), 0);
    while let Some(&node) = found.get_index(visited) {
        found.extend(graph.neighbors(node));
        visited += 1;
    }
    found
}
