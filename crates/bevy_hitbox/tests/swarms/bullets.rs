//! What a game does with members: sweeps them, has them pierce, scales them, and removes them by id.

use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::ecs::entity_disabling::Disabled;

use crate::swarms::*;

const SHOT: HitLayers = HitLayers::new(2, 1);

impl Game {
    fn fly(&mut self, swarm: Entity, by: Vec2) -> Vec<SwarmHit> {
        (self.swarm(swarm).positions_mut().iter_mut()).for_each(|position| *position += by);
        self.pass();
        self.swarm_hits().iter().collect()
    }

    fn thin_wall(&mut self, x: f32) -> Entity {
        self.add((
            Collider::rectangle(2.0, 999.0),
            at(x, 0.0),
            HitLayers::new(1, 0),
        ))
    }
}

#[test]
fn no_swept_member_at_14_passes_a_wall_of_2() {
    let mut game = Game::new();
    game.thin_wall(100.0);
    let swarm = game.add((
        dots((0..140).map(|it| it as f32 / 10.0)),
        Swept::default(),
        SHOT,
    ));
    for _ in 0..9 {
        for hit in game.fly(swarm, vec2(14.0, 0.0)) {
            let impact = hit.impact.unwrap();
            assert!(
                impact.point.abs_diff_eq(vec2(99.0, 0.0), 1e-4) && impact.normal == Vec2::NEG_X
            );
            assert!(game.swarm(swarm).remove(hit.member).is_some());
        }
    }
    assert!(game.swarm(swarm).is_empty());
}

#[test]
fn a_swept_ship_and_a_swept_member_side_by_side_do_not_hit() {
    let mut game = Game::new();
    let ship = game.add((Collider::circle(2.0), at(5.0, 0.0), Swept::default()));
    let swarm = game.add((dots([0.0]), Swept::default(), SHOT));
    game.pass();
    for tick in 1..5 {
        game.move_to(ship, 5.0 + 20.0 * tick as f32, 0.0);
        assert_eq!(game.fly(swarm, vec2(20.0, 0.0)), []);
    }
    game.move_to(ship, 45.0, 0.0);
    assert_eq!(game.fly(swarm, Vec2::ZERO).len(), 1);
}

#[test]
fn a_members_hits_come_earliest_first_and_name_the_parts() {
    let mut game = Game::new();
    let far = game.thin_wall(90.0);
    let mut map = HitTileMap::new(uvec2(4, 1), Vec2::splat(16.0));
    map.set(uvec2(2, 0), HitTile::Solid);
    let near = game.add((Collider::tiles(map), at(0.0, -8.0)));
    let swarm = game.add((dots([-10.0]), Swept::default(), SHOT));
    let hits = game.fly(swarm, vec2(200.0, 0.0));
    let hits = hits
        .iter()
        .map(|hit| (hit.other, hit.impact.unwrap().other_part));
    assert_eq!(Vec::from_iter(hits), [(near, 2), (far, 0)]);
}

#[test]
fn nothing_is_swept_across_a_teleport_a_pause_or_a_change_of_space() {
    let breaks: [fn(&mut Game, Entity); 5] = [
        |_, _| {},
        |game, swarm| game.swarm(swarm).teleport(0),
        |game, swarm| game.get_mut::<Swept>(swarm).unwrap().teleport(),
        |game, swarm| {
            game.entity_mut(swarm).insert(Disabled);
            game.pass();
            game.entity_mut(swarm).remove::<Disabled>();
        },
        |game, swarm| {
            game.entity_mut(swarm).insert(HitSpace(1));
            game.pass();
            game.entity_mut(swarm).remove::<HitSpace>();
        },
    ];
    for (number, interrupt) in breaks.into_iter().enumerate() {
        let mut game = Game::new();
        game.thin_wall(50.0);
        let swarm = game.add((dots([0.0]), Swept::default(), SHOT));
        game.pass();
        interrupt(&mut game, swarm);
        assert_eq!(
            game.fly(swarm, vec2(100.0, 0.0)).len(),
            usize::from(number == 0)
        );
        assert_eq!(game.fly(swarm, vec2(-100.0, 0.0)).len(), 1);
    }
}

