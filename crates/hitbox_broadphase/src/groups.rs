//! Sorts boxes into groups by their layers, so that boxes which cannot pair never meet.
//!
//! Boxes with equal layers form a *class*. Classes that pair with exactly the same classes form a
//! *group*, but that large classes on different layers stay apart. Between two groups, either all
//! overlaps are pairs or none is.

use core::ops::Range;

use crate::{BoxId, Buffer, Layers, Set, lazy::Lazy, nearest::Anchors, quadtree::Quadtree};

/// How many classes a set tells apart. All further layers share one last class.
const MAX_CLASSES: usize = 64;

/// A class of this many boxes or more is an army, if it is also a large share of its set. Each
/// further group adds to the search for pairs, so there are never many.
const ARMY: usize = 256;
/// In percent. Equal teams do not fall near it, or they would be regrouped in every pass.
const ARMY_SHARE: usize = 22;

/// Boxes of one set that pair with the same others.
#[derive(Default)]
pub(crate) struct Group {
    pub ids: Vec<BoxId>,
    /// The union of the boxes' layers.
    pub layers: Layers,
    pub tree: Lazy<Quadtree>,
    pub anchors: Lazy<Anchors>,
}

impl Group {
    pub fn invalidate(&mut self) {
        self.tree.invalidate();
        self.anchors.invalidate();
    }

    /// Empties the group for `len` new boxes.
    fn reset(&mut self, len: usize) {
        // A tree that nobody asks for again would otherwise keep the memory of a spike.
        if self.ids.capacity() / 4 > len.max(1024) {
            *self = Self::default();
        }
        self.invalidate();
        self.layers = Layers::NONE;
        self.ids.clear();
        self.ids.fit(len);
    }
}

/// Neighbors in a set's vectors that are of one class.
struct Run {
    positions: Range<u32>,
    class: u8,
}

/// The classes of one set.
#[derive(Default)]
pub(crate) struct Classes {
    layers: Vec<Layers>,
    runs: Vec<Run>,
}

impl Classes {
    /// Whether the last class mixes layers, so that its pairs must be checked one by one.
    pub fn are_inexact(&self) -> bool {
        self.layers.len() > MAX_CLASSES
    }

    pub fn classify(&mut self, layers: &[Layers]) {
        self.layers.clear();
        self.runs.reuse();
        let mut start = 0;
        while let Some(&first) = layers.get(start) {
            let end = start + run_length(&layers[start..]);
            let positions = start as u32..end as u32;
            start = end;
            if first != Layers::NONE {
                let class = self.class_of(first);
                self.runs.push(Run { positions, class });
            }
        }
    }

    fn class_of(&mut self, layers: Layers) -> u8 {
        if let Some(class) = self.layers.iter().position(|&known| known == layers) {
            return class as u8;
        }
        match self.layers.get_mut(MAX_CLASSES) {
            Some(mixed) => *mixed = mixed.union(layers),
            None => self.layers.push(layers),
        }
        (self.layers.len() - 1) as u8
    }

    /// The classes that pair with `layers`, one bit each.
    pub fn partners_of(&self, layers: Layers) -> u128 {
        let partners = self.layers.iter().enumerate();
        partners.fold(0, |bits, (class, other)| {
            bits | u128::from(other.interacts_with(layers)) << class
        })
    }

    /// Refills `groups`, putting classes together that have the same `signature`, armies aside.
    pub fn group_by<T: PartialEq>(
        &self,
        set: Set,
        groups: &mut Vec<Group>,
        signature: impl Fn(Layers) -> T,
    ) {
        let mut class_sizes = [0; MAX_CLASSES + 1];
        for run in &self.runs {
            class_sizes[usize::from(run.class)] += run.positions.len();
        }
        let total: usize = class_sizes.iter().sum();

        let mut sizes = [0; MAX_CLASSES + 1];
        let mut signatures = [const { None }; MAX_CLASSES + 1];
        let mut group_of = [0; MAX_CLASSES + 1];
        let mut count = 0;
        for (class, &layers) in self.layers.iter().enumerate() {
            // A query for one army is several times as fast if the other is not in its tree.
            let is_army = class_sizes[class] >= ARMY.max(total / 100 * ARMY_SHARE);
            let signature = Some((signature(layers), is_army.then_some(layers.member_of)));
            let known = signatures[..count]
                .iter()
                .position(|other| *other == signature);
            group_of[class] = known.unwrap_or_else(|| {
                signatures[count] = signature;
                count += 1;
                count - 1
            });
            sizes[group_of[class]] += class_sizes[class];
        }

        groups.resize_with(count, Group::default);
        for (group, size) in groups.iter_mut().zip(sizes) {
            group.reset(size);
        }
        for (&layers, group) in self.layers.iter().zip(group_of) {
            groups[group].layers = groups[group].layers.union(layers);
        }
        for run in &self.runs {
            let ids = run
                .positions
                .clone()
                .map(|position| BoxId::new(set, position as usize));
            groups[group_of[usize::from(run.class)]].ids.extend(ids);
        }
    }
}

/// How many of the `layers` equal the first.
fn run_length(layers: &[Layers]) -> usize {
    const CHUNK: usize = 32;
    let first = layers[0];
    let leading = |layers: &[Layers]| {
        layers
            .iter()
            .take(CHUNK)
            .take_while(|&&other| other == first)
            .count()
    };
    if let short @ ..CHUNK = leading(layers) {
        return short;
    }
    // With no early exit, a whole chunk is compared in vectors.
    let differences = |bits, other: &Layers| {
        bits | (other.member_of ^ first.member_of) | (other.detects ^ first.detects)
    };
    let chunks = layers.as_chunks::<CHUNK>().0.iter();
    let whole = CHUNK
        * chunks
            .take_while(|chunk| chunk.iter().fold(0, differences) == 0)
            .count();
    whole + leading(&layers[whole..])
}
