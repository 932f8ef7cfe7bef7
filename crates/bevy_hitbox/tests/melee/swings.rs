//! The rules of `Swept::turning`, one swing at a time.

use std::f32::consts::PI;

use crate::melee::*;

impl Game {
    /// A blade 60 by 4 along +x from the origin, which a pass has seen.
    fn sword(&mut self, swept: Swept) -> Entity {
        let blade = Collider::rectangle(60.0, 4.0).with_offset(Vec2::X * 30.0);
        let sword = self.add((blade, WEAPON, swept));
        self.pass();
        sword
    }

    fn turn_to(&mut self, entity: Entity, degrees: f32) -> Events {
        self.transform(entity).rotation = Quat::from_rotation_z(degrees.to_radians());
        self.pass()
    }

    fn target_toward(&mut self, degrees: f32, distance: f32) -> Entity {
        let spot = Vec2::from_angle(degrees.to_radians()) * distance;
        self.target(spot.x, spot.y)
    }
}

#[test]
fn a_quick_swing_hits_all_its_targets_in_the_order_of_the_swing() {
    for (way, settings) in [1.0, -1.0].into_iter().cycle().zip(each_search()) {
        let mut game = Game::new();
        game.insert_resource(settings);
        let degrees = |number: u8| 90.0 - 5.0 * f32::from(number);
        let mut targets: Vec<_> = (0..17)
            .map(|it| game.target_toward(degrees(it) * way, 50.0))
            .collect();
        game.target_toward(100.0 * way, 50.0);
        game.target_toward(45.0 * way, 64.2);
        targets.reverse();
        let sword = game.sword(Swept::turning());

        let events = game.turn_to(sword, 90.0 * way);
        assert_eq!(events.struck(), targets);
        for (hit, number) in events.started.iter().zip((0..17).rev()) {
            let angle = degrees(number).to_radians() - (6.0_f32 / 50.0).asin();
            let normal = -Vec2::from_angle(angle * way).perp() * way;
            let center = game.transform(hit.other).translation.xy();
            let impact = hit.impact.unwrap();
            assert!(
                (impact.time - angle / (PI / 2.0)).abs() < 3e-4,
                "{impact:?}"
            );
            assert!(impact.normal.abs_diff_eq(normal, 1e-3), "{impact:?}");
            assert!(
                impact.point.abs_diff_eq(center + 4.0 * normal, 1e-2),
                "{impact:?}"
            );
        }
    }
}

#[test]
fn the_default_sweeps_an_offset_in_a_line_and_turning_does_not() {
    for (swept, starts) in [(Swept::default(), 1), (Swept::turning(), 0)] {
        let mut game = Game::new();
        game.target(28.0, -25.0);
        let sword = game.sword(swept);
        assert_eq!(game.turn_to(sword, 90.0).started.len(), starts);
    }
}

#[test]
fn two_swings_at_a_knight_with_several_hurtboxes_start_two_hits() {
    let mut game = Game::new();
    let knight = game.add(());
    let hurtboxes = [60.0, 30.0, 45.0].map(|degrees| game.target_toward(degrees, 40.0));
    for hurtbox in hurtboxes {
        game.entity_mut(hurtbox).insert(HitOwner(knight));
    }
    let sword = game.sword(Swept::turning());
    game.entity_mut(sword).insert(HitOnce::default());
    let mut struck = Vec::new();
    for swing in [[40.0, 50.0, 70.0, 90.0], [20.0, 10.0, 5.0, 0.0]] {
        game.collider(sword).restart();
        game.pass();
        struck.extend(
            swing
                .into_iter()
                .flat_map(|it| game.turn_to(sword, it).struck()),
        );
    }
    assert_eq!(struck, [hurtboxes[1], hurtboxes[0]]);
}

#[test]
fn it_turns_the_shorter_way_and_half_a_turn_counterclockwise() {
    for (degrees, way) in [(179.0, 0), (181.0, 1), (180.0, 0), (-180.0, 0), (-200.0, 0)] {
        let mut game = Game::new();
        let targets = [90.0, -90.0].map(|it| game.target_toward(it, 40.0));
        let sword = game.sword(Swept::turning());
        assert_eq!(game.turn_to(sword, degrees).struck(), [targets[way]]);
    }
}

#[test]
fn a_restart_a_teleport_and_a_flip_of_the_mirror_sweep_no_turn() {
    let breaks: [fn(&mut Game, Entity); 3] = [
        |game, sword| game.collider(sword).restart(),
        |game, sword| game.get_mut::<Swept>(sword).unwrap().teleport(),
        |game, sword| game.transform(sword).scale.y = -1.0,
    ];
    for interrupt in breaks {
        let mut game = Game::new();
        let target = game.target_toward(45.0, 40.0);
        let sword = game.sword(Swept::turning());
        interrupt(&mut game, sword);
        game.turn_to(sword, 90.0).assert_none();
        assert_eq!(game.turn_to(sword, 0.0).struck(), [target]);
    }
}

