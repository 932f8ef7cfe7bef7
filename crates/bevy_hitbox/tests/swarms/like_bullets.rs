//! Members that are pushed, moved and removed at random have the hits and the impacts that entities
//! have, with `Swept`, `HitOnce` and scales, and through a rollback.

use crate::swarms::scenes::*;
use crate::swarms::*;

const SHOT: u32 = 2;
const FIELD: f32 = 90.0;
/// The first collider's key is below the members', and the others' are above.
const SWARM_KEY: u64 = 1 << 32;

/// The member, the key of the collider, and the impact.
type Row = (MemberId, u64, Option<Impact>);

#[derive(Clone)]
struct Kind {
    shape: Collider,
    swept: Option<Swept>,
    once: Option<HitOnce>,
    has_owner: bool,
}

/// One scene. Its shots are the members of a swarm, or an entity each.
struct Scene {
    game: Game,
    kind: Kind,
    colliders: Vec<Entity>,
    rings: Vec<Entity>,
    owner: HitOwner,
    /// In the scene of entities, it only keeps count.
    swarm: Entity,
    entities: Option<Vec<Entity>>,
    poses: Vec<Transform>,
}

impl Scene {
    fn new(seed: u64, kind: Kind, has_entities: bool) -> Self {
        let (mut game, rng) = (Game::new().on_this_thread(), &mut Rng::with_seed(seed));
        let mut colliders = spawn_colliders(&mut game, rng, 3 * KINDS, FIELD);
        let knight = HitOwner(colliders[0]);
        for (number, &collider) in colliders.iter().enumerate() {
            let layers = HitLayers::new([1, 4][number % 2], 0);
            game.entity_mut(collider)
                .insert(layers)
                .insert_if(knight, number % 5 == 0);
        }
        let rules = [
            HitOnce::default(),
            HitOnce::default().per_collider().every(4),
        ];
        let rings = rules.map(|once| {
            game.add((
                Collider::circle(30.0),
                pose(rng, FIELD),
                HitLayers::new(0, SHOT),
                once,
            ))
        });
        colliders.extend(rings);
        for (number, &collider) in (0..).zip(&colliders) {
            game.entity_mut(collider)
                .insert(HitOrder((number % 2) * 2 * SWARM_KEY + number));
        }
        let owner = if kind.has_owner {
            HitOwner(game.add(()))
        } else {
            default()
        };
        let swarm = game.add(HitSwarm::new(kind.shape.clone()));
        let mut scene = Self {
            game,
            kind,
            colliders,
            rings: rings.into(),
            owner,
            swarm,
            entities: has_entities.then(Vec::new),
            poses: Vec::new(),
        };
        match has_entities {
            true => _ = scene.game.entity_mut(swarm).insert(HitLayers::new(0, 0)),
            false => scene.label(swarm, SWARM_KEY, scene.kind.swept.clone()),
        }
        scene
    }

    fn label(&mut self, shot: Entity, key: u64, swept: Option<Swept>) {
        let mut shot = self.game.entity_mut(shot);
        shot.insert((HitLayers::new(SHOT, 5), HitOrder(key), self.owner));
        swept.map(|it| shot.insert(it));
        self.kind.once.map(|it| shot.insert(it));
    }

    fn fire(&mut self, pose: Transform) {
        let Isometry2d {
            rotation,
            translation,
        } = isometry(&pose);
        let mut swarm = self.game.swarm(self.swarm);
        swarm.push(translation, rotation);
        swarm.set_scale(self.poses.len(), pose.scale.x);
        let id = swarm.ids()[self.poses.len()];
        self.poses.push(pose);
        if let Some(entities) = &mut self.entities {
            let shot = self.game.add((self.kind.shape.clone(), pose));
            entities.push(shot);
            let swept = self
                .kind
                .swept
                .clone()
                .map(|it| it.starting_from(translation));
            self.label(shot, SWARM_KEY + u64::from(id), swept);
        }
    }

    fn remove_some(&mut self, rng: &mut Rng) {
        for _ in 0..self.poses.len().min(3) {
            let (index, mut swarm) = (rng.usize(..self.poses.len()), self.game.swarm(self.swarm));
            let id = swarm.ids()[index];
            assert!(swarm.remove(id).is_some() && swarm.remove(id).is_none());
            self.poses.swap_remove(index);
            (self.entities.as_mut()).map(|it| self.game.despawn(it.swap_remove(index)));
        }
        let stays = |pose: &Transform| pose.translation.length() < 1.5 * FIELD;
        (self.game.swarm(self.swarm)).retain(|index, _, _| stays(&self.poses[index]));
        if let Some(entities) = &mut self.entities {
            let mut poses = self.poses.iter();
            entities.retain(|&shot| stays(poses.next().unwrap()) || !self.game.despawn(shot));
        }
        self.poses.retain(stays);
    }

