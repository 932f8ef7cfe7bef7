//! The three broad phases of `hitbox_broadphase`.

use std::ops::ControlFlow;

use hitbox_broadphase::{
    Aabb, BoxId, Contents, Index, Layers, Level, Method, PairSearch, Partition, Serial, Space,
};
use hitbox_scenes::{ACTOR_WIDTH, Actor, Role};

use super::geometry::{field, level_for};
use crate::{
    contender::Contender,
    measure::race::{
        settings::{Entry, Series, Setting},
        turn::aabb,
    },
};

pub(super) fn entries(actors: &[Actor]) -> Vec<Entry<'_>> {
    let auto = |name, method| [setting(name, actors, method, Level::Auto)];
    let levels = (0..=Level::MAX).map(|level| {
        let name = format!("level {level}");
        setting(&name, actors, Method::Quadtree, Level::Fixed(level))
    });
    let guess = level_for(6.0 * ACTOR_WIDTH, field(actors));
    vec![
        Entry::new(Contender::Quadtree, auto("Auto", Method::Quadtree)),
        Entry::new(Contender::FixedLevels, [Series::new(levels, guess)]),
        Entry::new(Contender::Grid, auto("", Method::Grid { cell_size: None })),
        Entry::new(Contender::BruteForce, auto("", Method::BruteForce)),
    ]
}

fn setting<'a>(name: &str, actors: &'a [Actor], method: Method, level: Level) -> Setting<'a> {
    Setting::new(name, move || {
        let mut scene = SceneIndex::new(actors);
        scene.index.set_level(level);
        let mut search = PairSearch::default();
        move |boxes, pairs| {
            scene.refill(boxes);
            search.prepare(&scene.index, method, &Serial);
            let sink = |_: Space, batch: &[[BoxId; 2]]| {
                pairs.extend(batch.iter().map(|pair| pair.map(|id| scene.actor(id))));
                ControlFlow::Continue(())
            };
            search.run(&scene.index, &Serial, [sink]);
        }
    })
}

/// An index of a scene. Its tiles and its layers never change, so they are written once.
pub struct SceneIndex {
    pub index: Index,
    /// They come first among the actors.
    tiles: usize,
}

impl SceneIndex {
    pub fn new(actors: &[Actor]) -> Self {
        let tiles = actors.partition_point(|actor| actor.role == Role::Tile);
        let mut index = Index::default();
        for (partition, actors) in [
            (Partition::Settled, &actors[..tiles]),
            (Partition::Moving, &actors[tiles..]),
        ] {
            index.fill(partition, |Contents { boxes, layers, .. }| {
                boxes.extend(actors.iter().map(aabb));
                layers.extend(actors.iter().map(|actor| Layers {
                    member_of: actor.role.member_of(),
                    detects: actor.role.detects(),
                }));
            });
        }
        Self { index, tiles }
    }

    pub fn refill(&mut self, frame: &[Aabb]) {
        let moving = &frame[self.tiles..];
        (self.index).fill(Partition::Moving, |it| it.boxes.copy_from_slice(moving));
    }

    /// The position of a box among the actors.
    pub fn actor(&self, id: BoxId) -> u32 {
        let before = if id.partition() == Partition::Moving {
            self.tiles
        } else {
            0
        };
        (before + id.slot()) as u32
    }
}
