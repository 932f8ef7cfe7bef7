//! What a member takes, and that a steady pass allocates nothing.

use crate::swarms::scenes::*;
use crate::swarms::*;

#[test]
fn a_steady_serial_pass_allocates_nothing() {
    let (mut game, rng) = (Game::new().on_this_thread(), &mut Rng::with_seed(1));
    spawn_colliders(&mut game, rng, 200, 300.0);
    let spawn = |(kind, count)| {
        let poses: Vec<_> = (0..count).map(|_| pose(rng, 300.0)).collect();
        let layers = HitLayers::new(2, kind as u32 % 2);
        game.add((swarm_at(shape(rng, kind), &poses), layers))
    };
    let swarms = [(3, 10_000), (7, 500), (10, 30), (1, 0)].map(spawn);
    for pass in 0..15 {
        let step = [vec2(9.0, 0.0), vec2(0.0, 9.0), vec2(-9.0, -9.0)][pass % 3];
        for swarm in swarms {
            (game.swarm(swarm).poses_mut().0.iter_mut()).for_each(|position| *position += step);
        }
        let before = allocator::usage().allocations;
        game.pass_alone();
        if pass >= 6 {
            assert_eq!(allocator::usage().allocations - before, 0, "in pass {pass}");
            assert!(game.stats().swarm_hits > 1000);
        }
    }
}

/// The size of the heap, once the buffers have had a few passes to grow or shrink.
fn settled_bytes(game: &mut Game) -> isize {
    (0..4).for_each(|_| game.pass_alone());
    allocator::usage().live_bytes
}

#[test]
fn a_member_takes_at_most_24_bytes_and_a_collider_that_it_may_hit_160() {
    // The second is just past a power of two, where a vector that doubles wastes most.
    for (enemies, members) in [(2, 50_000), (2, 131_100), (5000, 100_000)] {
        let (mut game, rng) = (Game::new().on_this_thread(), &mut Rng::with_seed(2));
        for _ in 0..enemies {
            game.add((
                Collider::circle(8.0),
                pose(rng, 3000.0),
                HitLayers::new(1, 2),
            ));
        }
        let swarm = game.add((HitSwarm::new(Collider::capsule(1.0, 6.0)), BULLET));
        let before = settled_bytes(&mut game);
        for _ in 0..members {
            game.swarm(swarm)
                .push(any_spot(rng, 3000.0), Rot2::IDENTITY);
        }
        let bytes = settled_bytes(&mut game) - before;
        assert!(
            bytes <= 24 * members + 160 * enemies,
            "{bytes} for {members}"
        );
    }
}

#[test]
fn the_memory_of_a_spike_is_given_back() {
    let removals: [fn(&mut HitSwarm); 3] = [
        |swarm| swarm.retain(|index, _, _| index < 10),
        |swarm| while swarm.swap_remove(10).is_some() {},
        |swarm| *swarm = dots([0.0; 10]),
    ];
    for remove in removals {
        let mut game = Game::new().on_this_thread();
        game.hitting_pair();
        let swarm = game.add(dots([0.0; 10]));
        let before = settled_bytes(&mut game);
        *game.swarm(swarm) = dots(vec![0.0; 100_000]);
        assert!(settled_bytes(&mut game) - before > 4 << 20);
        remove(&mut game.swarm(swarm));
        let kept = settled_bytes(&mut game) - before;
        assert!(kept < 128 << 10, "{kept} bytes");
    }
}
