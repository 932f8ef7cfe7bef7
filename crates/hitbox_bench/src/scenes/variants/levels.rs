//! Large levels beside small ones.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Cave, Island, centered};

use super::{
    common::{BALL, SEEKER, TARGET, spawn_roaming},
    game::Game,
};
use crate::scenes::{
    actors::Moving,
    app::Pass,
    caves::{SMALL_MAP, tile_map, tunnels},
};

/// So few that they do not hide the cost of the change.
const CAVERS: usize = 10;
const POINTS_PER_ACTOR: usize = 10;

/// A static cave, and a few balls that detect it in the corner that both twins have. Before each
/// pass a random cell anywhere is dug or filled, or the last one is put back.
pub fn dug_cell(game: &mut Game) {
    let cave = tunnels(game.side.choose(game.count, SMALL_MAP), &mut game.rng);
    let level = game.spawn((Collider::tiles(tile_map(&cave)), TARGET, StaticCollider));
    let corner = Cave::bounds(UVec2::splat(2)).union(Cave::bounds(UVec2::splat(60)));
    spawn_roaming(game, CAVERS, BALL, corner, SEEKER);

    let (side, mut rng, mut last) = (cave.side(), game.rng.fork(), None);
    let dig = move |mut colliders: Query<&mut Collider>| {
        let random = UVec2::new(rng.u32(..side), rng.u32(..side));
        let cell = last.take().unwrap_or_else(|| *last.insert(random));
        let mut level = colliders.get_mut(level).expect("the level stays");
        let map = level.tiles_mut().expect("the level is a tile map");
        if map.set(cell, HitTile::Empty) == Some(HitTile::Empty) {
            map.set(cell, HitTile::Solid);
        }
    };
    (game.app).add_systems(Pass, dig.before(CollisionSystems::Rebuild));
}

/// A static island, with a hundredth of the points in the twin. Balls that detect only it go along
/// all of its coast, about half of them touching it.
pub fn long_coast(game: &mut Game) {
    let large = Island::new(game.count);
    let island = game.side.choose(large, Island::new(game.count / 100));
    let outline = island.outline(&mut game.rng.fork());
    let polygon = Collider::polygon(outline).expect("the coast does not cross itself");
    game.spawn((polygon, TARGET, StaticCollider));
    let balls = game.count.div_ceil(POINTS_PER_ACTOR);
    spawn_roaming(game, balls, BALL, centered(Vec2::X * large.girth()), SEEKER);

    let follow_coast = move |balls: Query<&mut Transform, With<Moving>>| {
        for mut ball in balls {
            let along = ball.translation.x;
            let offshore = 6.5 + 9.0 * (along / 41.0).sin();
            ball.translation = island.coast(along, offshore).extend(0.0);
        }
    };
    game.app.add_systems(PostUpdate, follow_coast);
}
