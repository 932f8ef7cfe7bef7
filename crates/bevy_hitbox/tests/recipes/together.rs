//! All recipes of the manual, as it shows them, in one world on one spot, at the size of a real game.
//!
//! Each module stages one recipe, and checks its outcome after the last tick.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

const TICKS: u32 = 61;

macro_rules! recipe {
    ($heading:literal) => {
        use super::*;
        include!(concat!(env!("OUT_DIR"), "/", $heading, ".rs"));
    };
}

/// How far it moves in a tick.
#[derive(Component)]
struct Flies(Vec2);

fn fly(things: Query<(&Flies, &mut Transform)>) {
    for (flies, mut transform) in things {
        transform.translation += flies.0.extend(0.0);
    }
}

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

mod bullet_hell {
    recipe!("Bullet hell");

    /// 100 lanes of 300, 10 apart. One crosses the ship, and four more the graze ring.
    pub fn stage(app: &mut App) {
        app.init_resource::<Score>()
            .add_systems(Startup, spawn_ship);
        let places = (0..30_000).map(|it| {
            vec2(
                40.0 + (it / 100) as f32 / 2.0,
                10.0 * (it % 100 - 50) as f32,
            )
        });
        (app.world_mut()).spawn_batch(
            places.map(|place| (needle(place, Dir2::NEG_X), Flies(Vec2::NEG_X * 5.0))),
        );
    }

    pub fn check(world: &mut World) {
        let score = world.resource::<Score>();
        assert_eq!((score.grazes, score.deaths), (1500, 300));
    }
}

mod survivors {
    recipe!("Survivors-like");

    pub fn stage(app: &mut App) {
        app.add_plugins(horde)
            .world_mut()
            .spawn((Hero, at(0.0, -400.0)));
        let places =
            (0..5000).map(|it| at(13.0 * (it % 100 - 50) as f32, 13.0 * (it / 100 - 10) as f32));
        (app.world_mut()).spawn_batch(places.map(|place| (Monster, aura::health(), place)));
    }

    /// The platformer's floor has stopped them.
    pub fn check(world: &mut World) {
        let mut monsters = world.query_filtered::<&Transform, With<Monster>>();
        let lowest = monsters
            .iter(world)
            .map(|it| it.translation.y)
            .reduce(f32::min);
        assert!(
            (lowest.unwrap() - (platformer::FLOOR + 6.0)).abs() < 0.01,
            "{lowest:?}"
        );
    }
}

mod platformer {
    recipe!("Platformer");

    pub const FLOOR: f32 = -144.0;

    pub fn stage(app: &mut App) {
        let mut keys = ButtonInput::default();
        keys.press(KeyCode::ArrowRight);
        app.insert_resource(keys).add_systems(Update, control);
        let mut map = HitTileMap::new(uvec2(2048, 256), Vec2::splat(16.0));
        (0..2048).for_each(|x| _ = map.set(uvec2(x, 0), HitTile::Solid));
        let level = (
            Collider::tiles(map),
            HitLayers::new(WALL, 0),
            StaticCollider,
        );
        app.world_mut().spawn((level, at(-16_384.0, FLOOR - 16.0)));
        app.world_mut().spawn(Hero::default());
    }

    pub fn check(world: &mut World) {
        let (hero, place) = world.query::<(&Hero, &Transform)>().single(world).unwrap();
        let expected = vec2(2.5 * TICKS as f32, FLOOR + 11.0);
        assert!(
            hero.on_floor && place.translation.xy().abs_diff_eq(expected, 0.01),
            "{place:?}"
        );
    }
}

mod fighter {
    recipe!("Fighter");

    /// Fifty pairs, of which the left one attacks twice.
    pub fn stage(app: &mut App) {
        for player in 0..100 {
            let x = (player / 2 * 200 + player % 2 * 30) as f32;
            spawn_fighter(&mut app.world_mut().commands(), player, x);
        }
        let attack = |blades: Query<(&mut Collider, &mut Transform, &HitOrder), With<Blade>>,
                      mut tick: Local<u32>| {
            for (mut blade, mut transform, _) in
                blades.into_iter().filter(|it| it.2.0 >> 8 & 1 == 0)
            {
                match *tick % 40 {
                    0 => {
                        begin_attack(&mut blade);
                        *transform = default();
                    }
                    1..3 => transform.rotate_z(-1.2),
                    _ => *blade = Collider::empty(),
                }
            }
            *tick += 1;
        };
        app.add_systems(Update, attack)
            .add_systems(PostUpdate, wound.after(CollisionSystems::Detect));
    }

    pub fn check(world: &mut World) {
        let mut fighters = world.query::<(&Health, &Transform)>();
        let is_right = |(health, place): &(&Health, &Transform)| {
            health.0
                == if place.translation.x % 200.0 == 0.0 {
                    100
                } else {
                    80
                }
        };
        assert_eq!(fighters.iter(world).filter(is_right).count(), 100);
    }
}

mod aura {
    recipe!("An aura");

    pub fn health() -> impl Component {
        Health(100)
    }

    pub fn stage(app: &mut App) {
        app.add_systems(Startup, spawn_aura);
    }

