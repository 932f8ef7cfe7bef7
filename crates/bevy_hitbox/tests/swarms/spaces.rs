//! A swarm is in the space of its entity.

use crate::swarms::*;

#[test]
fn members_hit_only_the_colliders_of_their_swarms_space() {
    for is_static in [false, true] {
        let mut game = Game::new();
        let balls = [0, 1, 2, 3].map(|id| {
            let mut ball = game.spawn((Collider::circle(5.0), HitSpace(id)));
            ball.insert_if(StaticCollider, is_static).id()
        });
        let room = game.add(HitSpace(2));
        let boss = game.add(ChildOf(room));
        let inheriting = game.add((dots([0.0]), ChildOf(boss)));
        let plain = game.add(dots([0.0]));
        let own = game.add((dots([0.0]), ChildOf(boss), HitSpace(1)));
        game.add((dots([0.0]), HitSpace(9)));
        let expected = [
            (inheriting, 0, balls[2]),
            (plain, 0, balls[0]),
            (own, 0, balls[1]),
        ];
        assert_eq!(game.swarm_pass(), expected);
        assert_eq!(game.stats().swarm_members, 4);
        for (swarm, index, ball) in expected {
            assert!(
                game.swarm_hits()
                    .on(ball)
                    .map(triple)
                    .eq([(swarm, index, ball)])
            );
        }

        game.entity_mut(room).insert(HitSpace(3));
        assert_eq!(game.swarm_pass()[0], (inheriting, 0, balls[3]));
    }
}

#[test]
fn a_swarm_in_a_space_meets_nothing_in_a_world_whose_colliders_have_none() {
    let mut game = Game::new();
    let (ball, swarm) = (game.ball(0.0, 0.0), game.add((dots([0.0]), HitSpace(1))));
    assert_eq!(game.swarm_pass(), []);
    game.entity_mut(swarm).remove::<HitSpace>();
    assert_eq!(game.swarm_pass(), [(swarm, 0, ball)]);
}
