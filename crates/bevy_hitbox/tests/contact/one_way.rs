//! One-way surfaces judge a body by its motion relative to them.

use crate::contact::tools::ledges::Ledge;
use crate::contact::*;

const FALL: Vec2 = vec2(0.0, -0.4);

/// A one-way lift, and heroes who only ever fall.
struct Shaft {
    game: Game,
    lift: Entity,
    /// Each with the height of its center above its feet.
    heroes: Vec<(Walker, f32)>,
    /// Whether queries see the lift as soon as it has moved, or only after the next pass.
    refreshes: bool,
}

impl Shaft {
    /// The top of the lift starts at `top`. There is a hero of each shape with feet at each height.
    fn new(ledge: &Ledge, top: f32, feet: &[f32], refreshes: bool) -> Self {
        let (game, lift) = ledge.game(Vec2::Y * top);
        let hero = |((shape, height), (feet, x)): ((Collider, f32), (&f32, f32))| {
            (Walker::platformer(&shape, vec2(x, feet + height)), height)
        };
        let spots = feet.iter().zip([0.0, 5.0, -16.0].into_iter().cycle());
        Self {
            game,
            lift,
            heroes: each_with(heroes(), spots).map(hero).collect(),
            refreshes,
        }
    }

    fn with_floor(mut self) -> Self {
        (self.game).add((Collider::rectangle(400.0, 16.0), at(0.0, -8.0)));
        self.game.pass();
        self
    }

    /// Returns the height of the lift's top as the heroes saw it, and their moves.
    fn tick(&mut self, rise: f32) -> (f32, Vec<SlideResult>) {
        let mut seen = self.game.transform(self.lift).translation.y;
        self.game.transform(self.lift).translation.y += rise;
        if self.refreshes {
            self.game.refresh();
            seen += rise;
        }
        let heroes = self.heroes.iter_mut();
        let moves = (self.game).ask(|space| heroes.map(|hero| hero.0.step(space, FALL)).collect());
        self.game.pass();
        (seen, moves)
    }

    #[track_caller]
    fn assert_all_fall(&mut self, rises: impl IntoIterator<Item = f32>) {
        for result in rises.into_iter().flat_map(|rise| self.tick(rise).1) {
            assert_near(result.motion, FALL, 1e-3);
            assert_eq!(result.floor, None);
        }
    }

    /// Raises the lift until it is above `height`, where all must stand on it.
    #[track_caller]
    fn assert_lifts_all(&mut self, rise: f32, height: f32) {
        let mut ticks = core::iter::repeat_with(|| self.tick(rise));
        let (top, moves) = ticks.find(|(top, _)| *top > height).unwrap();
        for ((hero, height), result) in self.heroes.iter().zip(moves) {
            let stands = (hero.position.y - height - top).abs() < 0.01
                && result.floor.is_some_and(|floor| floor.entity == self.lift);
            let refreshes = self.refreshes;
            assert!(
                stands,
                "by {rise} to {top}, refreshed: {refreshes}: {hero:?} {result:?}"
            );
        }
    }
}

#[test]
fn a_body_lands_on_a_one_way_lift_that_rises_to_meet_it() {
    let gaps: Vec<_> = (0..15).map(|step| step as f32 * 0.1).collect();
    for (ledge, refreshes) in each_with(Ledge::one_way(4.0), [true, false]) {
        for rise in [0.25, 1.0, 7.0] {
            Shaft::new(&ledge, 0.0, &gaps, refreshes).assert_lifts_all(rise, 6.0 * rise);
        }
    }
}

#[test]
fn a_one_way_lift_that_rises_through_the_floor_picks_up_who_stands_there() {
    for (ledge, refreshes) in each_with(Ledge::one_way(4.0), [true, false]) {
        for (top, rise) in [(-1.1, 0.25), (-3.0, 1.0), (-9.0, 7.0)] {
            let mut shaft = Shaft::new(&ledge, top, &[0.0; 3], refreshes).with_floor();
            shaft.assert_lifts_all(rise, 4.0 * rise);
        }
    }
}

#[test]
fn a_rising_lift_does_not_pick_up_a_body_that_was_already_below_its_top() {
    for (ledge, refreshes) in each_with(Ledge::one_way(16.0), [true, false]) {
        let mut shaft = Shaft::new(&ledge, 0.0, &[-0.25, -2.0, -9.0], refreshes);
        shaft.assert_all_fall([1.0; 5]);
    }
}

#[test]
fn a_lift_picks_a_body_up_again_after_a_rollback() {
    for (ledge, saved_at) in each_with(Ledge::one_way(4.0), [1, 2, 3]) {
        let mut shaft = Shaft::new(&ledge, -2.5, &[0.0, 1.5], true).with_floor();
        (0..saved_at).for_each(|_| _ = shaft.tick(1.0));
        let (hits, heroes) = (shaft.game.hits().clone(), shaft.heroes.clone());
        let pose = *shaft.game.transform(shaft.lift);
        let first = [(); 6].map(|()| shaft.tick(1.0));

        shaft.game.insert_resource(hits);
        *shaft.game.transform(shaft.lift) = pose;
        shaft.heroes = heroes;
        assert_eq!([(); 6].map(|()| shaft.tick(1.0)), first);
        shaft.assert_lifts_all(1.0, 0.0);
    }
}

