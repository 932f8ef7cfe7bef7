//! Adding, moving and removing members, and reading their hits.

use crate::swarms::*;

fn places(swarm: &HitSwarm) -> Vec<f32> {
    swarm.positions().iter().map(|it| it.x).collect()
}

#[test]
fn a_swarm_keeps_in_step_with_a_vector() {
    let (rng, mut swarm, mut model) = (&mut Rng::with_seed(1), dots([]), Vec::new());
    for step in 0..3000_u16 {
        let pose = (vec2(step.into(), 1.0), Rot2::degrees(step.into()));
        match rng.u16(..1000) {
            0 => _ = (swarm.clear(), model.clear()),
            1..10 => {
                let mut calls = Vec::new();
                swarm.retain(|index, position, rotation| {
                    calls.push((index, (position, rotation)));
                    position.x % 7.0 != 0.0
                });
                assert_eq!(calls, Vec::from_iter(model.iter().copied().enumerate()));
                model.retain(|(position, _): &(Vec2, Rot2)| position.x % 7.0 != 0.0);
            }
            10..300 => {
                let index = rng.usize(..model.len() + 3);
                let expected = (index < model.len()).then(|| model.swap_remove(index));
                assert_eq!(swarm.swap_remove(index), expected);
            }
            _ => _ = (swarm.push(pose.0, pose.1), model.push(pose)),
        }
        let (positions, rotations): (Vec<_>, Vec<_>) = model.iter().copied().unzip();
        assert!(swarm.positions() == positions && swarm.rotations() == rotations);
        assert_eq!(
            (swarm.len(), swarm.is_empty()),
            (model.len(), model.is_empty())
        );
    }
}

#[test]
fn an_index_past_the_end_is_refused() {
    let mut swarm = dots([1.0, 2.0]);
    assert_eq!([2, usize::MAX].map(|it| swarm.swap_remove(it)), [None; 2]);
    assert_eq!(places(&swarm), [1.0, 2.0]);
}

#[test]
fn a_hit_lasts_as_long_as_the_overlap_and_sends_no_event() {
    for mut game in Game::in_each_schedule() {
        let (ball, swarm) = (game.ball(0.0, 0.0), game.add(dots([50.0, 5.5])));
        for _ in 0..2 {
            game.pass().assert_none();
            assert_eq!(game.swarm_pass(), [(swarm, 1, ball)]);
            assert!(game.hits().is_empty());
        }
        // Touching is no overlap.
        game.swarm(swarm).positions_mut()[1].x = 6.0;
        assert_eq!(game.swarm_pass(), []);
        game.swarm(swarm)
            .set_collider(Collider::capsule(0.5, 100.0));
        assert_eq!(game.swarm_pass(), []);
        game.swarm(swarm).poses_mut().1[0] = Rot2::degrees(90.0);
        assert_eq!(game.swarm_pass(), [(swarm, 0, ball)]);
        game.despawn(swarm);
        assert_eq!(game.swarm_pass(), []);
    }
}

#[test]
fn the_hits_can_be_read_by_swarm_by_collider_and_by_member() {
    let mut game = Game::new();
    let [left, right, lonely] = [0.0, 8.0, 90.0].map(|x| game.ball(x, 0.0));
    let first = game.add(dots([4.0, 50.0, -3.0, 12.0]));
    let (idle, second) = (game.add(dots([50.0])), game.add(dots([50.0, 1.0])));
    let all = [
        (first, 0, left),
        (first, 0, right),
        (first, 2, left),
        (first, 3, right),
        (second, 1, left),
    ];
    assert_eq!(game.swarm_pass(), all);
    let hits = game.swarm_hits();
    assert_eq!((hits.len(), hits.is_empty()), (5, false));
    for entity in [
        left,
        right,
        lonely,
        first,
        idle,
        second,
        Entity::PLACEHOLDER,
    ] {
        let of = all.into_iter().filter(|hit| hit.0 == entity);
        assert!(hits.of(entity).map(triple).eq(of));
        let on = all.into_iter().filter(|hit| hit.2 == entity);
        assert!(hits.on(entity).map(triple).eq(on));
    }
    assert_eq!(hits.members_hit(idle).count(), 0);

    let spent: Vec<_> = hits.members_hit(first).collect();
    assert_eq!(spent, [3, 2, 0]);
    for index in spent {
        game.swarm(first).swap_remove(index);
    }
    assert_eq!(places(&game.swarm(first)), [50.0]);
    game.despawn(left);
    assert_eq!(game.swarm_pass(), []);
    assert_eq!(game.swarm_hits().on(left).count(), 0);
}
