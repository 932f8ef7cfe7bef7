//! A headless game for the tests to play.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_hitbox::prelude::*;

use crate::controls::{Autopilot, Controls};
use crate::{flags::Flags, headless, scenes::Crowd};

pub fn parse(line: &str) -> Result<Flags, clap::Error> {
    Flags::read(["danmaku"].into_iter().chain(line.split_whitespace()))
}

pub struct Game(App);

impl Game {
    pub fn new(flags: &str) -> Self {
        Self(headless::app(&parse(flags).unwrap()))
    }

    pub fn world(&mut self) -> &mut World {
        self.0.world_mut()
    }

    pub fn resource<R: Resource<Mutability = Mutable>>(&mut self) -> Mut<'_, R> {
        self.world().resource_mut()
    }

    pub fn play(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.update());
    }

    /// Takes over from the autopilot, and plays with some controls held.
    pub fn hold(&mut self, ticks: u32, press: impl Fn(&mut Controls)) {
        self.world().remove_resource::<Autopilot>();
        for _ in 0..ticks {
            press(&mut self.resource());
            self.play(1);
        }
    }

    /// Every entity that has a `C`.
    pub fn all<C: Component>(&mut self) -> Vec<Entity> {
        let world = self.world();
        world
            .query_filtered::<Entity, With<C>>()
            .iter(world)
            .collect()
    }

    pub fn get<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    pub fn position(&mut self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.xy()
    }

    pub fn place(&mut self, entity: Entity, position: Vec2) {
        self.get::<Transform>(entity).translation = position.extend(0.0);
    }

    /// Where the bullets, actors, units or slimes are.
    pub fn crowd(&mut self) -> Vec<Vec2> {
        let mut positions = Vec::new();
        for entity in self.all::<Crowd>() {
            match self.world().get::<HitSwarm>(entity) {
                Some(swarm) => positions.extend(swarm.positions()),
                None => positions.push(self.position(entity)),
            }
        }
        positions
    }
}
