//! Plays the survivors example with no window.

use bevy::ecs::query::QueryFilter;

use super::*;

/// The level has a wall from x = 1,792 to 1,856 here, a little above and right of the hero's start.
const BESIDE_A_WALL: Vec2 = vec2(1700.0, 1760.0);

struct Player(App);

impl Player {
    fn new() -> Self {
        Self(headless())
    }

    fn run(&mut self) -> Mut<'_, Run> {
        self.0.world_mut().resource_mut()
    }

    fn play(&mut self, ticks: u32, held: &[KeyCode]) {
        let mut keys = ButtonInput::default();
        held.iter().for_each(|&key| keys.press(key));
        self.0.insert_resource(keys);
        (0..ticks).for_each(|_| self.0.update());
    }

    fn places<F: QueryFilter>(&mut self) -> Vec<Vec2> {
        let world = self.0.world_mut();
        let mut query = world.query_filtered::<&Transform, F>();
        query.iter(world).map(|it| it.translation.xy()).collect()
    }

    fn members<Marker: Component>(&mut self) -> Vec<Vec2> {
        let world = self.0.world_mut();
        let mut query = world.query_filtered::<&HitSwarm, With<Marker>>();
        query.single(world).unwrap().positions().to_vec()
    }

    /// Nothing is in a wall, or beyond the rim.
    #[track_caller]
    fn assert_all_in_the_open(&mut self) {
        let mut places = self.places::<With<CrowdAgent>>();
        places.extend(self.members::<Shots>());
        let world = self.0.world_mut();
        let mut level = world.query_filtered::<&Collider, With<StaticCollider>>();
        let ColliderShape::Tiles(map) = level.single(world).unwrap().shape() else {
            panic!("the level is no tile map");
        };
        for place in places {
            let tile = map.cell_at(place).and_then(|cell| map.get(cell));
            assert_eq!(tile, Some(HitTile::Empty), "at {place}");
        }
    }

    /// Moves the hero [`BESIDE_A_WALL`], and puts monsters that stand still to its right. Returns
    /// the damage that each takes.
    fn damage_to<const N: usize>(&mut self, distances: [f32; N], ticks: u32) -> [f32; N] {
        const HEALTH: f32 = 1000.0;
        let world = self.0.world_mut();
        let mut hero = world.query_filtered::<&mut Transform, With<Hero>>();
        *hero.single_mut(world).unwrap() = at(BESIDE_A_WALL, 0.0);
        let targets = distances.map(|x| {
            let body = (Collider::circle(6.0), HitLayers::new(MONSTER, 0));
            let place = at(BESIDE_A_WALL + Vec2::X * x, 0.0);
            world.spawn((Monster { health: HEALTH }, body, place)).id()
        });
        self.play(ticks, &[]);
        targets.map(|target| HEALTH - self.0.world().get::<Monster>(target).unwrap().health)
    }
}

#[test]
fn three_minutes_of_play_hold_gems_death_and_a_new_start() {
    use KeyCode::{KeyA, KeyD, KeyS, KeyW, Space};
    let mut player = Player::new();
    let (mut deaths, mut most_gems) = (0, 0);
    for second in 0..180 {
        player.play(TICKS_A_SECOND, &[[KeyW, KeyA, KeyS, KeyD][second % 4]]);
        player.assert_all_in_the_open();
        most_gems = most_gems.max(player.run().gems);
        // A long life costs minutes in an unoptimized build, so the monsters stop dying.
        if player.run().ticks > 40 * TICKS_A_SECOND {
            let world = player.0.world_mut();
            for mut monster in world.query::<&mut Monster>().iter_mut(world) {
                monster.health = f32::INFINITY;
            }
        }
        if !is_alive(&player.run()) {
            deaths += 1;
            let frozen = player.places::<With<CrowdAgent>>();
            player.play(10, &[KeyW]);
            assert_eq!(player.places::<With<CrowdAgent>>(), frozen);

            player.play(1, &[Space]);
            assert_eq!((player.run().wounds, player.run().gems), (0, 0));
            assert_eq!(player.places::<With<CrowdAgent>>().len(), 1);
            assert_eq!(player.members::<Gems>(), []);
        }
    }
    assert!(deaths > 0 && most_gems > 100, "{deaths}, {most_gems}");
}

#[test]
fn the_horde_grows_to_its_full_size_and_no_further() {
    let mut player = Player::new();
    player.run().ticks = 200 * TICKS_A_SECOND;
    player.play(4 * TICKS_A_SECOND, &[]);
    assert_eq!(player.places::<With<Monster>>().len(), MAX_HORDE);
    player.assert_all_in_the_open();
}

#[test]
fn a_shot_pierces_each_monster_once_and_ends_at_a_wall() {
    // One shot is fired in this time. The aura burns those before the wall once, for 1.
    let damage = Player::new().damage_to([-200.0, 40.0, 55.0, 80.0, 163.0], 28);
    assert_eq!(damage, [0.0, 3.0, 3.0, 3.0, 0.0]);
}

#[test]
fn a_shot_is_spent_after_five_monsters() {
    let distances = [-100.0, -120.0, -140.0, -160.0, -180.0, -200.0, -220.0];
    let damage = Player::new().damage_to(distances, 28);
    assert_eq!(damage, [2.0, 2.0, 2.0, 2.0, 2.0, 0.0, 0.0]);
}

#[test]
fn the_aura_burns_twice_a_second() {
    // The shots go the other way, at the nearest.
    let [_, inside, outside] = Player::new().damage_to([40.0, -70.0, -100.0], 2 * TICKS_A_SECOND);
    assert_eq!([inside, outside], [4.0, 0.0]);
}
