use bevy::prelude::*;

use super::*;
use crate::measure::options::options;

fn cave() -> Cave {
    Cave::new(48, Cave::TUNNELS, 1)
}

#[test]
fn our_bodies_get_about_meet_walls_and_stay_out_of_the_rock() {
    let runs = run(100, &options("--frames 30 --contenders hitbox-serial")).unwrap();
    let top_down: Vec<bool> = runs.iter().map(|run| run.top_down).collect();
    assert_eq!(top_down, [true, false, false]);
    for run in runs {
        assert!((0.2..0.9).contains(&run.conduct.hindered), "{run:?}");
    }
}

#[test]
fn a_mover_that_ignores_the_rock_or_stands_still_fails_the_run() {
    let cave = cave();
    let play = |share: f32| {
        let crowd = Crowd::new(50, &cave, 0.0, &mut Rng::with_seed(1));
        let mover: Mover = Box::new(move |bodies| {
            (bodies.iter_mut()).for_each(|body| body.position += share * body.wish);
        });
        let mut runner = Runner::new(Contender::HitboxSerial, "", mover, crowd);
        runner.take_turn(20, &cave);
        runner.finish().unwrap_err()
    };
    assert!(play(1.0).contains("covers 100%"));
    assert!(play(0.0).contains("leaves 0 bodies in the rock, and covers 0%"));
}

#[test]
fn merged_rectangles_cover_each_cell_of_rock_once() {
    let cave = cave();
    let rectangles = merging::rectangles(&cave);
    assert!(rectangles.len() < cave.rock_cells().count() / 3);
    for cell in (0..48 * 48).map(|index| UVec2::new(index % 48, index / 48)) {
        let center = Cave::bounds(cell).center();
        let covers = rectangles.iter().filter(|rect| rect.contains(center));
        assert_eq!(covers.count(), usize::from(cave.is_rock(cell)), "{cell}");
    }
}

#[test]
fn merged_edges_lie_just_where_rock_meets_air() {
    let cave = cave();
    let edges = merging::edges(&cave);
    for cell in (0..47 * 47).map(|index| UVec2::new(index % 47, index / 47)) {
        for next in [cell + UVec2::X, cell + UVec2::Y] {
            let between = Cave::bounds(cell).union(Cave::bounds(next)).center();
            let is_on = |&&[a, b]: &&[Vec2; 2]| Rect::from_corners(a, b).contains(between);
            let expected = usize::from(cave.is_rock(cell) != cave.is_rock(next));
            assert_eq!(edges.iter().filter(is_on).count(), expected, "{cell}");
        }
    }
}
