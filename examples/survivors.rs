//! A whole survivors-like in one file: `cargo run --release --example survivors`
//!
//! Walk with WASD, and collect gems for more shots. The weapons fire by themselves. With
//! `--headless`, or with no display, the hero stands its ground. Speeds are in pixels a tick.

use std::{env, f32::consts::TAU};

use bevy::{input::common_conditions::input_just_pressed, prelude::*, time::TimeUpdateStrategy};
use bevy_hitbox::prelude::*;
use bevy_hitbox_sprite::{SwarmSprite, SwarmSpritePlugin};

const WALL: u32 = 1 << 0;
const MONSTER: u32 = 1 << 1;
const GEM: u32 = 1 << 2;

const TICKS_A_SECOND: u32 = 60;
const CELLS: u32 = 51;
const CELL: f32 = 64.0;
const MAX_HORDE: usize = 20_000;
const HERO_HEALTH: u32 = 600;

#[derive(Resource, Default)]
struct Run {
    hero: Vec2,
    ticks: u32,
    wounds: u32,
    gems: u32,
}

#[derive(Component)]
struct Hero;
#[derive(Component)]
struct Shots;
#[derive(Component)]
struct Gems;
#[derive(Component)]
struct Monster {
    health: f32,
}

fn main() {
    let lacks_x11 = env::var_os("DISPLAY").is_none_or(|it| it.is_empty());
    if (cfg!(target_os = "linux") && lacks_x11) || env::args().any(|it| it == "--headless") {
        let mut app = headless();
        while is_alive(app.world().resource()) {
            (0..10 * TICKS_A_SECOND).for_each(|_| app.update());
            println!("{}", app.world_mut().run_system_cached(status).unwrap());
        }
    } else {
        let mut app = App::new();
        app.add_plugins((DefaultPlugins, game));
        app.world_mut().spawn(Camera2d);
        app.add_systems(Update, status.pipe(show)).run();
    }
}

/// The game with no window. Each update is one tick.
fn headless() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default()))
        .add_plugins((ImagePlugin::default(), game))
        .init_resource::<ButtonInput<KeyCode>>()
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .update();
    app
}

fn game(app: &mut App) {
    let alive = |run: Res<Run>| is_alive(&run);
    let moves = (steer, spawn_monsters, shoot, move_crowds).chain();
    let outcomes = (pierce, loot).chain().after(CollisionSystems::Notify);
    let again = not(alive).and_then(input_just_pressed(KeyCode::Space));
    app.add_plugins((CollisionPlugin::new(FixedPostUpdate), SwarmSpritePlugin))
        .insert_resource(Time::<Fixed>::from_hz(TICKS_A_SECOND.into()))
        .add_systems(Startup, (spawn_level, start))
        .add_systems(FixedUpdate, moves.run_if(alive))
        .add_systems(FixedPostUpdate, outcomes.run_if(alive))
        .add_systems(Update, start.run_if(again));
}

fn is_alive(run: &Run) -> bool {
    run.wounds < HERO_HEALTH
}

fn at(position: Vec2, z: f32) -> Transform {
    Transform::from_translation(position.extend(z))
}

/// One of a row of pictures: floor, wall, hero, aura, monster, shot and gem.
fn art(assets: &AssetServer, picture: u8, size: f32) -> Sprite {
    let left = 64.0 * f32::from(picture);
    let mut sprite = Sprite::from_image(assets.load("survivors.png"));
    sprite.rect = Some(Rect::new(left + 1.0, 1.0, left + 63.0, 63.0));
    sprite.custom_size = Some(Vec2::splat(size));
    sprite
}

/// A field with a rim and some short walls. All of them are one collider.
fn spawn_level(mut commands: Commands, assets: Res<AssetServer>) {
    let mut map = HitTileMap::new(UVec2::splat(CELLS), Vec2::splat(CELL));
    for cell in (0..CELLS * CELLS).map(|number| uvec2(number % CELLS, number / CELLS)) {
        let is_rim = cell.min_element() == 0 || cell.max_element() == CELLS - 1;
        let is_wall = is_rim || matches!((cell.x % 10, cell.y % 10), (1..=3, 2) | (8, 6..=8));
        if is_wall {
            map.set(cell, HitTile::Solid);
        }
        let center = (cell.as_vec2() + 0.5) * CELL;
        commands.spawn((art(&assets, is_wall.into(), CELL), at(center, 0.0)));
    }
    let layers = HitLayers::new(WALL, 0);
    commands.spawn((Collider::tiles(map), layers, StaticCollider));
}

