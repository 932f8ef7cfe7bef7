//! Balls that move with `SlideSettings::projectile`, and `bounce`.

use crate::contact::*;

fn balls() -> [Collider; 3] {
    [
        Collider::circle(3.0),
        Collider::rectangle(6.0, 6.0),
        Collider::point(),
    ]
}

#[derive(Clone, Debug)]
struct Ball {
    walker: Walker,
    velocity: Vec2,
}

impl Ball {
    fn new(shape: &Collider, position: Vec2, velocity: Vec2) -> Self {
        let walker = Walker {
            settings: SlideSettings::projectile(),
            ..Walker::top_down(shape, position)
        };
        Self { walker, velocity }
    }

    /// A tick of the manual's recipe.
    fn fly(&mut self, space: &SpatialQuery) -> SlideResult {
        let result = self.walker.step(space, self.velocity);
        self.velocity = result.bounce(self.velocity);
        result
    }
}

#[test]
fn a_ball_bounces_off_a_paddle_that_moves_into_it() {
    for (form, side) in each_with(Drawing::block(16.0, 200.0).forms(), SIDES) {
        let mut game = Game::of([]);
        let paddle = game.add((form.collider, facing(side)));
        // The two close in by 7 a tick, and meet at every moment of one.
        let mut flight: Vec<_> = each_with(each_with(balls(), [0.0, 3.0]), 0..20)
            .map(|((shape, sideways), phase)| {
                let start = vec2(20.0 + 0.35 * phase as f32, -16.0);
                Ball::new(
                    &shape,
                    side.rotate(start),
                    side.rotate(vec2(-5.0, sideways)),
                )
            })
            .collect();
        let before = flight.clone();
        for _ in 0..10 {
            game.transform(paddle).translation += side.extend(0.0) * 2.0;
            game.refresh();
            game.ask(|space| flight.iter_mut().for_each(|ball| _ = ball.fly(space)));
            game.pass();
        }
        for (ball, before) in flight.iter().zip(&before) {
            let has_left = ball.walker.position.dot(side) > 40.0;
            let is_mirrored = ball
                .velocity
                .abs_diff_eq(before.velocity.reflect(side), 1e-4);
            assert!(
                has_left && is_mirrored,
                "off {}: {before:?} became {ball:?}",
                form.name
            );
        }
    }
}

#[test]
fn a_swept_ball_that_bounces_hits_only_what_is_on_its_path() {
    const WALL: u32 = 1 << 1;
    const COIN: u32 = 1 << 2;
    let walls = Drawing::block(400.0, 16.0).moved(Vec2::NEG_Y * 8.0).forms();
    for ((wall, shape), side) in each_with(each_with(walls, balls()), SIDES) {
        let mut game = Game::of([]);
        game.add((wall.collider, facing(side), HitLayers::new(WALL, 0)));
        let height = shape.bounds(Vec2::ZERO).unwrap().max.y;
        let spot = |x: f32, y: f32| placed(side.rotate(vec2(x, y + height)));
        // On the way down, on the way up, and on the chord of the tick in which it bounces.
        let coins = [(10.0, 10.0), (30.0, 10.0), (20.0, 20.0)]
            .map(|(x, y)| game.add((Collider::circle(1.0), spot(x, y), HitLayers::new(COIN, 0))));
        let (mut pose, mut velocity) = (spot(0.0, 20.0), side.rotate(vec2(40.0, -40.0)));
        let ball = game.add((
            shape.clone(),
            pose,
            Swept::default(),
            HitLayers::new(0, COIN),
        ));
        game.pass();
        let taken = [(); 2].map(|()| {
            let (settings, walls) = (SlideSettings::projectile(), SpatialFilter::layers(WALL));
            let result =
                game.ask(|space| space.move_and_slide(&shape, pose, velocity, &settings, walls));
            pose.translation += result.motion.extend(0.0);
            velocity = result.bounce(velocity);
            *game.transform(ball) = pose;
            game.pass().starts()
        });
        let expected = [[(ball, coins[0])], [(ball, coins[1])]];
        assert_eq!(
            taken, expected,
            "{shape:?} off {}, facing {side}",
            wall.name
        );
    }
}

