//! What `CollisionDebugPlugin` draws of a swarm.

use crate::swarms::*;

fn has(drawn: &[Vec2], corner: Vec2) -> bool {
    drawn.iter().any(|point| point.distance(corner) < 1e-3)
}

fn bars(places: [f32; 3]) -> HitSwarm {
    let mut swarm = HitSwarm::new(Collider::rectangle(2.0, 8.0));
    for x in places {
        swarm.push(vec2(x, 0.0), Rot2::degrees(90.0));
    }
    swarm
}

#[test]
fn members_are_drawn_in_their_poses_up_to_the_cap() {
    let mut game = Game::with_gizmos();
    game.add(bars([0.0, f32::NAN, 50.0]));
    let drawn = game.draw();
    assert!(has(&drawn, vec2(4.0, 1.0)) && has(&drawn, vec2(46.0, -1.0)));

    game.resource_mut::<CollisionDebug>().max_lines = 400;
    game.spawn_batch(vec![bars([0.0; 3]); 1000]);
    assert!((400..700).contains(&game.draw().len()));
}

#[test]
fn a_hit_marks_its_collider_and_its_member_unless_another_may_have_the_index() {
    let mut game = Game::with_gizmos();
    game.resource_mut::<CollisionDebug>().colliders = false;
    game.add(Collider::rectangle(6.0, 6.0));
    game.add(bars([0.0, 20.0, 50.0]));
    let corners = [vec2(3.0, 3.0), vec2(4.0, 1.0), vec2(54.0, 1.0)];
    let drawn = game.draw();
    assert_eq!(corners.map(|it| has(&drawn, it)), [true, true, false]);

    let remove = |mut swarm: Single<&mut HitSwarm>| _ = swarm.swap_remove(0);
    (game.app).add_systems(PostUpdate, remove.after(CollisionSystems::Detect));
    let drawn = game.draw();
    assert_eq!(corners.map(|it| has(&drawn, it)), [true, false, false]);
}
