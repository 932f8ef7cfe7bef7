//! Other spaces, a pool of shots, and a pile that is past the bound.

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;
use fastrand::Rng;

use super::shapes::{any_pose, any_turn, every_shape};
use super::{Chaos, FIELD};
use crate::support::{InsertIf, any_spot};

const POOL: usize = 6;

/// A pile lasts for three passes from each of these: once without keys, and once with them. It is exact in
/// the first, so that the second has hits to shed.
const PILES_ARRIVE: [u32; 2] = [60, 160];
const PILE: usize = 100;
const PILE_MAX_HITS: usize = 3000;

#[derive(Default)]
pub struct Rooms {
    pool: Vec<Entity>,
    pile: Vec<Entity>,
}

/// Space 0, which has the level, more often than not.
pub fn any_space(rng: &mut Rng) -> HitSpace {
    HitSpace([0, 0, 0, 0, 0, 1, 1, u32::MAX][usize::from(rng.u8(..8))])
}

pub fn any_once(rng: &mut Rng) -> HitOnce {
    let once = HitOnce::default();
    let every = once.every(rng.u32(1..6));
    [
        once,
        every,
        once.on_layers(0b101),
        once.per_collider(),
        every.per_collider(),
    ][usize::from(rng.u8(..5))]
}

impl Chaos {
    pub(super) fn fill_pool(&mut self) {
        for _ in 0..POOL {
            let once = any_once(&mut self.rng);
            let shot = self.spawn((HitLayers::new(1, 7), once, Disabled));
            self.rooms.pool.push(shot);
        }
    }

    /// Parks one shot, and fires one, which may be in flight, from the muzzle that all share.
    pub(super) fn fire_from_pool(&mut self) {
        let rng = &mut self.rng;
        let [parked, fired] = [(); 2].map(|()| self.rooms.pool[usize::from(rng.u8(..POOL as u8))]);
        self.game.entity_mut(parked).insert(Disabled);
        let template = (
            Collider::capsule(2.0, 9.0).restarted(),
            Swept::default().starting_from(Vec2::ZERO),
        );
        (self.game.entity_mut(fired).remove::<Disabled>()).insert((
            template,
            any_pose(rng, FIELD),
            any_space(rng),
        ));
    }

    pub(super) fn stir_pile(&mut self) {
        if PILES_ARRIVE.contains(&self.pass) {
            self.spawn_pile();
        } else if PILES_ARRIVE.map(|pass| pass + 1).contains(&self.pass) {
            self.game.settings().max_hits = PILE_MAX_HITS;
        } else if PILES_ARRIVE.map(|pass| pass + 3).contains(&self.pass) {
            assert!(self.game.stats().overflowed);
            (std::mem::take(&mut self.rooms.pile).into_iter()).for_each(|it| self.despawn(it));
            self.game.settings().max_hits = CollisionSettings::default().max_hits;
        }
        for &entity in &self.rooms.pile {
            self.game
                .entity_mut(entity)
                .insert(any_pose(&mut self.rng, 4.0));
        }
    }

    fn spawn_pile(&mut self) {
        let layers = HitLayers::new(1, 1);
        let mut swarm = HitSwarm::new(Collider::capsule(3.0, 6.0));
        for number in 0..PILE {
            let shape = every_shape(&mut self.rng);
            let entity = self.spawn((shape, layers));
            (self.game.entity_mut(entity)).insert_if(Swept::default(), number % 8 == 0);
            self.rooms.pile.push(entity);
            swarm.push(any_spot(&mut self.rng, 4.0), any_turn(&mut self.rng));
        }
        let swarm = self.spawn((swarm, layers));
        self.rooms.pile.push(swarm);
    }
}