    fn tick(&mut self, seed: u64) -> Vec<Row> {
        let rng = &mut Rng::with_seed(seed);
        stir(&mut self.game, rng, &self.colliders);
        let reborn = self.colliders[rng.usize(..self.colliders.len())];
        self.game.collider(reborn).restart();
        self.remove_some(rng);
        for _ in 0..12 {
            let scale = [1.0, 1.0, 1.0, 0.4, 1.7, 9.0]
                [rng.usize(..if seed.is_multiple_of(7) { 6 } else { 5 })];
            self.fire(pose(rng, FIELD).with_scale(Vec3::splat(scale)));
        }
        for (index, pose) in self.poses.iter_mut().enumerate() {
            let speed = [0.0, 6.0, 6.0, 6.0, 14.0, 14.0, 14.0, 70.0][rng.usize(..8)];
            pose.translation += any_spot(rng, speed).extend(0.0);
            if rng.u8(..3) == 0 {
                pose.rotate(Quat::from_xyzw(0.0, 0.0, 0.28, 0.96));
            }
            let (is_teleported, mut swarm) = (rng.u8(..12) == 0, self.game.swarm(self.swarm));
            let (positions, rotations) = swarm.poses_mut();
            (positions[index], rotations[index]) =
                (isometry(pose).translation, isometry(pose).rotation);
            is_teleported.then(|| swarm.teleport(index));
            if let Some(entities) = &self.entities {
                let mut shot = self.game.entity_mut(entities[index]);
                if let Some(mut swept) = shot.insert(*pose).get_mut::<Swept>() {
                    is_teleported.then(|| swept.teleport());
                }
            }
        }
        self.game.pass();
        let mut rows = self.rows();
        rows.sort_by_key(|row| (row.0, row.1));
        rows
    }

    fn rows(&self) -> Vec<Row> {
        let key = |entity| self.game.get::<HitOrder>(entity).unwrap().0;
        let Some(entities) = &self.entities else {
            let rows = Vec::from_iter(
                self.game
                    .swarm_hits()
                    .iter()
                    .map(|it| (it.member, key(it.other), it.impact)),
            );
            let order = |row: &Row| (row.2.map_or(2.0, |it| it.time), row.1);
            assert!(
                rows.chunk_by(|a, b| a.0 == b.0)
                    .all(|own| own.is_sorted_by_key(order))
            );
            return rows;
        };
        // With `HitOnce`, a member is listed in the pass in which an entity's hit starts.
        let (hits, id) = (self.game.hits(), |shot| {
            MemberId::from(key(shot) - SWARM_KEY)
        });
        let started = Vec::from_iter(hits.started().map(|it| (it.entity, it.other)));
        let counts = |hit: &Hit| started.contains(&(hit.entity, hit.other));
        let of_shots = entities.iter().flat_map(|&shot| hits.of(shot));
        let of_shots = of_shots.filter(|hit| self.kind.once.is_none() || counts(hit));
        let of_rings = self
            .rings
            .iter()
            .flat_map(|&ring| hits.of(ring))
            .filter(counts);
        let flipped = |mut impact: Impact| {
            (impact.normal, impact.part, impact.other_part) =
                (-impact.normal, impact.other_part, impact.part);
            impact
        };
        (of_shots.map(|hit| (id(hit.entity), key(hit.other), hit.impact)))
            .chain(of_rings.map(|hit| (id(hit.other), key(hit.entity), hit.impact.map(flipped))))
            .collect()
    }

    /// Plays some ticks, and then undoes them.
    fn play_and_roll_back(&mut self, seed: u64) {
        let save = |&it: &Entity| {
            (
                *self.game.get::<Transform>(it).unwrap(),
                self.game.get::<Collider>(it).unwrap().clone(),
            )
        };
        let colliders = Vec::from_iter(self.colliders.iter().map(save));
        let (hits, poses) = (self.game.hits().clone(), self.poses.clone());
        let swarm = self.game.swarm(self.swarm).clone();
        (0..2).for_each(|tick| _ = self.tick(seed + tick));
        self.game.swarm(self.swarm).clone_from(&swarm);
        self.game.insert_resource(hits);
        self.poses = poses;
        for (&collider, saved) in self.colliders.iter().zip(colliders) {
            self.game.entity_mut(collider).insert(saved);
        }
    }
}

#[test]
fn members_of_every_kind_are_as_entities_with_sweeps_and_hit_once() {
    let (rng, mut counts) = (&mut Rng::with_seed(1), [0; 2]);
    for case in 0..4 * KINDS {
        // The rings are on no layer, so this leaves their hits to them.
        let once = HitOnce::default().on_layers(5);
        let kind = Kind {
            shape: shape(rng, if case < 3 * KINDS { case } else { 1 }),
            swept: [None, Some(Swept::default()), Some(Swept::turning())]
                [(case + case / KINDS) % 3]
                .clone(),
            once: [
                None,
                Some(once),
                // Of one owner's colliders, an entity hits again the one whose hit goes on. No member's does.
                Some(once.every(3).per_collider()),
                Some(once.per_collider()),
            ][rng.usize(..4)],
            has_owner: case % 4 == 3,
        };
        let seed = rng.u64(..1 << 40);
        let [mut members, mut entities] =
            [false, true].map(|it| Scene::new(seed, kind.clone(), it));
        for tick in 0..10 {
            if tick % 4 == 3 {
                members.play_and_roll_back(seed + 100);
            }
            let (found, expected) = (members.tick(seed + tick), entities.tick(seed + tick));
            let difference = found.iter().zip(&expected).find(|(a, b)| a != b);
            assert_eq!(
                (difference, found.len()),
                (None, expected.len()),
                "case {case}, tick {tick}"
            );
            found
                .iter()
                .for_each(|row| counts[usize::from(row.2.is_some())] += 1);
        }
    }
    assert!(counts.iter().all(|&count| count > 2000), "{counts:?}");
}
