//! A headless `App` that plays a barrage, with its shots as entities or in swarms.

use std::time::Duration;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};
use bevy_hitbox::prelude::*;
use hitbox_scenes::{Barrage, Shot};

use super::hand_written::{HandWrittenPass, find_hits_by_hand};
use crate::{
    clock::time,
    contender::Contender,
    pair::{Pair, sort},
    scenes::{
        actors::{Moving, Number, advance, collider},
        app::headless_app,
        caves::tile_map,
    },
};

/// How many members each of [`Contender::SmallSwarms`] has.
pub const SMALL_SWARM: usize = 100;

/// Those of [`Contender::ScaledSwarm`], in turn.
const SCALES: [f32; 5] = [0.75, 1.25, 0.875, 1.125, 1.0];

const SHOT: HitLayers = HitLayers::new(1 << 0, 0);
const TARGET: HitLayers = HitLayers::new(1 << 1, SHOT.member_of);
const GRAZE_RING: HitLayers = HitLayers::new(1 << 2, SHOT.member_of);

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Component)]
struct Muzzle(Vec2);

/// What a game keeps beside a swarm.
#[derive(Component)]
struct Pool {
    velocities: Vec<Vec2>,
    muzzles: Vec<Vec2>,
}

#[derive(Resource, Default)]
struct Progress {
    frame: usize,
    shots: usize,
    /// Of the shots, unless they are in swarms.
    entities: Vec<Entity>,
    /// What the loop that moves the shots took in the last frame.
    move_time: Duration,
}

pub struct Game {
    pub app: App,
}

impl Game {
    /// It has all but the shots. The pass is in `schedule`.
    pub fn new(scene: &Barrage, contender: Contender, schedule: impl ScheduleLabel) -> Self {
        use Contender::*;
        let mut app = headless_app();
        app.init_resource::<Progress>();
        if contender == HandWritten {
            app.init_resource::<CollisionStats>()
                .insert_resource(HandWrittenPass::new(scene))
                .add_systems(schedule, find_hits_by_hand);
        } else {
            app.add_plugins(CollisionPlugin::new(schedule));
            let mut settings = app.world_mut().resource_mut::<CollisionSettings>();
            settings.parallel = matches!(contender, Hitbox | Swarm | SmallSwarms);
            // Nobody reads them, so the entities are spared the cost.
            settings.write_messages = false;
        }
        let systems = match contender {
            Hitbox => (refire_entities, advance, move_entities).chain(),
            _ if scene.kind.is_horde() => (replace_members, advance, move_members).chain(),
            _ => (refire_members, advance, move_members).chain(),
        };
        app.add_systems(Update, systems);
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        let targets = scene.targets.iter().map(|&target| (target, TARGET));
        let actors = targets.chain(scene.graze_ring.map(|ring| (ring, GRAZE_RING)));
        for (number, (actor, layers)) in (1..).zip(actors) {
            let shape = collider(actor.shape, 0.0);
            world.spawn((Number(number), Moving::bundle(actor), shape, layers));
        }
        if let Some(cave) = &scene.cave {
            world.spawn((
                Number(0),
                Collider::tiles(tile_map(cave)),
                StaticCollider,
                TARGET,
            ));
        }
        Self { app }
    }

    /// The whole game, with the pass where it is by default.
    pub fn with_shots(scene: &Barrage, contender: Contender) -> Self {
        let mut game = Self::new(scene, contender, PostUpdate);
        game.spawn_shots(scene, contender);
        game
    }

    pub fn spawn_shots(&mut self, scene: &Barrage, contender: Contender) {
        let all = scene.shots.len();
        match contender {
            Contender::Hitbox => self.spawn_entities(scene),
            Contender::SmallSwarms => self.spawn_swarms(scene, SMALL_SWARM, ()),
            Contender::SweptSwarm => self.spawn_swarms(scene, all, Swept::default()),
            Contender::HitOnceSwarm => self.spawn_swarms(scene, all, HitOnce::default()),
            _ => self.spawn_swarms(scene, all, ()),
        }
        if contender == Contender::ScaledSwarm {
            self.scale_members();
        }
    }

    fn scale_members(&mut self) {
        let world = self.app.world_mut();
        for mut swarm in world.query::<&mut HitSwarm>().iter_mut(world) {
            for (index, &scale) in (0..swarm.len()).zip(SCALES.iter().cycle()) {
                swarm.set_scale(index, scale);
            }
        }
    }

    fn spawn_entities(&mut self, scene: &Barrage) {
        let shots = (0..).zip(&scene.shots).map(|(number, shot)| {
            let pose = Transform::from_translation(shot.start.extend(0.0));
            (
                (Number(number), Velocity(shot.velocity), Muzzle(shot.muzzle)),
                (
                    pose.with_rotation(rotation(shot)),
                    collider(scene.shape, 0.0),
                    SHOT,
                ),
            )
        });
        let world = self.app.world_mut();
        let entities = world.spawn_batch(shots).collect();
        let mut progress = world.resource_mut::<Progress>();
        (progress.shots, progress.entities) = (scene.shots.len(), entities);
    }