#[test]
fn a_ledge_that_jumps_far_up_picks_up_nobody_in_between() {
    for (ledge, refreshes) in each_with(Ledge::one_way(4.0), [true, false]) {
        let mut shaft = Shaft::new(&ledge, 0.0, &[50.0, 400.0, 700.0], refreshes);
        shaft.assert_all_fall([0.0, 1000.0, 0.0, 0.0]);
    }
}

#[test]
fn a_body_that_is_spawned_on_a_ledge_together_with_it_stays_there() {
    #[derive(Component)]
    struct Hero(Walker, f32);

    fn fall(space: SpatialQuery, heroes: Query<&mut Hero>) {
        for mut hero in heroes {
            hero.0.step(&space, FALL);
        }
    }

    let ledges = [Ledge::one_way(4.0), Ledge::solid(4.0)].concat();
    for (ledge, is_fixed) in each_with(ledges, [false, true]) {
        println!("on {}, in a fixed step: {is_fixed}", ledge.name);
        let mut game = if is_fixed { Game::fixed() } else { Game::new() };
        match is_fixed {
            true => game.app.add_systems(FixedUpdate, fall),
            false => game.app.add_systems(Update, fall),
        };
        game.app.add_systems(Startup, move |world: &mut World| {
            let ledge = ledge.spawn(world, vec2(0.0, 30.0));
            world.entity_mut(ledge).insert_if(StaticCollider, is_fixed);
            for (shape, height) in heroes() {
                world.spawn(Hero(
                    Walker::platformer(&shape, vec2(3.0, 30.0 + height)),
                    height,
                ));
            }
        });
        (0..4).for_each(|_| _ = game.pass());
        let mut heroes = game.query::<&Hero>();
        let feet = heroes.iter(&game).map(|hero| hero.0.position.y - hero.1);
        let feet: Vec<_> = feet.map(|y| (y * 100.0).round() / 100.0).collect();
        assert_eq!(feet, [30.0; 3]);
    }
}

/// Bevy runs `OnEnter` in a schedule that it puts after `PreUpdate`.
#[test]
fn a_level_that_a_change_of_state_spawns_is_there_in_that_frame() {
    use bevy::{app::MainScheduleOrder, ecs::schedule::ScheduleLabel};
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Transition;
    #[derive(Resource, Default)]
    struct Seen(Vec<usize>);

    let mut game = Game::new();
    (game.resource_mut::<MainScheduleOrder>()).insert_after(PreUpdate, Transition);
    let spawn = |mut commands: Commands| _ = commands.spawn((Collider::circle(1.0), at(0.0, 0.0)));
    let look = |space: SpatialQuery, mut seen: ResMut<Seen>| {
        seen.0.push(space.at_point(Vec2::ZERO, ALL).len());
    };
    (game.app.init_resource::<Seen>())
        .add_systems(Transition, spawn)
        .add_systems(Update, look);
    (0..3).for_each(|_| _ = game.pass());
    assert_eq!(game.resource::<Seen>().0, [1, 2, 3]);
}

#[test]
fn a_body_with_its_feet_under_the_top_of_a_ledge_falls_back_at_every_seam() {
    for ledge in Ledge::one_way(16.0) {
        ledge.game(Vec2::ZERO).0.ask(|space| {
            let spots = each_with([0.25, 1.0, 3.0], (-8..=8).map(|step| step as f32));
            for ((hero, height), (depth, x)) in each_with(heroes(), Vec::from_iter(spots)) {
                for motion in [FALL, vec2(0.7, -0.4), vec2(-2.0, -0.1)] {
                    let start = vec2(x, height - depth);
                    let mut walker = Walker::platformer(&hero, start);
                    (0..6).for_each(|_| _ = walker.step(space, motion));
                    let is_free = walker.position.abs_diff_eq(start + 6.0 * motion, 1e-3);
                    assert!(is_free, "from {start} by {motion}: {walker:?}");
                }
            }
        });
    }
}

#[test]
fn stacked_one_way_cells_are_one_thick_ledge() {
    Game::of([(tiles(&["----"; 3], CELL), default())]).ask(|space| {
        for ((hero, height), x) in each_with(heroes(), [24.0, 32.0]) {
            for (feet, end) in [(50.0, 48.0), (47.0, -53.0), (32.0, -68.0), (20.0, -80.0)] {
                let mut walker = Walker::platformer(&hero, vec2(x, feet + height));
                (0..20).for_each(|_| _ = walker.step(space, Vec2::NEG_Y * 5.0));
                assert_near(walker.position, vec2(x, end + height), 0.01);
            }
        }
    });
}
