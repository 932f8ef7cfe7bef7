//! Polygons, tile maps and compounds, against the union of their convex pieces.

use bevy::math::DVec2;

use crate::levels::models::shapes::{Area, Model, Recipe};
use crate::levels::*;

/// The oracle decides nothing that is closer than this.
const MARGIN: f64 = 2e-3;

const RECIPES: [fn(&mut Rng) -> Recipe; 4] = [
    Recipe::polygon,
    Recipe::tiles,
    Recipe::compound,
    Recipe::simple,
];

/// A collider alone in a game.
struct Target {
    game: Game,
    entity: Entity,
    model: Model,
    area: Area,
}

/// Calls `check`, which returns how many hits it saw. Those must not be few.
fn for_each_target(
    seed: u64,
    rounds: usize,
    check: impl Fn(&mut Rng, &mut Target, usize) -> usize,
) {
    let (mut game, mut hits) = (Game::of([]), 0);
    for round in 0..rounds {
        let rng = &mut Rng::with_seed(seed << 32 | round as u64);
        let (recipe, position) = (RECIPES[round % 4](rng), point_within(rng, 20.0));
        let model = Model::new(rng, recipe, position);
        let entity = game
            .spawn((model.body.collider.clone(), model.pose(Vec2::ZERO)))
            .insert_if(StaticCollider, rng.bool())
            .id();
        game.pass();
        assert_eq!(game.stats().skipped, 0, "{model:?}");
        let mut target = Target {
            area: model.area(),
            game,
            entity,
            model,
        };
        hits += check(rng, &mut target, round);
        game = target.game;
        game.despawn(entity);
    }
    assert!(hits > rounds, "only {hits} hits");
}

/// The same with a second shape, and the moves that bring it into touch with the target.
fn for_each_pair(
    seed: u64,
    rounds: usize,
    check: impl Fn(&mut Rng, &mut Target, &Model, &Area) -> bool,
) {
    for_each_target(seed, rounds, |rng, target, round| {
        let recipe = RECIPES[(round / 4 % 6).min(3)](rng);
        let mover = Model::new(rng, recipe, Vec2::ZERO);
        let moves = target.area.moves_of(&mover.area());
        let hits = (0..8).filter(|_| check(rng, target, &mover, &moves));
        hits.count()
    });
}

fn agrees(is_hit: bool, gap: f64) -> bool {
    is_hit == (gap < 0.0) || gap.abs() <= MARGIN
}

/// Whether a point that goes from `start` to `stop` has just reached `area`.
fn stops_at_the_surface(area: &Area, start: Vec2, stop: Vec2) -> bool {
    area.gap(stop) <= MARGIN && (start == stop || area.path_gap(start, stop) >= -MARGIN)
}

/// Whether the part that a cast names is at `stop`, with the normal pointing straight out of it.
fn names_the_surface(area: &Area, stop: Vec2, way: Vec2, hit: &CastHit) -> bool {
    let is_corner_or_inside = hit.distance == 0.0 || hit.normal.abs_diff_eq(-way, 1e-4);
    area.part(hit.part).any(|piece| {
        let points_out = piece.gap(stop + hit.normal * 0.5) > 0.45 && hit.normal.dot(way) < 1e-3;
        piece.gap(stop) <= MARGIN && (is_corner_or_inside || points_out)
    })
}

#[test]
fn a_point_is_held_or_has_a_distance() {
    for_each_target(
        1,
        400,
        |rng,
         Target {
             game, model, area, ..
         },
         _| {
            let is_held = |_: &u8| {
                let point = area.point_near(rng);
                let gap = area.gap(point);
                let (is_held, nearest) = game.ask(|space| {
                    let nearest = space.nearest(point, FAR, DistanceTo::Surface, ALL);
                    (space.at_point(point, ALL).len() == 1, nearest.unwrap())
                });
                assert!(agrees(is_held, gap), "{point} at {gap} from {model:?}");
                let error = (f64::from(nearest.distance) - gap.max(0.0)).abs();
                assert!(error <= MARGIN, "{point}: {nearest:?} for {gap} {model:?}");
                is_held
            };
            (0..30).filter(is_held).count()
        },
    );
}

