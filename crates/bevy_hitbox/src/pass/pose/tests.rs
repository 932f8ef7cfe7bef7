//! Work that posing must not repeat. It is counted, never timed.

use bevy::ecs::{prelude::*, system::RunSystemOnce};
use bevy::math::{Vec2, Vec3};
use bevy::transform::components::Transform;
use hitbox_broadphase::Partition;

use crate::hierarchy::{Hierarchy, ParentPoses};
use crate::pass::rebuild::rebuild;
use crate::prelude::*;

const TILES: usize = 2000;

#[derive(Component)]
struct Mossy;

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Hidden;

fn world() -> World {
    let mut world = World::new();
    crate::pass::init(&mut world);
    world
}

fn pass(world: &mut World) -> &LinearQuadtree {
    world.run_system_cached(rebuild).unwrap();
    world.resource()
}

/// How many boxes a pass files in trees, and how many static colliders are then not settled.
fn work_of_a_pass(world: &mut World) -> (usize, usize) {
    let before = world.resource::<LinearQuadtree>().index.boxes_filed();
    let tree = pass(world);
    let recent = &tree.proxies.sets[Partition::Recent as usize];
    (tree.index.boxes_filed() - before, recent.entities.len())
}

/// A row of tiles with a parent each, and a ball on the first.
fn lay_tiles(world: &mut World) -> Vec<Entity> {
    world.spawn(Collider::circle(1.0));
    let tile = |place: usize| {
        let parent = world
            .spawn(Transform::from_xyz(place as f32 * 4.0, 0.0, 0.0))
            .id();
        let shape = Collider::convex_polygon([Vec2::NEG_ONE, Vec2::X, Vec2::Y]).unwrap();
        world.spawn((shape, StaticCollider, ChildOf(parent))).id()
    };
    let tiles = (0..TILES).map(tile).collect();
    assert_eq!(work_of_a_pass(world), (TILES, 0));
    tiles
}

#[test]
fn scenery_that_is_as_it_was_is_not_rebuilt() {
    for has_sparse_filter in [false, true] {
        let world = &mut world();
        if has_sparse_filter {
            world.register_disabling_component::<Hidden>();
        }
        let tiles = lay_tiles(world);
        assert_eq!(work_of_a_pass(world), (0, 0));

        for &tile in tiles.iter().step_by(3) {
            world.entity_mut(tile).insert(Mossy);
        }
        assert_eq!(work_of_a_pass(world), (0, 0));

        // As a rollback does.
        for &tile in &tiles {
            world.get_mut::<Collider>(tile).unwrap().set_changed();
            world.get_mut::<Transform>(tile).unwrap().set_changed();
        }
        assert_eq!(work_of_a_pass(world), (0, 0));
    }
}

#[test]
fn a_few_changes_to_scenery_leave_its_tree_alone_until_they_add_up() {
    let world = &mut world();
    let tiles = lay_tiles(world);
    for &tile in &tiles[..50] {
        world.despawn(tile);
        assert_eq!(work_of_a_pass(world), (0, 0));
    }
    let lift =
        |world: &mut World, tile| world.get_mut::<Transform>(tile).unwrap().translation.y += 1.0;
    for _ in 0..3 * TILES {
        lift(world, tiles[50]);
        assert_eq!(work_of_a_pass(world), (0, 1));
    }
    let rebuilds = tiles[51..351].iter().filter(|&&tile| {
        lift(world, tile);
        work_of_a_pass(world).0 > TILES / 2
    });
    assert!((1..10).contains(&rebuilds.count()));
}

#[test]
fn an_outline_is_prepared_once_for_each_change_and_shared() {
    let preparations = |world: &mut World| {
        pass(world).proxies.sets[Partition::Moving as usize]
            .cache
            .preparations
    };
    let world = &mut world();
    let line = |length: usize| Collider::polyline(1.0, [Vec2::ZERO, Vec2::X * length as f32]);
    let lines = (0..300).map(|number| (line(number % 3), HitLayers::new(1, 0)));
    let lines: Vec<_> = world.spawn_batch(lines).collect();
    assert_eq!([preparations(world), preparations(world)], [3, 3]);

    world.entity_mut(lines[0]).insert(line(1));
    world.entity_mut(lines[1]).insert(Mossy);
    assert_eq!(preparations(world), 3);
    *world
        .get_mut::<Collider>(lines[2])
        .unwrap()
        .bypass_change_detection() = line(9);
    assert_eq!([preparations(world), preparations(world)], [4, 4]);
}

#[test]
fn each_parent_is_read_once_in_a_pass() {
    let mut world = World::new();
    let mut chain = vec![world.spawn(Transform::IDENTITY).id()];
    for above in 0..99 {
        chain.push(
            world
                .spawn((Transform::from_translation(Vec3::X), ChildOf(chain[above])))
                .id(),
        );
    }
    let place_under = |world: &mut World, mut poses: ParentPoses, parent| {
        let system = move |hierarchy: Hierarchy| {
            let pose = poses
                .pose(&hierarchy, parent, &Transform::IDENTITY)
                .unwrap();
            (pose.translation.x, core::mem::take(&mut poses))
        };
        world.run_system_once(system).unwrap()
    };
    let (place, poses) = place_under(&mut world, ParentPoses::default(), chain[50]);
    assert_eq!(place, 50.0);

    // Reading any of them again would now show.
    for &entity in &chain[..=50] {
        world
            .entity_mut(entity)
            .insert(Transform::from_translation(Vec3::NAN));
    }
    let (place, poses) = place_under(&mut world, poses, chain[99]);
    assert_eq!(
        (place, place_under(&mut world, poses, chain[20]).0),
        (99.0, 20.0)
    );
}
