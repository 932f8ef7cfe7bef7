//! Shows queries a level that was spawned in `Startup` or `OnEnter`, before a tick moves anything in it.

use bevy::app::{App, MainScheduleOrder, PostStartup, PreUpdate, RunFixedMainLoop};
use bevy::ecs::prelude::*;
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};

use super::refresh::refresh_spatial_query;
use crate::shape::collider::Collider;
use crate::space::LinearQuadtree;

/// States change between these two. They are schedules of their own, so that they wake no thread.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
enum LevelWatch {
    Before,
    After,
}

/// What there was before.
#[derive(Resource, Default)]
struct Before {
    colliders: u64,
    /// When they had last been posed. It is `None` during startup.
    posed: Option<u32>,
}

pub(crate) fn plugin(app: &mut App) {
    let Some(mut order) = app.world_mut().get_resource_mut::<MainScheduleOrder>() else {
        return;
    };
    let has = |label: &dyn ScheduleLabel| order.labels.iter().any(|it| **it == *label);
    if !(has(&PreUpdate)
        && has(&RunFixedMainLoop)
        && order.startup_labels.contains(&PostStartup.intern()))
    {
        return;
    }
    order.insert_before(PreUpdate, LevelWatch::Before);
    order.insert_before(RunFixedMainLoop, LevelWatch::After);
    order.insert_startup_after(PostStartup, LevelWatch::After);
    app.init_resource::<Before>()
        .add_systems(LevelWatch::Before, |world: &mut World| {
            let now = Before::now(world);
            *world.resource_mut::<Before>() = now;
        })
        .add_systems(LevelWatch::After, refresh_spatial_query.run_if(is_outdated));
    for label in [LevelWatch::Before, LevelWatch::After] {
        app.edit_schedule(label, |it| {
            _ = it.set_executor(SingleThreadedExecutor::new())
        });
    }
}

/// Whether colliders have come or gone, and nothing has posed them since. A game that rolls back runs
/// its passes in `PreUpdate`.
fn is_outdated(world: &World) -> bool {
    let (before, now) = (world.resource::<Before>(), Before::now(world));
    now.colliders != before.colliders && (before.posed.is_none() || now.posed == before.posed)
}

impl Before {
    /// A spawn adds to the end of an archetype, so no entity need be read but the last of each.
    fn now(world: &World) -> Self {
        let collider = world.component_id::<Collider>();
        let archetypes =
            (world.archetypes().iter()).filter(|it| collider.is_some_and(|id| it.contains(id)));
        let ends = archetypes.filter_map(|it| {
            Some(it.entities().last()?.id().to_bits() ^ u64::from(it.len()) << 40)
        });
        Self {
            colliders: ends.fold(0, |hash, end| {
                (hash ^ end).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            }),
            posed: world
                .get_resource_ref::<LinearQuadtree>()
                .map(|tree| tree.last_changed().get()),
        }
    }
}