#[test]
fn a_wheel_that_rolls_and_a_blade_that_lifts_off_only_touch_the_floor() {
    let mut game = Game::new();
    game.add((Collider::rectangle(400.0, 10.0), TARGET, at(0.0, -5.0)));
    let blade = Collider::rectangle(40.0, 4.0).with_offset(Vec2::new(40.0, 2.0));
    let blade = game.add((blade, WEAPON, Swept::turning()));
    let wheel = game.add((
        Collider::circle(8.0),
        WEAPON,
        Swept::turning(),
        at(0.0, 8.0),
    ));
    game.pass();
    game.move_to(wheel, 30.0, 8.0);
    game.turn_to(wheel, -100.0).assert_none();
    game.turn_to(blade, 30.0).assert_none();
}

#[test]
fn a_blade_with_no_width_hits_a_point() {
    let mut game = Game::new();
    let point = game.add((Collider::point(), TARGET, at(30.0, 30.0)));
    let blade = Collider::segment(Vec2::ZERO, Vec2::X * 60.0);
    let blade = game.add((blade, WEAPON, Swept::turning()));
    game.pass();
    assert_eq!(game.turn_to(blade, 90.0).struck(), [point]);
}

#[test]
fn a_hilt_that_slides_along_a_wall_for_half_a_turn_is_no_hit() {
    let mut game = Game::new();
    game.add((Collider::rectangle(1e5, 10.0), TARGET, at(0.0, -7.05)));
    let blade = Collider::capsule(2.0, 60.0).with_offset(Vec2::Y * 30.0);
    let blade = game.add((blade, WEAPON, Swept::turning()));
    game.turn_to(blade, -89.0);
    game.turn_to(blade, 89.0).assert_none();
}

#[test]
fn a_long_beam_that_turns_a_little_is_paired_along_its_length() {
    let mut game = Game::new();
    let lattice = (0..2500_u16).map(|it| Vec2::new((it % 50).into(), (it / 50).into()) * 40.0);
    game.spawn_batch(lattice.map(|it| (Collider::point(), TARGET, at(it.x, it.y))));
    let beam = Collider::segment(Vec2::X * 9.0, Vec2::X * 3000.0);
    let beam = game.add((beam, WEAPON, Swept::turning()));
    game.turn_to(beam, 44.8);
    assert_eq!(game.turn_to(beam, 45.2).started.len(), 49);
    assert!(game.stats().candidate_pairs < 1000);
}

#[test]
fn queries_see_the_sword_where_it_is() {
    let mut game = Game::new();
    let sword = game.sword(Swept::turning());
    game.turn_to(sword, 90.0);
    game.ask(|space| {
        let spot = Vec2::splat(30.0);
        assert_eq!(space.at_point(spot, ALL).count(), 0);
        let nearest = space.nearest(spot, 99.0, DistanceTo::Surface, ALL);
        assert_eq!(nearest.unwrap().distance, 28.0);
    });
}

#[test]
fn a_turn_rolls_back_and_is_mapped() {
    use bevy::ecs::entity::{EntityHashMap, MapEntities};
    let mut game = Game::new();
    let target = game.target_toward(45.0, 40.0);
    let old = game.sword(Swept::turning());
    let mut saved = game.hits().clone();
    game.despawn(old);
    let new = game.sword(Swept::turning());
    game.turn_to(new, 90.0);
    game.pass();
    saved.map_entities(&mut EntityHashMap::from_iter([(old, new)]));
    game.insert_resource(saved);
    assert_eq!(game.pass().struck(), [target]);
}

#[test]
fn steady_swings_allocate_nothing() {
    let mut game = Game::new().on_this_thread();
    let swords: Vec<_> = (0..200).map(|_| game.sword(Swept::turning())).collect();
    game.entity_mut(swords[0]).insert(StaticCollider);
    game.target_toward(45.0, 40.0);
    for pass in 0..26 {
        for &sword in &swords {
            game.transform(sword).rotate_z(PI / 2.0);
        }
        let before = allocator::usage().allocations;
        game.pass_alone();
        assert_eq!(game.stats().hits, if pass % 4 == 0 { 200 } else { 0 });
        assert!(
            pass < 13 || allocator::usage().allocations == before,
            "in pass {pass}"
        );
    }
}