    /// Puts the shots in swarms of so many `members`, one by one. Each swarm also gets `extra`.
    fn spawn_swarms(&mut self, scene: &Barrage, members: usize, extra: impl Bundle + Clone) {
        // `HitOnce` is for the one who detects.
        let detects = if scene.kind.is_horde() {
            TARGET.member_of
        } else {
            0
        };
        let layers = HitLayers::new(SHOT.member_of, detects);
        let world = self.app.world_mut();
        for (first, shots) in (0..).step_by(members).zip(scene.shots.chunks(members)) {
            let mut swarm = HitSwarm::new(collider(scene.shape, 0.0));
            for shot in shots {
                // The very numbers of an entity's matrix, so that the hits are the same.
                let [_, _, z, w] = rotation(shot).to_array();
                let (cos, sin) = (1.0 - 2.0 * (z * z), 2.0 * (w * z));
                swarm.push(shot.start, Rot2 { cos, sin });
            }
            let pool = Pool {
                velocities: shots.iter().map(|shot| shot.velocity).collect(),
                muzzles: shots.iter().map(|shot| shot.muzzle).collect(),
            };
            world.spawn((Number(first), swarm, pool, layers, extra.clone()));
        }
        world.resource_mut::<Progress>().shots = scene.shots.len();
    }

    /// What the game's own arrays take for so many shots in swarms.
    pub fn own_bytes(shots: usize) -> isize {
        (shots * size_of::<[Vec2; 2]>()).cast_signed()
    }

    pub fn move_time(&self) -> Duration {
        self.app.world().resource::<Progress>().move_time
    }

    pub fn stats(&self) -> &CollisionStats {
        self.app.world().resource()
    }

    /// The shot and the target of each hit, sorted.
    pub fn pairs(&self) -> Vec<Pair> {
        let mut pairs = match self.app.world().get_resource::<HandWrittenPass>() {
            Some(pass) => pass.hits.clone(),
            None => self.plugins_pairs(),
        };
        sort(&mut pairs);
        pairs
    }

    /// Whether this is the game of the hand-written grid, and rounding may decide on the pair.
    pub fn only_touch(&self, [shot, target]: Pair) -> bool {
        let world = self.app.world();
        world.get_resource::<HandWrittenPass>().is_some_and(|pass| {
            let mut swarms = world.try_query::<&HitSwarm>().expect("it has a swarm");
            let shot = swarms.single(world).expect("it has only one").positions()[shot as usize];
            pass.only_touch(shot, target)
        })
    }

    fn plugins_pairs(&self) -> Vec<Pair> {
        let world = self.app.world();
        let number = |entity| {
            world
                .get::<Number>(entity)
                .expect("all that hits has one")
                .0
        };
        let of_entities =
            (world.resource::<Hits>().iter()).map(|hit| [number(hit.other), number(hit.entity)]);
        let of_members = (world.resource::<SwarmHits>().iter())
            .map(|hit| [number(hit.swarm) + hit.index as u32, number(hit.other)]);
        of_entities.chain(of_members).collect()
    }
}

fn rotation(shot: &Shot) -> Quat {
    Quat::from_rotation_z(shot.heading())
}

fn refire_entities(
    hits: Res<Hits>,
    mut progress: ResMut<Progress>,
    layers: Query<&HitLayers>,
    mut shots: Query<(&mut Transform, &Muzzle)>,
) {
    let spent = hits
        .iter()
        .filter(|hit| layers.get(hit.entity) == Ok(&TARGET));
    let expired = &progress.entities[Barrage::expiring(progress.shots, progress.frame)];
    for shot in spent.map(|hit| hit.other).chain(expired.iter().copied()) {
        if let Ok((mut transform, muzzle)) = shots.get_mut(shot) {
            transform.translation = muzzle.0.extend(0.0);
        }
    }
    progress.frame += 1;
}

fn refire_members(
    hits: Res<SwarmHits>,
    mut progress: ResMut<Progress>,
    pools: Query<(Entity, &Number, &mut HitSwarm, &Pool)>,
) {
    let expired = Barrage::expiring(progress.shots, progress.frame);
    for (entity, &Number(first), mut swarm, pool) in pools {
        let positions = swarm.positions_mut();
        for hit in hits.of(entity).filter(|hit| hit.other_layers == TARGET) {
            positions[hit.index] = pool.muzzles[hit.index];
        }
        let own = |index: usize| index.saturating_sub(first as usize).min(pool.muzzles.len());
        let expired = own(expired.start)..own(expired.end);
        positions[expired.clone()].copy_from_slice(&pool.muzzles[expired]);
    }
    progress.frame += 1;
}

/// Shots that pierce only expire. A new member takes the place of each, so that it has neither a
/// sweep back to its muzzle nor hits to remember.
fn replace_members(mut progress: ResMut<Progress>, pools: Query<(&mut HitSwarm, &mut Pool)>) {
    for (mut swarm, mut pool) in pools {
        for index in Barrage::expiring(swarm.len(), progress.frame) {
            let scale = swarm.scale(index).expect("it is a member");
            let (_, rotation) = swarm.swap_remove(index).expect("it is a member");
            let last = swarm.len();
            pool.velocities.swap(index, last);
            pool.muzzles.swap(index, last);
            swarm.push(pool.muzzles[last], rotation);
            swarm.set_scale(last, scale);
        }
    }
    progress.frame += 1;
}

fn move_entities(mut progress: ResMut<Progress>, shots: Query<(&mut Transform, &Velocity)>) {
    progress.move_time = time(|| {
        for (mut transform, velocity) in shots {
            transform.translation += velocity.0.extend(0.0);
        }
    });
}

fn move_members(mut progress: ResMut<Progress>, pools: Query<(&mut HitSwarm, &Pool)>) {
    progress.move_time = time(|| {
        for (mut swarm, pool) in pools {
            for (position, velocity) in swarm.positions_mut().iter_mut().zip(&pool.velocities) {
                *position += *velocity;
            }
        }
    });
}