    /// Those that stayed inside have been hit three times.
    pub fn check(world: &mut World) {
        let left = Vec::from_iter(world.query::<&Health>().iter(world).map(|it| it.0));
        assert_eq!(left.iter().min(), Some(&85));
        assert!(left.iter().filter(|&&it| it == 85).count() > 50);
    }
}

mod pool {
    use bevy::ecs::entity_disabling::Disabled;

    recipe!("A pool of shots");

    const VOLLEY: usize = 200;

    /// Each shot flies all through the horde in the tick in which it is fired.
    pub fn stage(app: &mut App) {
        app.init_resource::<Pool>()
            .add_systems(Update, |world: &mut World| {
                for lane in 0..VOLLEY {
                    let shot = world
                        .run_system_cached_with(fire, vec2(-900.0, lane as f32))
                        .unwrap();
                    world.entity_mut(shot).insert(at(900.0, lane as f32 + 50.0));
                }
            });
    }

    pub fn check(world: &mut World) {
        assert_eq!(world.resource::<Pool>().0.len(), VOLLEY);
    }
}

mod server {
    recipe!("A server with many matches");

    pub fn stage(app: &mut App) {
        let level = Collider::rectangle(4.0, 99.0).with_offset(Vec2::X * 60.0);
        (1..=200)
            .for_each(|number| _ = start_match(&mut app.world_mut().commands(), number, &level));
        app.add_systems(Update, walk);
    }

    pub fn check(world: &mut World) {
        let mut players = world.query_filtered::<(Entity, &Transform), With<Player>>();
        let hits = world.resource::<Hits>();
        let has_met = |&(player, place): &(Entity, &Transform)| {
            (place.translation.x - 50.0).abs() < 1e-3 && hits.of(player).count() == 1
        };
        assert_eq!(players.iter(world).filter(has_met).count(), 400);
    }
}

mod head_or_body {
    recipe!("Head or body");

    /// Each soldier has a shot of its own, which is aimed at the head in every other row.
    pub fn stage(app: &mut App) {
        for number in 0..2000 {
            let (x, y) = (
                (number % 40 * 200) as f32 + 100.0,
                (number / 40 * 100 + 100) as f32,
            );
            app.world_mut().spawn((soldier(), at(x, y)));
            let aim = at(x - 50.0, y + (number / 40 % 2 * 24) as f32);
            let shot = (
                Collider::point(),
                HitLayers::new(0, HURTBOX),
                Swept::default(),
                Flies(Vec2::X * 2.0),
            );
            app.world_mut().spawn((shot, aim)).observe(wound);
        }
    }

    pub fn check(world: &mut World) {
        let mut count = |left| {
            world
                .query::<&Health>()
                .iter(world)
                .filter(|it| it.0 == left)
                .count()
        };
        assert_eq!([50, 90].map(&mut count), [1000; 2]);
    }
}

mod lag {
    use std::collections::VecDeque;

    recipe!("Lag compensation");

    /// The targets are the players of the server's matches.
    pub fn stage(app: &mut App) {
        let world = app.world_mut();
        world.flush();
        let mut players = world.query_filtered::<(Entity, &HitLayers), With<ChildOf>>();
        let players = players.iter(world).filter(|it| it.1.member_of == PLAYER);
        world.insert_batch(Vec::from_iter(
            players.map(|it| (it.0, PastPoses::default())),
        ));
        app.add_systems(PostUpdate, remember);
    }

    /// Thirty ticks ago, each match's first player was at x = 22.
    pub fn check(world: &mut World) {
        let mut matches = world.query::<(&HitSpace, &Children)>();
        let matches = Vec::from_iter(
            matches
                .iter(world)
                .map(|(&room, own)| (room, own[1], own[2])),
        );
        assert_eq!(matches.len(), 200);
        for (room, target, shooter) in matches {
            for (ticks_ago, expected) in [(30, Some(target)), (0, None)] {
                let shot = Shot {
                    shooter,
                    room,
                    muzzle: vec2(22.0, -90.0),
                    aim: Dir2::Y,
                    ticks_ago,
                };
                assert_eq!(
                    world.run_system_cached_with(victim, shot).unwrap(),
                    expected
                );
            }
        }
    }
}

#[test]
fn all_recipes_work_together_at_the_size_of_a_real_game() {
    let mut app = App::new();
    app.add_plugins(CollisionPlugin::default())
        .add_systems(Update, fly);
    for stage in [
        bullet_hell::stage,
        survivors::stage,
        platformer::stage,
        fighter::stage,
        aura::stage,
        pool::stage,
        server::stage,
        head_or_body::stage,
        lag::stage,
    ] {
        stage(&mut app);
    }
    for _ in 0..TICKS {
        app.update();
        let stats = app.world().resource::<CollisionStats>();
        assert!(!stats.overflowed && stats.skipped == 0);
    }
    for check in [
        bullet_hell::check,
        survivors::check,
        platformer::check,
        fighter::check,
        aura::check,
        pool::check,
        server::check,
        head_or_body::check,
        lag::check,
    ] {
        check(app.world_mut());
    }
}
