//! Swarms whose members fly, turn, and pierce what they hit or are spent.

use bevy::prelude::*;
use bevy_hitbox::prelude::*;

use super::rooms::any_space;
use super::shapes::{any_pose, any_turn, every_shape};
use super::{Chaos, FIELD};
use crate::support::any_spot;

const SWARMS: u8 = 3;
const MEMBERS: usize = 40;

impl Chaos {
    pub(super) fn spawn_swarms(&mut self) {
        for layer in 0..SWARMS {
            let swarm = HitSwarm::new(Collider::circle(2.0));
            let swarm = self.spawn((swarm, HitLayers::new(1 << layer, 1 << layer)));
            let mut entity = self.game.entity_mut(swarm);
            match layer {
                0 => entity.insert((Swept::default(), HitOnce::default().every(5))),
                1 => entity.insert(Swept::turning()),
                _ => &mut entity,
            };
            self.swarms.push(swarm);
        }
    }

    /// The first swarm keeps its shape, and the others go through all.
    pub(super) fn stir_swarms(&mut self) {
        for (place, &entity) in self.swarms.iter().enumerate() {
            if self.rng.u8(..10) == 0 {
                self.game
                    .entity_mut(entity)
                    .insert(any_space(&mut self.rng));
            }
            let mut swarm = self.game.get_mut::<HitSwarm>(entity).unwrap();
            if place > 0 && self.rng.u8(..4) == 0 {
                swarm.set_collider(every_shape(&mut self.rng));
            }
            swarm.retain(|_, position, _| position.abs().max_element() < FIELD);
            while swarm.len() < MEMBERS {
                swarm.push(any_spot(&mut self.rng, FIELD), any_turn(&mut self.rng));
            }
            // A random `usize` differs between 32 and 64 bits.
            let any_member = |rng: &mut fastrand::Rng| rng.u64(..MEMBERS as u64) as usize;
            swarm.set_scale(any_member(&mut self.rng), 0.5 + 3.0 * self.rng.f32());
            swarm.teleport(any_member(&mut self.rng));
            let (positions, rotations) = swarm.poses_mut();
            for (position, rotation) in positions.iter_mut().zip(rotations) {
                *rotation *= Rot2 {
                    cos: 0.96,
                    sin: 0.28,
                };
                *position += 4.0 * vec2(rotation.cos, rotation.sin);
            }
        }
    }

    pub(super) fn record_swarms(&mut self) {
        let hits = self.game.resource::<SwarmHits>().clone();
        self.record.add("SwarmHits", hits.iter());
        for &entity in &self.swarms {
            let mut swarm = self.game.get_mut::<HitSwarm>(entity).unwrap();
            let (bomb, pose) = (every_shape(&mut self.rng), any_pose(&mut self.rng, FIELD));
            let pose = pose.with_scale(pose.scale * 4.0);
            self.record
                .add("HitSwarm::overlapping", swarm.overlapping(&bomb, pose));
            for hit in hits.of(entity).filter(|hit| hit.index % 2 == 0) {
                swarm.remove(hit.member);
            }
        }
    }
}