#[test]
fn a_projectile_gets_clear_and_then_stops_at_the_first_surface() {
    for mut game in Drawing::new(&["...#", "...#", "####"], CELL).levels(default()) {
        game.ask(|space| {
            let mut ball = Ball::new(&Collider::circle(3.0), vec2(10.0, 18.0), vec2(70.0, 0.0));
            let result = ball.fly(space);
            assert_near(ball.walker.position, vec2(45.0, 19.0), 1e-3);
            assert_near(ball.velocity, vec2(-70.0, 0.0), 1e-3);
            assert!(!result.crushed && result.floor.is_none(), "{result:?}");

            let mut ball = Ball::new(&Collider::circle(3.0), vec2(10.0, 29.0), vec2(40.0, -20.0));
            let wall = ball.fly(space).wall.unwrap();
            assert_near(ball.walker.position, vec2(30.0, 19.0), 1e-3);
            assert_near(wall.point, vec2(30.0, 16.0), 1e-3);
            assert_near(ball.velocity, vec2(40.0, 20.0), 1e-3);
        });
    }
}

#[test]
fn bounce_mirrors_only_a_velocity_that_leads_into_the_surface() {
    for mut game in Drawing::block(200.0, 16.0).levels(default()) {
        for settings in [
            SlideSettings::projectile(),
            SlideSettings::top_down(),
            SlideSettings::platformer(),
        ] {
            let [free, stopped] = [-1.0, -30.0].map(|fall| {
                let (shape, start) = (Collider::circle(3.0), vec2(5.0, 20.0));
                game.ask(|space| {
                    space.move_and_slide(&shape, start, vec2(2.0, fall), &settings, ALL)
                })
            });
            assert_eq!(free.bounce(vec2(120.0, -60.0)), vec2(120.0, -60.0));
            assert_near(stopped.bounce(vec2(120.0, -60.0)), vec2(120.0, 60.0), 1e-3);
            for away in [vec2(120.0, 60.0), vec2(120.0, 0.0), Vec2::ZERO] {
                assert_eq!(stopped.bounce(away), away);
            }
        }
    }
}

#[test]
fn a_ball_in_a_closed_room_keeps_its_speed_and_neither_sticks_nor_leaves() {
    let rows = ["######", "#F...#", "#....#", "#..#.#", "#L...#", "######"];
    let (rng, mut tally) = (&mut Rng::with_seed(1), Tally::default());
    let room = Drawing::new(&rows, CELL);
    for mut game in room.levels(default()) {
        // The first ball of each shape flies straight into a corner.
        for (shape, round) in each_with(balls(), 0..6) {
            let velocity = match round {
                0 => Vec2::splat(7.0),
                _ => direction(rng) * [2.0, 9.0, 500.0][round % 3],
            };
            let (mut ball, mut stuck_for) = (Ball::new(&shape, vec2(68.0, 68.0), velocity), 0);
            game.ask(|space| {
                for _ in 0..60 {
                    let result = ball.fly(space);
                    stuck_for = if result.motion.length() < 1e-3 {
                        stuck_for + 1
                    } else {
                        0
                    };
                    let is_inside = (ball.walker.position - 48.0).abs().max_element() <= 32.0;
                    let keeps_speed =
                        (ball.velocity.length() / velocity.length() - 1.0).abs() < 1e-4;
                    let is_clear = ball.walker.is_clear(space) && !result.crushed;
                    tally.check(
                        is_inside && keeps_speed && is_clear && stuck_for < 4,
                        || format!("at {velocity}: {ball:?} {result:?}"),
                    );
                    tally.count("bounces", result.wall.is_some());
                }
            });
        }
    }
    tally.finish(&[("bounces", 1500)]);
}
