//! A body never leaves a platform that it rides.

use crate::contact::tools::cases::Numbers;
use crate::contact::tools::ledges::Ledge;
use crate::contact::*;

const THICKNESS: f32 = 8.0;

/// Moves each platform at random, by the motions that it `allows`, with a rider of each shape.
fn ride(platforms: &[Ledge], leaves_platform_out: bool, allows: fn(Vec2) -> bool) {
    let mut tally = Tally::default();
    for (ledge, numbers) in each_with(platforms, [Numbers::Whole, Numbers::Random]) {
        let rng = &mut Rng::with_seed(numbers as u64);
        let round = |it: Vec2| {
            if numbers == Numbers::Whole {
                it.round()
            } else {
                it
            }
        };
        let (mut game, platform) = ledge.game(Vec2::ZERO);
        let left_out = [platform];
        let filter = if leaves_platform_out {
            ALL.excluding(&left_out)
        } else {
            ALL
        };
        let seats =
            each_with(heroes(), [0.0, -13.0]).map(|((hero, height), x)| (hero, vec2(x, height)));
        let mut riders: Vec<_> = seats
            .map(|(hero, seat)| (Walker::platformer(&hero, seat), seat))
            .collect();
        let mut top = Vec2::ZERO;
        for _ in 0..60 {
            let speed = [0.3, 1.0, 5.0, 15.0, 40.0, 700.0][rng.usize(..6)];
            let wish = round(direction(rng) * speed);
            // It turns back, or rounding would grow with the distance.
            let motion = if (top + wish).length() > 1000.0 {
                -wish
            } else {
                wish
            };
            if !allows(motion) {
                continue;
            }
            top += motion;
            game.move_to(platform, top.x, top.y);
            game.refresh();
            for (rider, seat) in &mut riders {
                let (carried, own) = game.ask(|space| {
                    let carried = space.move_and_slide(
                        &rider.shape,
                        rider.position,
                        motion,
                        &rider.settings,
                        filter,
                    );
                    rider.position += carried.motion;
                    (carried, rider.step(space, Vec2::NEG_Y * 0.5))
                });
                let is_seated = rider.position.abs_diff_eq(top + *seat, 0.01)
                    && own.floor.is_some_and(|floor| floor.entity == platform)
                    && !(carried.crushed || own.crushed);
                tally.check(is_seated, || {
                    format!(
                        "on {}, by {motion} to {top}: {rider:?} {carried:?} {own:?}",
                        ledge.name
                    )
                });
                if !is_seated {
                    rider.position = top + *seat;
                }
            }
            tally.count("rising fast", motion.y > THICKNESS);
            tally.count("falling fast", motion.y < -30.0);
            game.pass();
        }
    }
    tally.finish(&[("rising fast", 9), ("falling fast", 50)]);
}

#[test]
fn a_rider_that_leaves_its_platform_out_of_the_carried_move_stays_on_at_any_speed() {
    ride(
        &[Ledge::solid(THICKNESS), Ledge::one_way(THICKNESS)].concat(),
        true,
        |_| true,
    );
}

#[test]
fn a_rider_that_leaves_nothing_out_stays_on_a_one_way_platform_at_any_speed() {
    ride(&Ledge::one_way(THICKNESS), false, |_| true);
}

#[test]
fn a_rider_that_leaves_nothing_out_stays_on_a_solid_platform_that_does_not_jump_over_it() {
    // The lowest rider is 12 high, and none sits within 19 of an end.
    ride(&Ledge::solid(THICKNESS), false, |motion| {
        motion.y <= 0.0 || motion.y < 12.0 + THICKNESS && motion.x.abs() < 19.0
    });
}
