//! What the mover and a large map ask of the heap.

use crate::levels::models::rooms::{Room, Setting};
use crate::levels::same_bits::walk;
use crate::levels::*;
use crate::support::allocator::usage;

#[test]
fn a_warm_mover_allocates_nothing() {
    for seed in 0..12 {
        let room = Room::random(&mut Rng::with_seed(seed), Setting::PIXELS);
        let [_cold, warm] = room.game().ask(|space| {
            [(); 2].map(|()| {
                let mut walks: Vec<_> = (0..20).map(|body| walk(space, &room, body)).collect();
                let before = usage().allocations;
                for _ in 0..40 {
                    walks.iter_mut().for_each(|step| _ = step());
                }
                usage().allocations - before
            })
        });
        assert_eq!(warm, 0, "room {seed}");
    }
}

const SIDE: u32 = 4096;

/// A map with something in every square of 8 by 8 cells, so that no two stretches of it are alike.
fn large_map() -> Collider {
    let mut map = HitTileMap::new(UVec2::splat(SIDE), Vec2::splat(16.0));
    let rng = &mut Rng::with_seed(1);
    for y in (0..SIDE).step_by(8) {
        for x in (0..SIDE).step_by(8) {
            map.set(uvec2(x + rng.u32(1..8), y + rng.u32(1..8)), HitTile::Solid);
        }
    }
    Collider::tiles(map)
}

#[test]
fn a_cell_takes_two_bytes_and_changing_one_copies_little() {
    for is_static in [true, false] {
        let mut game = Game::of([]);
        let digger = game.ball(8.0, 8.0);
        game.pass();
        let before = usage().live_bytes;
        let ground = game
            .spawn(large_map())
            .insert_if(StaticCollider, is_static)
            .id();
        game.pass().assert_none();
        let held = usage().live_bytes - before;
        assert!(held <= 2 * (SIDE * SIDE) as isize, "{held} bytes");

        // Rollback keeps such copies, and each must share what has not changed.
        let mut saved = Vec::with_capacity(8);
        for tile in [HitTile::Solid, HitTile::Empty].repeat(4) {
            let before = usage();
            saved.push(game.collider(ground).clone());
            game.collider(ground)
                .tiles_mut()
                .unwrap()
                .set(UVec2::ZERO, tile);
            game.pass();
            assert_eq!(game.hits().contains(digger, ground), tile == HitTile::Solid);
            let (bytes, count) = (
                usage().live_bytes - before.live_bytes,
                usage().allocations - before.allocations,
            );
            assert!(bytes < 64 << 10 && count < 100, "{bytes} bytes in {count}");
        }
    }
}