#[test]
fn a_graze_ring_counts_each_member_once_and_eats_none() {
    for (once, is_owned, expected) in [
        (HitOnce::default(), false, 100),
        (HitOnce::default(), true, 1),
        (HitOnce::default().per_collider(), true, 100),
    ] {
        let mut game = Game::new();
        game.add((Collider::circle(24.0), HitLayers::new(0, 2), once));
        let boss = HitOwner(game.add(()));
        let swarm = game.add((dots((30..130).map(|x| -x as f32)), BULLET));
        game.entity_mut(swarm).insert_if(boss, is_owned);
        let there_and_back = [5.0, -5.0].into_iter().flat_map(|speed| [speed; 40]);
        let grazes = there_and_back.map(|speed| game.fly(swarm, vec2(speed, 0.0)).len());
        assert_eq!(grazes.sum::<usize>(), expected);
    }
}

#[test]
fn a_member_and_a_ring_with_periods_of_their_own_hit_whenever_both_are_due() {
    for (of_member, of_ring, expected) in [(5, 3, [0, 5, 10, 15]), (3, 5, [0, 6, 12, 18])] {
        let mut game = Game::new();
        let ring = (Collider::circle(24.0), HitLayers::new(1, 2));
        game.add((ring, HitOnce::default().every(of_ring)));
        game.add((dots([0.0]), BULLET, HitOnce::default().every(of_member)));
        let passes = (0..20).filter(|_| !game.swarm_pass().is_empty());
        assert_eq!(Vec::from_iter(passes), expected);
    }
}

#[test]
fn what_a_ring_remembers_of_members_that_are_gone_does_not_grow() {
    let mut game = Game::new().on_this_thread();
    game.add((
        Collider::circle(24.0),
        HitLayers::new(0, 2),
        HitOnce::default(),
    ));
    let swarm = game.add((dots([]), BULLET));
    let mut bytes_after = |passes| {
        for _ in 0..passes {
            game.swarm(swarm).clear();
            (0..50).for_each(|_| game.swarm(swarm).push(Vec2::ZERO, Rot2::IDENTITY));
            game.pass_alone();
            assert_eq!(game.swarm_hits().len(), 50);
        }
        allocator::usage().live_bytes
    };
    let (early, late) = (bytes_after(20), bytes_after(400));
    assert!(late - early < 16 << 10, "{early} {late}");
}

#[test]
fn what_members_have_pierced_is_freed_with_them_and_the_last_still_remembers() {
    let mut game = Game::new().on_this_thread();
    (0..8).for_each(|_| _ = game.add((Collider::circle(9.0), HitLayers::new(1, 2))));
    let swarm = game.add((dots([0.0; 20_000]), BULLET, HitOnce::default()));
    game.pass_alone();
    assert_eq!(game.swarm_hits().len(), 160_000);
    let before = allocator::usage().live_bytes;
    game.swarm(swarm).retain(|index, _, _| index == 0);
    // The members alone took under 2 MB, and their strikes 24 bytes each.
    let freed = before - allocator::usage().live_bytes;
    assert!(freed > 5 << 20, "{freed}");
    game.pass_alone();
    assert!(game.swarm_hits().is_empty());
}

#[test]
fn what_members_have_pierced_follows_a_mapping() {
    let mut game = Game::new();
    let old = game.ball(0.0, 0.0);
    let swarm = game.add((dots([0.0]), HitOnce::default(), SHOT));
    assert_eq!(game.swarm_pass(), [(swarm, 0, old)]);
    game.despawn(old);
    let [new, other] = [(); 2].map(|()| game.ball(0.0, 0.0));
    MapEntities::map_entities(
        &mut *game.swarm(swarm),
        &mut EntityHashMap::from_iter([(old, new)]),
    );
    assert_eq!(game.swarm_pass(), [(swarm, 0, other)]);
}

