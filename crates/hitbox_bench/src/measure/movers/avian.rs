//! avian2d's `MoveAndSlide`, on each collider that can hold a tile level exactly.

use std::time::Duration;

use avian2d::{collider_tree::TreeOptimizationMode, prelude::*};
use bevy::{ecs::system::SystemState, prelude::*, time::TimeUpdateStrategy};
use hitbox_scenes::{Cave, Shape};

use super::merging;
use crate::scenes::{
    app::task_pools,
    bodies::{Mover, SHAPES},
    frames::avian::collider,
};

/// The static colliders of a level, each with its position.
type Level = fn(&Cave) -> Vec<(Vec2, Collider)>;

const LEVELS: [(&str, Level); 7] = [
    ("voxels", voxels),
    ("squares", squares),
    ("merged rectangles", rectangles),
    ("compound of merged rectangles", compound),
    ("triangle mesh", triangle_mesh),
    ("polyline", polyline),
    ("segments", segments),
];

/// Each level with the default settings, and with the leanest that still slide. With those, a body
/// that starts in the rock does not get out.
pub fn movers(cave: &Cave) -> impl Iterator<Item = (String, Mover)> {
    LEVELS.into_iter().flat_map(move |(name, level)| {
        let lean = MoveAndSlideConfig {
            depenetration_iterations: 0,
            move_and_slide_iterations: 2,
            ..default()
        };
        [("", default()), (", no depenetration", lean)]
            .map(|(setting, config)| (format!("{name}{setting}"), mover(level(cave), config)))
    })
}

/// A smaller length unit was no faster, and left more bodies in the rock.
fn mover(level: Vec<(Vec2, Collider)>, config: MoveAndSlideConfig) -> Mover {
    let mut app = App::new();
    let physics = PhysicsPlugins::default().with_length_unit(Cave::CELL);
    app.add_plugins((MinimalPlugins.set(task_pools()), TransformPlugin, physics))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        // The best tree that it can build.
        .insert_resource(ColliderTreeOptimization {
            optimization_mode: TreeOptimizationMode::FullRebuild,
            ..default()
        });
    app.finish();
    app.cleanup();
    for (position, collider) in level {
        let transform = Transform::from_translation(position.extend(0.0));
        (app.world_mut()).spawn((RigidBody::Static, collider, transform));
    }
    (0..3).for_each(|_| app.update());

    let (shapes, filter) = (SHAPES.map(collider), SpatialQueryFilter::default());
    let mut state = SystemState::<MoveAndSlide>::new(app.world_mut());
    Box::new(move |bodies| {
        let space = state.get(app.world()).expect("the plugins are there");
        for body in bodies {
            let slide = space.move_and_slide(
                &shapes[body.shape],
                body.position,
                0.0,
                body.wish,
                Duration::from_secs(1),
                &config,
                &filter,
                |_| MoveAndSlideHitResponse::Accept,
            );
            (body.position, body.wish) = (slide.position, slide.projected_velocity);
        }
    })
}

fn voxels(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let cells: Vec<IVec2> = cave.rock_cells().map(|cell| cell.as_ivec2()).collect();
    vec![(
        Vec2::ZERO,
        Collider::voxels(Vec2::splat(Cave::CELL), &cells),
    )]
}

/// Only the cells that have air beside them.
fn squares(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let is_bare = |cell: &UVec2| {
        let steps = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        (steps.iter()).any(|&step| !cave.is_rock(cell.wrapping_add_signed(step)))
    };
    let square = collider(Shape::Square { width: Cave::CELL });
    let place = |cell| (Cave::bounds(cell).center(), square.clone());
    cave.rock_cells().filter(is_bare).map(place).collect()
}

fn rectangles(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let place = |rect: Rect| {
        let collider = Collider::rectangle(rect.width(), rect.height());
        (rect.center(), collider)
    };
    merging::rectangles(cave).into_iter().map(place).collect()
}

fn compound(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let parts = rectangles(cave).into_iter();
    let parts = parts.map(|(position, part)| (position, Rotation::IDENTITY, part));
    vec![(Vec2::ZERO, Collider::compound(parts.collect()))]
}

fn triangle_mesh(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let corners = |Rect { min, max }| [min, min.with_x(max.x), max, min.with_y(max.y)];
    let rectangles = merging::rectangles(cave).into_iter();
    let points: Vec<Vec2> = rectangles.flat_map(corners).collect();
    let firsts = (0..points.len() as u32).step_by(4);
    let triangles = firsts.flat_map(|i| [[i, i + 1, i + 2], [i, i + 2, i + 3]]);
    vec![(Vec2::ZERO, Collider::trimesh(points, triangles.collect()))]
}

fn polyline(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let points = merging::edges(cave).concat();
    let links = (0..points.len() as u32).step_by(2).map(|i| [i, i + 1]);
    vec![(
        Vec2::ZERO,
        Collider::polyline(points, Some(links.collect())),
    )]
}

fn segments(cave: &Cave) -> Vec<(Vec2, Collider)> {
    let place = |[a, b]: [Vec2; 2]| (a, Collider::segment(Vec2::ZERO, b - a));
    merging::edges(cave).into_iter().map(place).collect()
}
