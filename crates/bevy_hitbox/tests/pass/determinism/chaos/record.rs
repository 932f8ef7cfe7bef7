//! Hashes results bit for bit, in the order in which they came.

use std::collections::BTreeMap;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy_hitbox::prelude::*;

/// A topic with fewer results than this proves too little.
const LEAST_RESULTS: usize = 100;

/// FNV-1a, a word at a time. The standard hasher may change with the compiler.
fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5)
}

/// A hash for each topic, so that a difference shows where it lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Digest(BTreeMap<&'static str, u64>);

impl Digest {
    pub fn hash(&self) -> u64 {
        self.0.values().copied().fold(0, mix)
    }
}

#[derive(Default)]
pub struct Record {
    /// Entities are named by their order of spawning, which is the same in every version of Bevy.
    pub numbers: EntityHashMap<u64>,
    /// The hash of each topic, and how many results it has had.
    topics: BTreeMap<&'static str, (u64, usize)>,
}

impl Record {
    pub fn add(&mut self, topic: &'static str, results: impl IntoIterator<Item = impl Bits>) {
        let (hash, count) = self.topics.entry(topic).or_default();
        let mut hasher = Hasher {
            hash: *hash,
            numbers: &self.numbers,
        };
        for result in results {
            result.feed(&mut hasher);
            *count += 1;
        }
        *hash = mix(hasher.hash, *count as u64);
    }

    pub fn digest(self) -> Digest {
        let hashes = self.topics.into_iter().map(|(topic, (hash, count))| {
            assert!(count >= LEAST_RESULTS, "only {count} of {topic}");
            (topic, hash)
        });
        Digest(hashes.collect())
    }
}

pub struct Hasher<'a> {
    hash: u64,
    numbers: &'a EntityHashMap<u64>,
}

pub trait Bits {
    fn feed(&self, hasher: &mut Hasher);
}

/// For each type, the word that stands for it.
macro_rules! words {
    ($($kind:ty => |$it:ident, $numbers:pat_param| $word:expr,)*) => {$(
        impl Bits for $kind {
            fn feed(&self, hasher: &mut Hasher) {
                let ($it, $numbers) = (*self, hasher.numbers);
                hasher.hash = mix(hasher.hash, $word);
            }
        }
    )*};
}

words! {
    bool => |it, _| it.into(),
    u32 => |it, _| it.into(),
    usize => |it, _| it as u64,
    f32 => |it, _| it.to_bits().into(),
    EndReason => |it, _| it as u64,
    Entity => |it, numbers| numbers[&it],
}

/// For each type, the fields that stand for it.
macro_rules! fields {
    ($($kind:ty => [$($field:ident),*],)*) => {$(
        impl Bits for $kind {
            fn feed(&self, hasher: &mut Hasher) {
                $(self.$field.feed(hasher);)*
            }
        }
    )*};
}

fields! {
    Vec2 => [x, y],
    Rect => [min, max],
    HitLayers => [member_of, detects],
    Impact => [time, point, normal, part, other_part],
    Hit => [entity, other, owner, other_owner, other_layers, impact],
    HitStarted => [entity, other, owner, other_owner, other_layers, impact],
    HitEnded => [entity, other, owner, other_owner, other_layers, reason],
    SwarmHit => [swarm, index, other, owner, other_owner, other_layers],
    Contact => [depth, normal, point],
    CastHit => [entity, distance, point, normal, part],
    Neighbor => [entity, distance, center],
    SlideResult => [motion, floor, wall, ceiling, crushed],
}

impl<T: Bits> Bits for Option<T> {
    fn feed(&self, hasher: &mut Hasher) {
        self.is_some().feed(hasher);
        self.iter().for_each(|it| it.feed(hasher));
    }
}

impl<A: Bits, B: Bits> Bits for (A, B) {
    fn feed(&self, hasher: &mut Hasher) {
        self.0.feed(hasher);
        self.1.feed(hasher);
    }
}