#[test]
fn a_stale_hit_removes_nothing() {
    let mut game = Game::new();
    game.ball(0.0, 0.0);
    let swarm = game.add((dots([0.0, 50.0, 100.0]), BULLET));
    let hit = game.fly(swarm, Vec2::ZERO)[0];
    let mut swarm = game.swarm(swarm);
    for index in swarm.overlapping(&Collider::circle(20.0), Vec2::ZERO).rev() {
        swarm.swap_remove(index);
    }
    swarm.push(Vec2::ZERO, Rot2::IDENTITY);
    assert_eq!((swarm.remove(hit.member), swarm.len()), (None, 3));
}

#[test]
fn ids_and_scales_stay_with_their_members() {
    let (rng, mut swarm) = (&mut Rng::with_seed(1), dots([]));
    let (mut model, mut gone) = (Vec::<(MemberId, f32)>::new(), Vec::new());
    for step in 0..3000 {
        let index = rng.usize(..=model.len());
        match rng.u8(..100) {
            0..55 => {
                swarm.push(Vec2::ZERO, Rot2::IDENTITY);
                let id = *swarm.ids().last().unwrap();
                assert!(
                    model
                        .iter()
                        .map(|it| &it.0)
                        .chain(&gone)
                        .all(|&old| old < id)
                );
                model.push((id, 1.0));
            }
            55..80 if swarm.swap_remove(index).is_some() => gone.push(model.swap_remove(index).0),
            80..95 if step > 500 => {
                swarm.set_scale(index, step as f32);
                model
                    .get_mut(index)
                    .into_iter()
                    .for_each(|it| it.1 = step as f32);
            }
            95..98 => {
                swarm.retain(|at, _, _| at != index);
                gone.extend((index < model.len()).then(|| model.remove(index).0));
            }
            98 => swarm = swarm.clone(),
            99 if step % 8 == 0 => {
                swarm.clear();
                gone.extend(model.drain(..).map(|it| it.0));
            }
            _ => {}
        }
        assert!(step > 500 || swarm.scales().is_none());
        assert_eq!(swarm.scale(model.len()), None);
        for (index, &(id, scale)) in model.iter().enumerate().skip(step % 9).step_by(9) {
            assert_eq!(
                (swarm.index_of(id), swarm.scale(index)),
                (Some(index), Some(scale))
            );
        }
        assert!(
            gone.iter()
                .rev()
                .take(5)
                .all(|&id| swarm.index_of(id).is_none())
        );
    }
}

#[test]
fn a_scale_holds_for_a_bomb_too_and_a_bad_one_harms_no_other_member() {
    let mut game = Game::new().on_this_thread();
    let ball = game.ball(0.0, 0.0);
    let mut swarm = dots([20.0, 20.0, 5.5, 0.0, 0.0, 0.0]);
    for (index, scale) in [1.0, 16.0, 0.25, f32::NAN, f32::INFINITY, 1.0]
        .into_iter()
        .enumerate()
    {
        swarm.set_scale(index, scale);
    }
    assert!(
        swarm
            .overlapping(&Collider::circle(5.0), Vec2::ZERO)
            .eq([1, 5])
    );
    let swarm = game.add((swarm, BULLET));
    assert_eq!(game.swarm_pass(), [(swarm, 1, ball), (swarm, 5, ball)]);
    assert_eq!(game.stats().skipped, 2);
}

#[test]
fn a_pass_does_not_mark_a_swarm_as_changed() {
    let mut game = Game::new();
    game.ball(0.0, 0.0);
    let swarm = game.add((dots([0.0]), Swept::turning(), HitOnce::default(), SHOT));
    let before = game.swarm(swarm).last_changed();
    assert_eq!(game.swarm_pass().len(), 1);
    assert_eq!(game.swarm(swarm).last_changed(), before);
}
