use super::*;
use crate::testing::{Game, parse};

pub fn comparison(line: &str) -> Comparison {
    let flags = parse(line).unwrap();
    let (scene_settings, settings) = (flags.scene_settings(), flags.collision_settings());
    Comparison {
        // With a perfect clock, each batch is one tick.
        batcher: Batcher::new(Duration::ZERO, Instant::now()),
        ..Comparison::new(flags.scene, &scene_settings, &settings)
    }
}

#[test]
fn every_method_runs_on_a_still_scene_and_the_settings_return() {
    let line = "--scene actors --actors 2000 --level 3";
    let mut game = Game::new(line);
    game.play(2);
    let before = game.crowd();
    game.world().insert_resource(comparison(line));

    let mut levels = Vec::new();
    while let Some(method) = game.resource::<Comparison>().current() {
        game.play(1);
        levels.push((method, game.resource::<LinearQuadtree>().level()));
    }
    for level in [0, 1, 2] {
        assert!(levels.contains(&(Method::Quadtree(QuadtreeLevel::Fixed(level)), level)));
    }
    let comparison = game.resource::<Comparison>();
    assert_eq!(
        comparison.trials.iter().filter_map(Trial::spread).count(),
        14
    );
    assert!(comparison.verdict().is_some());
    assert_eq!(game.crowd(), before);
    let settings = game.resource::<CollisionSettings>();
    assert_eq!(
        Method::of(&settings),
        Method::Quadtree(QuadtreeLevel::Fixed(3))
    );
}

#[test]
fn a_frame_runs_as_many_ticks_as_its_batch_needs() {
    let line = "--scene actors --actors 10";
    let mut game = Game::new(line);
    // A batch that began in the future cannot end by the clock. It is three ticks short.
    let mut comparison = comparison(line);
    let later = Instant::now() + Duration::from_secs(3600);
    comparison.batcher = Batcher::new(Duration::from_millis(1), later);
    for _ in 3..batch::MAX_TICKS {
        comparison.end_tick(default(), default(), later);
    }
    game.world().insert_resource(comparison);
    game.play(1);
    let comparison = game.resource::<Comparison>();
    assert!(comparison.batches == 1 && !comparison.batcher.is_open());
}

#[test]
fn the_result_names_its_scene_and_goes_when_that_changes_but_not_with_the_method() {
    assert_eq!(
        comparison("--fireflies 1200").subject(),
        "Danmaku, 900 bullets and 1,200 fireflies"
    );
    let changes: [fn(&mut Game); 5] = [
        |game| game.resource::<CollisionSettings>().level = QuadtreeLevel::Fixed(2),
        |game| game.resource::<CollisionSettings>().grid_cell_size = Some(9.0),
        |game| game.resource::<SceneSettings>().actors = 11,
        |game| game.resource::<SceneSettings>().actor_size = 5.0,
        |game| game.resource::<NextState<Scene>>().set(Scene::Battle),
    ];
    let stays = changes.map(|change| {
        let line = "--scene actors --actors 10";
        let mut game = Game::new(line);
        game.world().insert_resource(Comparison {
            turn: None,
            ..comparison(line)
        });
        change(&mut game);
        game.play(1);
        game.world().contains_resource::<Comparison>()
    });
    assert_eq!(stays, [true, false, false, false, false]);
}

/// Runs a comparison in which `time` gives each method and pass its microseconds. The clock
/// moves in steps of `step` microseconds.
fn timed_with_step(step: u64, time: impl Fn(Method, usize) -> u64) -> Comparison {
    let mut comparison = comparison("--scene actors");
    let (start, mut micros, mut random) = (Instant::now(), 0, fastrand::Rng::with_seed(1));
    let clock = |micros: u64| start + Duration::from_micros(micros - micros % step.max(1));
    comparison.batcher = Batcher::new(Duration::from_micros(step), start);
    let mut passes = 0..;
    while let Some((method, pass)) = comparison.current().zip(passes.next()) {
        assert!(comparison.batcher.is_open() || comparison.verdict().is_none());
        comparison.batcher.begin_tick(clock(micros));
        // The rest of the tick.
        micros += random.u64(10..40);
        let before = clock(micros);
        micros += time(method, pass);
        let mut stats = CollisionStats::default();
        stats.pair_time = clock(micros) - before;
        comparison.end_tick(stats, default(), clock(micros));
    }
    assert_eq!(comparison.progress(), 1.0);
    comparison
}

fn timed_by(time: impl Fn(Method, usize) -> u64) -> Comparison {
    timed_with_step(0, time)
}

#[test]
fn passes_far_shorter_than_the_clocks_step_are_told_apart() {
    for step in [100, 1000] {
        let time = |method, _| if method == Method::Grid { 10 } else { 30 };
        let comparison = timed_with_step(step, time);
        assert_eq!(comparison.verdict().unwrap().winners, [Method::Grid]);
        let grid = comparison.trials.last().unwrap().spread().unwrap();
        assert!((8..=12).contains(&grid.median.as_micros()), "{grid:?}");
    }
}

#[test]
fn a_machine_that_speeds_up_meanwhile_makes_no_method_win() {
    let comparison = timed_by(|_, pass| 1000 - 3 * pass as u64);
    assert_eq!(comparison.verdict().unwrap().winners.len(), 14);
}

#[test]
fn the_pass_that_changes_the_method_is_not_timed() {
    let last = std::cell::Cell::new(None);
    let comparison = timed_by(|method, _| match method {
        _ if last.replace(Some(method)) != Some(method) => 5000,
        Method::Grid => 100,
        _ => 200,
    });
    assert_eq!(comparison.verdict().unwrap().winners, [Method::Grid]);
    let grid = comparison.trials.last().unwrap();
    assert_eq!(grid.times, [Duration::from_micros(100); 10]);
}

#[test]
fn a_very_slow_method_gets_one_turn() {
    let comparison = timed_by(|method, _| match method {
        Method::BruteForce => 150_000,
        _ => 100,
    });
    let passes = [0, 1].map(|trial| comparison.trials[trial].times.len());
    assert_eq!(passes, [2, 10]);
}

#[test]
fn methods_that_would_hang_are_left_out() {
    let comparison = comparison("--scene actors --actors 200000");
    let refused = comparison
        .trials
        .iter()
        .take_while(|trial| trial.refusal.is_some());
    assert_eq!(refused.count(), 4, "brute force and levels 0 to 2");
    assert_eq!(
        comparison.current(),
        Some(Method::Quadtree(QuadtreeLevel::Fixed(3)))
    );
}
