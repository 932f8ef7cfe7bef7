//! Shows the colliders of every level of an LDtk project.
//!
//! `cargo run --example ldtk --features ldtk -- PATH --solid LAYER`
//!
//! `LAYER=1,3` takes only those values of an IntGrid.

mod level_viewer;

use bevy::prelude::*;
use bevy_ecs_ldtk::prelude::*;
use bevy_hitbox_ldtk::{LdtkCells, LdtkCollidersPlugin, LdtkCollidersSpawned};

use level_viewer::{Flags, LEVEL, Level, Row, Spawned};

/// Between two levels.
const GAP: f32 = 32.0;

/// The id of each level, in the order of the file, and its colliders once it has them.
#[derive(Resource)]
struct Levels(Vec<(LevelIid, Vec2, Option<Level>)>);

fn main() -> AppExit {
    level_viewer::run(app(&Flags::parse_or(
        "room.ldtk",
        &["Terrain"],
        &["Terrain=4"],
    )))
}

fn app(flags: &Flags) -> Result<App, String> {
    let mut colliders = LdtkCollidersPlugin::default();
    for layer in &flags.solid {
        colliders = colliders.solid(cells(layer)?, LEVEL);
    }
    for layer in &flags.one_way {
        colliders = colliders.one_way(cells(layer)?, LEVEL);
    }
    if flags.is_our_room {
        for (value, side) in [(2, 8.0), (3, -8.0)] {
            let slope = Triangle2d::new(vec2(-8.0, -8.0), vec2(8.0, -8.0), vec2(side, 8.0));
            colliders = colliders.shaped(("Terrain", [value]), slope, LEVEL);
        }
    }

    let (mut app, path) = flags.app((LdtkPlugin, colliders))?;
    let ldtk_handle = app.world().load_asset::<LdtkProject>(path).into();
    app.world_mut().spawn(LdtkWorldBundle {
        ldtk_handle,
        ..default()
    });
    app.add_observer(note_level).add_systems(
        Update,
        (
            choose_all_levels.run_if(not(resource_exists::<Levels>)),
            finish.run_if(resource_exists_and_changed::<Levels>),
        ),
    );
    Ok(app)
}

fn cells(flag: &str) -> Result<LdtkCells, String> {
    let Some((layer, values)) = flag.split_once('=') else {
        return Ok(flag.into());
    };
    let values: Result<Vec<i32>, _> = values.split(',').map(|it| it.trim().parse()).collect();
    let values =
        values.map_err(|_| format!("{flag}: values are whole numbers, as in {layer}=1,3"))?;
    Ok((layer, values).into())
}

/// Lays them out in rows, since levels may overlap in their world, or have no place in it.
fn choose_all_levels(
    world: Single<(&LdtkProjectHandle, &mut LevelSet)>,
    projects: Res<Assets<LdtkProject>>,
    mut commands: Commands,
) {
    let (handle, mut chosen) = world.into_inner();
    let Some(project) = projects.get(handle) else {
        return;
    };
    let sizes = project
        .iter_raw_levels()
        .map(|level| ivec2(level.px_wid, level.px_hei));
    let spacing = sizes.fold(IVec2::ZERO, IVec2::max).as_vec2() + GAP;
    let columns = project.iter_raw_levels().count().isqrt() + 1;
    let levels = project.iter_raw_levels().enumerate().map(|(index, level)| {
        let place = vec2((index % columns) as f32, -((index / columns) as f32)) * spacing;
        (LevelIid::new(&level.iid), place, None)
    });
    let levels = Levels(levels.collect());
    chosen
        .iids
        .extend(levels.0.iter().map(|level| level.0.clone()));
    commands.insert_resource(levels);
}

fn note_level(
    spawned: On<LdtkCollidersSpawned>,
    mut spawned_levels: Query<(&LevelIid, &Name, &mut Transform)>,
    (names, parents): (Query<&Name>, Query<&ChildOf, With<EntityIid>>),
    mut levels: ResMut<Levels>,
) {
    if let Ok((iid, name, mut transform)) = spawned_levels.get_mut(spawned.entity)
        && let Some((_, place, level)) = levels.0.iter_mut().find(|it| it.0 == *iid)
    {
        transform.translation = place.extend(0.0);
        // A tile map has its layer's name, and an entity is a child of its layer.
        let rows = spawned.colliders.iter().filter_map(|&collider| {
            let parent = parents.get(collider).ok().map(ChildOf::parent);
            let layer = names.get(parent.unwrap_or(collider)).ok()?.to_string();
            Some(Row {
                layer,
                collider,
                is_object: parent.is_some(),
            })
        });
        *level = Some((name.to_string(), rows.collect()));
    }
}

fn finish(levels: Res<Levels>, mut commands: Commands) {
    if let Some(all) = levels.0.iter().map(|level| level.2.clone()).collect() {
        commands.insert_resource(Spawned(all));
    }
}