#[test]
fn bounds_hold_the_shape_and_little_more() {
    for_each_target(2, 400, |_, Target { model, area, .. }, _| {
        let bounds = model.body.collider.bounds(model.pose(Vec2::ZERO)).unwrap();
        let around = |points: &mut dyn Iterator<Item = DVec2>| {
            points.fold(Rect::EMPTY, |rect, at| rect.union_point(at.as_vec2()))
        };
        let holds = |outer: Rect, inner: Rect| {
            let outer = outer.inflate(MARGIN as f32);
            outer.contains(inner.min) && outer.contains(inner.max)
        };
        assert!(holds(bounds, around(&mut area.corners())), "{model:?}");

        // A turned shape may have the bounds of its own box, and a map those of all its cells.
        let own = match &model.recipe {
            Recipe::Tiles(rows, size) => {
                let cells = vec2(rows[0].len() as f32, rows.len() as f32);
                Rect::from_corners(Vec2::ZERO, cells * *size)
            }
            Recipe::Polygon { rings, .. } => around(&mut rings[0].iter().map(|at| at.as_dvec2())),
            _ => return 2,
        };
        let Rect { min, max } = own;
        let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
        let loosest = around(&mut corners.iter().map(|at| model.body.to_world(at.as_dvec2())));
        assert!(holds(loosest, bounds), "{bounds:?} {model:?}");
        2
    });
}

#[test]
fn a_ray_stops_at_the_first_part() {
    for_each_target(
        3,
        400,
        |rng,
         Target {
             game, model, area, ..
         },
         _| {
            let is_hit = |_: &u8| {
                let (way, length) = (direction(rng), between(rng, 1.0, 20.0));
                let start = area.point_near(rng) - way * between(rng, 0.0, 10.0);
                let hit = game.ask(|space| {
                    let first = space.cast_ray(start, way, length, ALL);
                    assert!(space.ray_hits(start, way, length, ALL).eq(first));
                    first
                });
                let is_right = hit.map_or_else(
                    || area.path_gap(start, start + way * length) >= -MARGIN,
                    |hit| {
                        hit.point.distance(start + way * hit.distance) <= MARGIN as f32
                            && stops_at_the_surface(area, start, start + way * hit.distance)
                            && names_the_surface(area, hit.point, way, &hit)
                    },
                );
                assert!(is_right, "{start} {way} {length}: {hit:?} {model:?}");
                hit.is_some()
            };
            (0..20).filter(is_hit).count()
        },
    );
}

#[test]
fn a_pair_overlaps_alike_in_a_test_a_query_and_a_pass() {
    for_each_pair(4, 240, |rng, target, mover, moves| {
        let Target {
            game,
            entity,
            model,
            ..
        } = target;
        let moved = moves.point_near(rng);
        let (shape, pose) = (&mover.body.collider, mover.pose(moved));
        let (other, other_pose) = (&model.body.collider, model.pose(Vec2::ZERO));
        let asked = game.ask(|space| space.overlapping(shape, pose, ALL).len() == 1);
        let visitor = game.add((shape.clone(), pose));
        let starts = game.pass().starts();
        game.despawn(visitor);
        assert!(starts.is_empty() || starts == crate::support::mutual(visitor, *entity));

        let answers = [
            shape.overlaps(pose, other, other_pose),
            other.overlaps(other_pose, shape, pose),
            asked,
            !starts.is_empty(),
        ];
        let gap = moves.gap(moved);
        let is_right = answers.iter().all(|&answer| agrees(answer, gap));
        assert!(is_right, "{answers:?} {gap} {moved} {mover:?} {model:?}");
        asked
    });
}