type Actors = Or<(With<CrowdAgent>, With<HitSwarm>)>;

fn start(mut commands: Commands, assets: Res<AssetServer>, old: Query<Entity, Actors>) {
    old.iter().for_each(|it| commands.entity(it).despawn());
    commands.insert_resource(Run::default());
    // The hero is one of the crowd, and heavy enough to shoulder through a few monsters.
    let mut agent = CrowdAgent::new(10.0, WALL);
    agent.mass = 20.0;
    let middle = Vec2::splat(CELLS as f32 * CELL / 2.0);
    let hero = commands
        .spawn((Hero, agent, art(&assets, 2, 36.0), at(middle, 5.0)))
        .insert((Collider::circle(11.0), HitLayers::new(0, MONSTER)))
        .observe(|_: On<Hit>, mut run: ResMut<Run>| run.wounds += 1)
        .id();
    // The aura burns a monster twice a second, and hits a gem in every tick.
    let pulse = HitOnce::default().every(TICKS_A_SECOND / 2);
    commands
        .spawn((ChildOf(hero), art(&assets, 3, 160.0), at(Vec2::ZERO, -4.0)))
        .insert((Collider::circle(80.0), HitLayers::new(0, MONSTER | GEM)))
        .insert(pulse.on_layers(MONSTER))
        .observe(|hit: On<HitStarted>, mut horde: Query<&mut Monster>| {
            if let Ok(mut monster) = horde.get_mut(hit.other) {
                monster.health -= 1.0;
            }
        });
    // A shot goes farther in a tick than a monster is wide, so it sweeps. It hits each only once.
    commands
        .spawn((Shots, HitSwarm::new(Collider::circle(4.0)), at(middle, 4.0)))
        .insert((Swept::default(), HitOnce::default()))
        .insert(HitLayers::new(0, MONSTER | WALL))
        .insert(SwarmSprite::new(art(&assets, 5, 32.0)));
    commands
        .spawn((Gems, HitSwarm::new(Collider::circle(5.0)), at(middle, 2.0)))
        .insert(HitLayers::new(GEM, 0))
        .insert(SwarmSprite::new(art(&assets, 6, 14.0)));
}

/// The hero follows the keys, and the horde follows the hero.
fn steer(
    (keys, mut run): (Res<ButtonInput<KeyCode>>, ResMut<Run>),
    mut hero: Single<(&Transform, &mut CrowdAgent), With<Hero>>,
    horde: Query<(&Transform, &mut CrowdAgent), Without<Hero>>,
) {
    use KeyCode::{KeyA, KeyD, KeyS, KeyW};
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    hero.1.step = 2.5 * vec2(axis(KeyA, KeyD), axis(KeyS, KeyW)).normalize_or_zero();
    (run.hero, run.ticks) = (hero.0.translation.xy(), run.ticks + 1);
    for (transform, mut agent) in horde {
        agent.step = (run.hero - transform.translation.xy()).clamp_length_max(1.3);
    }
}

/// The horde doubles every 15 seconds, and is full after two minutes. It comes from afar.
fn spawn_monsters(
    (mut commands, horde, mut spot): (Commands, Query<&Monster>, Local<Vec2>),
    (run, assets, space): (Res<Run>, Res<AssetServer>, SpatialQuery),
) {
    let seconds = run.ticks as f32 / TICKS_A_SECOND as f32;
    let wanted = MAX_HORDE.min((80.0 * (seconds / 15.0).exp2()) as usize);
    for _ in 0..wanted.saturating_sub(horde.count()).div_ceil(20) {
        // Irrational steps spread the spots evenly over the field.
        *spot = (*spot + vec2(0.754_877_7, 0.569_840_3)).fract();
        let (place, health) = (*spot * CELLS as f32 * CELL, 1.0 + seconds / 40.0);
        let mut walls = space.at_point(place, SpatialFilter::layers(WALL));
        if place.distance(run.hero) > 800.0 && walls.next().is_none() {
            let body = (CrowdAgent::new(6.0, WALL), Collider::circle(6.0));
            let look = (art(&assets, 4, 15.0), at(place, 3.0));
            commands.spawn((Monster { health }, body, HitLayers::new(MONSTER, 0), look));
        }
    }
}