#[test]
fn parts_lists_each_part_under_a_shape_once() {
    for_each_pair(5, 240, |rng, target, mover, moves| {
        let Target {
            game,
            entity,
            model,
            ..
        } = target;
        let moved = moves.point_near(rng);
        let (shape, pose) = (&mover.body.collider, mover.pose(moved));
        let found: Vec<_> = game.ask(|space| space.parts(*entity, shape, pose).collect());
        assert!(found.is_sorted_by(|a, b| a < b), "{found:?}");
        let mut parts: Vec<_> = moves.0.iter().map(|piece| piece.0).collect();
        parts.dedup();
        for part in parts.into_iter().chain(found.clone()) {
            let gaps = moves.part(part).map(|piece| piece.gap(moved));
            let gap = gaps.fold(f64::INFINITY, f64::min);
            let is_right = agrees(found.contains(&part), gap);
            assert!(
                is_right,
                "{part} at {gap}: {found:?} {moved} {mover:?} {model:?}"
            );
        }
        !found.is_empty()
    });
}

#[test]
fn a_contact_pushes_just_clear() {
    for_each_pair(6, 240, |rng, Target { game, model, .. }, mover, moves| {
        let moved = moves.point_near(rng);
        let (shape, pose) = (&mover.body.collider, mover.pose(moved));
        let asked = game.ask(|space| space.contacts(shape, pose, ALL).next());
        let tested = shape.contact(pose, &model.body.collider, model.pose(Vec2::ZERO));
        for contact in [asked.map(|(_, contact)| contact), tested] {
            let push = contact.map(|contact| contact.normal * contact.depth);
            let gap_after = push.map_or(0.0, |push| moves.gap(moved + push));
            let is_right = agrees(push.is_some(), moves.gap(moved)) && gap_after.abs() <= MARGIN;
            assert!(
                is_right,
                "{contact:?} leaves {gap_after}: {moved} {mover:?} {model:?}"
            );
        }
        asked.is_some()
    });
}

#[test]
fn a_cast_shape_stops_at_the_first_part() {
    for_each_pair(7, 240, |rng, Target { game, model, .. }, mover, moves| {
        let (way, length) = (direction(rng), between(rng, 1.0, 30.0));
        let start = moves.point_near(rng) - way * between(rng, 0.0, 15.0);
        let (shape, pose) = (&mover.body.collider, mover.pose(start));
        let hit = game.ask(|space| space.cast_shape(shape, pose, way, length, ALL));
        let is_right = hit.map_or_else(
            || moves.path_gap(start, start + way * length) >= -MARGIN,
            |hit| {
                let stop = start + way * hit.distance;
                stops_at_the_surface(moves, start, stop)
                    && names_the_surface(moves, stop, way, &hit)
            },
        );
        assert!(
            is_right,
            "{start} {way} {length}: {hit:?} {mover:?} {model:?}"
        );
        hit.is_some()
    });
}

#[test]
fn a_sweep_hits_when_the_two_first_meet() {
    for_each_pair(8, 240, |rng, target, mover, moves| {
        let Target {
            game,
            entity,
            model,
            ..
        } = target;
        let travel = direction(rng) * between(rng, 1.0, 30.0);
        let start = moves.point_near(rng) - travel * rng.f32();
        // The target may move too. Only the motion of one against the other counts.
        let target_moves = rng.bool() && game.get::<StaticCollider>(*entity).is_none();
        let drift = point_within(rng, 10.0) * f32::from(target_moves);
        game.entity_mut(*entity)
            .insert(model.pose(drift))
            .remove::<Swept>()
            .insert_if(Swept::default(), target_moves);
        let shape = mover.body.collider.clone();
        let shot = game.add((shape, mover.pose(start + drift), Swept::default()));
        game.pass();
        *game.transform(*entity) = model.pose(Vec2::ZERO);
        *game.transform(shot) = mover.pose(start + travel);
        game.pass();
        let hit = game.hits().get(shot, *entity);
        game.despawn(shot);
        game.entity_mut(*entity).remove::<Swept>();
        game.pass();

        let is_right = hit.map_or_else(
            || moves.path_gap(start, start + travel) >= -MARGIN,
            |hit| stops_at_the_surface(moves, start, start + travel * hit.impact.unwrap().time),
        );
        assert!(
            is_right,
            "{start} {travel} {drift}: {hit:?} {mover:?} {model:?}"
        );
        hit.is_some()
    });
}