/// Fires a fan at the nearest monster four times a second, and moves the shots.
fn shoot(run: Res<Run>, space: SpatialQuery, mut shots: Single<&mut HitSwarm, With<Shots>>) {
    let (monsters, pairs) = (SpatialFilter::layers(MONSTER), run.gems.isqrt() as i32 / 4);
    if run.ticks.is_multiple_of(TICKS_A_SECOND / 4)
        && let Some(prey) = space.nearest(run.hero, 300.0, DistanceTo::Center, monsters)
    {
        let aim = (prey.center - run.hero).to_angle();
        for number in -pairs..=pairs {
            shots.push(run.hero, Rot2::radians(aim + 0.1 * number as f32));
        }
    }
    let (positions, rotations) = shots.poses_mut();
    for (position, rotation) in positions.iter_mut().zip(rotations) {
        *position += *rotation * vec2(24.0, 0.0);
    }
}

/// A shot shrinks and reddens with each monster that it goes through, and ends at a wall.
fn pierce(
    (hits, mut horde): (Res<SwarmHits>, Query<&mut Monster>),
    shots: Single<(Entity, &mut HitSwarm, &mut SwarmSprite), With<Shots>>,
) {
    let (entity, mut shots, mut sprite) = shots.into_inner();
    // A shot's hits come earliest first, so once it is removed it hurts nothing beyond.
    for hit in hits.of(entity) {
        if let Some(index) = shots.index_of(hit.member)
            && let Some(scale) = shots.scale(index).filter(|&scale| scale > 0.5)
            && let Ok(mut monster) = horde.get_mut(hit.other)
        {
            monster.health -= 2.0;
            shots.set_scale(index, scale - 0.1);
            sprite.set_color(hit.member, Color::srgb(1.0, scale - 0.2, scale - 0.5));
        } else {
            shots.remove(hit.member);
        }
    }
}

/// Gems in the aura fly to the hero, and the dead leave new ones.
fn loot(
    (mut commands, hits, mut run): (Commands, Res<SwarmHits>, ResMut<Run>),
    gems: Single<(Entity, &mut HitSwarm), With<Gems>>,
    horde: Query<(Entity, &Monster, &Transform), Changed<Monster>>,
) {
    let (entity, mut gems) = gems.into_inner();
    // The highest index comes first, so a removal moves no gem that is still to come.
    for index in hits.members_hit(entity) {
        let gem = &mut gems.positions_mut()[index];
        *gem = gem.move_towards(run.hero, 6.0);
        if *gem == run.hero {
            gems.swap_remove(index);
            run.gems += 1;
        }
    }
    for (dead, _, transform) in horde.iter().filter(|(_, it, _)| it.health <= 0.0) {
        commands.entity(dead).despawn();
        gems.push(transform.translation.xy(), Rot2::IDENTITY);
    }
}

fn status(run: Res<Run>, horde: Query<&Monster>) -> String {
    let (seconds, gems, monsters) = (run.ticks / TICKS_A_SECOND, run.gems, horde.count());
    let end = (!is_alive(&run)).then_some(". You died. Space starts again.");
    format!("{seconds} s, {gems} gems, {monsters} monsters") + end.unwrap_or_default()
}

/// The camera follows the hero, a ring shows its health, and the window's title tells the rest.
fn show(
    In(status): In<String>,
    (run, mut window, mut gizmos): (Res<Run>, Single<&mut Window>, Gizmos),
    hero: Single<&Transform, With<Hero>>,
    mut camera: Single<&mut Transform, (With<Camera2d>, Without<Hero>)>,
) {
    let health = HERO_HEALTH.saturating_sub(run.wounds) as f32 / HERO_HEALTH as f32;
    let color = Color::hsl(120.0 * health, 1.0, 0.6);
    gizmos.arc_2d(hero.translation.xy(), TAU * health, 22.0, color);
    (camera.translation, window.title) = (hero.translation, status);
}

#[cfg(test)]
#[path = "tests/survivors.rs"]
mod tests;
